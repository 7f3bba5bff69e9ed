"""A few times a second, everybody looks round: who is near, and where and how fast to walk."""

import math

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.engines.sfm.state import (
    BIN_M,
    BLOCK,
    CARE,
    CARRIED,
    CLEARANCE,
    IDLE,
    MOST_NEIGHBOURS,
    PACE,
    RADIUS,
    TO_GO,
    VIGOUR,
    VX,
    VY,
    WAY_X,
    WAY_Y,
    WISH_X,
    WISH_Y,
    Bodies,
    Crowded,
    X,
    Y,
)
from ca_evac.engines.sfm.terrain import in_sight, pixel, way_out
from ca_evac.jit import rule

F = np.float32
MOST_SEEN = 512
HEADINGS = 5
_GONE_M = 2.0  # beyond the exit, where someone who has left stops holding others back
_USUAL_SPEED = 1.34
_SKIN_M = 0.1  # added to the forces' reach, with the way walked between two looks
_KEEP_RIGHT_M = 0.1


@rule
def _bin(b: Bodies, column: int, row: int) -> int:
    return (row * b.bins_across + column) & (len(b.bin_start) - 3)


@rule
def sort_bodies(c: Crowded) -> None:
    """Drop those who are well outside, and sort the rest by bin."""
    b, v = c.bodies, c.bodies.values
    bins, before = len(b.bin_start) - 2, b.count[0]
    b.bin_start[:] = 0
    for i in range(before):
        gone = v[TO_GO, i] < -_GONE_M
        b.bin_of[i] = bins if gone else _bin(b, int(v[X, i] / BIN_M + 8), int(v[Y, i] / BIN_M + 8))
        b.bin_start[b.bin_of[i]] += 1
    total = 0
    for k in range(bins + 1):
        total += b.bin_start[k]
        b.bin_start[k] = total
    for i in range(before - 1, -1, -1):
        b.bin_start[b.bin_of[i]] -= 1
        b.spare_person[b.bin_start[b.bin_of[i]]] = i
    b.count[0] = count = b.bin_start[bins]
    for row in range(CARRIED):
        for i in range(count):
            b.spare[i] = v[row, np.uint32(b.spare_person[i])]
        for i in range(count):
            v[row, i] = b.spare[i]
    for i in range(count):
        b.spare_person[i] = b.person[b.spare_person[i]]
    for i in range(count):
        b.person[i] = b.spare_person[i]


@rule
def find_ways(c: Crowded, i: int, time: float) -> None:
    b, v, t = c.bodies, c.bodies.values, c.terrain
    person = b.person[i]
    b.stream[i] = c.people.route[person]
    v[VIGOUR, i] = min(c.people.speed[person] / _USUAL_SPEED, 1) if c.parameters.time_gap else 1
    if c.people.exit[person] >= 0:
        v[CLEARANCE, i], v[CARE, i] = np.inf, False
        return
    at = pixel(t, v[X, i], v[Y, i])
    v[CLEARANCE, i] = t.clearance[at]
    v[CARE, i] = t.clearance[at] < c.stride_m + 0.3 or t.to_any_exit[at] < c.stride_m + 0.1
    v[TO_GO, i], v[WAY_X, i], v[WAY_Y, i] = way_out(t, b.stream[i], v[X, i], v[Y, i])
    if c.people.start_time[person] > time or v[TO_GO, i] == np.inf:
        b.stream[i] = IDLE


@rule
def _within(b: Bodies, i: int, reach: float, seen: Ints) -> int:
    """Fill `seen` with the slots of all other bodies within reach, and count them."""
    xs, ys = b.values[X], b.values[Y]
    x, y, count, bins = xs[i], ys[i], np.uint32(0), len(b.bin_start) - 2
    left = int((x - reach) / BIN_M + 8)
    across = int((x + reach) / BIN_M + 8) - left + 1
    for row in range(int((y - reach) / BIN_M + 8), int((y + reach) / BIN_M + 8) + 1):
        first = _bin(b, left, row)
        start, stop = b.bin_start[first], b.bin_start[min(first + across, bins)]
        for wrapped in range(1 + (first + across > bins)):
            if wrapped:
                start, stop = b.bin_start[0], b.bin_start[first + across - bins]
            for j in range(np.uint32(start), np.uint32(stop)):
                seen[min(count, MOST_SEEN - 1)] = j
                count += ((xs[j] - x) ** 2 + (ys[j] - y) ** 2 < F(reach * reach)) & (j != i)
    return min(int(count), MOST_SEEN - 1)


@rule
def _unscreened(c: Crowded, i: int, j: int, dx: float, dy: float, squared: float) -> bool:
    """Nothing acts through a wall. Those who have left act only on the people at their exit."""
    v = c.bodies.values
    clear = v[CLEARANCE, i] + v[CLEARANCE, j]
    if clear == np.inf:
        return (v[TO_GO, i] - v[TO_GO, j]) ** 2 < 2 * squared + 0.1
    return clear * clear > squared or in_sight(c.terrain, v[X, i], v[Y, i], dx, dy, v[CLEARANCE, i])


@rule
def _follow(c: Crowded, i: int, j: int, dx: float, dy: float, least: float, paces: Floats) -> None:
    """Lower the pace on each heading to what keeps the time gap to body `j`."""
    p, v = c.parameters, c.bodies.values
    ex, ey = v[WAY_X, i], v[WAY_Y, i]
    ahead, left = F(dx * ex + dy * ey), F(dy * ex - dx * ey + (_KEEP_RIGHT_M if least else 0.0))
    closing = (v[VX, i] - v[VX, j]) * ex + (v[VY, i] - v[VY, j]) * ey
    room = math.sqrt(ahead * ahead + left * left) - F(p.headroom) - F(p.anticipation) * closing
    pace = max(room * F(1 / p.time_gap), F(least))
    ux, uy = v[VX, j] + F(0.1) * v[WAY_X, j], v[VY, j] + F(0.1) * v[WAY_Y, j]
    off = (dx * uy - dy * ux) ** 2 / ((ux * ux + uy * uy) * F(p.trail**2))
    if off < 1 and dx * ux + dy * uy > 0:
        paces[3, 0] = min(paces[3, 0], pace + F(p.relief) * off * off)
    for k in range(HEADINGS):
        cos, sin = paces[1, k], paces[2, k]
        aside = ((left * cos - ahead * sin) * F(1 / p.lane)) ** 2
        in_the_way = (ahead * cos + left * sin > 0) & (aside < 1)
        allowed = pace + F(p.relief) * aside * aside
        paces[0, k] = min(paces[0, k], allowed if in_the_way else F(np.inf))


@rule
def _choose_heading(c: Crowded, i: int, paces: Floats) -> None:
    """The heading that gains most along the route, of those that stay off the wall."""
    v = c.bodies.values
    ex, ey = v[WAY_X, i], v[WAY_Y, i]
    best, reach = -1.0, c.parameters.probe
    for k in range(HEADINGS):
        pace, cos, sin = paces[0, k], paces[1, k], paces[2, k]
        if pace * cos <= best:
            continue
        hx, hy = ex * cos - ey * sin, ey * cos + ex * sin
        clear = v[CLEARANCE, i]
        if k == 0 or (
            clear > reach + 0.2
            or in_sight(
                c.terrain, v[X, i], v[Y, i], (reach + 0.35) * hx, (reach + 0.35) * hy, clear
            )
        ):
            best = pace * cos
            pace = min(pace, paces[3, 0])
            v[PACE, i], v[WISH_X, i], v[WISH_Y, i] = pace, pace * hx, pace * hy


@rule
def look_round(c: Crowded, block: int, seen: Ints, paces: Floats) -> None:
    """List each body's neighbours for the forces, and set its desired velocity.

    With a time gap, people keep their distance from whoever is ahead and has priority: on one
    route that is the one nearer the exit, so nobody waits in a circle.
    """
    b, v, p = c.bodies, c.bodies.values, c.parameters
    near, depth = b.near[block], 0
    near[: b.depth[block]] = 2 * (v.shape[1] - 1)
    felt = p.radius * (1 + p.radius_spread) + p.reach * p.falloff + _SKIN_M
    for i in range(block * BLOCK, min((block + 1) * BLOCK, b.count[0])):
        stream, ex, ey = b.stream[i], v[WAY_X, i], v[WAY_Y, i]
        free = 0.0 if stream == IDLE else c.people.speed[b.person[i]]
        speed = math.sqrt(v[VX, i] ** 2 + v[VY, i] ** 2)
        touching = felt + v[RADIUS, i] + speed * c.step_s * c.steps_per_look
        # Looking further than the pace could grow to would change nothing.
        top = min(free, max(v[PACE, i], speed) + 0.6) if p.time_gap else free
        paces[0, :] = paces[3, 0] = top
        heeding = p.time_gap > 0 and stream != IDLE
        reach = max(touching, p.headroom + p.time_gap * top)
        count = 0
        for k in range(_within(b, i, reach, seen)):
            j = seen[k]
            dx, dy = v[X, j] - v[X, i], v[Y, j] - v[Y, i]
            squared = dx * dx + dy * dy
            if not _unscreened(c, i, j, dx, dy, squared):
                continue
            gives_way = False
            leads = (v[TO_GO, j] < v[TO_GO, i]) | ((v[TO_GO, j] == v[TO_GO, i]) & (j < i))
            if b.stream[j] != stream and p.time_gap > 0:
                facing = ex * v[WAY_X, j] + ey * v[WAY_Y, j] < -0.3
                gives_way = stream == IDLE or b.stream[j] == IDLE or facing
                leads = gives_way or dx * (ex + v[WAY_X, j]) + dy * (ey + v[WAY_Y, j]) > 0
            if squared < touching * touching and count < MOST_NEIGHBOURS:
                near[count, i - block * BLOCK] = 2 * j + gives_way
                count += 1
            if heeding and leads:
                _follow(c, i, j, dx, dy, min(p.creep, free) * gives_way, paces)
        depth = max(depth, count)
        _choose_heading(c, i, paces)
    b.depth[block] = depth
