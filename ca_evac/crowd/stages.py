"""The times at which routes are worked out anew, as exits close and hazards spread."""

import numpy as np

from ca_evac.errors import InputError
from ca_evac.plan import Plan
from ca_evac.plan.lattice import CELL_M, placements
from ca_evac.routing.danger import Threat
from ca_evac.scenario import Scenario

MOST_ROUTE_BYTES = 2_000_000_000
TOLERANCES = 3  # classes of people by their tolerance of danger, each with routes of its own
_CELL_BYTES = 90  # for one route on one placement of the grid
_EASY_BYTES = 300_000_000  # beyond this, stages are made longer
_STEP_M, _STEP_PART = 0.6, 0.2  # that a hazard advances in one stage: at least, and of its way


def tolerances(scenario: Scenario, plan: Plan) -> list[float]:
    """The lowest tolerance of each class."""
    low, high = scenario.behaviour.danger_tolerance
    felt = high > low and any(each.safe_distance for each in plan.hazards)
    return np.linspace(low, high, TOLERANCES if felt else 1, endpoint=False).tolist()


def stages_of(scenario: Scenario, plan: Plan, aims: int) -> list[tuple[float, list[Threat | None]]]:
    """When each stage begins, and what threatens each class in it. The first has no hazards."""
    classes, limit = tolerances(scenario, plan), scenario.time_limit
    closings = {exit_.closes_at for exit_ in plan.exits if exit_.closes_at}
    floor = sum(region.area_m2 for region in plan.regions if region.indoors)
    route = 4 * plan.ground.size + _CELL_BYTES * placements(plan) * floor / CELL_M**2
    for coarse in (1, 2, 4):
        changes = sorted(
            {
                time
                for each in plan.hazards
                if each.start < limit
                for time in each.milestones(coarse * _STEP_M, coarse * _STEP_PART, limit)
            }
        )
        routes = aims * (1 + len(closings) + len(changes) * len(classes))
        if routes * route <= _EASY_BYTES:
            break
    if routes > 1 and (routes * route > MOST_ROUTE_BYTES or routes > 30_000):
        raise InputError(
            f"{scenario.picture.name}: its {routes:,} routes would take "
            f"{routes * route / 1e9:,.1f} GB, and the limit is {MOST_ROUTE_BYTES / 1e9:g} GB. "
            "Give fewer hazards, closing times or choices of exit, one danger_tolerance for "
            "everybody, or a shorter time_limit."
        )

    def threats(time: float) -> list[Threat | None]:
        past = [change for change in changes if change <= time]
        if not past:
            return [None] * len(classes)
        until = changes[min(len(past), len(changes) - 1)]
        return [Threat(past[-1], until, tolerance) for tolerance in classes]

    return [(0.0, threats(-1)), *((time, threats(time)) for time in sorted({*changes, *closings}))]
