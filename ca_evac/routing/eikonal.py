"""Walking distance on the raster: the eikonal equation, solved outward from the goals."""

import math

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.jit import kernel, rule

# An update adds at least 0.41 pixels, so within a band this narrow the order does not matter.
_BAND = 0.4
_BANDS = 8  # an update adds at most a pixel, so few are in use at once
_SETTLED, _OPEN, _PORTAL = range(3)


def walking_distance(
    walkable: Mask,
    goals: Ints,
    pitch: float,
    portals: Ints | None = None,
    out: Floats | None = None,
) -> Floats:
    """Metres to the nearest of `goals` (flat indices) over walkable pixels; else infinity.

    `portals` are sorted pairs of pixels that count as neighbours. No pixel on the raster's rim may
    be walkable.
    """
    distance = np.empty(walkable.shape, np.float32) if out is None else out
    here, there = (np.empty((0, 2), np.int64) if portals is None else portals).T.copy()
    room, columns = 2 * len(goals) + 16 * sum(walkable.shape), walkable.shape[1]
    while True:
        state = walkable.astype(np.uint8).reshape(-1)
        state[here] *= _PORTAL
        distance[:] = np.inf
        if _march(state, distance.reshape(-1), columns, goals, here, there, room):
            distance *= np.float32(pitch)
            return distance
        room *= 4


@rule
def _across(straight: float, diagonal: float) -> float:
    """The shortest way through the side between a straight and a diagonal neighbour."""
    drop = min(max(straight - diagonal, 0.0), math.sqrt(0.5))
    return min(straight + math.sqrt(1 - drop * drop), diagonal + math.sqrt(2.0))


@rule
def _offer(distance: Floats, band: Ints, size: Ints, level: int, pixel: int, value: float) -> None:
    if np.float32(value) < distance[pixel]:
        distance[pixel] = value
        later = max(int(value / _BAND), level + 1) % _BANDS
        band[later, min(size[later], band.shape[1] - 1)] = pixel
        size[later] += 1


@kernel
def _march(
    state: Ints, distance: Floats, columns: int, goals: Ints, here: Ints, there: Ints, room: int
) -> bool:
    """Fast marching with a ring of bands for a queue. False if a band outgrew its `room`."""
    band, size = np.empty((_BANDS, room), np.int32), np.zeros(_BANDS, np.int64)
    for pixel in goals:
        distance[pixel], state[pixel] = 0, _OPEN
        band[0, size[0]] = pixel
        size[0] += 1
    level = idle = 0
    while idle < _BANDS:
        ring = level % _BANDS
        if size[ring] > room:
            return False
        for entry in range(size[ring]):
            pixel = band[ring, entry]
            if state[pixel] == _SETTLED:
                continue
            value = distance[pixel]
            if state[pixel] == _PORTAL:
                k, last = 0, len(here)
                while k < last:
                    middle = (k + last) // 2
                    k, last = (middle + 1, last) if here[middle] < pixel else (k, middle)
                while k < len(here) and here[k] == pixel:
                    if state[there[k]] != _SETTLED:
                        _offer(distance, band, size, level, there[k], value + 1)
                    k += 1
            state[pixel] = _SETTLED
            for step, aside in ((1, columns), (-1, columns), (columns, 1), (-columns, 1)):
                other = pixel + step
                if 0 <= other < len(state) and state[other] != _SETTLED and distance[other] > value:
                    diagonal = min(distance[pixel - aside], distance[pixel + aside])
                    _offer(distance, band, size, level, other, _across(value, diagonal))
        idle, size[ring] = 0 if size[ring] else idle + 1, 0
        level += 1
    return True
