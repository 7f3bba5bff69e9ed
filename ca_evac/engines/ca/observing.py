"""Where the automaton's people are between two cells."""

import numpy as np

from ca_evac.arrays import Floats, Ints, Records, f32, u32
from ca_evac.engines.ca.grid import Places
from ca_evac.engines.contract import People
from ca_evac.jit import lean_kernel
from ca_evac.plan.lattice import PORTAL_M


@lean_kernel
def observe(
    places: Places,
    distance: Floats,
    walkers: Records,
    people: People,
    who: Ints,
    since: float,
    time: float,
) -> None:
    """People are shown on their way from the last cell to the one that they hold."""
    for n in range(len(who) or len(walkers)):
        i = u32(who[n] if len(who) else n)
        if people.exit_time[i] < since - 1:  # already shown on the threshold, however late
            continue
        me, route = walkers[i], u32(people.route[i])
        cell, before = me.cell, me.came_from
        x, y, to_go = places.x[cell], places.y[cell], distance[route, cell]
        if people.exit[i] >= 0:
            before, x, y, to_go = cell, places.threshold[cell, 0], places.threshold[cell, 1], f32(0)
        elif abs(places.x[before] - x) + abs(places.y[before] - y) > f32(PORTAL_M):
            before = cell
        span = max(me.arrives_at - me.stepped_at, f32(1e-6))
        undone = min(max((me.arrives_at - f32(time)) / span, f32(0)), f32(1))
        people.x[i] = x + (places.x[before] - x) * undone
        people.y[i] = y + (places.y[before] - y) * undone
        if max(to_go, distance[route, before]) < np.inf:
            to_go += (distance[route, before] - to_go) * undone
        people.to_go[i] = to_go
