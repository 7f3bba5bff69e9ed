"""The ways out that people may take, each as a field of walking distance."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.plan import Plan
from ca_evac.plan.levels import facing
from ca_evac.plan.slopes import flight_at
from ca_evac.routing.danger import Threat, costs
from ca_evac.routing.eikonal import walking_distance


@dataclass(frozen=True)
class Route:
    """To the nearest of some exits, given by their indices in `Plan.exits`."""

    exits: frozenset[int]
    stairs: bool = True  # may be used
    threat: Threat | None = None  # with one, metres near a hazard count several times


NOWHERE = Route(frozenset())  # for someone whom a hazard has caught


@dataclass(frozen=True, eq=False)
class Routes:
    """All routes of a scenario, `nearest` first. A person's route is an index into these."""

    each: tuple[Route, ...]
    distance: Floats  # metres, by route, row and column; infinite where there is no way


def nearest(plan: Plan) -> Route:
    """To the nearest exit that is open at the start."""
    return Route(open_exits(plan, 0.0))


def open_exits(plan: Plan, time: float) -> frozenset[int]:
    return frozenset(
        k
        for k, exit_ in enumerate(plan.exits)
        if not exit_.closed and (exit_.closes_at is None or time < exit_.closes_at)
    )


def solve(plan: Plan, routes: Iterable[Route]) -> Routes:
    each = tuple(dict.fromkeys(routes))

    def build() -> Routes:
        distance = np.empty((len(each), *plan.ground.shape), np.float32)
        painted, portals = plan.exit_pixels, portal_pixels(plan)
        for route, field in zip(each, distance, strict=True):
            goals = painted[np.isin(plan.exit_at.flat[painted], list(route.exits))]
            usable: Mask | Ints = _usable(plan, route)
            if route.threat:
                cost = costs(plan, route.threat)
                usable, goals = cost * usable, goals[cost.flat[goals] > 0]
            walking_distance(usable, goals, plan.pitch, portals, out=field)
        return Routes(each, distance)

    return plan.memo(each, build)


def _usable(plan: Plan, route: Route) -> Mask:
    shut = [s.sheet for s in plan.stairs if s.sheet and (s.closed or not route.stairs)]
    if not shut and (route.stairs or not plan.flights):
        return plan.walkable
    usable = plan.walkable & (route.stairs or flight_at(plan) < 0)
    for sheet in shut:
        usable[plan.window(plan.sheets[sheet])] = False
    return usable


def portal_pixels(plan: Plan) -> Ints:
    """Pairs of pixels that are one step apart through a portal, both ways, sorted."""
    size, pairs = plan.ground.size, [np.empty(0, np.int64)]
    across = [portal.across(*plan.centres(portal.pixels)) for portal in plan.portals]
    for k, portal in enumerate(plan.portals):
        opposite = facing(across[k], across[k ^ 1])
        aside = abs(across[k] + across[k ^ 1][opposite])
        straight = aside < aside.min() + plan.pitch  # any other would be a short cut sideways
        here, there = portal.pixels[straight], plan.portals[k ^ 1].pixels[opposite[straight]]
        pairs += [here * size + there, there * size + here]
    return np.column_stack(np.divmod(np.unique(np.concatenate(pairs)), size))
