"""When each floor, stair and named area was cleared, and who crossed each counting line."""

from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.engines.contract import People
from ca_evac.jit import kernel
from ca_evac.plan import Plan
from ca_evac.plan.levels import Area, Flight
from ca_evac.plan.slopes import pixels_in

_COARSE = 2  # pixels of the plan to one of the zones' raster
_JUMP_M = 3.5  # further than a walk between samples, so a change of sheet


class Readings(NamedTuple):
    """Zones are the plan's sheets, then its named areas, then its flights within pictures."""

    cleared_s: Floats  # by zone: by when the last person had left it, rounded up to a sample
    visitors: Ints  # by zone: how many were ever in it
    crossings: (
        Floats  # a row for each: the line, the time, and 1 from its right or -1 from its left
    )


def zone_names(plan: Plan) -> list[str]:
    return [sheet.name for sheet in plan.sheets] + [zone.name for zone in _outlined(plan)]


def _outlined(plan: Plan) -> list[Area | Flight]:
    return [*plan.areas, *plan.own_flights]


def wanted(plan: Plan) -> bool:
    return len(zone_names(plan)) > 1 or bool(plan.lines)


class Gauges:
    """A recorder."""

    def __init__(self, plan: Plan, people: int, fastest: float) -> None:
        self.period = (
            10 if fastest < 3 and not (plan.lines or plan.areas) else 2 + 3 * (fastest < 6)
        )
        self.pitch, self.zone_at = _COARSE * plan.pitch, plan.memo(Gauges, lambda: _layers(plan))
        self.cleared = np.zeros(len(zone_names(plan)))
        self.visited = np.zeros((people, len(self.cleared)), bool)
        self.present = np.zeros(len(self.cleared), bool)
        self.lines = np.array([line.ends for line in plan.lines]).reshape(-1, 4)
        self.crossings: list[Floats] = [np.empty((0, 3))]
        self.before: tuple[float, Floats] | None = None

    def sample(self, time: float, people: People) -> None:
        self.cleared[self.present] = time
        _count(self.zone_at, self.pitch, people, time, self.visited, self.present)
        if len(self.lines):
            now = people.x + 1j * people.y
            if self.before:
                self.crossings += [self._crossed(k, time, now) for k in range(len(self.lines))]
            self.before = time, now

    def _crossed(self, line: int, time: float, now: Floats) -> Floats:
        assert self.before
        (then, before), (start, end) = self.before, self.lines[line].view(complex)
        # Turned and scaled so that the line runs from 0 to 1 on the real axis.
        old, new = (before - start) / (end - start), (now - start) / (end - start)
        over = ((old.imag > 0) != (new.imag > 0)) & (abs(now - before) < _JUMP_M)
        old, new = old[over], new[over]
        part = old.imag / (old.imag - new.imag)
        rows = np.column_stack(
            [0 * part + line, then + part * (time - then), np.sign((new - old).imag)]
        )
        return rows[abs(old.real + part * (new - old).real - 0.5) <= 0.5]

    def result(self, people: People) -> Readings:
        """A zone that somebody is still in has NaN for its time."""
        end = np.nanmax(people.exit_time, initial=0) if (people.exit >= 0).all() else np.inf
        cleared = np.where(self.present, np.nan, np.minimum(self.cleared, end))
        return Readings(cleared, self.visited.sum(0), np.concatenate(self.crossings))


def _layers(plan: Plan) -> Ints:
    """Zones on as few rasters as their overlaps allow; -1 is none."""
    layers = [np.full(plan.ground.shape, -1, np.int16)]
    for k, sheet in enumerate(plan.sheets):
        layers[0][plan.window(sheet)] = k
    for k, zone in enumerate(_outlined(plan), len(plan.sheets)):
        window, inside = pixels_in(plan, zone.outline)
        free = next((layer for layer in layers if (layer[window][inside] < 0).all()), None)
        if free is None:
            layers.append(free := np.full_like(layers[0], -1))
        free[window][inside] = k
    return np.array([layer[::_COARSE, ::_COARSE] for layer in layers])


@kernel
def _count(
    zone_at: Ints, pitch: float, people: People, time: float, visited: Mask, present: Mask
) -> None:
    present[:] = False
    for i in range(len(people.x)):
        if not people.exit_time[i] <= time:
            for layer in range(len(zone_at)):
                zone = zone_at[layer, int(people.y[i] / pitch), int(people.x[i] / pitch)]
                if zone >= 0:
                    visited[i, zone] = present[zone] = True
