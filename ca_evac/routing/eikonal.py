"""Walking distance on the raster: the eikonal equation, solved outward from the goals."""

import math

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.jit import kernel, rule

# An update adds at least 0.41 pixels, so within a band this narrow the order does not matter.
_BAND = 0.4
_BANDS = 8  # an update adds at most a pixel, so few are in use at once


def walking_distance(walkable: Mask, goals: Ints, pitch: float) -> Floats:
    """Metres to the nearest of `goals` (flat indices) over walkable pixels; else infinity.

    No pixel on the raster's rim may be walkable.
    """
    distance = np.full(walkable.shape, np.inf, np.float32)
    unsettled = walkable.flatten()
    room = 2 * len(goals) + 16 * sum(walkable.shape)
    while not _march(unsettled, distance.reshape(-1), walkable.shape[1], goals, room):
        distance[:], unsettled, room = np.inf, walkable.flatten(), 4 * room
    distance *= np.float32(pitch)
    return distance


@rule
def _across(straight: float, diagonal: float) -> float:
    """The shortest way through the side between a straight and a diagonal neighbour."""
    drop = min(max(straight - diagonal, 0.0), math.sqrt(0.5))
    return min(straight + math.sqrt(1 - drop * drop), diagonal + math.sqrt(2.0))


@kernel
def _march(unsettled: Mask, distance: Floats, columns: int, goals: Ints, room: int) -> bool:
    """Fast marching with a ring of bands for a queue. False if a band outgrew its `room`."""
    band, size = np.empty((_BANDS, room), np.int32), np.zeros(_BANDS, np.int64)
    for pixel in goals:
        distance[pixel], unsettled[pixel] = 0, True
        band[0, size[0]] = pixel
        size[0] += 1
    level, waiting = 0, len(goals)
    while waiting:
        ring = level % _BANDS
        for entry in range(size[ring]):
            pixel = band[ring, entry]
            if not unsettled[pixel]:
                continue
            unsettled[pixel] = False
            here = distance[pixel]
            for step, aside in ((1, columns), (-1, columns), (columns, 1), (-columns, 1)):
                other = pixel + step
                if (
                    not 0 <= other < len(distance)
                    or not unsettled[other]
                    or distance[other] <= here
                ):
                    continue
                value = np.float32(
                    _across(here, min(distance[pixel - aside], distance[pixel + aside]))
                )
                if value < distance[other]:
                    distance[other] = value
                    later = max(int(value / _BAND), level + 1) % _BANDS
                    if size[later] == room:
                        return False
                    band[later, size[later]] = other
                    size[later] += 1
                    waiting += 1
        waiting -= size[ring]
        size[ring] = 0
        level += 1
    return True
