"""Find the patches of colour that have a meaning, and are large enough to be meant."""

from dataclasses import dataclass

import numpy as np

from ca_evac.arrays import Mask
from ca_evac.plan.picture.drawing import EXIT, FLOOR, START, WALL
from ca_evac.plan.picture.labels import find_labels
from ca_evac.plan.picture.masks import (
    Box,
    Levels,
    bounds,
    holds_square,
    past_halfway,
    patches,
    peeled,
    shrink,
    spread,
    widened,
)
from ca_evac.plan.picture.palette import Paint, assign, hex_name, hue, hue_difference
from ca_evac.plan.picture.reducing import COLOURED, Samples, chroma

MIN_EXIT_M = 0.35  # nobody passes a narrower gap
MIN_START_M = 0.28  # the upright square within a 0.4 m square at any angle

_MIN_DARK_START_M = 0.8  # narrower dark blue is more likely a wall
_DARK = 165
_SOFT_EDGE_PX = 3
_CHUNK = 1 << 20
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


@dataclass(frozen=True)
class Painted:
    """Rasters of what is painted."""

    mask: Mask
    roles: Levels  # FLOOR where nothing is painted
    shade: Levels  # on paint: 255 for the plain colour, less where ink lies on it


@dataclass(frozen=True)
class Daub:
    """A patch that is an exit or a start area only because it is green or blue."""

    colour: str  # #rrggbb
    role: int
    box: Box
    patch: Mask


def find_paint(
    samples: Samples, paints: list[Paint], pixel_m: float, invert: bool
) -> tuple[Painted, list[Daub]]:
    shape = samples.tone.shape
    found = Painted(np.zeros(shape, bool), np.zeros(shape, np.uint8), np.zeros(shape, np.uint8))
    chosen, daubs = _nearest_paints(samples.striking, paints), []
    for number, paint in enumerate(paints, 1):
        tinted = chosen == number
        if paint.role == EXIT and (whole := bounds(tinted)):
            tinted[whole] &= ~find_labels(tinted[whole], pixel_m)
        min_span = MIN_EXIT_M / pixel_m if paint.role in (EXIT, START) else 0
        for box, patch in patches(tinted, min_span, margin=_SOFT_EDGE_PX):
            mean, striking = samples.mean[:, *box], samples.striking[:, *box]
            if not paint.is_grey:
                patch = _without_soft_edge(patch, mean)
            colour = typical(striking, patch)
            if _is_meant(paint, patch, colour, striking, pixel_m):
                found.mask[box] |= patch
                found.roles[box][patch] = paint.role
                found.shade[box][patch] = _shade(samples, box, patch, colour, paint, invert)
                if not paint.given:
                    daubs.append(Daub(hex_name(colour[:, 0]), paint.role, box, patch))
    return found, daubs


def close_jambs(roles: Levels, pixel_m: float) -> None:
    """Wall up single floor pixels between an exit and a wall, which a soft edge leaves."""
    if pixel_m >= MIN_EXIT_M / 2 or not (box := bounds(roles == EXIT)):
        return
    part = roles[widened(box, 2)]
    for view in (part, part[::-1], part.T, part.T[::-1]):
        between = (view[:-2] == EXIT) & (view[1:-1] == FLOOR) & (view[2:] == WALL)
        view[1:-1][between] = WALL


def _nearest_paints(colours: Levels, paints: list[Paint]) -> Levels:
    """`assign` for a whole raster, paying only for runs of colour that could be paint."""
    flat = colours.reshape(3, -1)
    chosen = np.zeros(flat.shape[1], np.uint8)
    least = 0 if any(paint.is_grey for paint in paints) else COLOURED // 2
    for start in range(0, chosen.size, _CHUNK):
        part = flat[:, start : start + _CHUNK]
        if not (likely := chroma(part) >= least).any():
            continue
        firsts = np.flatnonzero(np.r_[True, (part[:, 1:] != part[:, :-1]).any(0)])
        of_runs = np.zeros(firsts.size, np.uint8)
        of_runs[likely[firsts]] = assign(paints, part.take(firsts[likely[firsts]], axis=1))
        chosen[start : start + _CHUNK] = np.repeat(of_runs, np.diff(firsts, append=likely.size))
    return chosen.reshape(colours.shape[1:])


def _without_soft_edge(patch: Mask, colours: Levels) -> Mask:
    """Put the patch's edge where its colour has faded by half."""
    strength, colour = chroma(colours), typical(colours, patch)
    # Resampling and JPEG overshoot beside an edge, so the strongest pixel nearby is too strong.
    full = np.minimum(spread(strength * patch, _SOFT_EDGE_PX), chroma(colour))
    faded = patch & ~past_halfway(patch, strength, 0, full)
    if not faded.any():
        return patch
    # JPEG smears colour across an edge but keeps brightness sharp, so that has to change too.
    plain = float((_LUMA @ colour)[0])
    faded[faded] = np.abs(_LUMA @ colours[:, faded] - plain) > 0.3 * min(plain, 255 - plain)
    return patch & ~faded if holds_square(patch & ~faded, 2) else peeled(patch, faded, ~strength)


def typical(colours: Levels, patch: Mask) -> Levels:
    """The 3 x 1 median colour of a patch, from its core if it has one."""
    core = shrink(patch, 1)
    at = np.flatnonzero(core if core.any() else patch)
    rows, columns = np.divmod(at[:: at.size // 500 + 1], patch.shape[1])
    return np.median(colours[:, rows, columns], axis=1, keepdims=True).astype(np.uint8)


def _is_meant(paint: Paint, patch: Mask, colour: Levels, colours: Levels, pixel_m: float) -> bool:
    thin = not shrink(patch, 1).any()
    if not paint.matches(colour, thin):
        return False
    if paint.role == START:
        side = _MIN_DARK_START_M if colour.max() < _DARK and not paint.given else MIN_START_M
        return holds_square(patch, int(side / pixel_m))
    if paint.role != EXIT:
        return True
    if paint.is_grey and not holds_square(patch, 2):  # the soft edge of any wall is grey
        return pixel_m >= MIN_EXIT_M
    return _length(patch) * pixel_m > MIN_EXIT_M and not is_fringe(patch, colours)


def _length(patch: Mask) -> float:
    """In pixels; for a compact patch its side rather than its diagonal."""
    rows, columns = np.nonzero(patch & ~shrink(patch, 1) if not patch.all() else patch)
    upright = max(np.ptp(rows), np.ptp(columns)) + 1
    diagonal = np.hypot(np.ptp(rows), np.ptp(columns)) + 1
    return float(upright if patch.sum() > upright**2 / 2 else diagonal)


def is_fringe(patch: Mask, colours: Levels) -> bool:
    """Text on a screenshot has thin fringes of opposite hues on either side of each stroke."""
    if shrink(patch, 1).any():
        return False
    own = hue(typical(colours, patch))
    other = (chroma(colours) >= COLOURED) & (hue_difference(hue(colours), own) > 90)
    other &= ~spread(shrink(other, 1), 1)
    return bool((patch & spread(other, _SOFT_EDGE_PX)).sum() > patch.sum() / 2)


def _shade(
    samples: Samples, box: Box, patch: Mask, colour: Levels, paint: Paint, invert: bool
) -> Levels | int:
    """Lines may cross a start area or a floor tint, so their darkness is kept."""
    if paint.role in (WALL, EXIT) or paint.is_grey:
        return 0 if paint.role == WALL else 255
    # Luma, because JPEG keeps it sharp where it smears the channels.
    luma = sum(w * plane[patch] for w, plane in zip(_LUMA, samples.mean[:, *box], strict=True))
    plain = float((_LUMA @ colour)[0])
    shade = (255 - luma) / max(255 - plain, 1) if invert else luma / max(plain, 1)
    own_tone = 255 - int(colour.max()) if invert else int(colour.max())
    crossed = (samples.lowest_tone[box] < np.minimum(samples.tone[box], own_tone // 2))[patch]
    return (255 * np.minimum(shade, np.where(crossed, 0.7, 1))).astype(np.uint8)
