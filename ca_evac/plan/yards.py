"""Which floor behind an exit is a fenced yard, and which floor may be one."""

import math

import numpy as np
from scipy import ndimage

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.plan.outdoors import Doorsteps
from ca_evac.plan.picture.border import SMALLEST_BUILDING_M2
from ca_evac.plan.picture.masks import outline, spread

_FENCE_M = 0.1
_FENCED, _WALLED = 0.4, 0.1  # the share of an outline that is fence


def shared_exits(steps: Doorsteps, labels: Ints, served: Mask) -> tuple[Ints, Ints]:
    """The pairs (exit, region) of exits between two served regions, and regions with no other."""
    pairs = np.unique(np.column_stack([steps.exit, labels[steps.pixels]]), axis=0)
    pairs = pairs[served[pairs[:, 1]]]
    shared = np.bincount(pairs[:, 0])[pairs[:, 0]] > 1
    return pairs[shared], np.setdiff1d(pairs[shared, 1], pairs[~shared, 1])


def find_yards(
    steps: Doorsteps, labels: Ints, served: Mask, area: Floats, pitch: float
) -> list[int]:
    """Regions that a building's exits open onto, and only a thin line parts from the outdoors.

    The outdoors is the last region.
    """
    pairs, doubtful = shared_exits(steps, labels, served)
    if not (doubtful.size and area[-1]):
        return []
    reach = math.ceil(_FENCE_M / pitch) + 1
    near_outdoors = spread(labels == len(area) - 1, reach)
    boxes = ndimage.find_objects(labels)
    fence = np.zeros(len(area))
    for region in np.unique(pairs[:, 1]):
        box = boxes[region - 1]
        fence[region] = near_outdoors[box][outline(labels[box] == region)].mean()
    building = (fence < _WALLED) & (area >= SMALLEST_BUILDING_M2)
    from_building = np.isin(pairs[:, 0], pairs[building[pairs[:, 1]], 0])
    return [
        int(region)
        for region in doubtful
        if fence[region] >= _FENCED and from_building[pairs[:, 1] == region].all()
    ]
