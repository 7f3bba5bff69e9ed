"""Findings about the floor and the people on it."""

from collections.abc import Iterator

from ca_evac.crowd import head_count
from ca_evac.findings.finding import Finding
from ca_evac.plan import Ground, Plan
from ca_evac.scenario import Scenario

MOST_CUT_OFF = 0.15


def about_cut_off(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    cut_off = plan.area_m2(Ground.CUT_OFF)
    if not cut_off or not plan.exits:
        return
    share = cut_off / (cut_off + plan.area_m2(Ground.SERVED))
    rooms = (region for region in plan.regions if region.ground == Ground.CUT_OFF)
    at = max(rooms, key=lambda region: region.area_m2).at
    text = (
        f"{cut_off:.1f} m2 ({share:.0%}) of the indoor floor reaches no exit; the largest part "
        f"is near {plan.describe(at)}."
    )
    if share > MOST_CUT_OFF and not plan.starts and not scenario.ignore_cut_off:
        remedy = "Open its doorway, or give --ignore-cut-off if nobody is meant to be there."
        yield Finding("error", f"{text} {remedy}", at)
    else:
        yield Finding("note" if plan.starts else "warning", text, at)
