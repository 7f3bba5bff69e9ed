"""Examine the opening under a swing: are there jambs, and is what spans it a sill or a wall?"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ca_evac.arrays import Mask
from ca_evac.plan.picture.strokes import STEP, Cutout, inked, nearest

JAMB_REACH_M = 0.3  # a symbol may float this far from its wall
SIGHT_M = 0.85  # how far behind a swing the wall is examined

_DEEPEST_WALL_M = 0.5
_CAVITY_M = 0.35  # between the two lines of a hollow wall
_PROBES = np.linspace(0.12, 0.88, 24)  # across the opening

Span = tuple[float, float]


@dataclass(frozen=True)
class Doorway:
    """An opening from `start` to `end`, in pixels. Depths count towards the side of the swing."""

    start: complex
    end: complex
    outward: complex  # the unit vector towards that side
    back: float = 0  # the wall's two faces
    front: float = 0
    sill: Span | None = None  # the depths between which thin lines span the opening

    @property
    def width(self) -> float:
        return abs(self.end - self.start)

    @property
    def slack(self) -> float:
        """How far the faces may be off, since a symbol is seldom quite square to its wall."""
        return 2 + 0.05 * self.width

    def at(self, along: NDArray | float, depth: NDArray | float) -> NDArray:
        unit = (self.end - self.start) / self.width
        return np.asarray(self.start + unit * along + self.outward * depth)

    def zone(self, points: NDArray, back: float, front: float, overlap: float = 0) -> Mask:
        """Which points lie between two depths, and at most `overlap` past either jamb."""
        along = ((points - self.start) / (self.end - self.start)).real * self.width
        depth = ((points - self.start) / self.outward).real
        within = (along >= -overlap) & (along <= self.width + overlap)
        return within & (depth >= back) & (depth <= front)


@dataclass(frozen=True)
class _Jamb:
    back: float
    front: float
    thickness: float  # of the wall beyond it


def examine(
    line: Doorway,
    cutout: Cutout,
    drawn: Mask,
    dark: Mask,
    stroke: float,
    free: bool,
    pixel_m: float,
) -> Doorway | None:
    """`line` with its faces and sill, or None if it is no doorway.

    The swing is rubbed out of `cutout` and still there in `drawn`. `stroke` is the width of its
    arc, and `free` says that its leaf is a line of its own.
    """
    reach = JAMB_REACH_M / pixel_m + 1
    depths = np.arange(-SIGHT_M / pixel_m, reach, STEP)
    in_wall = depths[depths >= -_DEEPEST_WALL_M / pixel_m]
    outwards = np.arange(-stroke - 1, reach, STEP)

    def jamb(along: NDArray) -> _Jamb | None:
        # Behind the swing the drawing counts, since a hollow wall's end may continue the arc.
        points = line.at(along[:, None], in_wall) - cutout.points[0, 0]
        side = np.where(in_wall < -stroke, inked(drawn, points), inked(cutout.ink, points))
        return _jamb(side, outwards > 1.5 * stroke + 1, in_wall)

    left, right = jamb(-outwards), jamb(line.width + outwards)
    if not (left and right):
        return None
    back, front = sorted((max(left.back, right.back), min(left.front, right.front)))
    doorway = replace(line, back=back, front=front)

    depths = depths[depths <= max(front, 0) + line.slack]
    probes = cutout.inked(line.at(_PROBES[:, None] * line.width, depths))
    crossings = [_spans(probe, depths)[::-1] for probe in probes]  # front first
    spanned = {
        along * line.width: spans
        for along, spans in zip(_PROBES, crossings, strict=True)
        if spans.size and spans[0, 1] >= back - line.slack
    }
    if len(spanned) < 0.3 * _PROBES.size:
        return doorway
    if not (count := _sill_lines(doorway, spanned, cutout, drawn, pixel_m)):
        return None
    lines = np.concatenate([spans[:count] for spans in spanned.values()])
    thickness = np.percentile(np.diff(lines), 75) + STEP
    stout = min(left.thickness, right.thickness) > thickness + 0.75
    # Blur makes a faint hairline as wide as a wall, but never as dark.
    across = np.arange(back, front + STEP, STEP)
    *jambs, sill = (
        inked(dark, line.at(along[:, None], across) - cutout.points[0, 0]).any(1).mean()
        for along in (-outwards, line.width + outwards, _PROBES * line.width)
    )
    stout |= sill < 0.3 and min(jambs) >= 0.3
    if thickness > (widest_sill(stroke) if stout else stroke + 0.9) or not (
        free or (stout and count == 1)
    ):
        return None
    low, high = np.percentile(lines, [5, 95])
    return replace(doorway, sill=(low - line.slack, high + line.slack))


def widest_sill(stroke: float) -> float:
    """The widest line that may be a threshold, beside an arc of this width."""
    return 1.75 * stroke + 1


def _spans(probe: NDArray, depths: NDArray) -> NDArray:
    """The first and last depth of each run of ink along a probe, n x 2."""
    padded = np.concatenate([[False], probe, [False]])
    firsts, stops = np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2).T
    return np.array([depths[firsts], depths[stops - 1]]).T


def _jamb(side: Mask, clear_of_door: Mask, depths: NDArray) -> _Jamb | None:
    """The wall beside an opening, from probes across it at growing distances."""
    spans, reach = _spans(side.max(0), depths), depths[-1]
    distance = np.maximum(np.maximum(spans[:, 0], -spans[:, 1]), 0)
    for back, front in spans[distance.argsort()[: np.sum(distance <= reach)]]:
        beyond = side[clear_of_door][:, (depths >= back) & (depths <= front)]
        extents = [np.ptp(np.flatnonzero(probe)) + 1 for probe in beyond if probe.any()]
        if len(extents) >= min(3, len(beyond)) > 0:
            return _Jamb(back, front, STEP * float(np.median(extents)))
        if front - back > 1.5 * reach:  # a thin wall at right angles
            return _Jamb(back, front, 0)
    return None


def _sill_lines(
    doorway: Doorway, spanned: dict[float, NDArray], cutout: Cutout, drawn: Mask, pixel_m: float
) -> int:
    """How many lines make the sill; none if they are the faces of a hollow or hatched wall.

    Between two lines of a sill lies one strip of paper, which the jambs close at both ends. In a
    hollow wall that strip runs on, and hatching cuts it into cells.
    """
    strips = ndimage.label(~drawn)[0]
    near = doorway.zone(cutout.points, -np.inf, np.inf, JAMB_REACH_M / pixel_m)
    count, line_width = 1, np.median([np.ptp(spans[0]) for spans in spanned.values()])
    while True:
        gaps = [
            (along, spans[count, 1], spans[count - 1, 0])
            for along, spans in spanned.items()
            if len(spans) > count and spans[count - 1, 0] - spans[count, 1] <= _CAVITY_M / pixel_m
        ]
        if len(gaps) < 0.25 * len(spanned):
            return count
        alongs, backs, fronts = np.transpose(gaps)
        found = nearest(strips, doorway.at(alongs, (backs + fronts) / 2) - cutout.points[0, 0])
        strip = np.bincount(found).argmax()
        whole = strip and np.sum(found == strip) >= 0.7 * len(spanned)
        if not (whole and near[strips == strip].all()):
            has_depth = doorway.front - doorway.back > line_width + 2
            behind_the_wall = np.median(backs) < doorway.back - 1.5
            return count if has_depth and behind_the_wall else 0
        count += 1
