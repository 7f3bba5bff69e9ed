"""Which links of a lattice cross which gates."""

from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.jit import lean_kernel, rule
from ca_evac.plan.lattice import CELL_M, Lattice, along_portals, cells_in, lattice, through_portal
from ca_evac.plan.model import Plan
from ca_evac.plan.slopes import flights_under

_LANDING_M = 2.4


class Crossings(NamedTuple):
    """For each link a chain of gates: `first[cell, k]`, then `following[...]`, until -1."""

    first: Ints
    gate: Ints
    following: Ints
    sense: Ints  # 1 from the gate's right to its left, else -1


def crossings(plan: Plan, placement: int = 0) -> Crossings:
    def build() -> Crossings:
        cells = lattice(plan, placement)
        first = np.full(cells.links.shape, -1, np.int32)
        room = int(np.sum(150 * plan.gates.width_m + 200))
        found = Crossings(first, *np.zeros((3, room), np.int32))
        inner = len(plan.gates.ends) - len(plan.portals) // 2
        count = _find(cells, plan.gates.ends[:inner], found)
        along = along_portals(plan, cells)
        for k, here in enumerate(along):
            cell, link = np.nonzero((cells.links[here, :, None] == along[k ^ 1]).any(2))
            chain = np.arange(count, count := count + len(cell))
            first[here[cell], link] = chain
            found.gate[chain], found.following[chain] = inner + k // 2, -1
        return Crossings(first, *(column[:count].copy() for column in found[1:]))

    return plan.memo((crossings, placement), build)


@rule
def _left_of(x0: float, y0: float, x1: float, y1: float, x: float, y: float) -> bool:
    return (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0) > 1e-6


@lean_kernel
def _find(cells: Lattice, ends: Floats, found: Crossings) -> int:
    count, size = 0, cells.side * cells.pitch
    for gate in range(len(ends)):
        x0, y0, x1, y1 = ends[gate, 0], ends[gate, 1], ends[gate, 2], ends[gate, 3]
        for r in range(int(min(y0, y1) / size) - 1, int(max(y0, y1) / size) + 3):
            for c in range(int(min(x0, x1) / size) - 1, int(max(x0, x1) / size) + 3):
                for a in cells_in(cells.first, r, c):
                    for k in range(8):
                        b = cells.links[a, k]
                        if b == len(cells.links) or through_portal(cells, a, b):
                            continue
                        ax, ay, bx, by = cells.x[a], cells.y[a], cells.x[b], cells.y[b]
                        to_left = _left_of(x0, y0, x1, y1, bx, by)
                        if to_left == _left_of(x0, y0, x1, y1, ax, ay):
                            continue
                        if _left_of(ax, ay, bx, by, x0, y0) != _left_of(ax, ay, bx, by, x1, y1):
                            found.gate[count], found.following[count] = gate, found.first[a, k]
                            found.first[a, k], found.sense[count] = count, 2 * to_left - 1
                            count += 1
    return count


def near_throats(plan: Plan, placement: int, reach_m: float, per_width: float = 0) -> Mask:
    """The cells near an exit, or near a gate that a crowd funnels into.

    Near is about `reach_m`, or `per_width` times an inner gate's width if that is more.
    """
    cells, crossed = lattice(plan, placement), crossings(plan, placement)
    reach = np.where(cells.doorstep >= 0, reach_m, 0)
    by_gate = np.maximum(reach_m, per_width * plan.gates.width_m) * plan.gates.throat
    cell, link = np.nonzero(crossed.first >= 0)
    chain = crossed.first[cell, link]
    while len(chain):
        np.maximum.at(reach, cell, by_gate[crossed.gate[chain]])
        chain = crossed.following[chain]
        cell, chain = cell[chain >= 0], chain[chain >= 0]
    return _within(cells, reach)


def near_flights(plan: Plan, placement: int) -> Mask:
    """The cells on flights and on their landings, where people close up to make the turn."""
    cells = lattice(plan, placement)
    return _within(cells, _LANDING_M * (flights_under(plan, cells.x, cells.y) >= 0))


def _within(cells: Lattice, reach_m: Floats) -> Mask:
    """The cells that some cell reaches along the links, each with its own reach."""
    steps = np.append(np.round(reach_m / CELL_M), 0).astype(np.int16)
    for left in range(steps.max(), 1, -1):
        around = cells.links[steps[:-1] == left]
        steps[around] = np.maximum(steps[around], left - 1)
    return steps[:-1] > 0
