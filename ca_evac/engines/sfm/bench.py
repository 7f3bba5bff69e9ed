"""A workbench for one block of bodies and one neighbour of each.

It is one flat array with rows at fixed offsets. The compiler can then prove that the rows do not
overlap, and turns every loop along them into vector instructions.
"""

import numpy as np

from ca_evac.arrays import Floats
from ca_evac.engines.sfm.state import BLOCK, ROWS, Bodies
from ca_evac.jit import rule

# The first row of each part: the bodies' values, the neighbours', what a neighbour is to a body,
# the sums of the forces and of the grip, and the paces that are allowed.
OWN, OTHER, RELATION, SUMS, PACES = 0, ROWS, 2 * ROWS, 2 * ROWS + 1, 2 * ROWS + 4
SIZE = (PACES + 6) * BLOCK


@rule
def at(row: int, i: int) -> np.uint64:
    return np.uint64(row * BLOCK + i)


@rule
def load_own(b: Bodies, block: int, row: int, bench: Floats) -> None:
    values = b.values[row, block * BLOCK :]
    for i in range(BLOCK):
        bench[at(OWN + row, i)] = values[i]


@rule
def load_others(b: Bodies, block: int, rank: int, rows: int, bench: Floats) -> None:
    """The first `rows` rows of each body's neighbour of this rank."""
    slots = b.neighbour[block, rank]
    for i in range(BLOCK):
        j = slots[i]
        for row in range(rows):
            bench[at(OTHER + row, i)] = b.values[row, j]
