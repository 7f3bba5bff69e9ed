"""The steps that someone on a route may take from a cell, with their weights and their costs."""

import numpy as np
from scipy import ndimage

from ca_evac.arrays import Floats, Mask, Records, f32, records
from ca_evac.engines.ca.corners import go_wide
from ca_evac.engines.ca.parameters import Parameters
from ca_evac.engines.ca.rules import attraction
from ca_evac.jit import kernel, lean_kernel, rule
from ca_evac.plan import Plan
from ca_evac.plan.crossings import Crossings
from ca_evac.plan.lattice import Lattice, lattice, link_to
from ca_evac.routing import Routes
from ca_evac.routing.descent import Descent, descent, link_length
from ca_evac.routing.gradients import gradients

OFFERED = 5  # of a cell's eight links, the most attractive. Only on a ridge do more lead downhill.
STRIDE_M = 2.0**-13  # the unit of `stride`
GATED, BACK = 3, 4  # the bits of `way` after the link's three: one flag, then the link back
_STEEPEST_CLIMB = 0.25  # steps further uphill are too unlikely to consider
_SHORTEST_STRIDE = 0.7  # of its length, for a step that gains less than that
_PLAIN_COST = 1.2  # the most that a metre seems to cost on plain floor


def fields(offered: int) -> np.dtype[np.void]:
    """With five steps, a record fills one cache line."""
    return np.dtype(
        [
            ("target", "u4", offered),  # the wall, for a place that is not used
            ("weight", "f4", offered),
            ("gap", "f4"),  # the cell's time gap
            ("leave", "i2"),  # the exit that one steps into from here, or -1
            ("stride", "u2", offered),  # along any slope
            ("way", "u1", offered),
            ("gait", "u1"),
        ],
        align=True,
    )


def list_choices(
    plan: Plan,
    routes: Routes,
    placement: int,
    crossed: Crossings,
    parameters: Parameters,
    literal: bool,
) -> Records:
    """By route and cell. The time gaps are left to the caller."""
    cells, down = lattice(plan, placement), descent(plan, routes, placement)
    weights, strides = np.zeros((2, *down.leave.shape, 8), np.float32)
    wary = np.array([bool(route.threat) for route in routes.each])
    _weigh(cells, down, crossed, parameters.attraction, wary, weights, strides)
    if parameters.wide_turns:
        go_wide(plan, routes, placement, parameters, weights)
    if literal:
        _weigh_literally(plan, routes, cells, weights)
    slopes = gradients(plan, routes, placement)
    choices = records(down.leave.size, fields(OFFERED)).reshape(down.leave.shape)
    choices["leave"], choices["gait"] = down.leave, slopes.gait
    _shortlist(cells, crossed, slopes.run, weights, strides, choices)
    return choices


@rule
def stride(drop: float, length: float) -> float:
    """A step costs its progress along the route."""
    return max(drop, f32(_SHORTEST_STRIDE) * length)


@rule
def in_strides(metres: float) -> int:
    return int(min(metres / STRIDE_M + 0.5, 0xFFFF))


@kernel
def _weigh(
    cells: Lattice,
    down: Descent,
    crossed: Crossings,
    k_s: float,
    wary: Mask,
    weights: Floats,
    strides: Floats,
) -> None:
    """Nobody crosses a gate uphill or against the stream, which would take up its time twice."""
    gates = 0
    for gate in crossed.gate:
        gates = max(gates, gate + 1)
    for route in range(len(weights)):
        distance, steepest = down.distance[route], down.steepest[route]
        stream = np.zeros(gates, np.int32)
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
                strides[route, cell, k] = stride(drop, length)
                allowed = drop > (0 if chain >= 0 else -_STEEPEST_CLIMB * length)
                while chain >= 0:
                    allowed &= stream[crossed.gate[chain]] * crossed.sense[chain] >= 0
                    chain = crossed.following[chain]
                if allowed or k == steepest[cell]:
                    weights[route, cell, k] = attraction(k_s, drop / length)


def _weigh_literally(plan: Plan, routes: Routes, cells: Lattice, weights: Floats) -> None:
    """The paper's own attraction: straight-line distance, and the best free cell wins."""
    for route, weight in zip(routes.each, weights, strict=True):
        away = ndimage.distance_transform_edt(~np.isin(plan.exit_at, list(route.exits)))
        away = np.append(away[cells.row, cells.column], np.inf)
        gain = away[:-1, None] - away[cells.links]
        beaten = ((gain[:, None, :] > 0) & (gain[:, None, :] < gain[:, :, None])).sum(2)
        weight[:] = np.where(gain > 0, 1e4 ** (1.0 + beaten), 0)


@lean_kernel
def _shortlist(
    cells: Lattice,
    crossed: Crossings,
    run: Floats,
    weights: Floats,
    strides: Floats,
    choices: Records,
) -> None:
    """Move the greatest of each cell's `weights` into its record."""
    for route in range(len(choices)):
        for cell in range(len(run)):
            here = choices[route, cell]
            for place in range(OFFERED):
                link, best = 0, f32(0)
                for k in range(8):
                    weight = weights[route, cell, k]
                    link, best = k if weight > best else link, max(weight, best)
                here.target[place], weights[route, cell, link] = len(run), 0
                if best > 0 and here.leave < 0:
                    target = cells.links[cell, link]
                    back = link_to(cells.links, target, cell, link + 4)
                    here.target[place], here.weight[place] = target, best
                    here.stride[place] = in_strides(strides[route, cell, link] / run[cell])
                    gated = crossed.first[cell, link] >= 0
                    here.way[place] = link | gated << GATED | back << BACK
