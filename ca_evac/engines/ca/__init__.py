"""The Jiang-Ji floor-field cellular automaton."""

import math
from dataclasses import dataclass, field

import numpy as np

from ca_evac.arrays import Ints
from ca_evac.crowd import Crowd
from ca_evac.engines.ca import step
from ca_evac.engines.ca.automaton import Automaton
from ca_evac.engines.ca.choices import fields
from ca_evac.engines.ca.grid import Grid, build_grid
from ca_evac.engines.ca.observing import observe
from ca_evac.engines.ca.parameters import CALIBRATIONS, Parameters
from ca_evac.engines.ca.state import empty_cells, no_walkers
from ca_evac.engines.ca.timetable import Timetable
from ca_evac.engines.contract import EVERYBODY, FRAME_S, People
from ca_evac.jit import Bound
from ca_evac.plan import Plan
from ca_evac.plan.lattice import CELL_M
from ca_evac.routing import Routes
from ca_evac.scenario import Behaviour, Scenario

_EIGHT_CHOICES = fields(8)


def prepare(scenario: Scenario, plan: Plan, routes: Routes) -> "Automata":
    parameters = CALIBRATIONS[scenario.calibration]
    if scenario.hardness is not None:
        parameters = parameters._replace(hardness=float(scenario.hardness))
    return Automata(plan, routes, parameters, scenario.attraction == "literal", scenario.behaviour)


@dataclass(eq=False)
class Automata:
    plan: Plan
    routes: Routes
    parameters: Parameters
    literal: bool = False
    behaviour: Behaviour = field(default_factory=Behaviour)
    _grids: dict[int, Grid] = field(default_factory=dict, init=False)

    def start(self, crowd: Crowd, people: People) -> "Running":
        if crowd.placement not in self._grids:
            self._grids[crowd.placement] = build_grid(
                self.plan, self.routes, crowd.placement, self.parameters, self.literal
            )
        grid, count = self._grids[crowd.placement], len(crowd.cell)
        tick_s = self.parameters.tick * CELL_M / people.fastest
        traced = self.behaviour.herding * (len(grid.links) + 1)
        automaton = Automaton(
            grid=grid,
            parameters=self.parameters,
            people=people,
            cells=empty_cells(len(grid.links)),
            walkers=no_walkers(count),
            timetable=Timetable.empty(count, tick_s),
            lists=np.empty((4, count + 1), np.uint32),
            sums=np.zeros(8, "f"),
            gate_clock=np.zeros(grid.gate_lanes.shape[1]),
            exit_clock=np.zeros(len(grid.exit_headway)),
            chance=crowd.chance.copy(),
            mixed=bool(
                len(self.routes.each) > 1
                or (people.start_time != people.start_time[0]).any()
                or self.behaviour.visibility
                or self.behaviour.small_groups
            ),
            swayed=np.zeros(1, _EIGHT_CHOICES),
            trail=np.zeros(traced, np.float32),
            spread=np.zeros(traced, np.float32),
        )
        step.place(automaton, crowd.cell)
        return Running(automaton)


class Running:
    def __init__(self, a: Automaton) -> None:
        self.automaton, self.time, self.observed_s = a, 0.0, 0.0
        self._advance = Bound(step.advance, a)
        self._observe = Bound(observe, a.grid.places, a.grid.distance, a.walkers, a.people)

    def advance(self, frame: int) -> None:
        self.time = frame * FRAME_S
        self._advance(math.ceil(self.time / self.automaton.timetable.tick_s))

    def heed(self, who: Ints) -> None:
        step.heed(self.automaton, who, self.time)

    def observe(self, who: Ints = EVERYBODY) -> None:
        self._observe(who, self.observed_s, self.time)
        if not len(who):
            self.observed_s = self.time
