"""The Jiang-Ji floor-field cellular automaton."""

import math
from dataclasses import dataclass, field

import numpy as np

from ca_evac.arrays import Ints
from ca_evac.crowd import Crowd
from ca_evac.engines.ca import step
from ca_evac.engines.ca.grid import Grid, build_grid
from ca_evac.engines.ca.parameters import CALIBRATIONS, Parameters
from ca_evac.engines.ca.state import Cells, Moves, Timetable, Walkers
from ca_evac.engines.contract import FRAME_S, People
from ca_evac.plan import Plan
from ca_evac.plan.lattice import CELL_M
from ca_evac.routing import Routes
from ca_evac.scenario import Scenario


def prepare(scenario: Scenario, plan: Plan, routes: Routes) -> "Automata":
    parameters = CALIBRATIONS[scenario.calibration]
    if scenario.hardness is not None:
        parameters = parameters._replace(hardness=float(scenario.hardness))
    return Automata(plan, routes, parameters, scenario.attraction == "literal")


@dataclass(eq=False)
class Automata:
    plan: Plan
    routes: Routes
    parameters: Parameters
    literal: bool = False
    _grids: dict[int, Grid] = field(default_factory=dict, init=False)

    def start(self, crowd: Crowd, people: People) -> "Running":
        if crowd.placement not in self._grids:
            self._grids[crowd.placement] = build_grid(
                self.plan, self.routes, crowd.placement, self.parameters, self.literal
            )
        grid, count = self._grids[crowd.placement], len(crowd.cell)
        tick_s = self.parameters.tick * CELL_M / float(np.max(people.speed[:, None] * people.gait))
        automaton = step.Automaton(
            grid=grid,
            parameters=self.parameters,
            people=people,
            cells=Cells.empty(len(grid.x)),
            walkers=Walkers.on(crowd.cell, people.start_time),
            timetable=Timetable.empty(count, tick_s),
            moves=Moves(*np.empty((3, count), np.int32)),
            gate_clock=np.zeros(len(grid.gate_lanes)),
            exit_clock=np.zeros(len(grid.exit_headway)),
            chance=crowd.chance.copy(),
            mixed=bool(len(self.routes.each) > 1 or np.ptp(people.start_time) > 0),
        )
        step.place(automaton)
        return Running(automaton)


@dataclass(eq=False)
class Running:
    automaton: step.Automaton
    frame: int = 0

    def advance(self, frame: int) -> None:
        step.advance(self.automaton, math.ceil(frame * FRAME_S / self.automaton.timetable.tick_s))
        self.frame = frame

    def heed(self, who: Ints) -> None:
        step.heed(self.automaton, who, self.frame * FRAME_S)

    def observe(self) -> None:
        a = self.automaton
        step.observe(a.grid, a.walkers, a.people, self.frame * FRAME_S)
