"""The narrow places of a plan, each as a chord of its true width."""

import math

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.jit import lean_kernel, rule
from ca_evac.plan.clearance import Walls
from ca_evac.plan.parts import Gates

WIDEST_M = 6.0  # of a passage
_WIDEST_THROAT_M = 12.0
_NARROWEST_M = 0.12
_OPPOSITE = math.cos(math.radians(140))
_THROAT = 1.25  # how much wider the way must get
_THROAT_BONUS_M = 0.06  # along a passage of even width, its ends are taken first


def find_gates(walls: Walls, pitch: float) -> Gates:
    """Every chord that is the narrowest of its stretch of passage, passable or not."""
    ends = np.empty((walls.x.size // 16, 4), np.float32)
    while (count := _chords(walls, pitch, ends)) > len(ends):
        ends = np.empty((count, 4), np.float32)
    ends = ends[:count]
    ends = ends[np.argsort(ends[:, 1] + ends[:, 3], kind="stable")]
    width = np.hypot(*(ends[:, 2:] - ends[:, :2]).T)
    throat = _throats(walls.clearance, ends, width, pitch)
    wanted = throat | (width <= WIDEST_M + 2 * pitch)
    ends, width, throat = ends[wanted], width[wanted], throat[wanted]
    order = np.argsort(width - _THROAT_BONUS_M * throat, kind="stable")
    kept = np.ones(len(ends), bool)
    _thin(walls.clearance, pitch, ends, width, order, ~kept, kept)
    return Gates(ends[kept], width[kept], throat[kept])


@lean_kernel
def _chords(walls: Walls, pitch: float, ends: Floats) -> int:
    """Chords between the nearest walls of neighbouring pixels, where those lie on opposite sides.

    Fills as much of `ends` as there is, and returns the number found.
    """
    rows, columns = walls.x.shape
    count = 0
    for r in range(rows - 1):
        for c in range(columns - 1):
            here = walls.clearance[r, c]
            if not _NARROWEST_M / 2 <= here <= _WIDEST_THROAT_M / 2 + pitch:
                continue
            x, y, ax, ay = (c + 0.5) * pitch, (r + 0.5) * pitch, walls.x[r, c], walls.y[r, c]
            for up in range(2):
                bx, by = walls.x[r + up, c + 1 - up], walls.y[r + up, c + 1 - up]
                facing = (ax - x) * (bx - x) + (ay - y) * (by - y)
                if facing < 0 and facing < _OPPOSITE * here * math.hypot(bx - x, by - y):
                    if count < len(ends):
                        ends[count, 0], ends[count, 1] = ax, ay
                        ends[count, 2], ends[count, 3] = bx, by
                    count += 1
    return count


def _throats(clearance: Floats, ends: Floats, width: Floats, pitch: float) -> Mask:
    throat = np.zeros(len(ends), bool)
    for reach in (0.7, 1):
        sides = Gates(ends, width, throat).sides(reach * (width / 2 + 0.2), pitch, clearance.shape)
        throat |= (clearance[sides] > _THROAT * width / 2).any(0)
    return throat


@rule
def _walled(clearance: Floats, pitch: float, x: float, y: float, dx: float, dy: float) -> bool:
    """Whether nobody can pass between a point and the one (dx, dy) from it."""
    steps = int(math.hypot(dx, dy) / 0.08) + 1
    for step in range(1, steps):
        row = min(int((y + dy * step / steps) / pitch), clearance.shape[0] - 1)
        column = min(int((x + dx * step / steps) / pitch), clearance.shape[1] - 1)
        if clearance[row, column] > 0.17:
            return False
    return True


@rule
def _between_same_walls(clearance: Floats, pitch: float, ends: Floats, a: int, b: int) -> bool:
    alike = (ends[a, 2] - ends[a, 0]) * (ends[b, 2] - ends[b, 0])
    alike += (ends[a, 3] - ends[a, 1]) * (ends[b, 3] - ends[b, 1])
    for i in range(0, 4, 2):
        j, x, y = i if alike > 0 else 2 - i, ends[a, i], ends[a, i + 1]
        if not _walled(clearance, pitch, x, y, ends[b, j] - x, ends[b, j + 1] - y):
            return False
    return True


@lean_kernel
def _thin(
    clearance: Floats,
    pitch: float,
    ends: Floats,
    width: Floats,
    order: Ints,
    settled: Mask,
    kept: Mask,
) -> None:
    """Drop each chord that has a narrower one near it, between the same two walls.

    `ends` is sorted by the height of the chords' middles.
    """
    for a in order:
        if settled[a]:
            continue
        settled[a] = True
        reach = max(2.0, 2 * width[a])
        for step in range(-1, 2, 2):
            b = a + step
            while 0 <= b < len(ends):
                dy = (ends[b, 1] + ends[b, 3] - ends[a, 1] - ends[a, 3]) / 2
                if abs(dy) > reach:
                    break
                dx = (ends[b, 0] + ends[b, 2] - ends[a, 0] - ends[a, 2]) / 2
                near = not settled[b] and dx * dx + dy * dy <= reach * reach
                if near and _between_same_walls(clearance, pitch, ends, a, b):
                    settled[b], kept[b] = True, False
                b += step
