"""An exit's clear width, measured where it meets the indoor floor."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import shapely
from scipy import ndimage

from ca_evac.arrays import Floats, Mask
from ca_evac.plan.corrections import Patch
from ca_evac.plan.doorways import REVEAL_M
from ca_evac.plan.ink import Ink
from ca_evac.plan.parts import Exit
from ca_evac.plan.picture import EXIT, WALL
from ca_evac.plan.picture.masks import EIGHT

_NARROWEST_M = 0.36
_COARSEST_M = 0.1  # larger pixels are blocks, and stand for themselves
_SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0)])  # row, column


class _Mouth(NamedTuple):
    """One unbroken stretch of an exit's rim that faces indoor floor."""

    width_m: float
    centre: Floats
    outward: Floats
    free_standing: bool


def measure_exit(ink: Ink, patch: Patch, indoors: Callable[[Floats], Mask]) -> Exit:
    """`indoors` tells which points are floor from which this exit can be entered."""
    centres = ink.centres(patch.pixels)
    mouths = [mouth for mouth in _mouths(ink, patch, indoors) if mouth.width_m >= _NARROWEST_M]
    if mouths:
        widest = max(mouths, key=lambda mouth: mouth.width_m)
        # Mouths side by side add up; mouths on opposite sides share one opening.
        extent = np.ptp(centres @ (widest.outward[::-1] * [1, -1])) + ink.pixel_m
        width = max(widest.width_m, min(sum(mouth.width_m for mouth in mouths), extent))
    else:
        centre = centres.mean(0) if len(centres) else np.zeros(2)
        widest, width = _Mouth(0, centre, np.array([0.0, 1.0]), True), 0.0
    return Exit(
        name=patch.name,
        width_m=round(float(width), 4),
        centre=tuple(widest.centre.tolist()),
        outward=tuple(widest.outward.tolist()),
        free_standing=widest.free_standing,
        cut_through=patch.cut_through,
        closed=patch.closed,
        wanted_m=patch.wanted_m,
    )


def _mouths(ink: Ink, patch: Patch, indoors: Callable[[Floats], Mask]) -> Iterator[_Mouth]:
    own = np.column_stack(patch.pixels)
    roles = np.stack([ink.roles_of(tuple((own + side).T)) for side in _SIDES], 1)
    pixel, side = np.nonzero((roles != WALL) & (roles != EXIT))
    inner, outer = own[pixel], own[pixel] + _SIDES[side]
    if not len(outer):
        return
    low = outer.min(0)
    rim = np.zeros(outer.max(0) - low + 1, bool)
    rim[tuple((outer - low).T)] = True
    stretches = ndimage.label(rim, EIGHT)[0][tuple((outer - low).T)]
    for stretch in np.unique(stretches):
        on = stretches == stretch
        floor, exit_ = ink.centres(tuple(outer[on].T)), ink.centres(tuple(inner[on].T))
        if (entered := indoors(floor)).any():
            yield _mouth(ink, floor, exit_, entered)


def _mouth(ink: Ink, floor: Floats, exit_: Floats, entered: Mask) -> _Mouth:
    """From the pairs of floor and exit pixels along it, and those of them that people use."""
    middles, inward = (floor + exit_) / 2, floor - exit_
    sideways = inward[:, ::-1] * [1, -1] / 2
    corners = np.concatenate([middles + sideways, middles - sideways])
    around = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) * ink.pixel_m / 2
    jambs = corners[(ink.roles_at(corners[:, None, :] + around) == WALL).any(1)]

    hull = shapely.MultiPoint(corners).convex_hull.buffer(1e-6, quad_segs=1)
    box = shapely.get_coordinates(shapely.oriented_envelope(hull))[:4]
    short, long = sorted((box[1] - box[0], box[2] - box[1]), key=lambda side: np.hypot(*side))
    span, centre = long, box.mean(0)
    free_standing = True
    if len(jambs):
        first = jambs[np.hypot(*(jambs - jambs[0]).T).argmax()]
        second = jambs[np.hypot(*(jambs - first).T).argmax()]
        # Paint that sticks out into the room is as wide as the opening that it covers.
        if np.hypot(*(second - first)) >= max(_NARROWEST_M, 0.9 * np.hypot(*short)):
            span, centre, free_standing = second - first, (first + second) / 2, False
    outward = span[::-1] * [-1, 1] / np.hypot(*span)
    if outward @ inward[entered].sum(0) > 0:
        outward = -outward
    width = float(min(np.hypot(*span), np.hypot(*long)))
    # The corners of a slanting row of pixels reach further than the line that it stands for.
    steps = min(ink.grain_m, _COARSEST_M) * min(1, 4 * abs(outward.prod()))
    if free_standing:
        return _Mouth(width - steps, centre, outward, True)
    clear = _between_jambs(ink, centre, outward, width)
    return _Mouth(min(clear or width - steps / 2, width + steps), centre, outward, False)


def _between_jambs(ink: Ink, centre: Floats, outward: Floats, about_m: float) -> float | None:
    """The clear width of a doorway that is `about_m` wide, if it has jambs to measure.

    Cuts at several depths even out the steps of a slanting jamb.
    """
    step, slack = ink.pixel_m / 8, 3 * min(ink.grain_m, _COARSEST_M)
    depths = np.linspace(-REVEAL_M, REVEAL_M, 24)
    half = int((about_m / 2 + slack) / step) + 1
    across = (np.arange(-half, half) + 0.5)[:, None] * step * outward[::-1] * [1, -1]
    wall = ink.roles_at(centre + depths[:, None, None] * outward + across) == WALL
    left, right = wall[:, :half][:, ::-1], wall[:, half:]
    bounded = left.any(1) & right.any(1)
    cuts = np.where(bounded, (left.argmax(1) + right.argmax(1)) * step, np.inf)

    # Paint that spreads over the floor before a narrower door is as wide as that door.
    behind = cuts[bounded & (depths > 0) & (cuts >= _NARROWEST_M) & (cuts < about_m - slack)]
    if len(behind) >= 4 and np.ptp(np.quantile(behind, [0.25, 0.75])) <= slack:
        return float(np.median(behind))
    alike = cuts[np.abs(cuts - about_m) <= slack]
    return float(np.quantile(alike, 0.3)) if len(alike) else None
