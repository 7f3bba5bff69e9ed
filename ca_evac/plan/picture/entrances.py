"""Decide which doors lead outside. They stay shut, since people leave only by declared exits.

Open air is where a large square can go from beyond the picture's edge. It does not pass a doorway
that is drawn as a plain gap, so the corridor behind such a gap is still indoors.
"""

import numpy as np
from scipy import ndimage

from ca_evac.arrays import Mask
from ca_evac.plan.picture.doors import Door
from ca_evac.plan.picture.doorways import JAMB_REACH_M, Doorway
from ca_evac.plan.picture.drawing import EXIT, WALL
from ca_evac.plan.picture.masks import EIGHT, Box, Levels, pooled, rim, shrink, spread
from ca_evac.plan.picture.strokes import Cutout, inked, nearest

_CELL_M = 0.1
_WIDEST_GAP_M = 3.2
_DEEPEST_RECESS = 3  # in widths of its mouth
_DOORSTEP_M = 0.5


def shut_entrances(roles: Levels, doors: list[Door], pixel_m: float) -> Mask:
    """The floor to wall up. `roles` has the doors' symbols removed already."""
    shut = np.zeros(roles.shape, bool)
    walls, exits = roles == WALL, roles == EXIT
    if not doors or _edge_is_outer_wall(walls, exits):
        return shut
    plugs = [_plug(door.doorway, walls, pixel_m) for door in doors]
    anchors = exits.copy()
    for box, plug in plugs:
        anchors[box] |= plug
    factor = max(1, round(_CELL_M / pixel_m))
    outside = _outside(pooled(walls, factor), pooled(anchors, factor), factor * pixel_m)
    step = _DOORSTEP_M / pixel_m
    for door, (box, plug) in zip(doors, plugs, strict=True):
        way = door.doorway
        along = np.linspace(0.3, 0.7, 3)[:, None] * way.width
        steps = way.at(along, np.array([way.back - step, way.front + step])) / factor
        through = way.at(along, np.arange(way.back - step, way.front + step, 0.5))
        if nearest(outside, steps).any() and not inked(exits, through).any():
            shut[box] |= plug
    return shut & ~exits


def _plug(doorway: Doorway, walls: Mask, pixel_m: float) -> tuple[Box, Mask]:
    """The floor of a line along the middle of the wall, from jamb to jamb."""
    overlap, depth = JAMB_REACH_M / pixel_m, (doorway.back + doorway.front) / 2
    ends = [complex(doorway.at(along, depth)) for along in (0, doorway.width)]
    cutout = Cutout.around(walls, ends, overlap + 2)
    line = doorway.zone(cutout.points, depth - 1, depth + 1, overlap) & ~cutout.ink
    pieces = ndimage.label(line)[0]
    spanning = doorway.zone(cutout.points, depth - 1, depth + 1, -0.1 * doorway.width) & line
    return cutout.box, np.isin(pieces, pieces[spanning])


def _edge_is_outer_wall(walls: Mask, exits: Mask) -> bool:
    """Whether the plan has no margin: exits lie on its edge, and serve only floor that does."""
    if not rim(exits).any() or rim(walls).mean() > 0.5:
        return False
    floors = ndimage.label(~(walls | exits))[0]
    return bool(np.isin(floors[spread(exits, 1) & (floors > 0)], rim(floors)).all())


def _outside(walls: Mask, anchors: Mask, cell_m: float) -> Mask:
    """Open air, and the shallow recesses that open onto it."""
    reach = round(_WIDEST_GAP_M / 2 / cell_m)
    building = _building(np.pad(walls, reach + 2), np.pad(anchors, reach + 2), cell_m)
    roomy = ndimage.label(~spread(building, reach))[0]
    air = spread(roomy == roomy[0, 0], reach)
    sheltered, count = ndimage.label(~(building | air))
    areas = np.bincount(sheltered.ravel(), minlength=count + 1)
    mouths = np.bincount(sheltered[spread(air, 1)], minlength=count + 1)
    is_recess = areas <= _DEEPEST_RECESS * mouths**2
    is_recess[0] = False
    inner = slice(reach + 2, -reach - 2)
    return (air | is_recess[sheltered])[inner, inner]


def _building(walls: Mask, anchors: Mask, cell_m: float) -> Mask:
    """The walls, with cracks closed; not the sheet's frame, dimension lines or arrows."""
    pieces, count = ndimage.label(spread(walls | anchors, 1), EIGHT)
    thick = shrink(walls | shrink(spread(walls, 1), 1), 1)
    belongs = np.bincount(pieces[thick], minlength=count + 1) * cell_m >= _WIDEST_GAP_M
    belongs[pieces[anchors]] = True
    belongs[0] = False
    return belongs[pieces]
