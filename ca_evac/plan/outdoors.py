"""Which floor is the page around the building."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import shapely
from scipy import ndimage

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.plan.clearance import body_radius
from ca_evac.plan.ink import Ink, Pixels
from ca_evac.plan.parts import Gates, beside
from ca_evac.plan.picture import EXIT, FLOOR, WALL

_PORCH_M = 3.0  # how far beyond its doorway an exit may be painted
_PORCH_MARGIN_M = 0.4
_SMALLEST_SHELTER_M2 = 8.0


class Doorsteps(NamedTuple):
    """The pixels from which a person steps into an exit."""

    pixels: Pixels
    exit: Ints


@dataclass(frozen=True, eq=False)
class Porch:
    """The few steps outdoors from a doorway to the exit that is painted beyond it."""

    pixels: Pixels
    doorway_m: float


@dataclass(frozen=True, eq=False)
class Outdoors:
    body: Mask  # without the porches
    porches: dict[int, Porch] = field(default_factory=dict)  # by the exit's index


class Spaces(NamedTuple):
    """Connected parts of the floor on which a person's centre can be. Space 0 is the rest."""

    labels: Ints
    on_edge: Mask  # of the picture, with no wall between


def doorsteps(body: Mask, exit_at: Ints) -> Doorsteps:
    before, painted = beside(np.flatnonzero(exit_at >= 0), body)
    return Doorsteps(np.divmod(before, body.shape[1]), exit_at.flat[painted])


def spaces(body: Mask, ink: Ink, pitch: float) -> Spaces:
    labels, count = ndimage.label(body)
    left, bottom = (round(value / pitch) for value in ink.origin_m)
    depth = math.ceil(body_radius(pitch) / pitch) + 2
    on_edge = np.zeros(count + 1, bool)
    for turn in range(4):
        band = np.rot90(labels[bottom:, left:], turn)[:depth]
        rim = np.rot90(ink.roles, turn)[: math.ceil(body_radius(pitch) / ink.pixel_m)]
        under = np.linspace(0, rim.shape[1], band.shape[1], endpoint=False).astype(int)
        on_edge[band[:, ((rim != WALL) & (rim != EXIT)).all(0)[under]]] = True
    on_edge[0] = False
    return Spaces(labels, on_edge)


def find_outdoors(
    floor: Spaces, steps: Doorsteps, gates: Gates, ink: Ink, pitch: float
) -> Outdoors | None:
    """Floor at the picture's edge is outdoors if some exit serves floor that is not.

    Exits count as walls. Where they leave the building open, its doorways count as walls too.
    """
    space = floor.labels[steps.pixels]
    sheltered = steps.exit[(space > 0) & ~floor.on_edge[space]]
    exposed = np.setdiff1d(steps.exit[floor.on_edge[space]], sheltered)
    if len(exposed):
        around = floor.on_edge[floor.labels]
        if found := _with_doorways_shut(around, steps, exposed, gates, ink, pitch):
            return found
    if len(sheltered) and floor.on_edge.any():
        return Outdoors(floor.on_edge[floor.labels])
    return None


def _with_doorways_shut(
    around: Mask, steps: Doorsteps, exposed: Ints, gates: Gates, ink: Ink, pitch: float
) -> Outdoors | None:
    """The outdoors, if the `exposed` exits lie in the wall of a building or just before its doors.

    `around` is the floor that reaches the picture's edge. Otherwise that edge is the outer wall.
    """
    doorways = gates.only(gates.throat)
    shut = around.copy()
    last = np.tile(around.shape[::-1], 2) - 1
    for x0, y0, x1, y1 in (doorways.ends / pitch).astype(int).clip(0, last):
        line = np.linspace((y0, x0), (y1, x1), max(abs(x1 - x0), abs(y1 - y0)) + 1)
        shut[tuple(line.round().astype(int).T)] = False
    floor = spaces(shut, ink, pitch)
    outside = floor.on_edge[floor.labels]
    building = shut & ~outside
    if np.count_nonzero(building) * pitch**2 < _SMALLEST_SHELTER_M2:
        return None
    sides = doorways.sides(0.3, pitch, around.shape)
    outer = doorways.only(np.asarray(outside[sides].any(0) & building[sides].any(0)))
    outdoors = around & ~ndimage.maximum_filter(building, 3)

    leading_out = np.intersect1d(exposed, steps.exit[outside[steps.pixels]])
    porches = {}
    for exit_ in np.setdiff1d(leading_out, steps.exit[building[steps.pixels]]):
        points = (np.column_stack(steps.pixels[::-1])[steps.exit == exit_] + 0.5) * pitch
        porch = _porch(points, outer, outdoors, pitch)
        if porch is None or not _on_a_blank_page(ink):
            return None
        porches[int(exit_)] = porch
    for porch in porches.values():
        outdoors[porch.pixels] = False
    return Outdoors(outdoors, porches) if len(leading_out) else None


def _on_a_blank_page(ink: Ink) -> bool:
    return all((np.rot90(ink.roles, turn)[0] == FLOOR).all() for turn in range(4))


def _porch(doorstep: Floats, doorways: Gates, outdoors: Mask, pitch: float) -> Porch | None:
    exit_ = shapely.multipoints(doorstep).convex_hull
    away = shapely.distance(exit_, shapely.points(doorways.middles))
    if away.min(initial=np.inf) > _PORCH_M:
        return None
    near = doorways.only(away <= away.min() + _PORCH_MARGIN_M)
    corners = np.concatenate([doorstep, near.ends.reshape(-1, 2)])
    outline = shapely.multipoints(corners).convex_hull.buffer(_PORCH_MARGIN_M)
    rows, columns = Ink(outdoors.view(np.uint8), pitch, (0, 0), pitch).pixels_in(outline)
    out = outdoors[rows, columns]
    return Porch((rows[out], columns[out]), float(near.width_m.sum()))
