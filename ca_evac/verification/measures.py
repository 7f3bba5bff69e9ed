"""Flows and speeds, measured on ordinary runs as they would be in a laboratory."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from ca_evac.engines import People, Run, Setup, simulate
from ca_evac.scenario import Scenario
from ca_evac.scenario.sketch import Sketch

SCALE = 0.05


def scenario_of(sketch: Sketch, folder: Path, scale: float = SCALE, **settings: Any) -> Scenario:
    """The sketch is saved in `folder`, and read back like any user's picture."""
    picture = folder / f"{uuid4().hex}.png"
    sketch.image(scale).save(picture, compress_level=1)
    return Scenario(picture=picture, scale=scale, **settings)


def flow(runs: Sequence[Run], trim: float = 0.0) -> float:
    """Persons/s, without the first and the last `trim` of the crowd."""
    times = np.sort([run.exit_time for run in runs])
    skip = round(times.shape[1] * trim)
    times = times[:, skip : times.shape[1] - skip]
    return float((times.shape[1] - 1) / np.mean(times[:, -1] - times[:, 0]))


def corridor(length_m: float, width_m: float) -> Sketch:
    return Sketch(((0, 0, length_m, width_m),), ((length_m, 0, length_m + 0.2, width_m),))


class Speedometer:
    """The mean speed along their routes of the people between two x, from a time on."""

    period = 10

    def __init__(self, left_m: float, right_m: float, after_s: float) -> None:
        self.left_m, self.right_m, self.after_s = left_m, right_m, after_s
        self.metres = self.seconds = self.time = 0.0
        self.within, self.to_go = np.zeros(0, bool), np.zeros(0, np.float32)

    def sample(self, time: float, people: People) -> None:
        if time > self.after_s:
            self.metres += float(np.sum(self.to_go - people.to_go[self.within]))
            self.seconds += len(self.to_go) * (time - self.time)
        self.within = (people.x > self.left_m) & (people.x < self.right_m) & (people.exit < 0)
        self.to_go, self.time = people.to_go[self.within], time


def mean_speed(setup: Setup, runs: int, left_m: float, right_m: float, after_s: float) -> float:
    meter = Speedometer(left_m, right_m, after_s)
    for number in range(runs):
        simulate(setup, number, [meter])
    return meter.metres / meter.seconds
