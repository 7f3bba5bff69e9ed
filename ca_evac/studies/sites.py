"""Where an exit could be added, and which doors could be widened."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely
from scipy import ndimage
from skimage.measure import find_contours

from ca_evac.arrays import XY, Floats
from ca_evac.plan import Ground, Plan
from ca_evac.plan.doorways import THICKEST_WALL_M
from ca_evac.plan.ink import strip
from ca_evac.studies.changes import ground_at, is_wall

_STEP_M = 0.5  # between sites along a wall
_JAMB_M = 0.15  # of wall left beside a new opening
_APPROACH_M = 0.8  # of free floor before a new exit
_WIDEST_DOOR_M = 3.0
_SHORTEST_WALL_M = 2.5  # a free-standing block smaller than this is a pillar or furniture


def exit_sites(plan: Plan, width_m: float) -> list[Floats]:
    """The ends of every possible new exit: on straight outer walls, on floors that have exits."""
    at_ground_level = {plan.sheet_at(exit_.centre) for exit_ in plan.exits}
    taken = shapely.MultiLineString([exit_.line for exit_ in plan.exits])
    sites = []
    for start, end in _wall_faces(plan):
        length = float(np.hypot(*(end - start)))
        if (spare := length - width_m - 2 * _JAMB_M) < 0:
            continue
        along, count = (end - start) / length, int(spare / _STEP_M) + 1
        for offset in (np.arange(count) - (count - 1) / 2) * _STEP_M:
            middle = (start + end) / 2 + offset * along
            ends = middle + np.outer([-0.5, 0.5], along) * width_m
            if (
                plan.sheet_at(tuple(middle)) in at_ground_level
                and taken.distance(shapely.LineString(ends)) > _STEP_M
                and _on_outer_wall(plan, ends, np.array([along[1], -along[0]]))
            ):
                sites.append(ends)
    return sites


def spread_out(points: Floats, count: int) -> list[int]:
    """The indices of up to `count` points, each as far as can be from those before it."""
    chosen, away = [], np.full(len(points), np.inf)
    for _ in range(min(count, len(points))):
        chosen.append(int(away.argmax()))
        away = np.minimum(away, np.hypot(*(points - points[chosen[-1]]).T))
    return chosen


def door_widenings(plan: Plan, extra_m: float) -> Iterator[tuple[Floats, list[shapely.Polygon]]]:
    """Each inner door's ends, with the pieces of wall to take out to widen it by `extra_m`."""
    gates = plan.gates
    blocks, _ = ndimage.label(is_wall(plan.ground), np.ones((3, 3)))
    long = np.array([0, *(max(blocks[box].shape) for box in ndimage.find_objects(blocks))])
    long = long * plan.pitch >= _SHORTEST_WALL_M
    for ends in gates.ends[gates.throat & (gates.width_m <= _WIDEST_DOOR_M)].reshape(-1, 2, 2):
        ends = ends.astype(float)
        along = (ends[1] - ends[0]) / np.hypot(*(ends[1] - ends[0]))
        jambs = [(ends[0], -along), (ends[1], along)]
        around = ends[:, None] + np.mgrid[-1:2, -1:2].reshape(2, -1).T * plan.pitch
        if not long[blocks[plan.pixel(around[..., 0], around[..., 1])]].any(1).all():
            continue
        for chosen in (jambs, jambs[:1], jambs[1:]):
            cuts = [_cut(plan, at, way, extra_m / len(chosen)) for at, way in chosen]
            if all(cuts):
                yield ends, cuts
                break


def _wall_faces(plan: Plan) -> Iterator[tuple[Floats, Floats]]:
    """Straight stretches of the floor's rim, each with the floor on its left."""
    floor = np.pad(plan.ground == Ground.SERVED, 1)
    for contour in find_contours(floor, 0.5, positive_orientation="low"):
        rim = shapely.LinearRing((contour[:, ::-1] - 0.5) * plan.pitch)
        yield from pairwise(shapely.get_coordinates(rim.simplify(1.6 * plan.pitch)))


def _on_outer_wall(plan: Plan, ends: Floats, outward: Floats) -> bool:
    """Whether the outdoors lies just behind a wall, or only wall up to the picture's edge."""
    near: XY = tuple(ends.mean(0) - outward * _APPROACH_M)
    points = np.linspace(ends[0], ends[1], 5)[:, None]
    before = points - np.arange(0.2, _APPROACH_M, plan.pitch)[:, None] * outward
    if (ground_at(plan, before, near) != Ground.SERVED).any():
        return False
    skip = 2 * plan.pitch  # the face is known to a pixel or two
    for reach in (2 * THICKEST_WALL_M, float(np.hypot(*plan.size_m))):
        depths = np.arange(skip, reach, plan.pitch / 2)
        behind = ground_at(plan, points + depths[:, None] * outward, near)
        beyond = ~is_wall(behind)
        if beyond.any(1).all():
            first = beyond.argmax(1)
            met = behind[np.arange(len(first)), first]
            outdoors = (met == Ground.OUTDOORS) & (depths[first] <= THICKEST_WALL_M)
            return bool((outdoors | (met == -1)).all())
    return False


def _cut(plan: Plan, jamb: Floats, way: Floats, length_m: float) -> shapely.Polygon | None:
    """The piece of wall beside a door, if it is a partition with floor on both of its sides."""
    normal = np.array([-way[1], way[0]])
    steps = np.arange(2 * plan.pitch, length_m + _JAMB_M + plan.pitch, plan.pitch)
    across = np.arange(-THICKEST_WALL_M, THICKEST_WALL_M, plan.pitch / 2)
    ground = ground_at(
        plan, jamb + steps[:, None, None] * way + across[:, None] * normal, tuple(jamb)
    )
    wall = is_wall(ground)
    layers, _ = ndimage.label(wall.any(0))
    layer = layers == layers[np.where(layers, abs(across), np.inf).argmin()]
    if not wall.any() or layer[[0, -1]].any() or abs(across[layer]).min() > _JAMB_M:
        return None
    first, last = np.flatnonzero(layer)[[0, -1]]
    sides = ground[:, [first - 1, last + 1]]
    if (sides != Ground.SERVED).any() or not wall[:, layer].any(1).all():
        return None
    middle = jamb + (across[first] + across[last]) / 2 * normal
    thickness = across[last] - across[first] + 3 * plan.pitch
    return strip(middle + np.outer([-_JAMB_M, length_m], way), thickness)
