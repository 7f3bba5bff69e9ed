"""Findings about exits."""

from collections.abc import Iterator, Sequence

import numpy as np

from ca_evac.findings.finding import Finding, Level
from ca_evac.findings.wording import CHECK_SCALE, some
from ca_evac.plan import Exit, Ground, Plan
from ca_evac.plan.corrections import paint_counts
from ca_evac.plan.outdoors import doorsteps
from ca_evac.plan.picture import EXIT
from ca_evac.plan.yards import shared_exits
from ca_evac.scenario import Scenario

_WIDTH_TOLERANCE_M = 0.06
_MOST_IN_DOUBT = 0.15  # of the floor on which people start
_LARGEST_STAIR_M2 = 40.0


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
    served = np.array([region.ground == Ground.SERVED for region in plan.regions])
    if plan.starts or served.sum() < 2:
        return
    pairs, doubtful = shared_exits(doorsteps(plan.walkable, plan.exit_at), plan.region_at, served)
    if not len(pairs):
        return
    area = np.array([region.area_m2 for region in plan.regions]) * served
    sides = sorted(np.unique(pairs[:, 1]), key=lambda k: -area[k])
    at_stake = min(area[doubtful].sum(), area[sides[1:]].sum())
    # The largest side may itself be the margin, if what it adjoins could be a building.
    grave = at_stake > _MOST_IN_DOUBT * area.sum() or (
        sides[0] in doubtful and area[sides[1]] >= _LARGEST_STAIR_M2
    )
    named = [f"{area[k]:,.0f} m2 near {plan.describe(plan.regions[k].at)}" for k in sides[:3]]
    yield from _each(
        plan,
        [plan.exits[k] for k in np.unique(pairs[:, 0])],
        "error" if grave else "warning",
        f"people {'would ' * bool(grave)}start on both sides of {{}}, on {' and '.join(named)}. "
        "If one side is a yard, a stair or the margin of the sheet, the building seems to empty "
        "too soon. Say where people are, with blue paint or [[starts]], or crop that side away.",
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
        yield Finding(level, text.replace("{}", some(named), 1), exits[0].centre)
