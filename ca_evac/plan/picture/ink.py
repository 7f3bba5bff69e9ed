"""Tell ink from paper: what is dark, and what is light but narrow and darker than both sides."""

from dataclasses import replace
from itertools import product
from typing import TypeVar

import numpy as np

from ca_evac.arrays import Mask
from ca_evac.plan.picture.masks import (
    Box,
    Levels,
    past_halfway,
    patches,
    peeled,
    shrink,
    spread,
    widened,
)
from ca_evac.plan.picture.paint import Painted
from ca_evac.plan.picture.reducing import COLOURED, Samples, chroma

DARK_SHARE = 0.65  # of the paper's tone
WIDEST_LIGHT_WALL_M = 0.6
FAINT = 20  # levels below its surroundings for a band; twice that for a one-pixel line

_Rasters = TypeVar("_Rasters", Samples, Painted)

_BLOCK_PX = 768
_SOFT_EDGE_PX = 2
_CLEAR = 3 * FAINT  # no compression noise is this strong
_SHORTEST_FAINT_M, _SHORTEST_FAINT_PX = 0.25, 12  # JPEG's ripples keep to blocks of 8 pixels


def paper_tone(tone: Levels) -> int:
    """The tone of empty floor: near the top of the light tones."""
    step = max(1, round((tone.size / 250_000) ** 0.5))
    light = (few := tone[::step, ::step])[few >= 128]
    return int(np.percentile(light, 90)) if light.size else 255


def find_ink(samples: Samples, painted: Painted, paper: int, pixel_m: float) -> Mask:
    """Ink ends where a soft edge is half dark, yet no line is lost for being thin or light."""
    ink = np.empty(samples.tone.shape, bool)
    margin = round((WIDEST_LIGHT_WALL_M + _SHORTEST_FAINT_M) / pixel_m) + 2 * _SHORTEST_FAINT_PX
    # Block by block, which stays in the processor's cache and passes quickly over blank paper.
    for row, column in product(range(0, len(ink), _BLOCK_PX), range(0, len(ink.T), _BLOCK_PX)):
        core = np.s_[row : row + _BLOCK_PX, column : column + _BLOCK_PX]
        box = widened(core, margin)
        found = _ink_in(_part(samples, box), _part(painted, box), paper, pixel_m)
        ink[core] = found[row - box[0].start :, column - box[1].start :][:_BLOCK_PX, :_BLOCK_PX]
    return ink


def _part(rasters: _Rasters, box: Box) -> _Rasters:
    return replace(rasters, **{name: whole[..., *box] for name, whole in vars(rasters).items()})


def _ink_in(samples: Samples, painted: Painted, paper: int, pixel_m: float) -> Mask:
    on_paint = (painted.shade[painted.mask] * np.float32(paper / 255)).round()
    tone, lowest = samples.tone.copy(), samples.lowest_tone.copy()
    tone[painted.mask] = lowest[painted.mask] = on_paint
    dark = int(DARK_SHARE * paper)
    solid = tone <= dark
    if not ((tone > min(int(tone.min()) + FAINT, dark)) & (lowest <= paper - FAINT)).any():
        return solid
    beside_solid = spread(solid, 1)
    weak = (lowest <= dark) | _light_lines(samples, painted, tone, lowest, beside_solid, pixel_m)
    # A pixel that ink covers less than half is a soft edge. It goes, unless a line needs it.
    ink = solid | weak
    low, high = shrink(tone, _SOFT_EDGE_PX), spread(tone, _SOFT_EDGE_PX)
    soft = past_halfway(ink & (high - low >= FAINT), tone, low, high)
    return peeled(ink, soft & ~_troughs(tone), tone)


def _troughs(tone: Levels) -> Mask:
    """The middles of thin lines: pixels clearly darker than two opposite neighbours."""
    found = np.zeros(tone.shape, bool)
    for view, into in ((tone, found), (tone.T, found.T)):
        sides = np.maximum(np.minimum(view[:-2], view[2:]), view[1:-1])
        into[1:-1] |= sides - view[1:-1] >= FAINT
    return found


def _light_lines(
    samples: Samples,
    painted: Painted,
    tone: Levels,
    lowest: Levels,
    beside_solid: Mask,
    pixel_m: float,
) -> Mask:
    reach = max(1, round(WIDEST_LIGHT_WALL_M / 2 / pixel_m))
    # Lone bright pixels are noise, and would make the tint around them look like ink.
    calm = tone.copy()
    calm[1:] = np.minimum(tone[1:], tone[:-1])
    calm[:, 1:] = np.minimum(calm[:, 1:], calm[:, :-1])
    ground = shrink(spread(calm, reach), reach)
    contrast = np.maximum(ground, lowest) - lowest
    contrast *= ~_coloured_strokes(samples.striking, painted.mask, reach)
    across = _with_neighbour(contrast)
    faint = (contrast >= FAINT) & (across >= 2 * FAINT)
    lines = faint & (across >= _CLEAR)
    shortest = max(_SHORTEST_FAINT_M / pixel_m, _SHORTEST_FAINT_PX)
    apart = faint & ~beside_solid
    if (apart & ~lines).any():
        lines |= spread(shrink(apart, 2), 2)  # a small light pillar
        for box, patch in patches(apart, shortest):
            lines[box] |= patch
    return lines | (faint & beside_solid & spread(lines & apart, 1))


def _coloured_strokes(colours: Levels, painted: Mask, reach: int) -> Mask:
    """Narrow marks more colourful than their ground. The opposite fringes of text cancel out."""
    colour = chroma(colours) * ~painted
    if not (strokes := colour >= COLOURED).any():
        return strokes
    strokes &= colour - spread(shrink(colour, reach), reach) >= COLOURED
    rows, columns = np.nonzero(strokes)
    beside = (columns + np.arange(-2, 3)[:, None]).clip(0, strokes.shape[1] - 1)
    summed = colours[:, rows, beside].sum(1, dtype=np.int16)
    strokes[rows, columns] = np.ptp(summed, axis=0) >= 0.9 * colour[rows, columns]
    return strokes


def _with_neighbour(contrast: Levels) -> Levels:
    """The contrast of a pixel plus that of its neighbour across the line: a soft line has both."""
    padded = np.pad(np.minimum(contrast, _CLEAR), 1)
    own = padded[1:-1, 1:-1]
    sideways = np.maximum(padded[1:-1, :-2], padded[1:-1, 2:])
    upright = np.maximum(padded[:-2, 1:-1], padded[2:, 1:-1])
    return own + np.minimum(sideways, upright)
