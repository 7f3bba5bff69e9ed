"""Attraction for someone whom a behaviour steers, and the dynamic floor field for herding."""

import math

from ca_evac.arrays import f32, u32
from ca_evac.crowd.behaviour.scene import STEER_X, STEER_Y, SWAY
from ca_evac.engines.ca.automaton import Automaton, sway_of
from ca_evac.engines.ca.choices import in_strides, stride
from ca_evac.engines.ca.rules import attraction
from ca_evac.jit import rule
from ca_evac.plan.lattice import CELL_M, PORTAL_M
from ca_evac.processor import lowest_bit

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
def _offset(a: Automaton, cell: int, other: int) -> tuple[float, float, float]:
    """A step's x, y and length. One through a portal has no direction."""
    places = a.grid.places
    dx, dy = places.x[other] - places.x[cell], places.y[other] - places.y[cell]
    if abs(dx) + abs(dy) > f32(PORTAL_M):
        return f32(0), f32(0), f32(CELL_M)
    return dx, dy, math.sqrt(dx * dx + dy * dy)


@rule
def free_stride(a: Automaton, i: int, target: int) -> int:
    """The cost of a step that may be none of the route's. Whoever steers pays for its length."""
    cell, route = a.walkers[i].cell, a.people.route[i]
    metres = _offset(a, cell, target)[2]
    if not (sway_of(a, i) and steers(a, i)) and a.grid.distance[route, cell] < math.inf:
        drop = a.grid.distance[route, cell] - a.grid.distance[route, target]
        metres = stride(min(drop, metres), metres)
    return in_strides(metres / a.grid.run[cell])


@rule
def weigh_swayed(a: Automaton, i: int) -> None:
    """exp(k_S ((1 - w) drop + w steering) + w k_D (D_there - D_here)), for a sway of w."""
    me, here, route = a.walkers[i], a.swayed[0], u32(a.people.route[i])
    cell, sway, aimless = me.cell, a.people.urge[i, SWAY], not steers(a, i)
    steer_x, steer_y = a.people.urge[i, STEER_X], a.people.urge[i, STEER_Y]
    pull = sway * f32(_TRAIL_PULL / (a.parameters.attraction * CELL_M))
    unheld = u32(0)
    for k in range(8):
        here.target[k] = len(a.grid.links)
        unheld |= u32(a.cells[a.grid.links[cell, k]].open_at < f32(math.inf)) << u32(k)
    if a.grid.distance[route, cell] == math.inf or (aimless and sway == 1):
        return
    while unheld:
        k, unheld = lowest_bit(unheld), unheld & unheld - u32(1)
        other = a.grid.links[cell, k]
        if a.grid.distance[route, other] == math.inf:
            continue
        dx, dy, length = _offset(a, cell, other)
        drop = a.grid.distance[route, cell] - a.grid.distance[route, other]
        slope = min(max(drop / length, f32(-1)), f32(1))
        gain = (f32(1) - sway) * slope + sway * (dx * steer_x + dy * steer_y) / length
        if aimless and len(a.trail):
            rise = min(max(a.trail[other] - a.trail[cell], f32(-1)), f32(1))
            gain += pull * rise * f32(other != me.came_from)
        wanted = max(gain, slope) > 0 if aimless else gain > f32(-_BACKWARD) * sway
        here.target[k] = max(other, here.target[k] * u32(not wanted))
        here.weight[k] = attraction(a.parameters.attraction, gain)


@rule
def fade_trails(a: Automaton) -> None:
    """Each trace decays, and a part of it spreads to the neighbours. Nothing passes a wall."""
    trail, spread, links = a.trail, a.spread, a.grid.links
    for cell in range(len(links)):
        spread[cell] = trail[cell] * f32(_KEPT) if trail[cell] > f32(_FAINT) else f32(0)
    for cell in range(len(links)):
        around = f32(0)
        for k in range(0, 8, 2):
            around += spread[links[cell, k]]
        trail[cell] = spread[cell] * f32(1 - _SPREAD) + around * f32(_SPREAD / 4)
