"""Recognise doors: one swing or a pair, over an opening between two jambs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial import KDTree

from ca_evac.plan.picture.arcs import find_arcs
from ca_evac.plan.picture.masks import EIGHT, Box, Mask, spread
from ca_evac.plan.picture.strokes import STEP, Sheet, runs
from ca_evac.plan.picture.swings import Swing, swings_of

_NARROWEST_M = 0.55
_JAMB_REACH_M = 0.25  # a symbol may float this far from its wall
_DEEPEST_WALL_M = 0.5
_CAVITY_M = 0.35  # between the two lines of a hollow wall
_MEETING_M = 0.35  # between the ends of the two arcs of a double door


@dataclass(frozen=True)
class Doorway:
    """An opening from `start` to `end`, in pixels. Depths count towards the side of the swing."""

    start: complex
    end: complex
    outward: complex  # the unit vector towards that side
    back: float = 0  # the wall's two faces
    front: float = 0

    @property
    def width(self) -> float:
        return abs(self.end - self.start)

    @property
    def slack(self) -> float:
        """How far the faces may be off, since a symbol is seldom quite square to its wall."""
        return 2 + 0.05 * self.width

    def at(self, along: NDArray | float, depth: NDArray | float) -> NDArray:
        return np.asarray(self.start + (self.end - self.start) / self.width * along + self.outward * depth)

    def zone(self, points: NDArray, back: float, front: float, overlap: float = 0) -> Mask:
        """Which points lie between two depths, and at most `overlap` past either jamb."""
        along = ((points - self.start) / (self.end - self.start)).real * self.width
        depth = ((points - self.start) / self.outward).real
        within = (along >= -overlap) & (along <= self.width + overlap)
        return within & (depth >= back) & (depth <= front)


@dataclass(frozen=True)
class Door:
    doorway: Doorway
    box: Box
    symbol: Mask  # within the box: the ink of its leaves, arcs and thresholds


def find_doors(ink: Mask, pixel_m: float) -> list[Door]:
    swings = [swing for arc in find_arcs(ink, pixel_m) for swing in swings_of(arc, ink, pixel_m)]
    swings.sort(key=lambda swing: not swing.free)
    doors, used = [], set()
    for leaves in (*_pairs(swings, pixel_m), *((swing,) for swing in swings)):
        arcs = {swing.arc for swing in leaves}
        if not arcs & used and (door := _door(leaves, ink, pixel_m)):
            doors.append(door)
            used |= arcs
    return doors


def _pairs(swings: list[Swing], pixel_m: float) -> Iterator[tuple[Swing, Swing]]:
    """Swings that close towards each other, on the same side of one wall."""
    if not swings:
        return
    latches = KDTree([(swing.latch.real, swing.latch.imag) for swing in swings])
    for i, j in sorted(latches.query_pairs(_MEETING_M / pixel_m)):
        a, b = swings[i], swings[j]
        span = b.hinge - a.hinge
        in_line = abs(span) > 0.85 * (a.arc.radius + b.arc.radius)
        if in_line and ((a.tip - a.hinge) / span).imag * ((b.tip - b.hinge) / span).imag > 0:
            yield a, b


def _door(leaves: tuple[Swing, ...], ink: Mask, pixel_m: float) -> Door | None:
    first = leaves[0]
    start, end = first.hinge, leaves[1].hinge if len(leaves) == 2 else first.latch
    if abs(end - start) * pixel_m < _NARROWEST_M:
        return None
    outward = 1j * (end - start) / abs(end - start)
    outward *= np.sign(((first.tip - start) / outward).real)
    corners = [start, end, *(swing.tip for swing in leaves)]
    sheet = Sheet.around(ink, corners, (_DEEPEST_WALL_M + _CAVITY_M) / pixel_m)
    zones = [(swing.arc_zone(sheet.points), swing.leaf_zone(sheet.points)) for swing in leaves]
    stroke = max(swing.arc.stroke for swing in leaves)

    def rub_out_swings() -> None:
        for swing, (arc, leaf) in zip(leaves, zones, strict=True):
            radial = np.exp(1j * np.angle(sheet.points - swing.arc.centre))
            sheet.rub_out(arc, radial, len(leaves) * stroke + 1.5)
            across = 1j * (swing.tip - swing.hinge) / abs(swing.tip - swing.hinge)
            sheet.rub_out(leaf, across, swing.leaf_width)

    rub_out_swings()
    free = all(swing.free for swing in leaves)
    if not (found := _opening(Doorway(start, end, outward), sheet, stroke, free, pixel_m)):
        return None
    doorway, has_threshold = found
    whole = np.logical_or.reduce([zone for pair in zones for zone in pair])
    if has_threshold:
        depths = doorway.back - doorway.slack, doorway.front + doorway.slack
        threshold = doorway.zone(sheet.points, *depths)
        sheet.rub_out(threshold, outward, stroke + 2)
        whole |= threshold
    rub_out_swings()  # again, for the corners where its lines met
    pieces = ndimage.label(sheet.ink, EIGHT)[0]
    attached = np.zeros(pieces.max() + 1, bool)
    attached[pieces[sheet.ink & ~spread(whole, 1)]] = True
    return Door(doorway, sheet.box, ink[sheet.box] & ~attached[pieces])


def _opening(
    line: Doorway, sheet: Sheet, stroke: float, free: bool, pixel_m: float
) -> tuple[Doorway, bool] | None:
    """The doorway with its wall's faces, and whether thin lines span it. None if a wall does."""
    reach, step = _JAMB_REACH_M / pixel_m, max(STEP, 0.01 / pixel_m)
    depths = np.arange(-_DEEPEST_WALL_M / pixel_m, reach, step)
    outwards = np.arange(-stroke, reach + 1, step)[:, None]
    sides = [sheet.inked(line.at(along, depths)) for along in (-outwards, line.width + outwards)]
    jambs = [_jamb(side, outwards[:, 0] > 1.5 * stroke + 1, depths, reach) for side in sides]
    if jambs[0] is None or jambs[1] is None:
        return None
    back, front = sorted((max(jambs[0][0], jambs[1][0]), min(jambs[0][1], jambs[1][1])))
    doorway = Doorway(line.start, line.end, line.outward, back, front)

    middle = sheet.inked(line.at(np.linspace(0.15, 0.85, 20)[:, None] * line.width, depths))
    in_wall = (depths >= back - line.slack) & (depths <= front + line.slack)
    crossings = [np.diff(runs(column[in_wall]))[:, 0] * step for column in middle]
    counts = np.array([len(each) for each in crossings])
    if not (lines := int(np.percentile(counts, 70))):
        return doorway, False
    thickness = np.median([each.max() for each in crossings if each.size])
    stout = min(np.ptp(jambs[0]), np.ptp(jambs[1])) + step > thickness + 1  # thicker than the line
    if thickness > stroke + (1.75 if stout else 0.6):
        return None
    if lines == 1:
        behind = (depths < back - line.slack) & (depths >= back - _CAVITY_M / pixel_m)
        hollow = middle[:, behind].any(1).mean() > 0.8
        return (doorway, True) if stout or (free and not hollow) else None
    # Several lines are a sill only if the wall visibly ends on both sides, and none is hatching.
    between = (depths >= back) & (depths <= front)
    capped = all((side[:, between].mean(1) >= 0.85).any() for side in sides)
    return (doorway, True) if free and capped and (counts == lines).mean() >= 0.7 else None


def _jamb(side: Mask, clear_of_door: Mask, depths: NDArray, reach: float) -> NDArray | None:
    """The depths between which there is wall beside an opening, if there is any."""
    spans = depths[runs(side.any(0)) - [0, 1]]
    if not spans.size:
        return None
    distance = np.maximum(np.maximum(spans[:, 0], -spans[:, 1]), 0)
    span = spans[distance.argmin()]
    goes_on = side[clear_of_door][:, (depths >= span[0]) & (depths <= span[1])].any()
    return span if distance.min() <= reach and (goes_on or np.ptp(span) > 1.5 * reach) else None
