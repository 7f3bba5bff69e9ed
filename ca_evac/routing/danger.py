"""What hazards do to a route: some floor is closed, and some is worth a detour."""

from typing import NamedTuple

import numpy as np
import shapely

from ca_evac.arrays import Floats, Ints
from ca_evac.plan import Plan
from ca_evac.plan.hazards import paint

TOUCH_M = 0.35  # nearer than this nobody stands, so that no step leaps a thin hazard
DOOMED, DANGEROUS = 60, 12  # metres of detour that one metre of such floor is worth
_FINE_M, _FINE_PART = 0.1, 0.03  # the steps in which arrival times are worked out


class Threat(NamedTuple):
    """The hazards during one stage, to someone with a tolerance of danger."""

    since: float
    until: float
    tolerance: float


def hazard_outlines(plan: Plan, time: float) -> dict[str, shapely.Geometry]:
    """By name, the outline of each hazard that has started, in metres on the plan."""
    return {each.name: each.outline(time) for each in plan.hazards if each.start <= time}


def costs(plan: Plan, threat: Threat) -> Ints:
    """For each pixel: 0 if it is closed, else what a metre there counts for.

    Danger falls from 1 at a hazard's edge to 0 at its safe distance. Nobody foresees a hazard
    that has not started.
    """
    cost = np.ones(plan.ground.shape, np.uint8)
    started = [each for each in plan.hazards if each.start <= threat.since]
    for each in started:
        berth = each.safe_distance * (1 - threat.tolerance)
        if berth > TOUCH_M:
            paint(cost, plan.pitch, each.outline(threat.until, berth), DANGEROUS)
    for each in started:
        if not each.outline(threat.until).equals(each.outline(threat.since)):
            paint(cost, plan.pitch, each.outline(threat.until, 2 * TOUCH_M), DOOMED)
    for each in started:
        paint(cost, plan.pitch, each.outline(threat.since, TOUCH_M), 0)
    return cost


def arrivals(plan: Plan, until: float) -> tuple[Floats, float]:
    """When a hazard reaches each place, rounded down, and that raster's pitch."""

    def build() -> tuple[Floats, float]:
        pitch = 2 * plan.pitch
        arrival = np.full(np.array(plan.ground.shape) // 2 + 1, np.inf, np.float32)
        steps: list[tuple[float, float, int]] = []
        for k, each in enumerate(plan.hazards):
            times = each.milestones(_FINE_M, _FINE_PART, until)
            steps += zip([times[0], *times], times, [k] * len(times), strict=False)
        for earliest, time, k in sorted(steps, reverse=True):
            paint(arrival, pitch, plan.hazards[k].outline(time), earliest)
        return arrival, pitch

    return plan.memo((arrivals, until), build)
