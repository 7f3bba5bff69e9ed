"""A lattice made ready for the automaton: the weight and the cost of every step."""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.crowd.profiles import USUAL_SPEED
from ca_evac.engines.ca.corners import go_wide
from ca_evac.engines.ca.parameters import Parameters
from ca_evac.engines.ca.rules import attraction
from ca_evac.jit import kernel
from ca_evac.plan import Plan
from ca_evac.plan.crossings import Crossings, crossings, near_flights, near_throats
from ca_evac.plan.lattice import CELL_M, Lattice, lattice, smoothed
from ca_evac.routing import Routes
from ca_evac.routing.descent import Descent, descent, link_length
from ca_evac.routing.gradients import Gradients, gradients
from ca_evac.routing.narrowing import open_widths

WEIGHT, STRIDE = range(2)
_STEEPEST_CLIMB = 0.25  # steps further uphill are too unlikely to consider
_SHORTEST_STRIDE = 0.7  # of its length, for a step that gains less than that
_AREA_ROUNDS = 3
_PLAIN_COST = 1.2  # the most that a metre seems to cost on plain floor


class Grid(NamedTuple):
    links: Ints
    steps: Floats  # by route, cell, WEIGHT or STRIDE (metres), and link
    distance: Floats  # by route and cell
    leave: Ints  # by route and cell: the exit that one steps into, or -1
    gap: Floats  # each cell's time gap
    x: Floats
    y: Floats
    threshold: Floats  # for a cell that touches an exit: x and y where one leaves
    crossings: Crossings  # the plan's gates; each exit has a further one
    first_exit_gate: int
    gate_lanes: Floats  # by route; infinite where the calibration has no gates
    exit_headway: Floats  # from its flow limit
    gradients: Gradients


def build_grid(
    plan: Plan, routes: Routes, placement: int, parameters: Parameters, literal: bool
) -> Grid:
    cells, down = lattice(plan, placement), descent(plan, routes, placement)
    widths = open_widths(plan, routes)
    crossed = crossings(plan, placement)
    steps = np.zeros((len(routes.each), len(cells.x), 2, 8), np.float32)
    if parameters.lane:
        lanes = np.maximum(widths - parameters.edge, widths.clip(max=parameters.lane))
        lanes /= parameters.lane
        lanes[:, np.flatnonzero(~plan.gates.throat)] *= parameters.passage
    else:
        lanes = np.full(widths.shape, np.inf)
        crossed = crossed._replace(first=np.full_like(crossed.first, -1))
    wary = np.array([bool(route.threat) for route in routes.each])
    _weigh(cells, down, crossed, parameters.attraction, wary, steps)
    if parameters.wide_turns:
        go_wide(plan, routes, placement, parameters, steps[:, :, WEIGHT])
    if literal:
        _weigh_literally(plan, routes, cells, steps)
    return Grid(
        links=cells.links.view(np.uint32),  # unsigned indices need no test for wrapping round
        steps=steps,
        distance=down.distance,
        leave=down.leave,
        gap=_time_gaps(plan, placement, parameters),
        x=cells.x,
        y=cells.y,
        threshold=_thresholds(cells, plan.exit_at, plan.clearance),
        crossings=crossed,
        first_exit_gate=len(plan.gates.width_m),
        gate_lanes=lanes,
        exit_headway=np.array([exit_.headway_s for exit_ in plan.exits]),
        gradients=gradients(plan, routes, placement),
    )


@kernel
def _weigh(
    cells: Lattice, down: Descent, crossed: Crossings, k_s: float, wary: Mask, steps: Floats
) -> None:
    """Nobody crosses a gate uphill or against the stream, which would take up its time twice."""
    stream = np.empty(crossed.gate.max() + 1 if len(crossed.gate) else 0, np.int32)
    for route in range(len(steps)):
        distance, steepest = down.distance[route], down.steepest[route]
        stream[:] = 0
        for cell in range(len(cells.x)):
            chain = crossed.first[cell, steepest[cell]] if steepest[cell] >= 0 else -1
            while chain >= 0:
                stream[crossed.gate[chain]] += crossed.sense[chain]
                chain = crossed.following[chain]
        for cell in range(len(cells.x)):
            cost = 1.0  # of a metre here, which is higher near a hazard
            if wary[route] and steepest[cell] >= 0:
                below = cells.links[cell, steepest[cell]]
                cost = max((distance[cell] - distance[below]) / link_length(cells, cell, below), 1)
            for k in range(8):
                other, chain = cells.links[cell, k], crossed.first[cell, k]
                if distance[cell] == np.inf or distance[other] == np.inf:
                    continue
                drop, length = distance[cell] - distance[other], link_length(cells, cell, other)
                if cost > _PLAIN_COST:
                    drop /= cost
                steps[route, cell, STRIDE, k] = max(drop, _SHORTEST_STRIDE * length)
                allowed = drop > (0 if chain >= 0 else -_STEEPEST_CLIMB * length)
                while chain >= 0:
                    allowed &= stream[crossed.gate[chain]] * crossed.sense[chain] >= 0
                    chain = crossed.following[chain]
                if allowed or k == steepest[cell]:
                    steps[route, cell, WEIGHT, k] = attraction(k_s, drop, length)


def _weigh_literally(plan: Plan, routes: Routes, cells: Lattice, steps: Floats) -> None:
    """The paper's own attraction: straight-line distance, and the best free cell wins."""
    for route, weights in zip(routes.each, steps[:, :, WEIGHT], strict=True):
        away = ndimage.distance_transform_edt(~np.isin(plan.exit_at, list(route.exits)))
        away = np.append(away[cells.row, cells.column], np.inf)
        gain = away[:-1, None] - away[cells.links]
        beaten = ((gain[:, None, :] > 0) & (gain[:, None, :] < gain[:, :, None])).sum(2)
        weights[:] = np.where(gain > 0, 1e4 ** (1.0 + beaten), 0)


def _time_gaps(plan: Plan, placement: int, parameters: Parameters) -> Floats:
    """Longer where cells stand for less floor, and short around throats, where gates decide."""
    cells = lattice(plan, placement)
    area = smoothed(cells, cells.area_m2, _AREA_ROUNDS)
    step = CELL_M / USUAL_SPEED
    gap = (parameters.time_gap + step) * (CELL_M**2 / area).clip(0.6, 1.25) - step
    funnel = near_throats(plan, placement, parameters.funnel, per_width=1) | near_flights(
        plan, placement
    )
    gap[funnel] = parameters.funnel_gap * parameters.time_gap
    return (gap.clip(0) * (parameters.time_gap > 0)).astype(np.float32)


@kernel
def _thresholds(cells: Lattice, exit_at: Ints, clearance: Floats) -> Floats:
    """The nearest pixel of the exit that is clear of its jambs."""
    points = np.zeros((len(cells.x), 2), np.float32)
    rows, columns = exit_at.shape
    for cell in range(len(cells.x)):
        if cells.doorstep[cell] < 0:
            continue
        row, column, nearest = cells.row[cell], cells.column[cell], math.inf
        for r in range(max(row - cells.side, 0), min(row + cells.side + 1, rows)):
            for c in range(max(column - cells.side, 0), min(column + cells.side + 1, columns)):
                away = (r - row) ** 2 + (c - column) ** 2 + 1e3 * (clearance[r, c] < 0.15)
                if exit_at[r, c] == cells.doorstep[cell] and away < nearest:
                    nearest = away
                    points[cell, 0] = (c + 0.5) * cells.pitch
                    points[cell, 1] = (r + 0.5) * cells.pitch
    return points
