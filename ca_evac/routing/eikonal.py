"""Walking distance on the raster: the eikonal equation, solved outward from the goals."""

import math

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.jit import lean_kernel, rule

# An update adds at least 0.41 pixels, so within a band this narrow the order does not matter.
_BAND = 0.4
_SETTLED, _OPEN, _PORTAL = 0, 1, 128  # in between, a pixel's state is its cost


def walking_distance(
    walkable: Mask | Ints,
    goals: Ints,
    pitch: float,
    portals: Ints | None = None,
    out: Floats | None = None,
) -> Floats:
    """Metres to the nearest of `goals` (flat indices) over walkable pixels; else infinity.

    `portals` are sorted pairs of pixels that count as neighbours. No pixel on the raster's rim may
    be walkable. Where `walkable` is a number, up to 127, a metre counts for that many.
    """
    distance = np.empty(walkable.shape, np.float32) if out is None else out
    here, there = (np.empty((0, 2), np.int64) if portals is None else portals).T.copy()
    room, columns = 2 * len(goals) + 16 * sum(walkable.shape), walkable.shape[1]
    # An update adds at most a pixel's cost, so few bands are in use at once.
    bands = 1 << int(max(int(walkable.max()), 1) / _BAND + 2).bit_length()
    while True:
        state = walkable.astype(np.uint8).reshape(-1)
        state[here[state[here] > 0]] |= _PORTAL
        distance[:] = np.inf
        state[goals], distance.flat[goals] = _OPEN, 0
        band, size = np.empty((bands, room), np.int32), np.zeros(bands, np.int64)
        band[0, : len(goals)], size[0] = goals, len(goals)
        if _march(state, distance.reshape(-1), columns, here, there, band, size):
            distance *= np.float32(pitch)
            return distance
        room *= 4


@rule
def _across(straight: float, diagonal: float, cost: float) -> float:
    """The shortest way through the side between a straight and a diagonal neighbour."""
    drop = min(max(straight - diagonal, 0.0), cost * math.sqrt(0.5))
    return min(straight + math.sqrt(cost * cost - drop * drop), diagonal + cost * math.sqrt(2.0))


@rule
def _offer(
    distance: Floats, band: Ints, size: Ints, soonest: int, pixel: int, value: float
) -> None:
    if np.float32(value) < distance[pixel]:
        distance[pixel] = value
        later = max(int(value / _BAND), soonest) & (len(size) - 1)
        band[later, min(size[later], band.shape[1] - 1)] = pixel
        size[later] += 1


@rule
def _first_at_least(rising: Ints, value: int) -> int:
    """`np.searchsorted`, which is slow to compile."""
    low, high = 0, len(rising)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if rising[middle] < value else (low, middle)
    return low


@lean_kernel
def _march(
    state: Ints, distance: Floats, columns: int, here: Ints, there: Ints, band: Ints, size: Ints
) -> bool:
    """Fast marching with a ring of bands for a queue. False if a band outgrew its room.

    `size` counts the pixels in each band. Portals lead from `here` to `there`.
    """
    level, idle, room = 0, 0, band.shape[1]
    while idle < len(band):
        ring = level & (len(band) - 1)
        if size[ring] > room:
            return False
        for entry in range(size[ring]):
            pixel = band[ring, entry]
            if state[pixel] == _SETTLED:
                continue
            value = distance[pixel]
            if state[pixel] >= _PORTAL:
                k = _first_at_least(here, pixel)
                while k < len(here) and here[k] == pixel:
                    if state[there[k]] != _SETTLED:
                        _offer(distance, band, size, level + 1, there[k], value + 1)
                    k += 1
            state[pixel] = _SETTLED
            for step, aside in ((1, columns), (-1, columns), (columns, 1), (-columns, 1)):
                other = pixel + step
                if 0 <= other < len(state) and state[other] != _SETTLED and distance[other] > value:
                    diagonal = min(distance[pixel - aside], distance[pixel + aside])
                    cost = float(state[other] & (_PORTAL - 1))
                    _offer(distance, band, size, level + 1, other, _across(value, diagonal, cost))
        idle, size[ring] = 0 if size[ring] else idle + 1, 0
        level += 1
    return True
