"""Who is within a range of a place, at a cost that no crowd and no range can raise."""

import math
from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.chance import uniform
from ca_evac.jit import lean_kernel, rule


class Bins(NamedTuple):
    """Points sorted into squares. Rows of squares wrap round, so memory goes with the points."""

    reach: float
    across: int
    start: Ints
    member: Ints
    found: Ints  # filled by `around`

    @classmethod
    def empty(cls, points: int, reach: float, width_m: float, most: int) -> "Bins":
        """`most` is how many points `around` may look at."""
        squares = 1 << max(8, points.bit_length())
        start, member = np.zeros(squares + 2, np.int32), np.zeros(points, np.int32)
        return cls(
            float(reach), int(2 * width_m / reach + 8) | 1, start, member, np.zeros(most, "i4")
        )


@rule
def _square(bins: Bins, x: float, y: float) -> int:
    return (int(2 * y / bins.reach) * bins.across + int(2 * x / bins.reach)) & (len(bins.start) - 3)


@lean_kernel
def sort_into(bins: Bins, x: Floats, y: Floats, rank: Ints, least: int) -> None:
    """The points whose `rank` is at least `least`."""
    bins.start[:] = 0
    for i in range(len(x)):
        if rank[i] >= least:
            bins.start[_square(bins, x[i], y[i])] += 1
    for k in range(1, len(bins.start)):
        bins.start[k] += bins.start[k - 1]
    for i in range(len(x)):
        if rank[i] >= least:
            square = _square(bins, x[i], y[i])
            bins.start[square] -= 1
            bins.member[bins.start[square]] = i


@rule
def around(
    bins: Bins, xs: Floats, ys: Floats, x: float, y: float, chance: Ints
) -> tuple[int, float]:
    """Fill `found` with the points in reach or, of many, an even sample.

    Returns their number, and how many each stands for.
    """
    squares, middle, total = len(bins.start) - 2, _square(bins, x, y), 0
    for row in range(-2, 3):
        first = (middle + row * bins.across - 2) & (squares - 1)
        total += bins.start[min(first + 5, squares)] - bins.start[first]
        total += bins.start[max(first + 5 - squares, 0)]
    stride = max(math.ceil(total / len(bins.found)), 1)
    skip, count = int(uniform(chance) * stride), 0
    for part in range(10):
        first = (middle + (part // 2 - 2) * bins.across - 2) & (squares - 1)
        first, last = (0, max(first + 5 - squares, 0)) if part & 1 else (first, first + 5)
        k, stop = bins.start[first] + skip, bins.start[min(last, squares)]
        while k < stop:
            j = bins.found[count] = bins.member[k]
            count += (xs[j] - x) ** 2 + (ys[j] - y) ** 2 < bins.reach**2
            if count == len(bins.found):
                return count, float(stride)
            k += stride
        skip = k - stop
    return count, float(stride)
