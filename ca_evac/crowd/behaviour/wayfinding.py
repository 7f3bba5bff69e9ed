"""Walking Li's route graph from node to node, over the nodes that are not too crowded."""

import math
from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.crowd.behaviour.nearby import Bins, around, sort_into
from ca_evac.crowd.behaviour.scene import FLEEING, WAITING, WALKING, Scene, head_for
from ca_evac.crowd.stages import TOLERANCES
from ca_evac.jit import kernel, lean_kernel, rule
from ca_evac.plan import Plan
from ca_evac.routing import Routes
from ca_evac.routing.graph import Nodes, dijkstra, edges, nodes
from ca_evac.routing.lines import Ways, passable
from ca_evac.scenario import Behaviour

CROWD_M = 5.0  # around a node
_PACKED = 2.0 * math.pi * CROWD_M**2 / 3  # the sum of 1 - d / CROWD_M at 2 persons/m2
_SURVEY_S = 2.0  # between looks at the crowding
_THERE_M, _NEAR_M = 0.25, 2.0  # from a node; when near, one may turn to the next if it is in sight
_DETOUR_M, _MOST_DETOURS = 2.0, 2  # after so many, a person ignores crowding
_NONE, _ARRIVED = -1, -2


class Walkers(NamedTuple):
    node: Ints  # that each person heads for, or _NONE or _ARRIVED
    planned_m: Floats  # what was left of their way at the last look
    detours: Ints
    table: Ints  # their row of the tables of shortest ways


class Wayfinder:
    """One run's routes. People in one class of each tolerance share a search of the graph."""

    def __init__(self, plan: Plan, routes: Routes, given: Behaviour, temperament: Floats) -> None:
        self.plan, self.routes, self.radii = plan, routes, given.node_radii
        self.nodes, count = nodes(plan, self.radii), len(temperament)
        self.tolerances = [*np.linspace(*given.crowding_tolerance, TOLERANCES, endpoint=False), 1]
        self.own_class = (TOLERANCES * temperament).astype(np.int32)
        self.bins = Bins.empty(count, CROWD_M, plan.size_m[0], 96)
        self.walkers = Walkers(
            np.full(count, _NONE, "i4"), np.full(count, np.inf), *np.zeros((2, count), "i4")
        )
        self.surveyed_at = -math.inf
        self.route: Ints = np.zeros(0, np.int16)

    def lead(self, s: Scene, ways: Ways, time: float, chance: Ints) -> None:
        rerouted = not np.array_equal(s.route, self.route)
        if rerouted or time >= self.surveyed_at + _SURVEY_S:
            self._survey(s, chance)
            self.surveyed_at, self.route = time, s.route.copy()
        _lead(s, ways, self.nodes, self.walkers, self.to_go, self.following, rerouted)

    def _survey(self, s: Scene, chance: Ints) -> None:
        sort_into(self.bins, s.x, s.y, s.state, WAITING)
        crowding = _crowding(s, self.bins, self.nodes, chance)
        classes = np.where(self.walkers.detours < _MOST_DETOURS, self.own_class, TOLERANCES)
        kinds = s.route.astype(np.int32) * (TOLERANCES + 1) + classes
        used, self.walkers.table[:] = np.unique(kinds, return_inverse=True)
        searches = [
            dijkstra(
                self.nodes,
                edges(self.plan, self.routes, self.radii, route),
                crowding <= self.tolerances[own],
            )
            for route, own in (divmod(kind, TOLERANCES + 1) for kind in used.tolist())
        ]
        self.to_go, self.following = map(np.array, zip(*searches, strict=True))


@kernel
def _crowding(s: Scene, bins: Bins, at: Nodes, chance: Ints) -> Floats:
    """For each node, from 0 to 1. People count for less the further they are from it."""
    crowding = np.zeros(len(at.x))
    for node in range(len(at.x)):
        count, each = around(bins, s.x, s.y, at.x[node], at.y[node], chance)
        for j in bins.found[:count]:
            away = math.hypot(s.x[j] - at.x[node], s.y[j] - at.y[node])
            crowding[node] = min(crowding[node] + each * (1 - away / CROWD_M) / _PACKED, 1)
    return crowding


@rule
def _reaches(s: Scene, ways: Ways, at: Nodes, i: int, node: int) -> bool:
    return passable(ways, s.route[i], s.x[i], s.y[i], at.x[node] - s.x[i], at.y[node] - s.y[i])


@rule
def _away(s: Scene, at: Nodes, i: int, node: int) -> float:
    return math.sqrt((at.x[node] - s.x[i]) ** 2 + (at.y[node] - s.y[i]) ** 2)


@rule
def _first_node(s: Scene, ways: Ways, at: Nodes, i: int, to_go: Floats) -> int:
    """Of the nodes in sight, the one that begins the shortest way."""
    best, least = _NONE, math.inf
    for node in range(len(to_go)):
        metres = to_go[node] + _away(s, at, i, node) if to_go[node] < least else math.inf
        # No way is shorter than the distance field's, so there is no need to look along those.
        possible = ways.threatened[s.route[i]] or metres > 0.95 * s.to_go[i] - 0.3
        if metres < least and possible and _reaches(s, ways, at, i, node):
            best, least = node, metres
    return best


@lean_kernel
def _lead(
    s: Scene, ways: Ways, at: Nodes, w: Walkers, to_go: Floats, following: Ints, rerouted: bool
) -> None:
    """Whoever sees no usable node, or has come to the last, follows the distance field."""
    for i in range(len(s.x)):
        node, metres, after = w.node[i], to_go[w.table[i]], following[w.table[i]]
        if s.state[i] != WALKING or rerouted:
            node, w.node[i], w.planned_m[i] = _NONE, _NONE, math.inf
        if s.state[i] <= FLEEING or node == _ARRIVED:
            continue
        if node == _NONE or metres[node] == math.inf or not _reaches(s, ways, at, i, node):
            node = _first_node(s, ways, at, i, metres)
        while node >= 0 and _away(s, at, i, node) < _NEAR_M:
            if after[node] < 0:
                node = _ARRIVED
            elif _reaches(s, ways, at, i, after[node]):
                node = after[node]
            else:
                node = _NONE if _away(s, at, i, node) < _THERE_M else node
                break
        w.node[i] = node
        if node == _NONE:
            w.planned_m[i] = min(w.planned_m[i], s.to_go[i])
        elif node >= 0:
            left = metres[node] + _away(s, at, i, node)
            w.detours[i] += left > w.planned_m[i] + _DETOUR_M
            w.planned_m[i] = (
                min(left, w.planned_m[i]) if left <= w.planned_m[i] + _DETOUR_M else left
            )
            head_for(s, i, at.x[node], at.y[node], 1.0)
