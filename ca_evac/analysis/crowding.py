"""Where the crowd is dense and where it loses time, for each cell of the plan's lattice."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.engines import FRAME_S, People
from ca_evac.jit import lean_kernel
from ca_evac.plan import Plan
from ca_evac.plan.lattice import cells_at, lattice, smoothed
from ca_evac.plan.slopes import flights_under
from ca_evac.routing import Routes
from ca_evac.routing.gradients import Gradients, gradients

WINDOW_S = 5  # densities are means over this time
CONGESTED_PER_M2 = 4.0  # IMO MSC.1/Circ.1533
CONGESTED_SHARE = 0.1  # of the run, above which the IMO calls congestion significant
FRUIN_WALKWAY = (0.31, 0.43, 0.72, 1.08, 2.15)  # persons/m2 at which levels B to F begin
FRUIN_STAIR = (0.54, 0.72, 1.08, 1.54, 2.69)
_ROUNDS = 4  # of smoothing along the links: over about 5 m2, never through a wall


@dataclass(frozen=True, eq=False)
class Crowding:
    """One value for each cell of `lattice(plan)`."""

    peak_density: Floats  # persons/m2
    lost_s: Floats  # person-seconds lost against walking freely
    congested: Floats  # the part of the run spent above CONGESTED_PER_M2

    @classmethod
    def mean(cls, runs: Sequence["Crowding"]) -> "Crowding":
        return cls(*np.mean([(r.peak_density, r.lost_s, r.congested) for r in runs], 0))

    @property
    def significant(self) -> Mask:
        """Where the IMO calls the congestion significant."""
        return self.congested > CONGESTED_SHARE

    def congested_m2(self, plan: Plan) -> float:
        return float(lattice(plan).area_m2[self.significant].sum())


def levels_of_service(plan: Plan, density: Floats) -> Ints:
    """The level of each cell of the lattice."""
    return levels_at(plan, lattice(plan).x, lattice(plan).y, density)


def levels_at(plan: Plan, x: Floats, y: Floats, density: Floats) -> Ints:
    """0 to 5 for A to F: Fruin's levels for stairs on flights, else for walkways."""
    stair, walkway = (np.searchsorted(s, density, "right") for s in (FRUIN_STAIR, FRUIN_WALKWAY))
    return np.where(flights_under(plan, x, y) >= 0, stair, walkway)


class _Before(NamedTuple):
    """Each person at the last sample."""

    free: Floats  # their speed on the plan, if nothing hinders them
    to_go: Floats
    route: Ints


class CrowdingRecorder:
    """Sums as it goes, so its memory does not grow with the run. `densest` caps the density."""

    period = round(1 / FRAME_S)

    def __init__(self, plan: Plan, routes: Routes, densest: float = np.inf) -> None:
        self.cells, self.densest = lattice(plan), densest
        self.slopes = gradients(plan, routes)
        self.area = plan.memo(CrowdingRecorder, lambda: self._smooth(self.cells.area_m2))
        self.heads, self.peak, self.lost, self.congested = np.zeros((4, len(self.area)), np.float32)
        self.in_window = self.samples = 0
        self.hazards = bool(plan.hazards)
        self.before: _Before | None = None

    def sample(self, time: float, people: People) -> None:
        if self.before is None:
            free, to_go = np.full((2, len(people.x)), np.inf, np.float32)
            self.before = _Before(free, to_go, people.route.copy())
        inside = np.flatnonzero(~(people.exit_time <= time))
        cell = cells_at(self.cells, people.x[inside], people.y[inside])
        sums = self.heads, self.lost
        _add(float(time), people, inside, cell, self.slopes, self.hazards, self.before, *sums)
        self.in_window += 1
        if self.in_window == WINDOW_S:
            self._close_window()

    def result(self) -> Crowding:
        if self.in_window:
            self._close_window()
        return Crowding(self.peak, self._smooth(self.lost).clip(0), self.congested / self.samples)

    def _close_window(self) -> None:
        density = np.minimum(self._smooth(self.heads) / self.area / self.in_window, self.densest)
        np.maximum(self.peak, density, out=self.peak)
        self.congested += (density > CONGESTED_PER_M2) * np.float32(self.in_window)
        self.samples += self.in_window
        self.heads[:], self.in_window = 0, 0

    def _smooth(self, values: Floats) -> Floats:
        return smoothed(self.cells, values, _ROUNDS)


@lean_kernel
def _add(
    time: float,
    people: People,
    inside: Ints,
    cells: Ints,
    slopes: Gradients,
    hazards: bool,
    before: _Before,
    heads: Floats,
    lost: Floats,
) -> None:
    """Count each person in their cell, and the part of the last second that they lost."""
    for k in range(len(inside)):
        i, cell = inside[k], cells[k]
        route, free = people.route[i], people.speed[i]
        if cell >= 0:
            heads[cell] += 1
            free *= people.gait[i, slopes.gait[route, cell]] * slopes.run[cell]
            gained = before.to_go[i] - people.to_go[i]
            if (
                people.start_time[i] <= time - 1
                and route == before.route[i]
                and abs(gained) < np.inf
            ):
                if hazards:  # near one, a metre counts several times
                    gained = min(max(gained, -free), free)
                lost[cell] += 1 - 2 * gained / (free + before.free[i])
        before.free[i], before.to_go[i], before.route[i] = free, people.to_go[i], route
