"""Tell which arcs are door swings: those with a leaf to their centre, or a free end."""

import cmath
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ca_evac.arrays import Mask
from ca_evac.plan.picture.arcs import INKED, Arc
from ca_evac.plan.picture.strokes import cover, inked, widths

_LEAF_SKEW = math.radians(19)  # a quarter circle is often stretched to fit their opening
_THICKEST_LEAF_M = 0.12
_OPEN_BY = (math.radians(38), math.radians(115))
_QUARTER = (math.radians(75), math.radians(110))
_OVERRUN = math.radians(15)  # a quarter circle seems to run on into the end of its wall
_BENDS = np.radians(np.arange(-24, 25, 4))  # from the arc's tangent
_MAX_CLUTTER = 0.3  # the share of ink within a swing, or alongside its arc


@dataclass(frozen=True)
class Swing:
    """A leaf from `hinge` to `tip`, and an arc from there to `latch`. In pixels, as in `Arc`."""

    arc: Arc
    hinge: complex
    tip: complex
    latch: complex
    leaf_width: float  # 0 if no leaf is drawn
    free: bool  # the leaf is a line of its own, rather than the face or the end of a wall

    def arc_zone(self, points: NDArray) -> Mask:
        arc, offset = self.arc, points - self.arc.centre
        slack = arc.stroke / 2 + max(1.5, 0.07 * arc.radius)
        to_middle = cmath.exp(-0.5j * (arc.start + arc.end))
        turn, tip = np.angle(offset * to_middle), cmath.phase((self.tip - arc.centre) * to_middle)
        half, more = (arc.end - arc.start) / 2, (self.leaf_width + slack) / arc.radius
        swept = (turn >= min(-half, tip) - more) & (turn <= max(half, tip) + more)
        return (np.abs(np.abs(offset) - arc.radius) <= slack) & swept

    def leaf_zone(self, points: NDArray) -> Mask:
        length = abs(self.tip - self.hinge)
        local = (points - self.hinge) * length / (self.tip - self.hinge)
        along = (local.real >= -1) & (local.real <= length + self.arc.stroke + 1)
        return along & (np.abs(local.imag) <= self.leaf_width) & self.free


def swings_of(arc: Arc, ink: Mask, pixel_m: float) -> list[Swing]:
    """The readings of an arc as a swing. With a threshold, either end may seem to be the leaf."""
    rays = np.exp(1j * np.linspace(arc.start, arc.end, 20)[3:-3])
    within = arc.radius * np.linspace(0.3, 0.8, 6)
    beside = arc.radius + (arc.stroke / 2 + np.array([2, 3])) * np.array([[-1], [1]])
    cluttered = inked(ink, arc.centre + within[:, None] * rays).mean()
    crowded = inked(ink, arc.centre + beside[..., None] * rays).any(1).mean(1).max()
    if max(cluttered, crowded) > _MAX_CLUTTER:
        return []
    ends = ((arc.start, arc.end), (arc.end, arc.start))
    return [swing for tip, latch in ends if (swing := _swing(arc, tip, latch, ink, pixel_m))]


def _swing(arc: Arc, at_tip: float, at_latch: float, ink: Mask, pixel_m: float) -> Swing | None:
    onward = math.copysign(1, at_tip - at_latch)
    if not (leaf := _leaf(arc, at_tip, onward, ink, pixel_m)):
        return _without_leaf(arc, at_tip, at_latch, ink)
    tip, inward = leaf
    hinge = tip + inward * ((arc.centre - tip) / inward).real
    latch = complex(arc.at(at_latch))
    open_by = cmath.phase((tip - hinge) / (latch - hinge))
    if not _OPEN_BY[0] <= abs(open_by) <= _OPEN_BY[1]:
        return None
    if 0 < (excess := abs(open_by) - math.pi / 2) <= _OVERRUN:
        latch = hinge + (latch - hinge) * cmath.exp(1j * math.copysign(excess, open_by))
    widest = max(_THICKEST_LEAF_M / pixel_m, 2 * arc.stroke + 0.75)
    beyond = np.linspace(arc.stroke + 1.5, arc.stroke + 1.5 + 0.3 * arc.radius, 8)
    headings = 1j * onward * np.exp(1j * (at_tip + _BENDS))
    starts = tip + inward * arc.radius * np.linspace(-0.1, 0.1, 9)
    rays = starts[:, None, None] + headings[:, None] * beyond
    for start, heading in np.argwhere(inked(ink, rays).all(2)):
        across = widths(ink, rays[start, heading], 1j * headings[heading], widest)
        if np.mean(across <= arc.stroke + 1) > 0.7:
            return None  # the bend or rounded corner of a longer line
    along = tip + (hinge - tip) * np.linspace(0.15, 0.75, 10)
    thin = widths(ink, along, 1j * inward, widest) <= widest
    free = thin.mean() >= 0.6 and not inked(ink, tip - inward * beyond).all()
    past = onward * cmath.phase((tip - arc.centre) * cmath.exp(-1j * at_tip)) * arc.radius
    if not free and past > _past_the_end(pixel_m):
        return None  # only a leaf of its own may stand so far from the arc
    return Swing(arc, hinge, tip, latch, widest, bool(free))


def _without_leaf(arc: Arc, at_tip: float, at_latch: float, ink: Mask) -> Swing | None:
    """A quarter circle that ends in the open. Its leaf may have been too faint to see."""
    if not _QUARTER[0] <= arc.end - arc.start <= _QUARTER[1]:
        return None
    onward = math.copysign(1, at_tip - at_latch)
    tip, latch = complex(arc.at(at_tip)), complex(arc.at(at_latch))
    ahead = 1j * onward * np.exp(1j * (at_tip + 2 * _BENDS))
    if inked(ink, tip + ahead * (arc.stroke + 1)).any():
        return None
    angles = np.linspace(arc.start, arc.end, 24)[2:-2]
    if not inked(ink, arc.at(angles) + np.exp(1j * angles) * [[-0.5], [0], [0.5]]).any(0).all():
        return None  # a bend, which only touches the circle here and there
    closed = (arc.centre - latch) / arc.radius
    return Swing(arc, latch + closed * ((tip - latch) / closed).real, tip, latch, 0, free=False)


def _past_the_end(pixel_m: float) -> float:
    """How many pixels beyond the end of its arc a leaf may usually stand."""
    return max(0.12 / pixel_m, 3)


def _leaf(
    arc: Arc, angle: float, onward: float, ink: Mask, pixel_m: float
) -> tuple[complex, complex] | None:
    """The tip and direction of a straight line that runs inwards from near the arc's end."""
    step = max(0.7, 0.015 * arc.radius)
    quarter = arc.end - arc.start >= _QUARTER[0]  # if stretched, it leaves its circle early
    farthest = max(_past_the_end(pixel_m), 0.25 * arc.radius * quarter)
    shifts = np.arange(-max(0.14 / pixel_m, 3), farthest, step)[:, None]
    skews = np.linspace(-_LEAF_SKEW, _LEAF_SKEW, 33) * (1 if quarter else 0.4)
    angles = angle + onward * shifts / arc.radius
    tips, inwards = arc.at(angles), -np.exp(1j * (angles + skews))
    lengths = arc.radius * np.linspace(0.08, 0.75, 12)
    share = cover(ink, tips[..., None] + inwards[..., None] * lengths)
    score = share.mean(2) - 0.3 * np.abs(skews) - 0.3 * np.abs(shifts) / arc.radius
    score[(share < INKED).sum(2) > 1] = -1
    shift, skew = np.unravel_index(score.argmax(), score.shape)
    if score[shift, skew] < 0:
        return None
    return complex(tips[shift, 0]), complex(inwards[shift, skew])
