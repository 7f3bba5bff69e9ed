"""Routes on a lattice: each cell's distance, and the cells from which one steps outside."""

import math
from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.jit import lean_kernel, rule
from ca_evac.plan import Plan
from ca_evac.plan.lattice import CELL_M, Lattice, lattice, through_portal
from ca_evac.routing.routes import Routes

_LEAST_DROP_M = 0.005


class Descent(NamedTuple):
    """By route and cell. `distance` has one more entry, infinite, for the wall."""

    distance: Floats
    leave: Ints  # the exit that one steps into from here, or -1
    steepest: Ints  # the link that loses distance fastest, or -1


def descent(plan: Plan, routes: Routes, placement: int = 0) -> Descent:
    """Every cell with a finite distance either leaves or has a link downhill."""

    def build() -> Descent:
        cells = lattice(plan, placement)
        shape = (len(routes.each), len(cells.x))
        distance = np.full((shape[0], shape[1] + 1), np.inf, np.float32)
        distance[:, :-1] = routes.distance[:, cells.row, cells.column]
        wanted = np.zeros((shape[0], len(plan.exits) + 1), bool)  # the last stands for -1
        for row, route in zip(wanted, routes.each, strict=True):
            row[list(route.exits)] = True
        leave = np.where(wanted.take(cells.doorstep, 1), cells.doorstep, np.int16(-1))
        found = Descent(distance, leave, np.full(shape, -1, np.int8))
        for k, route in enumerate(routes.each):
            if route.threat:
                _close_doorsteps(cells, routes.distance[k], leave[k])
            _drain(cells, distance[k], leave[k], found.steepest[k])
        return found

    return plan.memo((descent, routes.each, placement), build)


def walked(plan: Plan, routes: Routes) -> Floats:
    """As `Descent.distance`, with every metre counted once, however near it is to a hazard."""

    def build() -> Floats:
        down = descent(plan, routes)
        metres = down.distance.copy() if plan.hazards else down.distance
        for k in (k for k, route in enumerate(routes.each) if route.threat):
            order = np.argsort(down.distance[k, :-1])
            _measure(lattice(plan), down.steepest[k], order, down.distance[k], metres[k])
        return metres

    return plan.memo((walked, routes.each), build)


@lean_kernel
def _measure(cells: Lattice, steepest: Ints, order: Ints, distance: Floats, metres: Floats) -> None:
    for cell in order:
        if steepest[cell] >= 0:
            below = cells.links[cell, steepest[cell]]
            drop = min(distance[cell] - distance[below], link_length(cells, cell, below))
            metres[cell] = metres[below] + drop
        elif distance[cell] < np.inf:
            metres[cell] = min(distance[cell], CELL_M)


@lean_kernel
def _close_doorsteps(cells: Lattice, field: Floats, leave: Ints) -> None:
    """Nobody leaves from a cell that a hazard covers, or through a part of an exit that it does."""
    rows, columns = field.shape
    for cell in range(len(leave)):
        if leave[cell] >= 0:
            row, column, is_open = cells.row[cell], cells.column[cell], False
            for r in range(max(row - cells.side, 0), min(row + cells.side + 1, rows)):
                for c in range(max(column - cells.side, 0), min(column + cells.side + 1, columns)):
                    is_open |= field[r, c] == 0
            if not is_open or field[row, column] == np.inf:
                leave[cell] = -1


@rule
def link_length(cells: Lattice, a: int, b: int) -> float:
    if through_portal(cells, a, b):
        return CELL_M
    return math.hypot(cells.x[b] - cells.x[a], cells.y[b] - cells.y[a])


@lean_kernel
def _drain(cells: Lattice, distance: Floats, leave: Ints, steepest: Ints) -> None:
    """Find each cell's steepest link, raising the rare cell that lies in a dip until it has one."""
    n = len(leave)
    highest = 100.0
    for cell in range(n):
        if distance[cell] < np.inf:
            highest = max(highest, 3 * distance[cell])
    raised = True
    while raised:
        raised = False
        for cell in range(n):
            steepest[cell] = -1
            if leave[cell] >= 0 or distance[cell] == np.inf:
                continue
            slope = 0.0
            for k in range(8):
                other = cells.links[cell, k]
                if distance[other] < np.inf and distance[cell] - distance[other] >= _LEAST_DROP_M:
                    fall = (distance[cell] - distance[other]) / link_length(cells, cell, other)
                    if fall > slope:
                        slope, steepest[cell] = fall, k
            if steepest[cell] < 0:
                way_out = _way_out(cells, distance, cell)
                distance[cell], raised = way_out if way_out < highest else np.inf, True


@rule
def _way_out(cells: Lattice, distance: Floats, cell: int) -> float:
    """The shortest distance by way of a neighbour."""
    shortest = math.inf
    for k in range(8):
        other = cells.links[cell, k]
        if distance[other] < np.inf:
            shortest = min(shortest, distance[other] + link_length(cells, cell, other))
    return shortest
