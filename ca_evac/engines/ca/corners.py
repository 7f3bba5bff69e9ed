"""Where the way stays broad, a crowd goes round a corner instead of all heading for its tip."""

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.engines.ca.parameters import Parameters
from ca_evac.plan import Plan
from ca_evac.plan.crossings import crossings
from ca_evac.plan.lattice import CELL_M, lattice
from ca_evac.routing import Routes
from ca_evac.routing.controls import narrowest_ahead

_BROAD_M = 4.0  # the narrowest place ahead
_TOWARDS = 0.3  # how much of the way must lead towards the nearest wall
_LEFT_OUT = 0.98  # of that part
_PREFERENCE = 1.3  # over the step straight along the route


def go_wide(
    plan: Plan, routes: Routes, placement: int, parameters: Parameters, weights: Floats
) -> None:
    """Raise the `weights` of steps that keep their distance from the wall. Vectors are complex."""
    cells, breadths = lattice(plan, placement), narrowest_ahead(plan, routes, placement)
    ordinary = (crossings(plan, placement).first < 0) & (cells.links < len(cells.x))
    places, clear = np.append(cells.x + 1j * cells.y, 0), plan.clearance[cells.row, cells.column]
    for field, breadth, weight in zip(routes.distance, breadths, weights, strict=True):
        who = np.flatnonzero((breadth > _BROAD_M) & (clear > CELL_M) & (clear < breadth))
        row, column = cells.row[who], cells.column[who]
        way, normal = -_uphill(field, row, column), _uphill(plan.clearance, row, column)
        towards = -(way * normal.conj()).real
        who, wide = (
            who[towards > _TOWARDS],
            (way + _LEFT_OUT * towards * normal)[towards > _TOWARDS],
        )
        turn = np.angle((places[cells.links[who]] - places[who, None]) * wide.conj()[:, None])
        raised = _PREFERENCE * np.exp(parameters.attraction * CELL_M * np.cos(turn))
        usable = np.append(np.isfinite(field[cells.row, cells.column]), False)[cells.links[who]]
        weight[who] = np.maximum(weight[who], raised * (ordinary[who] & usable))


def _uphill(raster: Floats, r: Ints, c: Ints) -> Floats:
    """Unit vectors; 0 beside a pixel that has no value."""
    around = np.array([raster[r, c + 1], raster[r, c - 1], raster[r + 1, c], raster[r - 1, c]])
    known = np.isfinite(around).all(0)
    east, west, north, south = np.where(known, around, 0)
    return np.exp(1j * np.arctan2(north - south, east - west)) * known
