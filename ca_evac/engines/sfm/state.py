"""The state of one run of the social force model.

Bodies are kept sorted by place, so that neighbours lie together in memory, and are worked on in
blocks, so that the pair forces run as vector instructions.
"""

from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.engines.contract import People
from ca_evac.engines.sfm.parameters import Parameters

BLOCK = 64
MOST_NEIGHBOURS = 32
BIN_M = 1.0

# The rows of `Bodies.values`. Those before CARRIED move with a body when they are sorted.
X, Y, VX, VY, RADIUS, WAY_X, WAY_Y, TO_GO, PACE, CARRIED = range(10)
WISH_X, WISH_Y, CLEARANCE, CARE, FORCE_X, FORCE_Y, VIGOUR, ROWS = range(CARRIED, CARRIED + 8)

# `Bodies.stream` holds a person's route, or one of these.
IDLE = -1


class Terrain(NamedTuple):
    """The plan and its routes."""

    pitch: float
    clearance: Floats
    walkable: Mask
    exit_at: Ints
    outward: Floats  # by exit; zero for one that stands free
    distance: Floats  # by route
    to_any_exit: Floats  # shut ones included


class Bodies(NamedTuple):
    """Everyone inside, and those who have just left and still hold back the people behind."""

    count: Ints  # in an array of one
    values: Floats
    person: Ints
    stream: Ints
    spare: Floats  # for sorting
    spare_person: Ints
    bin_of: Ints
    bin_start: Ints  # bins wrap round, so their number goes with the crowd and not the plan
    bins_across: int
    near: Ints  # by block, rank and body: twice a neighbour's slot, plus 1 if they give way
    depth: Ints  # the most neighbours of any body in a block

    @classmethod
    def of(cls, x: Floats, y: Floats) -> "Bodies":
        count = len(x)
        blocks = count // BLOCK + 1
        values = np.zeros((ROWS, (blocks + 1) * BLOCK), np.float32)
        values[X, :count], values[Y, :count] = x, y
        values[X, -1] = -1e4  # the last slot stands for no neighbour
        bins = 1 << max(10, (2 * count).bit_length())
        return cls(
            count=np.array([count]),
            values=values,
            person=np.arange(count, dtype=np.int32),
            stream=np.zeros(count, np.int16),
            spare=np.zeros(count, np.float32),
            spare_person=np.zeros(count, np.int32),
            bin_of=np.zeros(count, np.int32),
            bin_start=np.zeros(bins + 2, np.int32),
            bins_across=int(bins**0.5) | 1,
            near=np.full((blocks, MOST_NEIGHBOURS, BLOCK), 2 * (values.shape[1] - 1), np.uint32),
            depth=np.zeros(blocks, np.int32),
        )


class Crowded(NamedTuple):
    """All that a kernel needs."""

    terrain: Terrain
    parameters: Parameters
    people: People
    bodies: Bodies
    radius: Floats  # by person
    step_s: float
    steps_per_look: int  # neighbours and wishes are renewed this often
    top_speed: float
    stride_m: float  # the furthest that anyone gets between two looks
