"""Who starts where, how fast and when: drawn once for each run, the same for both engines."""

import zlib
from dataclasses import dataclass

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.chance import streams
from ca_evac.crowd.distributions import sample
from ca_evac.crowd.population import Cohort, Population, deal
from ca_evac.crowd.profiles import FRUIN_GAIT, PROFILES
from ca_evac.crowd.spots import choose, draws, holds, spots
from ca_evac.errors import InputError
from ca_evac.plan import Plan
from ca_evac.plan.lattice import Lattice, cells_at, lattice, placements
from ca_evac.scenario import Scenario

_ENGINE, _PLACE, _SPEED, _KIND, _DELAY, _SHARE = range(6)


@dataclass(frozen=True, eq=False)
class Crowd:
    """One entry for each person, cohort by cohort."""

    placement: int  # of the lattice that people stand on
    chance: Ints  # the state of the engine's random stream
    cohort: Ints
    cell: Ints
    x: Floats
    y: Floats
    speed: Floats  # on the level
    gait: Floats  # by LEVEL, DOWN and UP: the part of that speed
    size: Floats  # times an adult's breadth
    start_time: Floats
    aim: Ints  # index into `Population.aims`

    def stream(self, name: str) -> Ints:
        """The state of a further random stream of this run."""
        return self.chance ^ np.uint64(zlib.crc32(name.encode()) << 32)

    def temperament(self, trait: str) -> Floats:
        """For each person, a number in (0, 1) that is their own for this trait."""
        return draws(self.stream(trait)[0], np.arange(len(self.x)))


def draw_crowd(scenario: Scenario, plan: Plan, population: Population, run: int) -> Crowd:
    """Depends on the scenario, its seed and the run's number alone."""
    placement = (scenario.seed + run) % placements(plan)
    cells = lattice(plan, placement)
    states = streams(scenario.seed, run, 6 * len(population.cohorts)).reshape(-1, 6)
    taken, parts = np.zeros(len(cells.x), bool), {}
    for k in population.placing_order(plan):
        cohort = population.cohorts[k]
        if cohort.points is None:
            places = spots(plan, placement, cohort.group.area)
            chosen = choose(places, cohort.people, states[k, _PLACE], taken)
            cell, key = places.cell[chosen], places.key[chosen]
            x, y = cells.x[cell], cells.y[cell]
        else:
            cell, x, y = _at_points(plan, cells, cohort.points, taken)
            key = np.arange(len(cell))
        taken[cell] = True
        traits = _traits(cohort, scenario.calibration, states[k], key)
        parts[k] = (np.full(len(cell), k, np.int16), cell, x, y, *traits)
    ordered = [parts[k] for k in sorted(parts)]
    columns = map(np.concatenate, zip(*ordered, strict=True)) if len(ordered) > 1 else ordered[0]
    crowd = Crowd(placement, states[0, _ENGINE : _ENGINE + 1], *columns)
    if scenario.phases:
        release = np.zeros(len(crowd.x))
        for phase in scenario.phases:  # where they overlap, the last one listed holds
            release[holds(plan, phase.area, crowd.x, crowd.y)] = phase.time
        crowd.start_time[:] += release
    return crowd


def _traits(
    cohort: Cohort, calibration: str, states: Ints, key: Ints
) -> tuple[Floats, Floats, Floats, Floats, Ints]:
    """Speed, gait, size, start time and aim."""
    group, count = cohort.group, len(key)
    profile, u = PROFILES[group.profile or "adult"], draws(states[_SPEED], key)
    if group.speed:
        speeds = sample(u, group.speed)[:, None] * FRUIN_GAIT
    else:
        speeds = profile.speeds(u, draws(states[_KIND], key), calibration)
    if group.stair_speed:
        speeds[:, 1:] = group.stair_speed
    aim = np.full(count, cohort.aims[0], np.int16)
    if cohort.shares is not None:
        order = np.argsort(draws(states[_SHARE], key))
        aim[order] = cohort.aims.repeat(deal(count, cohort.shares))
    start_time = sample(draws(states[_DELAY], key), group.pre_movement)
    return (
        speeds[:, 0].copy(),
        speeds / speeds[:, :1],
        np.full(count, group.size or profile.size),
        start_time,
        aim,
    )


def _at_points(
    plan: Plan, cells: Lattice, points: Floats, taken: Mask
) -> tuple[Ints, Floats, Floats]:
    """Each gets the free cell that is fewest steps away. Points too near a wall move to theirs."""
    x, y = points.T.copy()
    cell = cells_at(cells, x, y)
    cramped = ~plan.walkable[plan.pixel(x, y)]
    x[cramped], y[cramped] = cells.x[cell[cramped]], cells.y[cell[cramped]]
    for i, own in enumerate(cell):
        reached = np.array([own])
        while taken[reached].all():
            wider = np.union1d(reached, np.setdiff1d(cells.links[reached], len(taken)))
            if len(wider) == len(reached):
                raise InputError(
                    f"More people are given positions near {plan.describe((x[i], y[i]))} than fit "
                    "in that room. Take some out."
                )
            reached = wider
        free = reached[~taken[reached]]
        cell[i] = free[np.hypot(cells.x[free] - x[i], cells.y[free] - y[i]).argmin()]
        taken[cell[i]] = True
    return cell, x, y
