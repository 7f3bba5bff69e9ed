"""A lattice made ready for the automaton: its steps, gates, time gaps and thresholds."""

import math
from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints, Records
from ca_evac.crowd.profiles import USUAL_SPEED
from ca_evac.engines.ca.choices import list_choices
from ca_evac.engines.ca.parameters import Parameters
from ca_evac.engines.ca.state import SIGHTS, STILL, WALKING, WALL
from ca_evac.jit import kernel
from ca_evac.plan import Plan
from ca_evac.plan.crossings import Crossings, crossings, near_flights, near_throats
from ca_evac.plan.lattice import CELL_M, Lattice, lattice, smoothed
from ca_evac.routing import Routes
from ca_evac.routing.descent import descent
from ca_evac.routing.gradients import gradients
from ca_evac.routing.narrowing import open_widths

_AREA_ROUNDS = 3


class Places(NamedTuple):
    """By cell."""

    x: Floats
    y: Floats
    threshold: Floats  # for a cell that touches an exit: x and y where one leaves


class Grid(NamedTuple):
    links: Ints
    choices: Records  # by route and cell
    distance: Floats  # likewise
    run: Floats  # by cell: metres on the plan for each metre walked
    places: Places
    crossings: Crossings  # the plan's gates; each exit has a further one
    first_exit_gate: int
    gate_lanes: Floats  # by route; infinite where the calibration has no gates
    exit_headway: Floats  # from its flow limit
    theta: Floats  # of friction, by the link taken and by what a cell beside the target shows


def build_grid(
    plan: Plan, routes: Routes, placement: int, parameters: Parameters, literal: bool
) -> Grid:
    cells = lattice(plan, placement)
    widths = open_widths(plan, routes)
    crossed = crossings(plan, placement)
    if parameters.lane:
        lanes = np.maximum(widths - parameters.edge, widths.clip(max=parameters.lane))
        lanes /= parameters.lane
        lanes[:, np.flatnonzero(~plan.gates.throat)] *= parameters.passage
    else:
        lanes = np.full(widths.shape, np.inf)
        crossed = crossed._replace(first=np.full_like(crossed.first, -1))
    choices = list_choices(plan, routes, placement, crossed, parameters, literal)
    choices["gap"] = _time_gaps(plan, placement, parameters)
    return Grid(
        links=cells.links.view(np.uint32),  # unsigned indices need no test for wrapping round
        choices=choices,
        distance=descent(plan, routes, placement).distance,
        run=gradients(plan, routes, placement).run,
        places=Places(cells.x, cells.y, _thresholds(cells, plan.exit_at, plan.clearance)),
        crossings=crossed,
        first_exit_gate=len(plan.gates.width_m),
        gate_lanes=lanes,
        exit_headway=np.array([exit_.headway_s for exit_ in plan.exits]),
        theta=_thetas(parameters),
    )


def _thetas(parameters: Parameters) -> Floats:
    """Brushing past someone who comes the other way counts twice, for the relative speed."""
    theta = np.zeros((8, SIGHTS), np.float32)
    theta[:, WALL], theta[:, STILL] = parameters.wall_friction, parameters.friction
    turn = (np.arange(8) - np.arange(8)[:, None]) % 8
    theta[:, WALKING:] = 2 * parameters.friction * (abs(turn - 4) <= 1)
    return theta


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
