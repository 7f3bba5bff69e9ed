"""Straight lines on the plan: which can be seen along, and which walked."""

import math
from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Mask
from ca_evac.jit import rule
from ca_evac.plan import Plan
from ca_evac.routing.routes import Routes

_IN_A_WALL_M = 0.06
_BODY_M, _PROBE_M, _WARY_PROBE_M = 0.25, 0.12, 0.4
_STEEP = 3.0  # a route's slope where a metre counts for more than one


class Ways(NamedTuple):
    pitch: float
    clearance: Floats
    distance: Floats  # by route
    threatened: Mask  # by route
    open_plan: bool  # only walls end a route

    @classmethod
    def of(cls, plan: Plan, routes: Routes) -> "Ways":
        threatened = np.array([bool(route.threat) for route in routes.each])
        open_plan = not (plan.hazards or plan.flights)
        return cls(plan.pitch, plan.clearance, routes.distance, threatened, open_plan)


@rule
def pixel_at(raster: Floats, pitch: float, x: float, y: float) -> tuple[int, int]:
    """The pixel under a point, kept off the raster's rim."""
    rows, columns = raster.shape
    return min(max(int(y / pitch), 1), rows - 2), min(max(int(x / pitch), 1), columns - 2)


@rule
def unwalled(
    clearance: Floats, pitch: float, x: float, y: float, dx: float, dy: float, clear: float
) -> bool:
    """Whether no wall lies within (dx, dy) of a point that is `clear` metres from the nearest."""
    length, done = math.sqrt(dx * dx + dy * dy), clear
    while done < length - 0.15:
        here = pixel_at(clearance, pitch, x + dx * done / length, y + dy * done / length)
        clear = clearance[here]
        if clear < _IN_A_WALL_M + pitch - 0.05:
            return False
        done += clear - 0.02
    return True


@rule
def visible(ways: Ways, x: float, y: float, dx: float, dy: float) -> bool:
    clear = ways.clearance[pixel_at(ways.clearance, ways.pitch, x, y)]
    return unwalled(ways.clearance, ways.pitch, x, y, dx, dy, clear)


@rule
def in_danger(ways: Ways, route: int, x: float, y: float) -> bool:
    """Whether a place is nearer a hazard than those on this route tolerate."""
    if not ways.threatened[route]:
        return False
    field = ways.distance[route]
    r, c = pixel_at(field, ways.pitch, x, y)
    below = min(field[r - 1, c], field[r + 1, c], field[r, c - 1], field[r, c + 1])
    return not field[r, c] - below < _STEEP * ways.pitch


@rule
def passable(ways: Ways, route: int, x: float, y: float, dx: float, dy: float) -> bool:
    """Whether someone on this route can walk straight by (dx, dy), and out of danger."""
    length, done = math.sqrt(dx * dx + dy * dy) + 1e-6, 0.0
    here = pixel_at(ways.clearance, ways.pitch, x, y)
    while done < length:
        step = max(ways.clearance[here] - _BODY_M, _PROBE_M)
        done = min(done + (step if ways.open_plan else min(step, _WARY_PROBE_M)), length)
        px, py = x + dx * done / length, y + dy * done / length
        here = pixel_at(ways.clearance, ways.pitch, px, py)
        if ways.distance[route, here[0], here[1]] == np.inf or in_danger(ways, route, px, py):
            return False
    return True
