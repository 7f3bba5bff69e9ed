"""What the automaton keeps for each cell and each person.

Both are records, so that a turn finds what it needs in a few cache lines.
"""

import numpy as np

from ca_evac.arrays import Records, records

# What a cell shows its neighbours. Someone who is walking shows WALKING + the link that they took.
EMPTY, WALL, STILL, WALKING, SIGHTS = 0, 1, 2, 8, 16
# What a person means to do.
STAY, STEP, SWAP, LEAVE = range(4)

_CELL = np.dtype(
    [
        ("open_at", "f4"),  # when it can next be entered; infinite while it is held
        ("person", "u4"),  # its occupant or, while it is claimed, the claimant who may win
        ("shows", "u1"),
        ("claims", "u1"),  # how many want it in this tick
        ("asleep", "?"),  # its occupant is hemmed in, and waits to be woken
        ("watchers", "u1"),  # a bit for each link at whose end someone has fallen asleep for it
    ],
    align=True,
)
_WALKER = np.dtype(
    [
        ("clock", "f8"),  # when they are next ready to step
        ("cell", "u4"),
        ("speed", "f4"),  # where they are, along any slope
        ("step_s", "f4"),  # for the side of a cell
        ("repelled", "f4", 3),  # r, by what lies ahead: EMPTY, WALL or STILL
        # What they have made of this tick.
        ("target", "u4"),
        ("stride", "u4"),
        ("total", "f4"),  # of the weights of the open cells
        ("until", "f4"),  # when to look again, if they stay
        ("move", "u1"),
        ("link", "u1"),
        ("gated", "?"),
        ("contested", "?"),
        # Their last step, for drawing it.
        ("came_from", "u4"),
        ("stepped_at", "f4"),
        ("arrives_at", "f4"),
    ],
    align=True,
)


def empty_cells(count: int) -> Records:
    """With a last one that stands for every wall."""
    return np.zeros(count + 1, _CELL)


def no_walkers(count: int) -> Records:
    return records(count, _WALKER)
