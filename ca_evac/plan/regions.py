"""Which floor hangs together, and whether it is indoors."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.jit import kernel
from ca_evac.plan.clearance import Walls
from ca_evac.plan.ink import Ink
from ca_evac.plan.parts import Gates, Ground, Region
from ca_evac.plan.picture import WALL

_SMALLEST_ROOM_M2 = 1.5
_NARROWEST_ROOM_M = 0.8
_LARGEST_FURNITURE_M2 = 8.0  # the box around a free-standing outline
_PORCH_M = 3.0  # how far beyond its doorway an exit may be painted


@dataclass(frozen=True, eq=False)
class Regions:
    labels: Ints  # index into `each` for every floor pixel; 0 is no floor
    body: Mask  # where a person's centre can be
    share: Ints  # for a body pixel, the number of floor pixels that it stands for
    each: list[Region]


def body_radius(pitch: float) -> float:
    """Lets a gap of 0.5 m through at any angle on the raster, and none under 0.35 m."""
    return 0.2 - 0.22 * pitch


def find_regions(ink: Ink, walls: Walls, way_out: Mask, gates: Gates, pitch: float) -> Regions:
    """Label the floor. `way_out` marks the pixels of exits, which count as walls here."""
    body = (walls.clearance >= body_radius(pitch)) & ~way_out
    body[[0, -1], :] = body[:, [0, -1]] = False
    labels, count = ndimage.label(body)
    doorsteps = _doorsteps(body, way_out)
    served = np.bincount(labels[doorsteps], minlength=count + 1) > 0
    on_edge = _on_edge(labels, count, ink, pitch)
    outdoors = on_edge & (served & ~on_edge).any()
    if served.any() and not outdoors.any():
        beyond = _beyond_the_doors(body, doorsteps, gates, ink, pitch)
        if beyond.any():
            body &= ~beyond
            labels, count = ndimage.label(body)
            served = np.bincount(labels[_doorsteps(body, way_out)], minlength=count + 1) > 0
            count += 1
            labels[beyond], body[beyond] = count, True
            served = np.append(served, False)
            outdoors = on_edge = _on_edge(labels, count, ink, pitch)
            outdoors = outdoors & ~served

    share = np.zeros(body.shape, np.uint8)
    pixels, widest = np.zeros(count + 1, np.int64), np.zeros((count + 1, 3))
    _claim_margins(walls, way_out, body, pitch, labels, share, pixels, widest)
    area = pixels * pitch**2
    void = ~served & ((area < _SMALLEST_ROOM_M2) | (2 * widest[:, 0] < _NARROWEST_ROOM_M))
    doubtful = np.flatnonzero(~(served | void | outdoors) & (area < _LARGEST_FURNITURE_M2))
    void[doubtful] = _in_furniture(ink, widest[doubtful, 1:])
    ground = np.select(
        [outdoors, served, void], [Ground.OUTDOORS, Ground.SERVED, Ground.VOID], Ground.CUT_OFF
    )
    ground[0] = Ground.SOLID
    each = [
        Region(Ground(ground[k]), float(area[k]), (float(x), float(y)), bool(on_edge[k]))
        for k, (_, x, y) in enumerate(widest)
    ]
    return Regions(labels, body, share, each)


def _doorsteps(body: Mask, way_out: Mask) -> tuple[Ints, Ints]:
    """The body pixels next to an exit."""
    rows, columns = np.nonzero(way_out)
    rows = np.concatenate([rows - 1, rows + 1, rows, rows]).clip(0, body.shape[0] - 1)
    columns = np.concatenate([columns, columns, columns - 1, columns + 1])
    columns = columns.clip(0, body.shape[1] - 1)
    return rows[body[rows, columns]], columns[body[rows, columns]]


def _on_edge(labels: Ints, count: int, ink: Ink, pitch: float) -> Mask:
    """Which regions come up against the picture's edge, with no wall between."""
    left, bottom = (round(value / pitch) for value in ink.origin_m)
    inside = labels[bottom:, left:]
    depth = math.ceil(body_radius(pitch) / pitch) + 2
    found = np.zeros(count + 1, bool)
    for turn in range(4):
        band, rim = np.rot90(inside, turn)[:depth], np.rot90(ink.roles, turn)
        rim = rim[: math.ceil(body_radius(pitch) / ink.pixel_m)]
        under = np.linspace(0, rim.shape[1], band.shape[1], endpoint=False).astype(int)
        found[band[:, (rim != WALL).all(0)[under]]] = True
    found[0] = False
    return found


def _beyond_the_doors(
    body: Mask, doorsteps: tuple[Ints, Ints], gates: Gates, ink: Ink, pitch: float
) -> Mask:
    """The outdoors around a building whose exits are painted a few steps outside their doors.

    Such an exit does not seal the building, so the doorways near it do that here. The way from
    each of them to its exit stays indoor floor.
    """
    nothing = np.zeros_like(body)
    rim = np.concatenate([ink.roles[0], ink.roles[-1], ink.roles[:, 0], ink.roles[:, -1]])
    if rim.any() or not len(gates.ends):
        return nothing
    steps = (np.column_stack(doorsteps[::-1]) + 0.5) * pitch
    middles = (gates.ends[:, :2] + gates.ends[:, 2:]) / 2
    near = [np.hypot(*(steps - middle).T).min() <= _PORCH_M for middle in middles]
    shut = body.copy()
    for x0, y0, x1, y1 in gates.ends[np.array(near) & gates.throat] / pitch:
        along = np.linspace(0, 1, 2 * math.ceil(math.hypot(x1 - x0, y1 - y0)))
        rows = (y0 + along * (y1 - y0)).astype(int).clip(0, body.shape[0] - 1)
        shut[rows, (x0 + along * (x1 - x0)).astype(int).clip(0, body.shape[1] - 1)] = False
    labels, count = ndimage.label(shut)
    outside = _on_edge(labels, count, ink, pitch)[labels]
    whole, _ = ndimage.label(body)
    building = np.isin(whole, np.unique(whole[doorsteps])) & shut & ~outside
    if building.sum() * pitch**2 < _LARGEST_FURNITURE_M2 or not outside[doorsteps].any():
        return nothing
    to_exit = np.ones_like(body)
    to_exit[doorsteps] = False
    to_exit = ndimage.distance_transform_edt(to_exit) * pitch
    to_building = ndimage.distance_transform_edt(~building) * pitch
    at_door = body & ~shut
    longest = to_exit[at_door].max(initial=0)
    return outside & (to_exit + to_building > longest + 0.5)


def _in_furniture(ink: Ink, points: Floats) -> list[bool]:
    """Whether each point is enclosed by a small outline that stands free of the walls."""
    if not len(points):
        return []
    strokes, _ = ndimage.label(ink.roles == WALL, np.ones((3, 3)))
    boxes = ndimage.find_objects(strokes)
    answers = []
    for column, row in ((points - ink.origin_m) / ink.pixel_m).astype(int):
        met = np.intersect1d(strokes[row, :column], strokes[row, column:])
        sizes = [strokes[boxes[k - 1]].size * ink.pixel_m**2 for k in met if k]
        answers.append(min(sizes, default=np.inf) <= _LARGEST_FURNITURE_M2)
    return answers


@kernel
def _claim_margins(
    walls: Walls,
    way_out: Mask,
    body: Mask,
    pitch: float,
    labels: Ints,
    share: Ints,
    pixels: Ints,
    widest: Floats,
) -> None:
    """Give each floor pixel to the body pixel reached by backing away from the walls."""
    rows, columns = body.shape
    for row in range(rows):
        for column in range(columns):
            if walls.clearance[row, column] == 0 or way_out[row, column]:
                continue
            r, c = row, column
            for _ in range(10):
                if body[r, c] or walls.clearance[r, c] == 0:
                    break
                stretch = 1 + 0.8 * pitch / walls.clearance[r, c]
                x = walls.x[r, c] + ((c + 0.5) * pitch - walls.x[r, c]) * stretch
                y = walls.y[r, c] + ((r + 0.5) * pitch - walls.y[r, c]) * stretch
                r = min(max(int(y / pitch), 0), rows - 1)
                c = min(max(int(x / pitch), 0), columns - 1)
            if body[r, c]:
                label = labels[row, column] = labels[r, c]
                share[r, c] = min(share[r, c] + 1, 255)
                pixels[label] += 1
                if walls.clearance[r, c] > widest[label, 0]:
                    widest[label, 0] = walls.clearance[r, c]
                    widest[label, 1] = (c + 0.5) * pitch
                    widest[label, 2] = (r + 0.5) * pitch
