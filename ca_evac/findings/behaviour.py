"""Findings about hazards and behaviours."""

from collections.abc import Iterator

import numpy as np

from ca_evac.findings.finding import Finding
from ca_evac.plan import Plan
from ca_evac.plan.hazards import paint
from ca_evac.routing.danger import TOUCH_M
from ca_evac.scenario import Behaviour, Scenario

# Keys that only qualify another.
_NEEDS = {
    "max_speed": ("patience", "panic"),
    "herding_range": ("panic",),
    "field_of_view": ("visibility",),
    "crowding_tolerance": ("route",),
    "node_radii": ("route",),
}


def about_behaviour(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    given = scenario.behaviour
    changed = {key for key, value in given if value != Behaviour.model_fields[key].default}
    if scenario.model == "ca":
        for name in given.forces_only:
            yield Finding(
                "error",
                f"behaviour.{name} has no counterpart in the cellular automaton. Use the social "
                "force model alone (--model sfm), or take it out of the scenario.",
            )
    if scenario.attraction == "literal" and (plan.hazards or given.thinks):
        text = 'attraction "literal" heeds no hazard and no behaviour. Take it out, or them.'
        yield Finding("error", text)
    for key, needed in _NEEDS.items():
        if key in changed and changed.isdisjoint(needed):
            yield Finding("note", f"behaviour.{key} has no effect without {' or '.join(needed)}.")
    if given.pressure and scenario.calibration != "paper":
        yield Finding(
            "warning",
            f"under {scenario.calibration} people keep their distance and hardly push, so the map "
            "of contact force understates a crush. Use --calibration paper for it.",
        )
    if given.patience or given.panic:
        yield Finding(
            "warning",
            "impatience and panic make people faster, and are not fitted to measurements. Do not "
            "design with a time that is shorter than the one without them.",
        )
    if given.route == "graph" and plan.exits:
        from ca_evac.routing.graph import MOST_NODES, nodes

        if (count := len(nodes(plan, given.node_radii).x)) > MOST_NODES:
            yield Finding(
                "error",
                f"the route graph would have {count:,} nodes, and the limit is {MOST_NODES:,}. "
                "Crop the plan, or take behaviour.route out.",
            )


def about_hazards(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    for hazard in plan.hazards:
        at = hazard.seed.centroid.coords[0]
        if hazard.start >= scenario.time_limit:
            yield Finding("warning", f"{hazard.name} starts after the time limit, so never.")
            continue
        reached = np.zeros(plan.ground.shape, bool)
        paint(reached, plan.pitch, hazard.outline(scenario.time_limit, TOUCH_M), True)
        if not (hazard.seed.intersects(hazard.floor) and (reached & plan.walkable).any()):
            text = f"{hazard.name} lies off the picture, or never reaches indoor floor."
            on_plan = hazard.seed.within(hazard.floor)
            yield Finding(
                "error", f"{text} Check its numbers and its units.", at if on_plan else None
            )
