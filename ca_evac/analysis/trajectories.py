"""Everyone's path in one run."""

from dataclasses import dataclass

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.engines import FRAME_S, People
from ca_evac.plan import Plan

_BEYOND_M = (0.03, 0.06)  # past the threshold, in the two frames after leaving


@dataclass(frozen=True, eq=False)
class Trajectories:
    """One row for each person and frame, sorted by both. Places are on the plan."""

    frames_per_s: float
    person: Ints
    frame: Ints
    x: Floats
    y: Floats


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
        outward = np.array([exit_.outward for exit_ in self.plan.exits], np.float32)
        in_wall = np.array([not exit_.free_standing for exit_ in self.plan.exits])
        dx, dy = (outward * in_wall[:, None])[self.people.exit[out]].T
        person = np.concatenate([person, out, out])
        frame = np.concatenate([frame, frames, frames + 1])
        x = np.concatenate([x, *(self.people.x[out] + dx * step for step in _BEYOND_M)])
        y = np.concatenate([y, *(self.people.y[out] + dy * step for step in _BEYOND_M)])
        order = np.argsort(person, kind="stable")
        rate = round(1 / (self.period * FRAME_S), 6)
        return Trajectories(rate, person[order], frame[order], x[order], y[order])
