"""Which floor hangs together, and whether it is indoors."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.jit import lean_kernel
from ca_evac.plan.clearance import Walls, body_radius
from ca_evac.plan.ink import Ink, Pixels
from ca_evac.plan.outdoors import Doorsteps, Porch, Spaces, doorsteps, find_outdoors, spaces
from ca_evac.plan.parts import Gates, Ground, Region
from ca_evac.plan.picture import WALL
from ca_evac.plan.picture.masks import EIGHT
from ca_evac.plan.yards import find_yards

_SMALLEST_ROOM_M2 = 1.5
_NARROWEST_ROOM_M = 0.8
_LARGEST_FURNITURE_M2 = 8.0  # the box around a free-standing outline


@dataclass(frozen=True, eq=False)
class Regions:
    labels: Ints  # index into `each` for every floor pixel; 0 is no floor
    walkable: Mask  # where a person's centre can be, indoors or on a porch
    share: Ints  # for such a pixel, the number of floor pixels that it stands for
    ground: Ints
    each: list[Region]
    porches: dict[int, Porch]  # by the exit's index


def find_regions(
    ink: Ink, walls: Walls, exit_at: Ints, opened: Pixels, gates: Gates, pitch: float, yards: bool
) -> Regions:
    """Label the floor. What the scenario has `opened` never joins the indoors to the outdoors.

    `yards` says whether to look for them; start areas leave no need to.
    """
    body = (walls.clearance >= body_radius(pitch)) & (exit_at < 0)
    body[[0, -1], :] = body[:, [0, -1]] = False
    steps = doorsteps(body, exit_at)
    (labels, on_edge), porches = _label(body, opened, steps, gates, ink, pitch)

    share = np.zeros(body.shape, np.uint8)
    pixels, widest = np.zeros(len(on_edge), np.int64), np.zeros((len(on_edge), 3))
    _claim_margins(walls, exit_at, body, pitch, labels, share, pixels, widest)
    kinds = _kinds(ink, labels, steps, pixels * pitch**2, widest)
    if yards:
        served = kinds == Ground.SERVED
        kinds[find_yards(steps, labels, served, pixels * pitch**2, pitch)] = Ground.OUTDOORS
    ground = kinds[labels]
    walkable = body & ((ground == Ground.SERVED.value) | (ground == Ground.CUT_OFF.value))
    for porch in porches.values():
        np.subtract.at(pixels, labels[porch.pixels], ground[porch.pixels] != Ground.OUTDOORS)
        ground[porch.pixels] = Ground.OUTDOORS
    each = [
        Region(Ground(kinds[k]), float(pixels[k] * pitch**2), (x, y), bool(on_edge[k]))
        for k, (_, x, y) in enumerate((widest if pixels[-1] else widest[:-1]).tolist())
    ]
    return Regions(labels, walkable, share, ground, each, porches)


def _label(
    body: Mask, opened: Pixels, steps: Doorsteps, gates: Gates, ink: Ink, pitch: float
) -> tuple[Spaces, dict[int, Porch]]:
    """The spaces indoors, then the outdoors as the last one; and the porches."""
    unopened = body.copy()
    unopened[opened] = False
    floor = spaces(unopened, ink, pitch)
    if outdoors := find_outdoors(floor, steps, gates, ink, pitch):
        floor = spaces(body & ~outdoors.body, ink, pitch)
        floor.labels[outdoors.body] = len(floor.on_edge)
    elif len(opened[0]):
        floor = spaces(body, ink, pitch)
    porches = outdoors.porches if outdoors else {}
    return Spaces(floor.labels, np.append(floor.on_edge, True)), porches


def _kinds(ink: Ink, labels: Ints, steps: Doorsteps, area: Floats, widest: Floats) -> Ints:
    """Each region's `Ground`. `widest` holds its greatest clearance, and the x and y of that."""
    narrow = (2 * widest[:, 0] < _NARROWEST_ROOM_M) | (area < _SMALLEST_ROOM_M2)
    region = labels[steps.pixels]
    from_a_room = steps.exit[~narrow[region] & (region < len(area) - 1)]
    # The cavity of a hollow wall, or of a door swing, touches the exit that lies across it.
    cavity = narrow[region] & np.isin(steps.exit, from_a_room)
    # An exit that serves a mere pocket is blocked, and must be reported as that.
    cavity |= (area[region] < _SMALLEST_ROOM_M2) & bool(from_a_room.size)
    kinds = np.where(narrow, Ground.VOID, Ground.CUT_OFF)
    kinds[region[~cavity]] = Ground.SERVED
    kinds[0], kinds[-1] = Ground.SOLID, Ground.OUTDOORS
    small = np.flatnonzero((kinds == Ground.CUT_OFF) & (area < _LARGEST_FURNITURE_M2))
    kinds[[k for k in small if _in_furniture(ink, widest[k, 1:])]] = Ground.VOID
    return kinds.astype(np.uint8)


def _in_furniture(ink: Ink, point: Floats) -> bool:
    """Whether a point is enclosed by a small outline that stands free of the walls."""
    reach = int(_LARGEST_FURNITURE_M2 / _NARROWEST_ROOM_M / 2 / ink.pixel_m)
    at = ((point - ink.origin_m) / ink.pixel_m).astype(int)[::-1]
    low, high = np.maximum(at - reach, 0), at + reach
    near = ink.roles[low[0] : high[0], low[1] : high[1]]
    strokes, _ = ndimage.label(near == WALL, EIGHT)
    row, column = at - low
    boxes = ndimage.find_objects(strokes)
    for stroke in np.intersect1d(strokes[row, :column], strokes[row, column:]):
        box = boxes[stroke - 1]
        whole = all(
            part.start > 0 and part.stop < n for part, n in zip(box, near.shape, strict=True)
        )
        if stroke and whole and strokes[box].size * ink.pixel_m**2 <= _LARGEST_FURNITURE_M2:
            return True
    return False


@lean_kernel
def _claim_margins(
    walls: Walls,
    exit_at: Ints,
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
            if walls.clearance[row, column] == 0 or exit_at[row, column] >= 0:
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
