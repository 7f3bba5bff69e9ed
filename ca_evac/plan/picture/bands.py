"""Recognise colour that is drawn as walls are: in long, narrow bands."""

from collections.abc import Iterator

import numpy as np
import shapely

from ca_evac.arrays import Floats, Mask
from ca_evac.plan.picture.drawing import START, Band
from ca_evac.plan.picture.framing import Window
from ca_evac.plan.picture.masks import (
    Box,
    half_outline,
    inner_point,
    outline,
    patches,
    pixels_of,
    shrink,
    spread,
)
from ca_evac.plan.picture.paint import Daub
from ca_evac.plan.picture.reducing import COLOURED, Samples, chroma

_THICKEST_M, _SHORTEST_M = 1.3, 3.0
_SLENDER = 5  # a wall's length over its thickness
_IN_THE_OPEN = 0.7  # the share of its outline with neither wall nor more paint beside it
_SOFT_EDGE_PX = 2
_BESIDE_M = 0.35


def is_band(patch: Mask, pixel_m: float) -> bool:
    """Whether a patch is as long and narrow as a wall, to judge by its area and its outline."""
    length = half_outline(patch) * pixel_m
    if length < _SHORTEST_M:
        return False
    thickness = np.count_nonzero(patch) * pixel_m**2 / length
    return bool(thickness <= min(_THICKEST_M, length / _SLENDER))


def find_bands(
    daubs: list[Daub], ink: Mask, dark: Mask, samples: Samples, window: Window
) -> tuple[Band, ...]:
    """The parts of exits and start areas that may be walls in coloured ink; longest first."""
    found: list[Band] = []
    for daub in daubs:
        grey = chroma(samples.mean[:, *daub.box]) < COLOURED
        walls = ink[daub.box] & (dark[daub.box] | grey)  # not the soft edge of a coloured line
        found += _bands_in(daub, walls, window)
    return tuple(sorted(found, key=lambda band: -band.length_m))


def _bands_in(daub: Daub, walls: Mask, window: Window) -> Iterator[Band]:
    pixel_m, paint = window.pixel_m, daub.patch
    if half_outline(paint) * pixel_m < _SHORTEST_M:
        return
    reach = max(1, round(_THICKEST_M / 2 / pixel_m))
    narrow = paint & ~spread(shrink(paint, reach), reach)
    for box, part in patches(narrow, margin=_SOFT_EDGE_PX + 1):
        # A start area is narrow too where it fills a corridor, or the gaps between furniture.
        if is_band(part, pixel_m) and (
            daub.role != START or _in_the_open(part, paint[box], walls[box])
        ):
            yield _measured(daub, box, part, window)


def _in_the_open(part: Mask, paint: Mask, walls: Mask) -> bool:
    beside = spread(part, 1) & ~part
    free = beside & ~paint & ~spread(walls & ~paint, _SOFT_EDGE_PX)
    return bool(np.count_nonzero(free) > _IN_THE_OPEN * np.count_nonzero(beside))


def _measured(daub: Daub, box: Box, part: Mask, window: Window) -> Band:
    pixel_m = window.pixel_m

    def in_metres(rows: np.ndarray | int, columns: np.ndarray | int) -> Floats:
        pixels = np.column_stack([columns + daub.box[1].start, rows + daub.box[0].start])
        return (pixels + 0.5) * pixel_m + window.origin_m

    hull = shapely.multipoints(in_metres(*pixels_of(box, outline(part)))).convex_hull
    envelope = shapely.oriented_envelope(hull.buffer(pixel_m / 2, quad_segs=2))
    corners = shapely.get_coordinates(envelope)[:4]
    across, along = sorted(np.diff(corners[:3], axis=0), key=np.linalg.norm)
    breadth, length = float(np.hypot(*across)), half_outline(part) * pixel_m
    area = np.count_nonzero(part) * pixel_m**2
    bent = breadth > 3 * area / length + 0.3
    length = length if bent else float(np.hypot(*along))
    middle = corners.mean(0) + np.outer([-0.3, 0, 0.3], along)
    step = across * (0.5 + _BESIDE_M / breadth)
    row, column = inner_point(part)
    x, y = in_metres(row + box[0].start, column + box[1].start)[0].tolist()
    sides = np.array([middle - step, middle + step])
    return Band(daub.colour, daub.role, length, bool(bent), (x, y), sides)
