"""Cut the walkable floor along a grid, and each square into its connected pieces.

A square holds its pixels as the bits of one number, eight to a row, from the bottom left.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Ints, Mask
from ca_evac.jit import lean_kernel, rule

FIRST_COLUMN, FIRST_ROW = np.uint64(0x0101010101010101), np.uint64(0xFF)

_LAST_COLUMN = np.uint64(0x8080808080808080)
_ONE, _EIGHT = np.uint64(1), np.uint64(8)
_MOST_PIECES = 4  # to a square, on average


class Pieces(NamedTuple):
    """In the order of their squares. See `Lattice` for the fields."""

    first: Ints
    square: Ints
    bits: Ints
    row: Ints
    column: Ints
    floor: Ints  # the number of floor pixels that it stands for


def cut(walkable: Mask, share: Ints, side: int, shift_row: int, shift_column: int) -> Pieces:
    """Squares have `side` pixels a side, and begin so many pixels before the raster."""
    rows, columns = walkable.shape
    shape = (rows + shift_row) // side + 2, (columns + shift_column) // side + 2
    squares = np.zeros(shape, np.uint64)
    _pack(walkable, side, shift_row, shift_column, squares)
    most = _MOST_PIECES * np.count_nonzero(squares) + 16
    square, row, column, floor = np.empty((4, most), np.int32)
    found = Pieces(np.empty(shape, np.int32), square, np.empty(most, np.uint64), row, column, floor)
    count = _split(squares, share, side, shift_row, shift_column, _central_first(side), found)
    return Pieces(found.first, *(values[:count].copy() for values in found[1:]))


@cache
def _central_first(side: int) -> Ints:
    """A square's bits by their distance from a point that is just off its centre."""
    v, u = np.divmod(np.arange(side * side), side)
    away = (v - side / 2 + 0.3) ** 2 + (u - side / 2 + 0.4) ** 2
    return (8 * v + u)[np.argsort(away, kind="stable")]


@lean_kernel
def _pack(walkable: Mask, side: int, shift_row: int, shift_column: int, squares: Ints) -> None:
    rows, columns = walkable.shape
    for row in range(rows):
        r, v = divmod(row + shift_row, side)
        for c in range(squares.shape[1]):
            left, line = c * side - shift_column, 0
            for column in range(max(left, 0), min(left + side, columns)):
                line |= walkable[row, np.uint64(column)] << (column - left)
            squares[r, c] |= np.uint64(line << 8 * v)


@rule
def _piece(bits: np.uint64) -> np.uint64:
    """The connected piece that holds the lowest bit."""
    piece = bits & (~bits + _ONE)
    while True:
        sideways = (piece & ~_LAST_COLUMN) << _ONE | (piece & ~FIRST_COLUMN) >> _ONE
        grown = (piece | sideways | piece << _EIGHT | piece >> _EIGHT) & bits
        if grown == piece:
            return piece
        piece = grown


@lean_kernel
def _split(
    squares: Ints,
    share: Ints,
    side: int,
    shift_row: int,
    shift_column: int,
    central_first: Ints,
    found: Pieces,
) -> int:
    rows, columns = squares.shape
    count = 0
    for r in range(rows):
        for c in range(columns):
            found.first[r, c], left_over = count, squares[r, c]
            bottom, left = r * side - shift_row, c * side - shift_column
            while left_over and count < len(found.bits):
                bits, floor = _piece(left_over), 0
                for k in range(side * side - 1, -1, -1):
                    bit = central_first[k]
                    if bits >> np.uint64(bit) & _ONE:
                        row, column = bottom + (bit >> 3), left + (bit & 7)
                        floor += share[np.uint64(row), np.uint64(column)]
                found.square[count], found.bits[count] = r * columns + c, bits
                found.row[count], found.column[count], found.floor[count] = row, column, floor
                left_over &= ~bits
                count += 1
    return count
