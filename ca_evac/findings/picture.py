"""Findings about how the picture was read: its scale, and which side is wall."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from ca_evac.arrays import Mask
from ca_evac.findings.finding import Finding
from ca_evac.findings.wording import CHECK_SCALE
from ca_evac.plan import Ground, Plan
from ca_evac.plan.picture import WALL, Drawing
from ca_evac.scenario import Scenario

_NARROW_DOOR_M, _WIDE_DOOR_M, _ABSURD_DOOR_M = 0.6, 5.0, 15.0
_COARSE_PIXEL_M = 0.5
_SMALLEST_FLOOR_M2 = 1.0
_THIN_M = 0.35
_MOST_SAMPLES = 1000  # pixels along a side, when telling lines from areas


def about_scale(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    doors = [exit_ for exit_ in plan.exits if not (exit_.free_standing or exit_.wanted_m)]
    if plan.exits and (floor := plan.area_m2(Ground.SERVED)) < _SMALLEST_FLOOR_M2:
        yield Finding(
            "error",
            f"only {floor:.2f} m2 of floor reach an exit. If tiles, a mat or other lines lie "
            f"before it, clear them with a rect under [[openings]]. {CHECK_SCALE}",
            plan.exits[0].centre,
        )
    if not doors:
        return
    narrowest = min(doors, key=lambda exit_: exit_.width_m)
    where = f"exit {narrowest.name} near {plan.describe(narrowest.centre)}"
    size = f"{where} is {narrowest.width_m:.2f} m wide"
    indoors = plan.ground[plan.pixel(*plan.gates.middles.T)] == Ground.SERVED
    least = min(
        plan.gates.width_m[plan.gates.throat & indoors].min(initial=np.inf),
        *(exit_.width_m for exit_ in plan.exits),
    )
    if narrowest.width_m < _NARROW_DOOR_M:
        text = f"{size}, narrower than any real door. {CHECK_SCALE}"
        yield Finding("warning", text, narrowest.centre)
    elif least > _WIDE_DOOR_M:
        text = f"{size}, and no doorway is under {least:.1f} m. {CHECK_SCALE}"
        coarse = plan.sheet_at(narrowest.centre).drawing.frame.scale >= _COARSE_PIXEL_M
        if coarse and least >= _ABSURD_DOOR_M and not any(e.wanted_m for e in plan.exits):
            text += " If it is right, state that exit's width under [[exits]]."
            yield Finding("error", text, narrowest.centre)
        else:
            yield Finding("warning", text, narrowest.centre)


def about_inversion(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    drawings = {sheet.drawing for sheet in plan.sheets if not sheet.stair}
    if any(map(_looks_inverted, drawings)):
        on_the_page = any(r.on_edge and r.ground == Ground.SERVED for r in plan.regions)
        yield Finding(
            "error" if on_the_page and not plan.starts else "warning",
            "the plan looks inverted: what is read as floor runs in thin lines between large "
            f"blocks of wall. {'Leave out' if scenario.invert else 'Give'} --invert, or if it is "
            "read rightly, give start areas.",
        )


def _looks_inverted(drawing: Drawing) -> bool:
    step = -(-max(drawing.roles.shape) // _MOST_SAMPLES)
    wall = drawing.roles[::step, ::step] == WALL
    if wall.mean() < 0.3:
        return False
    size = max(3, round(_THIN_M / drawing.pixel_m / step) | 1)

    def thin(mask: Mask) -> float:
        return float((mask & ~ndimage.grey_opening(mask, size)).mean())

    return thin(~wall) > 0.01 + 3 * thin(wall)
