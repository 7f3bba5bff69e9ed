"""Li's route graph: nodes off the corners of obstacles, joined where they see each other."""

import heapq
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from skimage.measure import find_contours

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.jit import kernel
from ca_evac.plan import Ground, Plan
from ca_evac.routing.lines import Ways, in_danger, passable
from ca_evac.routing.routes import Routes
from ca_evac.routing.signposts import Signposts, metres_beyond, signposts

MOST_NODES = 3000
RADIUS_M = 0.27  # of a body
_STRAIGHT_M = 0.08  # an outline that strays less from a line has no corner
_SHARP = math.radians(125)  # a corner that turns further, such as a wall's end, gets two nodes
_APART_M = 0.25


class Nodes(NamedTuple):
    """The plan's signposts, then the nodes off corners."""

    x: Floats
    y: Floats


class Edges(NamedTuple):
    """What one route may use. Node k is joined to `other[first[k] : first[k + 1]]`."""

    first: Ints
    other: Ints
    beyond_m: Floats  # by node: finite where the graph ends, at an exit or a stair


def nodes(plan: Plan, radii: float) -> Nodes:
    """Each lies `radii` body radii out on its corner's bisector, or midway in a narrower gap."""

    def build() -> Nodes:
        corner, way = np.reshape(list(_corners(plan)), (-1, 2)).T.astype(complex)
        along = corner[:, None] + way[:, None] * np.linspace(0.1, radii * RADIUS_M, 24)
        pixel = plan.pixel(along.real, along.imag)
        clear = plan.clearance[pixel]
        before_next_wall = np.logical_and.accumulate(clear > plan.pitch, 1)
        room = clear * (before_next_wall & plan.walkable[pixel])
        points = along[np.arange(len(along)), room.argmax(1)][room.any(1)]
        points = points[plan.ground[plan.pixel(points.real, points.imag)] == Ground.SERVED]
        points = points[np.unique(np.round(points / _APART_M), return_index=True)[1]]
        posts = signposts(plan)
        x, y = np.append(posts.x, points.real), np.append(posts.y, points.imag)
        return Nodes(x.astype(np.float32), y.astype(np.float32))

    return plan.memo((nodes, radii), build)


def _corners(plan: Plan) -> Iterator[tuple[complex, complex]]:
    """Each corner that juts into the floor, and the unit vector out from it, as x + iy."""
    for contour in find_contours(np.pad(plan.clearance, 1), plan.pitch):
        outline = shapely.LinearRing((contour[:, ::-1] - 0.5) * plan.pitch).simplify(_STRAIGHT_M)
        points = shapely.get_coordinates(outline).view(complex)[:-1, 0]
        into, out_of = points - np.roll(points, 1), np.roll(points, -1) - points
        # The floor lies to the left, so an obstacle's corner is a turn to the right.
        for point, before, turn in zip(points, into, -np.angle(out_of / into), strict=True):
            for part in (0.25, 0.75) if turn > _SHARP else (0.5,) * int(turn > 0):
                yield point, 1j * before / abs(before) * np.exp(-1j * turn * part)


def edges(plan: Plan, routes: Routes, radii: float, route: int) -> Edges:
    """No edge passes a wall, or a place with more danger than the route's people tolerate."""

    def build() -> Edges:
        return Edges(*_join(Ways.of(plan, routes), signposts(plan), nodes(plan, radii), route))

    return plan.memo((edges, radii, routes.each[route]), build)


@kernel
def _join(ways: Ways, posts: Signposts, at: Nodes, route: int) -> tuple[Ints, Ints, Floats]:
    count = len(at.x)
    joined, beyond = np.zeros((count, count), np.bool_), np.empty(count, np.float32)
    for a in range(count):
        beyond[a] = np.inf
        if in_danger(ways, route, at.x[a], at.y[a]):
            continue
        if a < len(posts.x):
            beyond[a] = metres_beyond(ways, posts, route, a)
        for b in range(max(a + 1, len(posts.x)), count):
            dx, dy = at.x[b] - at.x[a], at.y[b] - at.y[a]
            joined[a, b] = joined[b, a] = passable(ways, route, at.x[a], at.y[a], dx, dy)
    first, other = np.zeros(count + 1, np.int32), np.empty(np.count_nonzero(joined), np.int16)
    for a in range(count):
        first[a + 1] = first[a]
        for b in range(count):
            if joined[a, b]:
                other[first[a + 1]] = b
                first[a + 1] += 1
    return first, other, beyond


@kernel
def dijkstra(at: Nodes, joined: Edges, usable: Mask) -> tuple[Floats, Ints]:
    """For each node the metres to go, and the next node or -1, over the usable nodes alone."""
    to_go, following = joined.beyond_m.astype(np.float64), np.full(len(at.x), -1, np.int32)
    heap = [(to_go[k], np.int64(k)) for k in range(len(to_go)) if to_go[k] < np.inf]
    heapq.heapify(heap)
    while heap:
        metres, node = heapq.heappop(heap)
        if metres > to_go[node]:
            continue
        for other in joined.other[joined.first[node] : joined.first[node + 1]]:
            further = metres + math.hypot(at.x[other] - at.x[node], at.y[other] - at.y[node])
            if usable[other] and further < to_go[other]:
                to_go[other], following[other] = further, node
                heapq.heappush(heap, (further, np.int64(other)))
    return to_go, following
