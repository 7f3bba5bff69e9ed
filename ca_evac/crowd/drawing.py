"""Who starts where, how fast and when: drawn once for each run, the same for both engines."""

from dataclasses import dataclass

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.chance import streams
from ca_evac.crowd.distributions import delays, free_speeds
from ca_evac.crowd.spots import choose, draws, spots, start_area_m2
from ca_evac.plan import Plan
from ca_evac.plan.lattice import lattice, placements
from ca_evac.scenario import Scenario

_PLACE, _SPEED, _DELAY, _ENGINE = range(4)


@dataclass(frozen=True, eq=False)
class Crowd:
    placement: int  # of the lattice that people stand on
    cell: Ints
    x: Floats
    y: Floats
    speed: Floats
    start_time: Floats
    route: Ints
    chance: Ints  # the state of the engine's random stream


def head_count(scenario: Scenario, plan: Plan) -> int:
    """0 if the scenario does not say."""
    if scenario.density:
        return max(1, round(scenario.density * start_area_m2(plan)))
    return scenario.people or 0


def draw_crowd(scenario: Scenario, plan: Plan, people: int, run: int) -> Crowd:
    """Depends on the scenario, its seed and the run's number alone."""
    placement = (scenario.seed + run) % placements(plan)
    cells, places = lattice(plan, placement), spots(plan, placement)
    states = streams(scenario.seed, run, 4)
    chosen = choose(places, people, states[_PLACE])
    cell, key = places.cell[chosen], places.key[chosen]
    return Crowd(
        placement=placement,
        cell=cell,
        x=cells.x[cell],
        y=cells.y[cell],
        speed=free_speeds(draws(states[_SPEED], key), scenario.speed, scenario.calibration),
        start_time=delays(draws(states[_DELAY], key), scenario.pre_movement),
        route=np.zeros(people, np.int16),
        chance=states[_ENGINE:],
    )
