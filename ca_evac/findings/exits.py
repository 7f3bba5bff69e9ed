"""Findings about exits."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import ndimage

from ca_evac.findings.finding import Finding, Level
from ca_evac.findings.wording import CHECK_SCALE, some
from ca_evac.plan import Exit, Ground, Plan
from ca_evac.plan.corrections import paint_counts
from ca_evac.plan.outdoors import doorsteps
from ca_evac.plan.picture import EXIT
from ca_evac.scenario import Scenario

_WIDTH_TOLERANCE_M = 0.06


def about_missing_exits(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    if not plan.exits:
        drawing = plan.sheets[0].drawing
        left, bottom, right, top = drawing.bounds_m
        unused = [c.colour for sheet in plan.sheets for c in sheet.drawing.unused_colours]
        hint = f" (the picture has {some(unused)})" if unused else ""
        yield Finding(
            "error",
            f"there is no usable exit. Paint the exits {scenario.exit_color or 'green'}, name "
            f"their colour with --exit-color{hint}, or draw them with --exit-at X1,Y1,X2,Y2. "
            f"At this scale the plan is {right - left:.3g} m by {top - bottom:.3g} m.",
        )
    elif all(exit_.closed for exit_ in plan.exits):
        yield Finding("error", "every exit is closed. Take `closed = true` off at least one.")
    yield from _each(
        plan,
        plan.blocked_exits,
        "warning",
        "not used, since nobody indoors can get there or it is under 0.4 m wide: {}. Clear the "
        f"way with [[openings]], or move the exit. {CHECK_SCALE}",
    )
    if not paint_counts(scenario) and any((s.drawing.roles == EXIT).any() for s in plan.sheets):
        yield Finding(
            "note",
            "the painted exits do not count beside --exit-at. Add --exit-color green to use both.",
        )


def about_widths(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    yield from _each(
        plan,
        [exit_ for exit_ in plan.exits if exit_.cut_through],
        "warning",
        "an exit line cuts through a wall or a closed door, and counts at its full length: {}. "
        "Make sure that the real door is that wide.",
    )
    for exit_ in plan.exits:
        if exit_.wanted_m and abs(exit_.width_m - exit_.wanted_m) > _WIDTH_TOLERANCE_M:
            yield from _each(
                plan,
                [exit_],
                "warning",
                f"{{}} did not get the {exit_.wanted_m:g} m asked for, because of the walls "
                "beside or before it. Move it, or make room with [[openings]].",
            )


def about_two_sided_exits(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    """Floor that an exit parts from the rest may be a yard, or the margin inside a frame."""
    if plan.starts or sum(region.ground == Ground.SERVED for region in plan.regions) < 2:
        return
    steps = doorsteps(plan.walkable, plan.exit_at)
    index = np.arange(len(plan.exits))
    low, high = (
        extreme(plan.region_at[steps.pixels], steps.exit, index)
        for extreme in (ndimage.minimum, ndimage.maximum)
    )
    yield from _each(
        plan,
        [plan.exits[k] for k in index[low != high]],
        "warning",
        "people start on both sides of {}. If one side is outdoors, crop the drawing's frame "
        "away or give start areas.",
    )


def _each(plan: Plan, exits: Sequence[Exit], level: Level, text: str) -> Iterator[Finding]:
    """One finding for all of `exits`, which take the place of {} in the text."""
    if exits:
        named = [
            f"exit {exit_.name} "
            + f"({exit_.width_m:.2f} m) " * bool(exit_.width_m)
            + f"near {plan.describe(exit_.centre)}"
            for exit_ in exits
        ]
        yield Finding(level, text.format(some(named)), exits[0].centre)
