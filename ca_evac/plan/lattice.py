"""The plan as cells of 0.4 m: places to stand, and the steps between them.

Every connected piece of a square of the grid is a cell, and cells whose pieces touch are linked. So
the cells hang together just as the pixels do: no thin wall leaks and no narrow door closes.
"""

import math
from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.jit import lean_kernel, rule
from ca_evac.plan.levels import facing
from ca_evac.plan.links import link_neighbours, link_pairs
from ca_evac.plan.model import Plan
from ca_evac.plan.squares import cut

CELL_M = 0.4
PORTAL_M = 3.5  # linked cells further apart than this lie on different sheets
# The eight links of a cell, anticlockwise from east. The way back is as a rule link k + 4.
STEP_X = (1, 1, 0, -1, -1, -1, 0, 1)
STEP_Y = (0, 1, 1, 1, 0, -1, -1, -1)

_MOST_CELLS = 2_400_000  # over all placements


class Lattice(NamedTuple):
    """One placement of the grid. In `links`, the number of cells stands for a wall."""

    pitch: float
    side: int  # of a square, in pixels
    shift_row: int  # pixels by which the grid begins before the raster
    shift_column: int
    first: Ints  # for each square, its first cell; its others follow
    square: Ints  # for each cell, its square's number, which other plans of this size share
    bits: Ints  # its pixels within that square, eight to a row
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

    def most() -> int:
        cells = sum(region.area_m2 for region in plan.regions if region.indoors) / CELL_M**2
        count = round(CELL_M / plan.pitch)
        while count > 1 and count * cells > _MOST_CELLS:
            count //= 2
        return count

    return plan.memo(placements, most)


def lattice(plan: Plan, placement: int = 0) -> Lattice:
    """The cells of one placement, built once for each plan."""
    return plan.memo((lattice, placement), lambda: _build(plan, placement))


def cells_at(cells: Lattice, x: Floats, y: Floats) -> Ints:
    """The cell that holds each point; for a point too near a wall the nearest one, else -1."""
    found = np.empty(len(x), np.int32)
    _locate(cells, x, y, found)
    return found


def smoothed(cells: Lattice, values: Floats, rounds: int) -> Floats:
    """Spread an amount per cell along the links, keeping its sum. Nothing passes a wall."""
    values = values.astype(np.float32)
    for _ in range(rounds):
        _spread(cells.links, values.copy(), values)
    return values


def along_portals(plan: Plan, cells: Lattice) -> list[Ints]:
    """For each portal the cells on its threshold, in rising order."""
    if not plan.portals:
        return []
    x, y = plan.centres(np.concatenate([portal.pixels for portal in plan.portals]))
    cell = cells_at(cells, x.astype(np.float32), y.astype(np.float32))
    sizes = [len(portal.pixels) for portal in plan.portals]
    keys = np.unique(np.repeat(np.arange(len(sizes)), sizes) * len(cells.x) + cell)
    portal, cell = np.divmod(keys, len(cells.x))
    return np.split(cell, np.flatnonzero(np.diff(portal)) + 1)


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
def cells_in(first: Ints, r: int, c: int) -> range:
    """The cells of the square in row `r` and column `c` of `Lattice.first`."""
    if r < 0 or c < 0 or r >= first.shape[0] or c >= first.shape[1] - 1:
        return range(0)
    return range(np.int64(first[r, c]), np.int64(first[r, c + 1]))


def _build(plan: Plan, placement: int) -> Lattice:
    pitch, side = plan.pitch, round(CELL_M / plan.pitch)
    shift = placement * side // placements(plan)
    shifts = shift, 3 * shift % side
    pieces = cut(plan.walkable, plan.share, side, *shifts)
    x, y = (((index + 0.5) * pitch).astype(np.float32) for index in (pieces.column, pieces.row))
    cells = Lattice(
        pitch,
        side,
        *shifts,
        first=pieces.first,
        square=pieces.square,
        bits=pieces.bits,
        row=pieces.row,
        column=pieces.column,
        x=x,
        y=y,
        room_m2=(np.bitwise_count(pieces.bits) * pitch**2).astype(np.float32),
        area_m2=(pieces.floor * pitch**2).astype(np.float32),
        doorstep=np.full(len(x), -1, np.int16),
        links=link_neighbours(pieces, side, x, y, plan.clearance, pitch),
    )
    before, painted = plan.doorsteps
    on_doorstep = cells_at(cells, *(axis.astype(np.float32) for axis in plan.centres(before)))
    np.maximum.at(cells.doorstep, on_doorstep, plan.exit_at.flat[painted])
    if along := along_portals(plan, cells):
        pairs = [_across(plan, cells, k, *along[k : k + 2]) for k in range(0, len(along), 2)]
        link_pairs(cells.links, np.concatenate(pairs))
    return cells


def _across(plan: Plan, cells: Lattice, k: int, here: Ints, there: Ints) -> Ints:
    """Pair each cell along portal `k` with the one that faces it, and with those beside that.

    Without these diagonals, a stream that turns on the threshold would cross it in single file.
    """
    portal, other = plan.portals[k : k + 2]
    across = portal.across(cells.x[here], cells.y[here])
    opposite = other.across(cells.x[there], cells.y[there])
    apart = np.abs(across[:, None] + opposite)
    apart[np.arange(len(here)), facing(across, opposite)] = 0
    apart[facing(opposite, across), np.arange(len(there))] = 0
    nearest_first = np.argsort(apart, None, "stable")[: np.count_nonzero(apart < 1.5 * CELL_M)]
    a, b = np.divmod(nearest_first, len(there))
    ways = [round(math.atan2(*p.outward[::-1]) / (math.pi / 4)) % 8 for p in (portal, other)]
    return np.column_stack([here[a], there[b], np.full((len(a), 2), ways)])


@lean_kernel
def _locate(cells: Lattice, x: Floats, y: Floats, found: Ints) -> None:
    for i in range(len(x)):
        r, v = divmod(int(y[i] / cells.pitch) + cells.shift_row, cells.side)
        c, u = divmod(int(x[i] / cells.pitch) + cells.shift_column, cells.side)
        found[i], nearest = -1, math.inf
        for cell in cells_in(cells.first, r, c):
            if cells.bits[cell] >> np.uint64(8 * v + u) & np.uint64(1):
                found[i] = cell
        for k in range(9 if found[i] < 0 else 0):
            for cell in cells_in(cells.first, r + k // 3 - 1, c + k % 3 - 1):
                away = math.hypot(cells.x[cell] - x[i], cells.y[cell] - y[i])
                if away < nearest:
                    nearest, found[i] = away, cell


@lean_kernel
def _spread(links: Ints, before: Floats, values: Floats) -> None:
    for cell in range(len(links)):
        for k in range(links.shape[1]):
            if links[cell, k] < len(links):
                values[cell] += (before[links[cell, k]] - before[cell]) * np.float32(1 / 9)
