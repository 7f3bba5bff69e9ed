"""Who is near whom, at a cost that is linear in the crowd."""

import math

import numpy as np

from ca_evac.arrays import Floats, Ints, f32, i64, u32
from ca_evac.engines.sfm.bench import OTHER, OWN, at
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
from ca_evac.processor import LANES, in_circle, list_bits

MOST_SEEN = 1024
_GONE_M = 2.0  # beyond the exit, where someone who has left stops holding others back
_SKIN_M = 0.08  # added to the forces' reach, with the way walked between two looks
_USUAL_ROWS = 3  # of bins that a circle meets. To search one in vain costs less than to guess.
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
def _span(b: Bodies, first: int, last: int) -> tuple[int, int]:
    return i64(b.bin_start[u32(first)]), i64(b.bin_start[u32(last)])


@rule
def _within(b: Bodies, x: float, y: float, reach: float, seen: Ints) -> int:
    """Fill `seen` with the slots in a circle."""
    xs, ys, bins = b.values[X], b.values[Y], len(b.bin_start) - 2
    left, count = _line(x - reach), 0
    across = _line(x + reach) - left + 1
    low = _line(y - reach)
    for row in range(low, max(_line(y + reach) + 1, low + _USUAL_ROWS)):
        first = _bin(b, left, row)
        start, stop = _span(b, first, min(first + across, bins))
        for wrapped in range(1 + (first + across > bins)):
            if wrapped:
                start, stop = _span(b, 0, first + across - bins)
            while count < MOST_SEEN - LANES:
                near = in_circle(xs, ys, start, x, y, reach * reach)
                count = list_bits(near & (1 << min(stop - start, LANES)) - 1, start, seen, count)
                start += LANES
                if start >= stop:
                    break
    return count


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
def _draw_circles(w: World, bench: Floats) -> None:
    """Round all who may touch a body before the next look, and those ahead within its time gap."""
    p = w.parameters
    felt, walk_s = f32(p.reach * p.falloff + _SKIN_M + w.widest), f32(w.step_s * w.steps_per_look)
    headroom = f32(p.headroom + 2 * (w.widest - p.radius))
    for i in range(BLOCK):
        vx, vy = bench[at(OWN + VX, i)], bench[at(OWN + VY, i)]
        round_m = felt + bench[at(OWN + RADIUS, i)] + math.sqrt(vx * vx + vy * vy) * walk_s / f32(2)
        gap_m = bench[at(OWN + GAP, i)] * bench[at(OWN + PACE, i)]
        ahead_m = max(round_m, headroom + gap_m * f32(bench[at(OWN + STREAM, i)] >= 0))
        shift = (ahead_m - round_m) / f32(2)
        bench[at(OTHER + X, i)] = bench[at(OWN + X, i)] + shift * bench[at(OWN + WAY_X, i)]
        bench[at(OTHER + Y, i)] = bench[at(OWN + Y, i)] + shift * bench[at(OWN + WAY_Y, i)]
        bench[at(OTHER + RADIUS, i)], bench[at(OTHER + GAP, i)] = round_m + shift, ahead_m


@rule
def list_neighbours(w: World, block: int, seen: Ints, bench: Floats) -> None:
    """For a block whose own values are on the bench."""
    b, v = w.bodies, w.bodies.values
    table, depth = b.neighbour[block], 0
    for rank in range(b.depth[block] + 1):
        for column in range(BLOCK):
            table[rank, column] = v.shape[1] - 1
    _draw_circles(w, bench)
    for column in range(min(BLOCK, b.used[0] - block * BLOCK)):
        i, ahead_m = u32(block * BLOCK + column), bench[at(OTHER + GAP, column)]
        x, y = bench[at(OTHER + X, column)], bench[at(OTHER + Y, column)]
        found, count = _within(b, x, y, bench[at(OTHER + RADIUS, column)], seen), u32(0)
        if v[CARE, i] or not ahead_m < v[CLEARANCE, i] < np.inf:
            for k in range(found):
                seen[k] = seen[k] if _unscreened(w, i, seen[k]) else i
        while found > MOST_NEIGHBOURS:  # in a crush, only the nearest count
            ahead_m *= f32(0.8)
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
