"""Attraction for someone whom a behaviour steers, and the dynamic floor field for herding."""

import math

from ca_evac.arrays import f32
from ca_evac.crowd.behaviour.scene import STEER_X, STEER_Y, SWAY
from ca_evac.engines.ca.automaton import Automaton, sway_of
from ca_evac.engines.ca.choices import in_strides, stride
from ca_evac.engines.ca.rules import attraction
from ca_evac.jit import rule
from ca_evac.plan.lattice import CELL_M, PORTAL_M

FADE_S = 1.0  # between updates of the dynamic floor field
_KEPT, _SPREAD = 0.7, 0.3  # of a cell's trace in one update: 1 - delta, and alpha
_BACKWARD = 0.25  # of its length, the most that a step may lose for someone who steers
_FAINT = 0.05
_TRAIL_PULL = 2.0  # k_D


@rule
def steers(a: Automaton, i: int) -> bool:
    return bool(a.people.urge[i, STEER_X] != 0 or a.people.urge[i, STEER_Y] != 0)


@rule
def restless(a: Automaton, i: int) -> bool:
    """Whether a person may want a cell that their route does not lead to."""
    return sway_of(a, i) > 0 and (sway_of(a, i) == 1 or steers(a, i))


@rule
def _length(a: Automaton, cell: int, other: int) -> float:
    dx, dy = a.grid.x[other] - a.grid.x[cell], a.grid.y[other] - a.grid.y[cell]
    return f32(CELL_M) if abs(dx) + abs(dy) > PORTAL_M else math.sqrt(dx * dx + dy * dy)


@rule
def free_stride(a: Automaton, i: int, target: int) -> int:
    """The cost of a step that may be none of the route's. Whoever steers pays for its length."""
    cell, route = a.walkers[i].cell, a.people.route[i]
    metres = _length(a, cell, target)
    if not (sway_of(a, i) and steers(a, i)) and a.grid.distance[route, cell] < math.inf:
        drop = a.grid.distance[route, cell] - a.grid.distance[route, target]
        metres = stride(min(drop, metres), metres)
    return in_strides(metres / a.grid.run[cell])


@rule
def weigh_swayed(a: Automaton, i: int, horizon: float) -> None:
    """exp(k_S ((1 - w) drop + w steering) + w k_D (D_there - D_here)), for a sway of w."""
    cell, urge, here = a.walkers[i].cell, a.people.urge[i], a.swayed[0]
    distance, sway = a.grid.distance[a.people.route[i]], urge[SWAY]
    aimless = not steers(a, i)
    for k in range(8):
        here.target[k], here.way[k] = len(a.grid.links), k
    for k in range(0 if aimless and sway == 1 else 8):
        other = a.grid.links[cell, k]
        if a.cells[other].open_at == math.inf or max(distance[cell], distance[other]) == math.inf:
            continue
        dx, dy = a.grid.x[other] - a.grid.x[cell], a.grid.y[other] - a.grid.y[cell]
        length = _length(a, cell, other)
        drop = min(max(distance[cell] - distance[other], -length), length)
        along = (dx * urge[STEER_X] + dy * urge[STEER_Y]) * (abs(dx) + abs(dy) <= PORTAL_M)
        gain = (1 - sway) * drop + sway * along
        if aimless and len(a.trail) and other != a.walkers[i].came_from:
            rise = min(max(a.trail[other] - a.trail[cell], -1), 1)
            gain += sway * _TRAIL_PULL * rise * length / (a.parameters.attraction * CELL_M)
        if (max(gain, drop) > 0) if aimless else (gain > -_BACKWARD * sway * length):
            here.target[k] = other
            if a.cells[other].open_at < f32(horizon):
                here.weight[k] = attraction(a.parameters.attraction, gain, length)


@rule
def fade_trails(a: Automaton) -> None:
    """Each trace decays, and a part of it spreads to the neighbours. Nothing passes a wall."""
    for cell in range(len(a.grid.links)):
        trace = a.trail[cell] * f32(_KEPT) if a.trail[cell] > f32(_FAINT) else f32(0)
        a.trail[cell], a.spread[cell] = trace * f32(1 - _SPREAD), trace * f32(_SPREAD / 4)
    for cell in range(len(a.grid.links)):
        if a.spread[cell] > 0:
            for k in range(0, 8, 2):
                a.trail[a.grid.links[cell, k]] += a.spread[cell]
