"""Link the cells of a lattice to their neighbours. The number of cells stands for a wall."""

import math
from typing import Any

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.jit import lean_kernel, rule
from ca_evac.plan.squares import FIRST_COLUMN, FIRST_ROW, Pieces

_STRAIGHT_MARGIN_M, _DIAGONAL_MARGIN_M = 0.06, 0.12  # between a step and the tip of a wall


def link_neighbours(
    pieces: Pieces, side: int, x: Floats, y: Floats, clearance: Floats, pitch: float
) -> Ints:
    """Eight links a cell, anticlockwise from east."""
    count = len(pieces.bits)
    links = np.full((count, 8), count, np.int32)
    touching = (pieces.first.ravel(), pieces.first.shape[1], pieces.square, pieces.bits, side)
    _link_straight(links, *touching, np.arange(count), x, y, clearance, pitch)
    _link_diagonally(links, x, y, clearance, pitch)
    return links


@lean_kernel
def link_pairs(links: Ints, pairs: Ints) -> None:
    """Each pair is two cells, and the direction in which each should have the other."""
    for k in range(len(pairs)):
        a, b = pairs[k, 0], pairs[k, 1]
        linked = False
        for way in range(8):
            linked |= links[a, way] == b
        if not linked:
            _join(links, a, b, pairs[k, 2], pairs[k, 3])


@rule
def _free_link(links: Ints, cell: int, direction: int) -> int:
    for k in range(8):
        turn = (k + 1) >> 1 if k & 1 else -(k >> 1)  # 0, 1, -1, 2, -2, ...
        if links[cell, (direction + turn) & 7] == len(links):
            return (direction + turn) & 7
    return -1


@rule
def _join(links: Ints, a: int, b: int, way: int, way_back: int) -> None:
    """Link two cells by their free links that are nearest to these directions."""
    there, back = _free_link(links, a, way), _free_link(links, b, way_back)
    if there >= 0 and back >= 0:
        links[a, there], links[b, back] = b, a


@rule
def _in_sight(
    x: Floats, y: Floats, clearance: Floats, pitch: float, a: int, b: int, margin: float
) -> bool:
    """Whether the straight line between two cells keeps `margin` from the walls."""
    dx, dy = x[b] - x[a], y[b] - y[a]
    length, done = np.float32(math.sqrt(np.float64(dx) ** 2 + np.float64(dy) ** 2)), 0.0
    while done < length:
        px, py = x[a] + dx * done / length, y[a] + dy * done / length
        room = clearance[int(py / pitch), int(px / pitch)]
        if room < margin:
            return False
        done += max(room - margin, 0.03)
    return True


@rule
def _root(group: Ints, cell: int) -> int:
    while group[cell] != cell:
        group[cell] = group[group[cell]]
        cell = group[cell]
    return cell


@lean_kernel
def _link_straight(
    links: Ints,
    first: Ints,
    columns: int,
    square: Ints,
    bits: Ints,
    side: int,
    group: Ints,
    x: Floats,
    y: Floats,
    clearance: Floats,
    pitch: float,
) -> None:
    """Link pieces that touch. A step that grazes a wall is taken only where there is no other way.

    `group` tells which cells hang together so far, as a forest of unions.
    """
    for grazing in range(2):
        for a in range(len(bits)):
            for north in range(2):
                beside = square[a] + (columns if north else 1)
                shift, edge = (8 * (side - 1), FIRST_ROW) if north else (side - 1, FIRST_COLUMN)
                rim = bits[a] >> np.uint64(shift) & edge
                for b in range(np.int64(first[beside]), np.int64(first[beside + 1])):
                    if not rim & bits[b]:
                        continue
                    one, other = _root(group, a), _root(group, b)
                    if grazing:
                        wanted = one != other
                    else:
                        wanted = _in_sight(x, y, clearance, pitch, a, b, _STRAIGHT_MARGIN_M)
                    if wanted:
                        _join(links, a, b, 2 * north, 2 * north + 4)
                        group[max(one, other)] = min(one, other)


@lean_kernel
def _link_diagonally(links: Ints, x: Floats, y: Floats, clearance: Floats, pitch: float) -> None:
    """Cut the corner of two straight steps, taken in either order."""
    wall = len(links)
    for a in range(wall):
        for k in range(1, 4, 2):
            for turn in range(-1, 2, 2):
                between = links[a, k + turn]
                if between == wall or links[a, k] != wall:
                    continue
                b: Any = np.int64(links[between, k - turn])  # so that `_in_sight` compiles once
                free = b < wall and links[b, k + 4] == wall
                if free and _in_sight(x, y, clearance, pitch, a, b, _DIAGONAL_MARGIN_M):
                    links[a, k], links[b, k + 4] = b, a
