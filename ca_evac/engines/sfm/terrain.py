"""What a body finds on the plan: walls, and the way out. The cost is the same on any plan."""

import math

import numpy as np

from ca_evac.arrays import f32
from ca_evac.engines.sfm.state import Terrain
from ca_evac.jit import rule
from ca_evac.plan.lattice import STEP_X, STEP_Y
from ca_evac.routing.lines import pixel_at, unwalled


@rule
def pixel(t: Terrain, x: float, y: float) -> tuple[int, int]:
    return pixel_at(t.clearance, t.pitch, x, y)


@rule
def _off_centre(t: Terrain, place: float, line: int) -> float:
    return f32(place - (line + 0.5) * t.pitch)


@rule
def nearest_wall(t: Terrain, x: float, y: float) -> tuple[float, float, float]:
    """Its distance, and the unit vector away from it."""
    r, c = pixel(t, x, y)
    nx = t.clearance[r, c + 1] - t.clearance[r, c - 1]
    ny = t.clearance[r + 1, c] - t.clearance[r - 1, c]
    size = max(math.sqrt(nx * nx + ny * ny), f32(1e-6))
    nx, ny = nx / size, ny / size
    offset = nx * _off_centre(t, x, c) + ny * _off_centre(t, y, r)
    return t.clearance[r, c] + offset, nx, ny


@rule
def _downhill(here: float, before: float, after: float) -> float:
    """The slope towards the lower neighbour, so that a watershed holds nobody."""
    return math.copysign(max(here - min(before, after), f32(0)), f32(1 - 2 * (after > before)))


@rule
def lowest_neighbour(t: Terrain, route: int, r: int, c: int, corners: bool) -> tuple[int, int]:
    """The rows and columns to a pixel that is nearer the exit, or none."""
    least, rows, columns = t.distance[route, r, c], 0, 0
    for k in range(0, 8, 2 - corners):
        there = t.distance[route, r + STEP_Y[k], c + STEP_X[k]]
        if there < least:
            least, rows, columns = there, STEP_Y[k], STEP_X[k]
    return rows, columns


@rule
def way_out(t: Terrain, route: int, x: float, y: float) -> tuple[float, float, float]:
    """The metres to go, and the unit vector along the route."""
    r, c = pixel(t, x, y)
    here = t.distance[route, r, c]
    if here == np.inf:
        return here, f32(0), f32(0)
    ex = _downhill(here, t.distance[route, r, c - 1], t.distance[route, r, c + 1])
    ey = _downhill(here, t.distance[route, r - 1, c], t.distance[route, r + 1, c])
    if ex == 0 and ey == 0:  # along a hazard's berth, the way may lead only across a corner
        up, right = lowest_neighbour(t, route, r, c, True)
        ex, ey = f32(right), f32(up)
    size = max(math.sqrt(ex * ex + ey * ey), f32(1e-9))
    ex, ey = ex / size, ey / size
    return here - ex * _off_centre(t, x, c) - ey * _off_centre(t, y, r), ex, ey


@rule
def in_sight(t: Terrain, x: float, y: float, dx: float, dy: float, clear: float) -> bool:
    return unwalled(t.clearance, t.pitch, x, y, dx, dy, clear)
