"""The ways out that people may take, each as a field of walking distance."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ca_evac.arrays import Floats
from ca_evac.plan import Plan
from ca_evac.routing.eikonal import walking_distance


@dataclass(frozen=True)
class Route:
    """To the nearest of some exits, given by their indices in `Plan.exits`."""

    exits: frozenset[int]


@dataclass(frozen=True, eq=False)
class Routes:
    """All routes of a scenario. A person's route is an index into these."""

    each: tuple[Route, ...]
    distance: Floats  # metres, by route, row and column; infinite where there is no way


def nearest(plan: Plan) -> Route:
    """To the nearest exit that is open."""
    return Route(frozenset(k for k, exit_ in enumerate(plan.exits) if not exit_.closed))


def solve(plan: Plan, routes: Iterable[Route]) -> Routes:
    each = tuple(dict.fromkeys(routes))

    def build() -> Routes:
        fields = [_distance(plan, route) for route in each]
        return Routes(each, np.stack(fields) if len(fields) > 1 else fields[0][None])

    return plan.memo(each, build)


def _distance(plan: Plan, route: Route) -> Floats:
    painted = np.flatnonzero(plan.exit_at >= 0)
    goals = painted[np.isin(plan.exit_at.flat[painted], list(route.exits))]
    return walking_distance(plan.walkable, goals, plan.pitch)
