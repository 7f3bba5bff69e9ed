"""Who is near whom, at a cost that is linear in the crowd."""

import math

import numpy as np

from ca_evac.arrays import Ints, f32, u32
from ca_evac.engines.sfm.state import (
    BIN_M,
    BLOCK,
    CARE,
    CARRIED,
    CLEARANCE,
    GAP,
    IMAGE,
    MOST_NEIGHBOURS,
    PACE,
    PORTAL,
    RADIUS,
    STREAM,
    TO_GO,
    VX,
    VY,
    WAY_X,
    WAY_Y,
    Bodies,
    World,
    X,
    Y,
)
from ca_evac.engines.sfm.terrain import in_sight
from ca_evac.jit import rule

MOST_SEEN = 1024
_GONE_M = 2.0  # beyond the exit, where someone who has left stops holding others back
_SKIN_M = 0.08  # added to the forces' reach, with the way walked between two looks
_MARGIN = 64  # bins beyond the plan's corner, for those who have left


@rule
def _line(place: float) -> int:
    return int(f32(place) * f32(1 / BIN_M) + f32(_MARGIN))


@rule
def _bin(b: Bodies, column: int, row: int) -> int:
    return (row * b.bins_across + column) & (len(b.bin_start) - 3)


@rule
def sort_bodies(b: Bodies) -> None:
    """Drop those who are well outside, and sort the rest by bin."""
    v, bins, before = b.values, len(b.bin_start) - 2, b.used[0]
    b.bin_start[:] = 0
    for i in range(before):
        b.bin_of[i] = bins if v[TO_GO, i] < -_GONE_M else _bin(b, _line(v[X, i]), _line(v[Y, i]))
        b.bin_start[b.bin_of[i]] += 1
    total = 0
    for k in range(bins + 1):
        total += b.bin_start[k]
        b.bin_start[k] = total
    for i in range(before - 1, -1, -1):
        b.bin_start[b.bin_of[i]] -= 1
        b.order[b.bin_start[b.bin_of[i]]] = i
    b.used[0] = b.bin_start[bins]
    for row in range(CARRIED):
        for i in range(b.used[0]):
            b.spare[i] = v[row, b.order[i]]
        for i in range(b.used[0]):
            v[row, i] = b.spare[i]
    for i in range(b.used[0]):
        b.order[i] = b.person[b.order[i]]
    for i in range(b.used[0]):
        b.person[i] = b.order[i]


@rule
def _within(b: Bodies, i: int, round_m: float, ahead_m: float, seen: Ints) -> int:
    """Fill `seen` with the slots in a circle that reaches this far behind and ahead of a body."""
    xs, ys, bins = b.values[X], b.values[Y], len(b.bin_start) - 2
    reach, shift = f32((ahead_m + round_m) / 2), f32((ahead_m - round_m) / 2)
    x, y = xs[i] + shift * b.values[WAY_X, i], ys[i] + shift * b.values[WAY_Y, i]
    left, count = _line(x - reach), u32(0)
    across = _line(x + reach) - left + 1
    for row in range(_line(y - reach), _line(y + reach) + 1):
        first = _bin(b, left, row)
        start, stop = b.bin_start[first], b.bin_start[min(first + across, bins)]
        for wrapped in range(1 + (first + across > bins)):
            if wrapped:
                start, stop = b.bin_start[0], b.bin_start[first + across - bins]
            for j in range(start, min(stop, u32(start + MOST_SEEN - count))):
                seen[count] = j
                count += u32((xs[j] - x) * (xs[j] - x) + (ys[j] - y) * (ys[j] - y) < reach * reach)
    return int(count)


@rule
def _unscreened(w: World, i: int, j: int) -> bool:
    """Nothing acts through a wall. Those who have left act only on the people at their exit."""
    v = w.bodies.values
    dx, dy = v[X, j] - v[X, i], v[Y, j] - v[Y, i]
    clear, squared = v[CLEARANCE, i] + v[CLEARANCE, j], dx * dx + dy * dy
    if v[IMAGE, i] or v[IMAGE, j]:
        return bool(v[PORTAL, i] == v[PORTAL, j])
    if clear == np.inf:
        return bool((v[TO_GO, i] - v[TO_GO, j]) ** 2 < 2 * squared + 0.1)
    return clear * clear > squared or in_sight(w.terrain, v[X, i], v[Y, i], dx, dy, v[CLEARANCE, i])


@rule
def list_neighbours(w: World, block: int, seen: Ints) -> None:
    """All who may touch a body before the next look, and those ahead within its time gap."""
    b, v, p = w.bodies, w.bodies.values, w.parameters
    table, depth = b.neighbour[block], 0
    for rank in range(b.depth[block] + 1):
        table[rank] = v.shape[1] - 1
    felt = p.reach * p.falloff + _SKIN_M + w.widest
    for column in range(min(BLOCK, b.used[0] - block * BLOCK)):
        i = u32(block * BLOCK + column)
        speed = math.sqrt(v[VX, i] * v[VX, i] + v[VY, i] * v[VY, i])
        round_m = felt + v[RADIUS, i] + speed * w.step_s * w.steps_per_look / 2
        ahead_m = max(
            round_m,
            p.headroom + 2 * (w.widest - p.radius) + v[GAP, i] * v[PACE, i] * (v[STREAM, i] >= 0),
        )
        found, count = _within(b, i, round_m, ahead_m, seen), u32(0)
        if v[CARE, i] or not ahead_m < v[CLEARANCE, i] < np.inf:
            for k in range(found):
                seen[k] = seen[k] if _unscreened(w, i, seen[k]) else i
        while found > MOST_NEIGHBOURS:  # in a crush, only the nearest count
            ahead_m, round_m = 0.8 * ahead_m, min(round_m, 0.8 * ahead_m)
            found = _nearer_than(b, i, ahead_m, seen, found)
        for k in range(found):
            table[count, column] = seen[k]
            count += u32(seen[k] != i)
        table[count, column] = v.shape[1] - 1
        depth = max(depth, int(count))
    b.depth[block] = depth


@rule
def _nearer_than(b: Bodies, i: int, reach: float, seen: Ints, found: int) -> int:
    v, count = b.values, 0
    for k in range(found):
        j = seen[k]
        seen[count] = j
        count += j != i and (v[X, j] - v[X, i]) ** 2 + (v[Y, j] - v[Y, i]) ** 2 < reach * reach
    return count
