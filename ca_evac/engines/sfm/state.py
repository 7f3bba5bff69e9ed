"""The state of one run of the social force model."""

from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask, u32
from ca_evac.engines.contract import People
from ca_evac.engines.sfm.parameters import Parameters
from ca_evac.jit import rule

BLOCK = 64  # bodies that are worked on together
MOST_NEIGHBOURS = 47
BIN_M = 1.0

# The rows of `Bodies.values`. Those before CARRIED move with a body when the bodies are sorted.
X, Y, VX, VY, RADIUS, WAY_X, WAY_Y, TO_GO, STREAM, PACE, PORTAL, IMAGE, CARRIED = range(13)
GAP, VIGOUR, CLEARANCE, CARE, WISH_X, WISH_Y, FORCE_X, FORCE_Y = range(CARRIED, CARRIED + 8)
GRIP, ROWS = CARRIED + 8, CARRIED + 9  # the sum of kappa g over a body's contacts

STALLED = 2  # in the row CARE, beside false and true
IDLE = -1  # in place of a route in the row STREAM, for someone who waits or has no way out

# What a neighbour is to a body.
AHEAD, BEHIND, GIVING_WAY = range(3)
# Where a body is: each has its own time gap.
OPEN, FUNNEL, LANDING = range(3)


class Terrain(NamedTuple):
    """The plan and its routes."""

    pitch: float
    clearance: Floats
    walkable: Mask
    exit_at: Ints
    exits: Floats  # the way outward (zero for one that stands free), and the least headway
    distance: Floats  # by route
    to_any_exit: Floats  # shut ones included
    breadth: Floats  # by route and square: the narrowest place ahead, in metres
    setting: Ints  # by square of CELL_M: OPEN, FUNNEL or LANDING
    caution: Floats  # by route and square: times the time gap, before a very narrow door
    flight_at: Ints
    flights: Floats  # the way down, and the run
    portal_near: Ints  # by square of CELL_M, or -1
    portals: Floats  # the centre, the way outward, and half the width
    flow_limits: bool  # some exit has one
    hazards: bool  # so a route may end in the open
    boldest: Ints  # by route: the same one for those who tolerate the most danger


class Bodies(NamedTuple):
    """Everyone inside, and those who have just left and still hold back the people behind.

    They are kept sorted by place, so that neighbours lie together in memory.
    """

    used: Ints  # the number of slots in use, in an array of one
    values: Floats  # by row and slot; the last slot is far from everything
    person: Ints
    spare: Floats  # for sorting
    order: Ints
    bin_of: Ints
    bin_start: Ints  # bins wrap round, so their number goes with the crowd and not the plan
    bins_across: int
    neighbour: Ints  # by block, rank and body: a slot
    relation: Ints  # likewise: AHEAD, BEHIND or GIVING_WAY
    depth: Ints  # the most neighbours of any body in a block

    @classmethod
    def of(cls, x: Floats, y: Floats, images: bool) -> "Bodies":
        count = len(x)
        slots = count * (3 if images else 1)
        blocks = slots // BLOCK + 1
        values = np.zeros((ROWS, blocks * BLOCK + 16), np.float32)
        values[X, :count], values[Y, :count], values[X, -1] = x, y, -1e4
        values[PORTAL] = -1
        bins = 1 << max(8, count.bit_length())
        table = (blocks, MOST_NEIGHBOURS + 1, BLOCK)
        return cls(
            used=np.array([count]),
            values=values,
            person=np.arange(slots, dtype=np.uint32),
            spare=np.zeros(slots, np.float32),
            order=np.zeros(slots, np.uint32),
            bin_of=np.zeros(slots, np.uint32),
            bin_start=np.zeros(bins + 2, np.uint32),
            bins_across=int(bins**0.5) | 1,
            neighbour=np.full(table, values.shape[1] - 1, np.uint32),
            relation=np.zeros(table, np.uint8),
            depth=np.zeros(blocks, np.int32),
        )


class World(NamedTuple):
    """All that a kernel needs."""

    terrain: Terrain
    parameters: Parameters
    people: People
    bodies: Bodies
    exit_clock: Floats  # when each exit's flow limit next lets someone out
    stalls: Floats  # by person: the route, the least to go on it, and seconds since with room ahead
    radius: Floats  # by person
    widest: float  # of the radii
    step_s: float
    steps_per_look: int  # neighbours and wishes are renewed this often
    top_speed: float
    stride_m: float  # the furthest that anyone gets between two looks


@rule
def bodies_in(b: Bodies, block: int) -> range:
    return range(u32(block * BLOCK), u32(min((block + 1) * BLOCK, b.used[0])))
