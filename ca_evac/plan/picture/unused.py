"""List the colours that have no meaning, so that none is taken for floor unnoticed."""

from collections import defaultdict

import numpy as np

from ca_evac.arrays import Mask
from ca_evac.plan.picture.bands import is_band
from ca_evac.plan.picture.drawing import UnusedColour
from ca_evac.plan.picture.framing import Window
from ca_evac.plan.picture.ink import FAINT, WIDEST_LIGHT_WALL_M
from ca_evac.plan.picture.masks import Levels, inner_point, patches, shrink, spread
from ca_evac.plan.picture.paint import MIN_EXIT_M, is_fringe, typical
from ca_evac.plan.picture.palette import hex_name, hue
from ca_evac.plan.picture.reducing import COLOURED, Samples, chroma

_SAME_COLOUR = 32  # levels of any channel
_SOFT_EDGE_PX = 2
_HUE_BANDS = 12


def unused_colours(
    samples: Samples, painted: Mask, ink: Mask, paper: int, window: Window
) -> tuple[UnusedColour, ...]:
    """Patches of colour, and greys too broad to be taken for walls; largest first."""
    pixel_m, (left, bottom) = window.pixel_m, window.origin_m
    strength = chroma(samples.striking)
    coloured = strength >= COLOURED
    grey = ~(coloured | ink | painted) & (samples.tone <= paper - FAINT)
    coloured &= ~painted & ~(ink & (strength < 2 * COLOURED))
    if coloured.any():
        coloured &= ~spread(painted, _SOFT_EDGE_PX) | spread(shrink(coloured, 1), 1)
    if grey.any():
        reach = round(WIDEST_LIGHT_WALL_M / 4 / pixel_m)
        grey = spread(shrink(grey, reach), reach)
    found: defaultdict[tuple[int, ...], list[tuple[int, float, float, bool]]] = defaultdict(list)
    for mask in (*_by_hue(coloured, samples.striking), grey):
        for box, patch in patches(mask, MIN_EXIT_M * 2**0.5 / pixel_m, margin=_SOFT_EDGE_PX + 1):
            colours = samples.striking[:, *box]
            if is_fringe(patch, colours):
                continue
            colour = typical(colours, patch)[:, 0].astype(int)
            alike = (key for key in found if np.abs(colour - key).max() <= _SAME_COLOUR)
            row, column = inner_point(patch)
            x, y = box[1].start + column + 0.5, box[0].start + row + 0.5
            like_walls = is_band(patch & ~ink[box], pixel_m) and ink[box][patch].mean() < 0.5
            found[next(alike, tuple(colour))].append((int(patch.sum()), x, y, like_walls))
    listed = []
    for key, spots in found.items():
        _, x, y, like_walls = max(spots, key=lambda spot: (spot[3], spot[0]))
        area_m2 = sum(spot[0] for spot in spots) * pixel_m**2
        at_m = float(left + x * pixel_m), float(bottom + y * pixel_m)
        listed.append(UnusedColour(hex_name(key), area_m2, at_m, bool(like_walls)))
    return tuple(sorted(listed, key=lambda unused: -unused.area_m2))


def _by_hue(coloured: Mask, colours: Levels) -> list[Mask]:
    """Split a mask, so that colours that touch are still told apart."""
    if not coloured.any():
        return []
    bands = np.zeros(coloured.shape, np.uint8)
    hues = hue(np.stack([plane[coloured] for plane in colours]))
    present = (hues * (_HUE_BANDS / 360)).round().astype(np.uint8) % _HUE_BANDS + 1
    bands[coloured] = present
    return [bands == band for band in np.flatnonzero(np.bincount(present))]
