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
        people, doors = self.people, self._doors()
        out, lengths = np.flatnonzero(people.exit >= 0), np.zeros(len(people.x), np.intp)
        for inside, _, _ in self.rows:
            lengths[inside] += 1
        lengths[out] += len(_BEYOND_M)
        first = lengths.cumsum() - lengths
        x, y = np.empty((2, lengths.sum()), np.float32)
        for frame, (inside, here_x, here_y) in enumerate(self.rows):
            at = first[inside] + frame
            x[at], y[at] = _off_thresholds(doors.take(inside, 1), here_x, here_y)
        past, dx, dy = _past_threshold(doors[:, out], people.x[out], people.y[out])
        for back, step in enumerate(reversed(_BEYOND_M), 1):
            at, beyond = first[out] + lengths[out] - back, (-past).clip(0, _MOST_SHORT_M) + step
            x[at], y[at] = people.x[out] + dx * beyond, people.y[out] + dy * beyond
        person = np.arange(len(lengths), dtype=np.int32).repeat(lengths)
        frames = np.arange(len(x), dtype=np.int32) - first.astype(np.int32).repeat(lengths)
        return Trajectories(round(1 / (self.period * FRAME_S), 6), person, frames, x, y)

    def _doors(self) -> Floats:
        """A column for each person: their exit's centre and way out; 0 without one in a wall."""
        doors = [(0,) * 4 if e.free_standing else (*e.centre, *e.outward) for e in self.plan.exits]
        return np.array([*doors, (0,) * 4], np.float32)[self.people.exit].T.copy()


def _past_threshold(doors: Floats, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """How far beyond their exits people are, and the way out."""
    x0, y0, dx, dy = doors
    return (x - x0) * dx + (y - y0) * dy, dx, dy


def _off_thresholds(doors: Floats, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """PedPy misses someone who, rounded to millimetres, stands exactly on its line."""
    past, dx, dy = _past_threshold(doors, x, y)
    back = (past + _OFF_LINE_M) * (np.abs(past) < _OFF_LINE_M)
    return x - dx * back, y - dy * back
