"""Where people are pressed hardest, in the social force model."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from ca_evac.arrays import XY, Floats
from ca_evac.engines import People, Setup, simulate
from ca_evac.errors import InputError
from ca_evac.plan import Plan
from ca_evac.plan.lattice import cells_at, lattice

_MOST_RUNS, _MOST_PEOPLE = 5, 5_000
_SAMPLES = 5  # in a second, over which each person's force is averaged


@dataclass(frozen=True, eq=False)
class Pressure:
    force_n: (
        Floats  # for each cell of `lattice(plan)`: the most that anyone bore there for a second
    )
    peak_n: float
    peak_at: XY
    runs: int  # the first so many, of which these are the highest values


class PressureRecorder:
    period, forces = 2, True

    def __init__(self, plan: Plan) -> None:
        self.cells = lattice(plan)
        self.peak = np.zeros(len(self.cells.x) + 1, np.float32)  # the last is for no cell

    def sample(self, time: float, people: People) -> None:
        """The first second is left out: people who start too close together move apart in it."""
        if time < 1:
            self.recent: deque[Floats] = deque(maxlen=_SAMPLES)
            return
        self.recent.append(people.contact_force.copy())
        force = np.sum(self.recent, 0) / _SAMPLES
        pressed = np.flatnonzero(people.contact_force)
        cell = cells_at(self.cells, people.x[pressed], people.y[pressed])
        np.maximum.at(self.peak, cell, force[pressed])


def pressure(setup: Setup, runs: int = _MOST_RUNS) -> Pressure:
    """The contact force, for which the first few of `runs` are simulated again."""
    if setup.scenario.model != "sfm":
        raise InputError("The cellular automaton has no forces. Use --model sfm for pressure.")
    count = min(runs, _MOST_RUNS, max(1, _MOST_PEOPLE // setup.people))

    def measure() -> Pressure:
        recorder = PressureRecorder(setup.plan)
        for number in range(count):
            simulate(setup, number, [recorder])
        force, cells = recorder.peak[:-1], recorder.cells
        at = float(cells.x[force.argmax()]), float(cells.y[force.argmax()])
        return Pressure(force, float(force.max()), at, count)

    return setup.plan.memo((pressure, setup.scenario, count), measure)
