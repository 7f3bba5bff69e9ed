"""A plan as the arrays that the social force kernels read."""

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.engines.sfm.parameters import Parameters
from ca_evac.engines.sfm.state import FUNNEL, LANDING, Terrain
from ca_evac.plan import Plan
from ca_evac.plan.crossings import near_flights, near_throats
from ca_evac.plan.doorways import NARROWEST_M
from ca_evac.plan.lattice import CELL_M, Lattice, lattice
from ca_evac.plan.slopes import flight_at
from ca_evac.routing import Route, Routes, solve
from ca_evac.routing.controls import controls, narrowest_ahead
from ca_evac.routing.descent import descent

_PORTAL_M = 1.7  # around a portal, where people have images
_ONE_FILE_POWER = 1.6  # the time gap is only a part of the headway, so it must grow faster


def survey(plan: Plan, routes: Routes, parameters: Parameters) -> Terrain:
    every_exit = Route(frozenset(range(len(plan.exits))))
    any_exit = routes if routes.each[0] == every_exit else solve(plan, [every_exit])
    cells = lattice(plan)
    setting = np.zeros(cells.first.shape, np.uint8)
    setting.flat[cells.square[near_throats(plan, 0, parameters.funnel)]] = FUNNEL
    setting.flat[cells.square[near_flights(plan, 0)]] = LANDING
    breadth = _by_square(cells, narrowest_ahead(plan, routes, 0))
    to_go, beyond = descent(plan, routes, 0).distance[:, :-1], controls(plan, routes, 0).beyond_m
    away = _by_square(cells, to_go - beyond)  # from the narrowest place
    exits = [(*np.multiply(e.outward, not e.free_standing), e.headway_s) for e in plan.exits]
    portals = [(*portal.centre, *portal.outward, portal.width_m / 2) for portal in plan.portals]
    kinds = [(each.exits, each.stairs, each.threat and each.threat.since) for each in routes.each]
    boldest = {kind: k for k, kind in enumerate(kinds)}  # tolerances rise along the routes
    return Terrain(
        pitch=plan.pitch,
        clearance=plan.clearance,
        walkable=plan.walkable,
        exit_at=plan.exit_at,
        exits=np.array(exits, np.float32),
        distance=routes.distance,
        to_any_exit=any_exit.distance[0],
        breadth=breadth,
        setting=setting,
        caution=_caution(parameters, setting, breadth, away),
        flight_at=flight_at(plan),
        flights=np.array([(*f.down, f.run) for f in plan.flights], np.float32).reshape(-1, 3),
        portal_near=_nearest_portals(plan, setting.shape),
        portals=np.array(portals, np.float32).reshape(-1, 5),
        flow_limits=any(e.headway_s for e in plan.exits),
        hazards=bool(plan.hazards),
        boldest=np.array([boldest[kind] for kind in kinds], np.int16),
    )


def _by_square(cells: Lattice, by_cell: Floats) -> Floats:
    """For each route. A square without floor has 0."""
    values = np.zeros((len(by_cell), *cells.first.shape), np.float32)
    values.reshape(len(values), -1)[:, cells.square] = by_cell
    return values


def _caution(p: Parameters, setting: Ints, breadth: Floats, away: Floats) -> Floats:
    """One file passes any narrow door at the same rate, unless its people keep further apart."""
    before_it = (setting == FUNNEL) & (away < p.funnel) & (breadth > 0)
    tightness = (before_it * p.one_file / breadth.clip(NARROWEST_M)).clip(1)
    return (tightness**_ONE_FILE_POWER).astype(np.float32)


def _nearest_portals(plan: Plan, shape: tuple[int, ...]) -> Ints:
    nearest, least = np.full(shape, -1, np.int16), np.full(shape, _PORTAL_M, np.float32)
    for k, portal in enumerate(plan.portals):
        reach = portal.width_m / 2 + _PORTAL_M
        low, high = (np.add(portal.centre, [[-reach], [reach]]) / CELL_M).astype(int).clip(0)
        window = np.s_[low[1] : min(high[1] + 1, shape[0]), low[0] : min(high[0] + 1, shape[1])]
        y, x = (np.mgrid[window] + 0.5) * CELL_M
        beyond = (x - portal.centre[0]) * portal.outward[0] + (
            y - portal.centre[1]
        ) * portal.outward[1]
        away = np.hypot(beyond, (abs(portal.across(x, y)) - portal.width_m / 2).clip(0))
        nearer = (away < least[window]) & (beyond < CELL_M)
        nearest[window][nearer], least[window][nearer] = k, away[nearer]
    return nearest
