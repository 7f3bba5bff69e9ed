"""Recognise doors: one swing or a pair, over an opening between two jambs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy  # loads `scipy.spatial` when it is first used

from ca_evac.arrays import Mask
from ca_evac.plan.picture.arcs import Arc, find_arcs
from ca_evac.plan.picture.doorways import SIGHT_M, Doorway, examine, widest_sill
from ca_evac.plan.picture.masks import Box
from ca_evac.plan.picture.strokes import STEP, Cutout
from ca_evac.plan.picture.swings import Swing, swings_of

_NARROWEST_M = 0.55
_MEETING_M = 0.35  # between the ends of the two arcs of a double door


@dataclass(frozen=True)
class Door:
    doorway: Doorway
    box: Box
    symbol: Mask  # within the box: the ink of its leaves, arcs and thresholds


def find_doors(ink: Mask, dark: Mask, pixel_m: float) -> list[Door]:
    swings = [swing for arc in find_arcs(ink, pixel_m) for swing in swings_of(arc, ink, pixel_m)]
    swings.sort(key=lambda swing: (not swing.leaf_width, not swing.free))
    doors = []
    used: set[Arc] = set()
    for leaves in (*_pairs(swings, pixel_m), *((swing,) for swing in swings)):
        arcs = {swing.arc for swing in leaves}
        if not arcs & used and (door := _door(leaves, ink, dark, pixel_m)):
            doors.append(door)
            used |= arcs
    return doors


def _pairs(swings: list[Swing], pixel_m: float) -> Iterator[tuple[Swing, Swing]]:
    """Swings that close towards each other, on the same side of one wall."""
    if not swings:
        return
    latches = scipy.spatial.KDTree([(swing.latch.real, swing.latch.imag) for swing in swings])
    for i, j in sorted(latches.query_pairs(_MEETING_M / pixel_m)):
        a, b = swings[i], swings[j]
        span = b.hinge - a.hinge
        in_line = abs(span) > 0.85 * (a.arc.radius + b.arc.radius)
        if in_line and ((a.tip - a.hinge) / span).imag * ((b.tip - b.hinge) / span).imag > 0:
            yield a, b


def _door(leaves: tuple[Swing, ...], ink: Mask, dark: Mask, pixel_m: float) -> Door | None:
    first = leaves[0]
    start, end = first.hinge, leaves[1].hinge if len(leaves) == 2 else first.latch
    if min(abs(end - start), sum(swing.arc.radius for swing in leaves)) * pixel_m < _NARROWEST_M:
        return None
    outward = 1j * (end - start) / abs(end - start)
    outward *= np.sign(((first.tip - start) / outward).real)
    corners = [start, end, *(swing.tip for swing in leaves)]
    cutout = Cutout.around(ink, corners, SIGHT_M / pixel_m + 2)
    zones = [(swing.arc_zone(cutout.points), swing.leaf_zone(cutout.points)) for swing in leaves]
    stroke = max(swing.arc.stroke for swing in leaves)

    def rub_out_swings() -> None:
        for swing, (arc, leaf) in zip(leaves, zones, strict=True):
            radial = np.exp(1j * np.angle(cutout.points - swing.arc.centre))
            cutout.rub_out(arc, radial, (len(leaves) + 0.5) * stroke + 1)
            across = 1j * (swing.tip - swing.hinge) / abs(swing.tip - swing.hinge)
            cutout.rub_out(leaf, across, swing.leaf_width)

    rub_out_swings()
    free = all(swing.free for swing in leaves)
    line = Doorway(start, end, outward)
    doorway = examine(line, cutout, ink[cutout.box], dark[cutout.box], stroke, free, pixel_m)
    if not doorway or (doorway.sill and not all(swing.leaf_width for swing in leaves)):
        return None
    whole = np.logical_or.reduce([zone for pair in zones for zone in pair])
    if doorway.sill:
        threshold = doorway.zone(cutout.points, *doorway.sill)
        cutout.rub_out(threshold, outward, widest_sill(stroke) + STEP)
        whole |= threshold
    if len(leaves) == 2:  # where the two arcs merge
        whole |= doorway.zone(cutout.points, -np.inf, np.inf, -doorway.width / 4) & (
            np.abs(cutout.points - first.latch) <= _MEETING_M / pixel_m
        )
    rub_out_swings()  # again, for the corners where its lines met
    cutout.drop_crumbs(whole)
    return Door(doorway, cutout.box, ink[cutout.box] & ~cutout.ink)
