"""The plan as cells of 0.4 m: places to stand, and the steps between them.

Each square of the grid holds the walkable pixels as the bits of one number, eight to a row.
Every connected piece of a square is a cell, and cells whose pieces touch are linked. So the cells
hang together just as the pixels do: no thin wall leaks and no narrow door closes.
"""

import math
from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.jit import kernel, rule
from ca_evac.plan.levels import Portal, facing
from ca_evac.plan.model import Plan

CELL_M = 0.4
PORTAL_M = 3.5  # linked cells further apart than this lie on different sheets
# The eight links of a cell, anticlockwise from east. The way back is as a rule link k + 4.
STEP_X = (1, 1, 0, -1, -1, -1, 0, 1)
STEP_Y = (0, 1, 1, 1, 0, -1, -1, -1)

_MOST_CELLS = 2_400_000  # over all placements
_ONE, _EIGHT, _NOTHING = np.uint64(1), np.uint64(8), np.uint64(0)
_FIRST_COLUMN, _FIRST_ROW = np.uint64(0x0101010101010101), np.uint64(0xFF)
_LAST_COLUMN = np.uint64(0x8080808080808080)


class Lattice(NamedTuple):
    """One placement of the grid. In `links`, the number of cells stands for a wall."""

    pitch: float
    side: int  # of a square, in pixels
    shift_row: int  # pixels by which the grid begins before the raster
    shift_column: int
    first: Ints  # for each square, its first cell; its others follow
    square: Ints  # for each cell, its square's number, which other plans of this size share
    bits: Ints
    row: Ints  # the pixel that stands for the cell: the one nearest the square's centre
    column: Ints
    x: Floats
    y: Floats
    room_m2: Floats  # where a person's centre can be
    area_m2: Floats  # the floor, margins along walls included
    doorstep: Ints  # the exit that the cell touches, or -1
    links: Ints


def placements(plan: Plan) -> int:
    """How many ways the grid is laid. Runs take turns, so that where it falls averages out."""
    cells = sum(region.area_m2 for region in plan.regions if region.indoors) / CELL_M**2
    count = round(CELL_M / plan.pitch)
    while count > 1 and count * cells > _MOST_CELLS:
        count //= 2
    return count


def lattice(plan: Plan, placement: int = 0) -> Lattice:
    """The cells of one placement, built once for each plan."""
    return plan.memo((lattice, placement), lambda: _build(plan, placement))


def _build(plan: Plan, placement: int) -> Lattice:
    side = round(CELL_M / plan.pitch)
    shift = placement * side // placements(plan)
    shift_row, shift_column = shift, 3 * shift % side
    rows, columns = plan.walkable.shape
    first = np.zeros(
        ((rows + shift_row) // side + 2, (columns + shift_column) // side + 2), np.int32
    )
    square, bits = _pieces(plan.walkable, side, shift_row, shift_column, first)
    n = len(bits)
    row, column = np.zeros((2, n), np.int32)
    x, y, room, area = np.zeros((4, n), np.float32)
    doorstep, links = np.full(n, -1, np.int16), np.full((n, 8), n, np.int32)
    grid = (plan.pitch, side, shift_row, shift_column, first)
    cells = Lattice(*grid, square, bits, row, column, x, y, room, area, doorstep, links)
    _describe_and_link(cells, plan.share, plan.exit_at, plan.clearance)
    for k in range(0, len(plan.portals), 2):
        _link_through(plan, cells, k)
    return cells


def cells_along(plan: Plan, cells: Lattice, portal: Portal) -> Ints:
    rows, columns = (
        np.array(np.divmod(portal.pixels, plan.ground.shape[1]), "f") + 0.5
    ) * plan.pitch
    return np.unique(cells_at(cells, columns.astype(np.float32), rows.astype(np.float32)))


def _link_through(plan: Plan, cells: Lattice, k: int) -> None:
    """Link each cell along a portal to the one that faces it, and diagonally to those beside that.

    Without the diagonals, a stream that turns on the threshold would cross it in single file.
    """
    portal, other = plan.portals[k], plan.portals[k ^ 1]
    here, there = cells_along(plan, cells, portal), cells_along(plan, cells, other)
    across = portal.across(cells.x[here], cells.y[here])
    opposite = other.across(cells.x[there], cells.y[there])
    apart = np.abs(across[:, None] + opposite)
    apart[np.arange(len(here)), facing(across, opposite)] = 0
    apart[facing(opposite, across), np.arange(len(there))] = 0
    nearest_first = np.argsort(apart, None, "stable")[: np.count_nonzero(apart < 1.5 * CELL_M)]
    a, b = np.unravel_index(nearest_first, apart.shape)
    ways = [round(math.atan2(*p.outward[::-1]) / (math.pi / 4)) % 8 for p in (portal, other)]
    _join_all(cells.links, here[a], there[b], ways[0], ways[1])


@kernel
def _join_all(links: Ints, cells: Ints, others: Ints, way: int, way_back: int) -> None:
    for k in range(len(cells)):
        if link_to(links, cells[k], others[k], way) < 0:
            _join(links, cells[k], others[k], way, way_back)


@rule
def _free_link(links: Ints, cell: int, direction: int) -> int:
    for turn in (0, 1, 7, 2, 6, 3, 5, 4):
        if links[cell, (direction + turn) & 7] == len(links):
            return (direction + turn) & 7
    return -1


@rule
def link_to(links: Ints, cell: int, other: int, likely: int) -> int:
    """The link from one cell to another, or -1."""
    for turn in range(8):
        if links[cell, (likely + turn) & 7] == other:
            return (likely + turn) & 7
    return -1


@rule
def through_portal(cells: Lattice, a: int, b: int) -> bool:
    return abs(cells.x[a] - cells.x[b]) + abs(cells.y[a] - cells.y[b]) > PORTAL_M


@rule
def _piece(bits: np.uint64) -> np.uint64:
    """The connected piece that holds the lowest bit."""
    piece = bits & (~bits + _ONE)
    while True:
        sideways = (piece & ~_LAST_COLUMN) << _ONE | (piece & ~_FIRST_COLUMN) >> _ONE
        grown = (piece | sideways | piece << _EIGHT | piece >> _EIGHT) & bits
        if grown == piece:
            return piece
        piece = grown


@kernel
def _pieces(
    walkable: Mask, side: int, shift_row: int, shift_column: int, first: Ints
) -> tuple[Ints, Ints]:
    rows, columns = walkable.shape
    squares = np.zeros(first.shape, np.uint64)
    for row in range(rows):
        r, v = divmod(row + shift_row, side)
        for c in range(first.shape[1]):
            left = c * side - shift_column
            line = 0
            for column in range(max(left, 0), min(left + side, columns)):
                line |= int(walkable[row, column]) << (column - left)
            squares[r, c] |= np.uint64(line) << np.uint64(8 * v)
    most = 16
    for held in squares.flat:
        most += 4 * (held != _NOTHING)
    square, bits, n = np.empty(most, np.int32), np.empty(most, np.uint64), 0
    for r in range(first.shape[0]):
        for c in range(first.shape[1]):
            first[r, c] = n
            left_over = squares[r, c]
            while left_over and n < most:
                square[n], bits[n] = r * first.shape[1] + c, _piece(left_over)
                left_over &= ~bits[n]
                n += 1
    return square[:n].copy(), bits[:n].copy()


@rule
def _describe(cells: Lattice, cell: int, share: Ints, exit_at: Ints) -> None:
    r, c = divmod(cells.square[cell], cells.first.shape[1])
    bottom, left = r * cells.side - cells.shift_row, c * cells.side - cells.shift_column
    nearest, count, floor = 1e9, 0, 0
    for v in range(cells.side):
        for u in range(cells.side):
            if cells.bits[cell] >> np.uint64(8 * v + u) & _ONE:
                row, column = bottom + v, left + u
                count += 1
                floor += share[row, column]
                off_centre = (v - cells.side / 2 + 0.3) ** 2 + (u - cells.side / 2 + 0.4) ** 2
                if off_centre < nearest:
                    nearest, cells.row[cell], cells.column[cell] = off_centre, row, column
                upright = max(exit_at[row - 1, column], exit_at[row + 1, column])
                level = max(exit_at[row, column - 1], exit_at[row, column + 1])
                cells.doorstep[cell] = max(cells.doorstep[cell], upright, level)
    cells.x[cell] = (cells.column[cell] + 0.5) * cells.pitch
    cells.y[cell] = (cells.row[cell] + 0.5) * cells.pitch
    cells.room_m2[cell], cells.area_m2[cell] = count * cells.pitch**2, floor * cells.pitch**2


@rule
def _in_sight(cells: Lattice, clearance: Floats, a: int, b: int, margin: float) -> bool:
    """Whether the straight line between two cells keeps `margin` from the walls."""
    dx, dy = cells.x[b] - cells.x[a], cells.y[b] - cells.y[a]
    length, done = math.hypot(dx, dy), 0.0
    while done < length:
        x, y = cells.x[a] + dx * done / length, cells.y[a] + dy * done / length
        room = clearance[int(y / cells.pitch), int(x / cells.pitch)]
        if room < margin:
            return False
        done += max(room - margin, 0.03)
    return True


@rule
def _join(links: Ints, a: int, b: int, way: int, way_back: int) -> None:
    """Link two cells by their free links that are nearest to these directions."""
    there, back = _free_link(links, a, way), _free_link(links, b, way_back)
    if there >= 0 and back >= 0:
        links[a, there], links[b, back] = b, a


@rule
def _root(group: Ints, cell: int) -> int:
    while group[cell] != cell:
        group[cell] = group[group[cell]]
        cell = group[cell]
    return cell


@rule
def cells_in(cells: Lattice, r: int, c: int) -> range:
    """The cells of the square in row `r` and column `c` of the grid."""
    if r < 0 or c < 0 or r >= cells.first.shape[0] or c >= cells.first.shape[1] - 1:
        return range(0)
    return range(np.int64(cells.first[r, c]), np.int64(cells.first[r, c + 1]))


@kernel
def _describe_and_link(cells: Lattice, share: Ints, exit_at: Ints, clearance: Floats) -> None:
    n, links, last = len(cells.bits), cells.links, np.uint64(cells.side - 1)
    for cell in range(n):
        _describe(cells, cell, share, exit_at)

    # A step that would graze the tip of a wall is taken only where there is no other way.
    group = np.arange(n)
    for grazing in (False, True):
        for a in range(n):
            r, c = divmod(cells.square[a], cells.first.shape[1])
            for k in (0, 2):
                rim = cells.bits[a] >> last & _FIRST_COLUMN
                if k == 2:
                    rim = cells.bits[a] >> _EIGHT * last & _FIRST_ROW
                for b in cells_in(cells, r + STEP_Y[k], c + STEP_X[k]):
                    if rim & cells.bits[b] == _NOTHING:
                        continue
                    one, other = _root(group, a), _root(group, b)
                    if one != other if grazing else _in_sight(cells, clearance, a, b, 0.06):
                        _join(links, a, b, k, k + 4)
                        group[max(one, other)] = min(one, other)

    for a in range(n):
        for k in (1, 3):
            for first, second in ((k - 1, k + 1), (k + 1, k - 1)):
                b = n if links[a, first] == n else links[links[a, first], second]
                free = b < n and links[a, k] == n and links[b, k + 4] == n
                if free and _in_sight(cells, clearance, a, b, 0.12):
                    links[a, k], links[b, k + 4] = b, a


@kernel
def cells_at(cells: Lattice, x: Floats, y: Floats) -> Ints:
    """The cell that holds each point; for a point too near a wall the nearest one, else -1."""
    found = np.full(len(x), -1, np.int32)
    for i in range(len(x)):
        r, v = divmod(int(y[i] / cells.pitch) + cells.shift_row, cells.side)
        c, u = divmod(int(x[i] / cells.pitch) + cells.shift_column, cells.side)
        for cell in cells_in(cells, r, c):
            if cells.bits[cell] >> np.uint64(8 * v + u) & _ONE:
                found[i] = cell
        nearest = math.inf
        for k in range(9 if found[i] < 0 else 0):
            for cell in cells_in(cells, r + k // 3 - 1, c + k % 3 - 1):
                away = math.hypot(cells.x[cell] - x[i], cells.y[cell] - y[i])
                if away < nearest:
                    nearest, found[i] = away, cell
    return found


def smoothed(cells: Lattice, values: Floats, rounds: int) -> Floats:
    """Spread an amount per cell along the links, keeping its sum. Nothing passes a wall."""
    return _spread(cells.links, values.astype(np.float32), rounds)


@kernel
def _spread(links: Ints, values: Floats, rounds: int) -> Floats:
    for _ in range(rounds):
        before = values.copy()
        for cell in range(len(links)):
            for other in links[cell]:
                if other < len(links):
                    values[cell] += (before[other] - before[cell]) * np.float32(1 / 9)
    return values
