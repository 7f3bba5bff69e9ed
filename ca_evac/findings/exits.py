"""Findings about exits."""

from collections.abc import Iterator

from ca_evac.findings.finding import Finding
from ca_evac.plan import Plan
from ca_evac.scenario import Scenario


def about_exits(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    if not plan.exits:
        unused = [colour for sheet in plan.sheets for colour in sheet.drawing.unused_colours]
        listed = ", ".join(f"{colour.colour} ({colour.area_m2:.1f} m2)" for colour in unused[:5])
        remedy = (
            f"These colours have no meaning: {listed}. Name the exits' colour with --exit-color"
            if unused
            else f"Paint the exits {scenario.exit_color or 'green'}"
        )
        yield Finding("error", f"there is no usable exit. {remedy}, or use --exit-at X1,Y1,X2,Y2.")
    for exit_ in plan.blocked_exits:
        yield Finding(
            "warning",
            f"exit {exit_.name} near {plan.describe(exit_.centre)} cannot be reached from indoors "
            "or is under 0.4 m wide, and is not used. Clear the way to it, and check the scale.",
            exit_.centre,
        )
    for exit_ in plan.exits:
        if exit_.cut_through:
            yield Finding(
                "warning",
                f"exit {exit_.name} near {plan.describe(exit_.centre)} cuts through a wall or a "
                f"closed door, and counts as {exit_.width_m:.2f} m wide.",
                exit_.centre,
            )
