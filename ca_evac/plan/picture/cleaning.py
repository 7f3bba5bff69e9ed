"""Take labels, floor tiles and door symbols off the walls."""

import numpy as np

from ca_evac.arrays import Mask
from ca_evac.plan.picture.doors import find_doors
from ca_evac.plan.picture.drawing import FLOOR, START, WALL
from ca_evac.plan.picture.entrances import shut_entrances
from ca_evac.plan.picture.labels import find_labels
from ca_evac.plan.picture.masks import Levels, shrink, spread
from ca_evac.plan.picture.tiles import find_tiles

_WIDEST_STROKE_M = 0.15


def clean(roles: Levels, dark: Mask, pixel_m: float) -> tuple[Mask, Mask]:
    """Change `roles` in place. Returns the ink removed, and the wall added across entrances.

    Ink that is not `dark` is a faint line or a light wall.
    """
    ink = roles == WALL
    cleaned = find_labels(ink, pixel_m)
    doors = find_doors(ink & ~cleaned, dark, pixel_m)
    if (joints := find_tiles(ink & ~cleaned, pixel_m)).any():
        # Joints hide some swings and letters, and taking them away breaks others.
        cleaned |= joints
        doors += find_doors(ink & ~cleaned, dark, pixel_m)
        cleaned |= find_labels(ink & ~cleaned, pixel_m)
    for door in doors:
        cleaned[door.box] |= door.symbol
    if not cleaned.any():
        return cleaned, np.zeros_like(cleaned)
    roles[cleaned] = FLOOR
    if (starts := roles == START).any():
        reach = int(np.ceil(_WIDEST_STROKE_M / pixel_m))
        roles[cleaned & shrink(spread(starts, reach), reach)] = START
    shut = shut_entrances(roles, doors, pixel_m)
    roles[shut] = WALL
    return cleaned & ~shut, shut
