"""Find thin circular arcs of a door's radius. Points are complex: column + row * 1j, in pixels.

A point of a thin line and the two points where that line leaves a small ring around it give a
first circle. The line is then followed along the circle, which is fitted again as it grows.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ca_evac.arrays import Mask
from ca_evac.jit import lean_kernel, rule

INKED = 0.35  # of the interpolated mask; below a half, so that no diagonal line has gaps

_RADII_M = (0.45, 1.6)
_SWEEPS = (math.radians(38), math.radians(125))
_MIN_RADIUS_PX, _MIN_DASHED_PX = 6, 20
_MAX_CROSSINGS = 8
_MAX_FITS = 6
_MIN_BULGE_PX = 2.0  # a flatter arc cannot be told from a bent line


@dataclass(frozen=True)
class Arc:
    centre: complex
    radius: float
    start: float  # radians; `end` is the larger
    end: float
    stroke: float  # the line's width

    def at(self, angle: NDArray | float) -> NDArray:
        return self.centre + self.radius * np.exp(1j * angle)


def find_arcs(ink: Mask, pixel_m: float) -> list[Arc]:
    smallest, largest = max(_RADII_M[0] / pixel_m, _MIN_RADIUS_PX), _RADII_M[1] / pixel_m
    widest = max(0.11 / pixel_m, 3.0)
    if smallest > largest:
        return []
    step = max(1, round(0.06 / pixel_m))
    columns, rows = _short_runs(ink, step, widest)
    more_rows, more_columns = _short_runs(ink.T, step, widest)
    xs, ys = np.r_[columns, more_columns], np.r_[rows, more_rows]
    if xs.size < smallest / step:
        return []
    ring = max(0.28 / pixel_m, 4.0)
    turn = np.linspace(0, 2 * np.pi, round(9 * ring), endpoint=False)
    limits = (smallest, largest, widest, max(0.05 / pixel_m, 1.0), max(0.14 / pixel_m, 2.5))
    found = np.empty((xs.size, 6))
    count = _search(
        np.ascontiguousarray(ink),
        xs,
        ys,
        ring * np.array([np.cos(turn), np.sin(turn)]),
        limits,
        np.zeros(ink.shape, bool),
        np.empty(_MAX_CROSSINGS),
        found,
    )
    return [Arc(complex(x, y), *rest) for x, y, *rest in found[:count].tolist()]


def _short_runs(ink: Mask, step: int, widest: float) -> tuple[NDArray, NDArray]:
    """The column and row of the middle of each short run of ink, in every `step`th row."""
    lines = np.pad(ink[::step], ((0, 0), (1, 1)))
    flat = lines.ravel()
    starts, ends = np.flatnonzero(flat[1:] != flat[:-1]).reshape(-1, 2).T
    short = ends - starts <= 1.4 * widest
    rows, columns = np.divmod((starts[short] + ends[short] - 1) / 2, lines.shape[1])
    return columns, rows * step


@rule
def _inked(ink: Mask, x: float, y: float) -> bool:
    if not (0 <= x < ink.shape[1] - 1 and 0 <= y < ink.shape[0] - 1):
        return False
    column, row = np.uint32(x), np.uint32(y)
    u, v = x - column, y - row
    below = ink[row, column] * (1 - u) + ink[row, column + 1] * u
    above = ink[row + 1, column] * (1 - u) + ink[row + 1, column + 1] * u
    return below * (1 - v) + above * v >= INKED


@rule
def _across(
    ink: Mask, x: float, y: float, dx: float, dy: float, reach: float, widest: float
) -> tuple[float, float]:
    """The offset and width of the nearest line along (dx, dy); no width if none is thin."""
    hit = 0.0
    while not _inked(ink, x + hit * dx, y + hit * dy):
        hit = -hit if hit > 0 else 0.5 - hit
        if hit > reach:
            return 0.0, 0.0
    low = high = hit
    while high - low <= widest and _inked(ink, x + (high + 0.5) * dx, y + (high + 0.5) * dy):
        high += 0.5
    while high - low <= widest and _inked(ink, x + (low - 0.5) * dx, y + (low - 0.5) * dy):
        low -= 0.5
    return (low + high) / 2, high - low + 0.25 if high - low <= widest else 0.0


@rule
def _follow(
    ink: Mask, x: float, y: float, cx: float, cy: float, limits: tuple, arc: NDArray
) -> bool:
    """Follow the line through (x, y) around (cx, cy). If it is an arc, write it to `arc`."""
    smallest, largest, widest, reach, longest_gap = limits
    radius = math.hypot(x - cx, y - cy)
    for _ in range(_MAX_FITS):
        middle, step = math.atan2(y - cy, x - cx), max(1 / radius, 0.03)
        start = end = middle
        count = su = sv = suu = suv = svv = sq = suq = svq = widths = scatter = 0.0
        for side in range(-1, 2, 2):
            angle = last = middle
            previous = math.inf
            while abs(angle - last) * radius <= longest_gap and abs(angle - middle) < math.pi:
                dx, dy = math.cos(angle), math.sin(angle)
                px, py = cx + radius * dx, cy + radius * dy
                offset, width = _across(ink, px, py, dx, dy, reach, widest)
                # A line that merely crosses the circle shifts from one probe to the next.
                runs_along = abs(offset - previous) <= 0.75
                previous = offset if width else math.inf
                if runs_along and width and abs(offset) <= reach:
                    u, v = px + offset * dx - x, py + offset * dy - y
                    q = u * u + v * v
                    count, su, sv, sq = count + 1, su + u, sv + v, sq + q
                    suu, suv, svv = suu + u * u, suv + u * v, svv + v * v
                    suq, svq = suq + u * q, svq + v * q
                    widths, scatter, last = widths + width, scatter + offset**2, angle
                angle += side * step
            start, end = min(start, last), max(end, last)
        if count < max(5, 0.35 * (end - start) / step) or end - start < 0.6 * _SWEEPS[0]:
            return False
        # Kasa's least-squares circle.
        uu, uv, vv = suu - su * su / count, suv - su * sv / count, svv - sv * sv / count
        uq, vq = suq - su * sq / count, svq - sv * sq / count
        twice_determinant = max(2 * (uu * vv - uv * uv), 1e-9)
        u, v = (uq * vv - vq * uv) / twice_determinant, (vq * uu - uq * uv) / twice_determinant
        moved = math.hypot(x + u - cx, y + v - cy)
        cx, cy = x + u, y + v
        radius = math.sqrt((sq - 2 * (u * su + v * sv)) / count + u * u + v * v)
        if not 0.8 * smallest <= radius <= 1.5 * largest:
            return False
        if moved <= 0.03 * radius:
            arc[0], arc[1], arc[2] = cx, cy, radius
            arc[3], arc[4], arc[5] = start, end, widths / count
            wide = end - start >= 2 * _SWEEPS[0]
            solid = count * step >= (0.7 if wide else 0.85) * (end - start)
            dashed = wide and radius >= _MIN_DASHED_PX and scatter / count <= 0.45**2
            return (
                (solid or dashed)
                and smallest <= radius <= largest
                and end - start >= _SWEEPS[0]
                and radius * (1 - math.cos((end - start) / 2)) >= _MIN_BULGE_PX
                and scatter / count <= max(0.45, 0.02 * radius) ** 2
            )
    return False


@lean_kernel
def _search(
    ink: Mask,
    xs: NDArray,
    ys: NDArray,
    ring: NDArray,
    limits: tuple,
    seen: Mask,
    crossings: NDArray,
    found: NDArray,
) -> int:
    """Write arcs to the rows of `found`, and return how many."""
    smallest, largest, widest = limits[0], limits[1], limits[2]
    span, samples, count = ring[0, 0], ring.shape[1], 0
    for seed in range(xs.size):
        x, y = xs[seed], ys[seed]
        if seen[int(y), int(x)]:
            continue
        lines = _ring_crossings(ink, x, y, ring, 1.5 * widest * samples / (6.28 * span), crossings)
        for pair in range(lines * lines):
            first, second = crossings[pair // lines], crossings[pair % lines]
            radius = span / (2 * math.cos((second - first) / 2))  # negative: on the far side
            if first >= second or not 0.8 * smallest <= abs(radius) <= 1.3 * largest:
                continue
            inward, arc = (first + second) / 2, found[count]
            cx, cy = x + radius * math.cos(inward), y + radius * math.sin(inward)
            if _follow(ink, x, y, cx, cy, limits, arc):
                _mark(seen, arc, widest / 2)
                count += arc[4] - arc[3] <= _SWEEPS[1]  # a round table is no door
                break
    return count


@rule
def _ring_crossings(
    ink: Mask, x: float, y: float, ring: NDArray, longest: float, crossings: NDArray
) -> int:
    """Write the angles at which thin lines cross the ring around (x, y), and return how many."""
    samples, count, run, first_gap, k = ring.shape[1], 0, 0, -1, 0
    while k <= samples + first_gap and count < crossings.size:
        at = k if k < samples else k - samples
        if _inked(ink, x + ring[0, at], y + ring[1, at]):
            run += 1
        else:
            if first_gap < 0:
                first_gap = k
            elif 0 < run <= longest:
                crossings[count] = (k - (run + 1) / 2) * 2 * math.pi / samples
                count += 1
            run = 0
        k += 1
    return count


@rule
def _mark(seen: Mask, arc: NDArray, half_width: float) -> None:
    angle = arc[3]
    while angle <= arc[4]:
        radius = arc[2] - half_width
        while radius <= arc[2] + half_width:
            x, y = arc[0] + radius * math.cos(angle), arc[1] + radius * math.sin(angle)
            if 0 <= x < seen.shape[1] and 0 <= y < seen.shape[0]:
                seen[int(y), int(x)] = True
            radius += 0.5
        angle += 0.5 / arc[2]
