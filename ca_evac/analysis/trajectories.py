"""Everyone's path in one run."""

from dataclasses import dataclass

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.engines import FRAME_S, People, Run, Setup
from ca_evac.engines.driver import JAM_S
from ca_evac.plan import Plan

_BEYOND_M = (0.03, 0.06)  # past the threshold, in the two frames after leaving
_MOST_SHORT_M = 0.15  # the raster lets people leave a little before the threshold
_OFF_LINE_M = 0.002


@dataclass(frozen=True, eq=False)
class Trajectories:
    """One row for each person and frame, sorted by both. Places are on the plan."""

    frames_per_s: float
    person: Ints
    frame: Ints
    x: Floats
    y: Floats


def expected_end(setup: Setup, run: Run) -> float:
    """About when a run stops if it is simulated again."""
    if run.ending == "out of time":
        return setup.scenario.time_limit
    last = float(np.fmax(run.exit_time, run.start_time).max())
    return last + JAM_S * (run.ending == "jammed")


class TrajectoryRecorder:
    """Each path ends with two frames beyond the exit, so that a line there counts the person."""

    def __init__(self, plan: Plan, period: int = 1) -> None:
        self.plan, self.period = plan, period
        self.rows: list[tuple[Ints, Floats, Floats]] = []

    def sample(self, time: float, people: People) -> None:
        inside = np.flatnonzero(~(people.exit_time <= time)).astype(np.int32)
        self.rows.append((inside, people.x[inside], people.y[inside]))
        self.people = people

    def result(self) -> Trajectories:
        person, x, y = (np.concatenate(column) for column in zip(*self.rows, strict=True))
        frame = np.arange(len(self.rows), dtype=np.int32).repeat([len(row[0]) for row in self.rows])
        out = np.flatnonzero(self.people.exit >= 0).astype(np.int32)
        frames = np.bincount(person, minlength=len(self.people.x))[out].astype(np.int32)
        self._keep_off_thresholds(person, x, y)
        end_x, end_y = self.people.x[out], self.people.y[out]
        past, dx, dy = self._past_threshold(out, end_x, end_y)
        short = (-past).clip(0, _MOST_SHORT_M)
        person = np.concatenate([person, out, out])
        frame = np.concatenate([frame, frames, frames + 1])
        x = np.concatenate([x, *(end_x + dx * (short + step) for step in _BEYOND_M)])
        y = np.concatenate([y, *(end_y + dy * (short + step) for step in _BEYOND_M)])
        order = np.argsort(person, kind="stable")
        rate = round(1 / (self.period * FRAME_S), 6)
        return Trajectories(rate, person[order], frame[order], x[order], y[order])

    def _past_threshold(self, who: Ints, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
        """How far beyond their exits people are, and the way out; 0 without an exit in a wall."""
        doors = [(0,) * 4 if e.free_standing else (*e.centre, *e.outward) for e in self.plan.exits]
        by_person = np.array([*doors, (0,) * 4], np.float32)[self.people.exit]
        x0, y0, dx, dy = (column.take(who) for column in by_person.T.copy())
        return (x - x0) * dx + (y - y0) * dy, dx, dy

    def _keep_off_thresholds(self, who: Ints, x: Floats, y: Floats) -> None:
        """PedPy misses someone who, rounded to millimetres, stands exactly on its line."""
        past, dx, dy = self._past_threshold(who, x, y)
        near = np.abs(past) < _OFF_LINE_M
        x[near] -= dx[near] * (past[near] + _OFF_LINE_M)
        y[near] -= dy[near] * (past[near] + _OFF_LINE_M)
