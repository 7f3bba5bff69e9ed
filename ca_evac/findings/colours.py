"""Findings about colours: those without a meaning, and those that may have the wrong one."""

from collections.abc import Iterator

import numpy as np

from ca_evac.arrays import XY
from ca_evac.findings.finding import Finding
from ca_evac.findings.wording import some
from ca_evac.plan import Ground, Plan, Sheet
from ca_evac.plan.corrections import paint_counts
from ca_evac.plan.picture import EXIT, START, WALL, UnusedColour
from ca_evac.plan.picture.drawing import Band
from ca_evac.plan.picture.masks import half_outline
from ca_evac.scenario import Floor, Scenario

_LONG_M = 10.0  # few exits are wider


def about_coloured_walls(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    """Walls in green or blue ink are read as exits or start areas, which makes times too short."""
    for sheet, floor in zip(plan.sheets, scenario.storeys.values(), strict=False):
        for role in (EXIT, START):
            bands = [b for b in sheet.drawing.bands if b.role == role and _doubtful(plan, sheet, b)]
            if bands:
                yield _about_bands(plan, sheet, floor, bands)


def _doubtful(plan: Plan, sheet: Sheet, band: Band) -> bool:
    """A straight exit is believed, unless it is very wide or stands indoors like a partition."""
    if band.role == START or band.bent or band.length_m > _LONG_M:
        return True
    ground = plan.ground[plan.pixel(*(band.sides_m + sheet.offset_m).T)]
    return bool(np.isin(ground, (Ground.SERVED, Ground.CUT_OFF)).any(0).all())


def _about_bands(plan: Plan, sheet: Sheet, floor: Floor, bands: list[Band]) -> Finding:
    """An error if the picture is mostly drawn in that colour."""
    places = [_on_plan(sheet, band.at_m) for band in bands]
    named = [
        f"{band.length_m:,.0f} m near {plan.describe(place)}"
        for band, place in zip(bands, places, strict=True)
    ]
    if bands[0].role == START:
        hue, read_as, otherwise = "blue", "start areas", "if not, give --start-color blue"
    elif paint_counts(floor):
        hue, read_as, otherwise = "green", "exits", "if not, give --exit-color green"
    else:
        hue, read_as, otherwise = "green", "floor", 'if not, as "floor" or "exit"'
    winding = sum(band.length_m for band in bands if band.bent)
    walls = half_outline(sheet.drawing.roles == WALL) * sheet.drawing.pixel_m
    return Finding(
        "error" if winding > max(walls, _LONG_M) else "warning",
        f"{hue} lines are drawn like walls, but read as {read_as}, so the time may be far too "
        f"short: {some(named)}. If they are walls, repaint them black, or say so under [colors], "
        f'as "{bands[0].colour}" = "wall"; {otherwise}.',
        places[0],
    )


def about_unused_colours(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    for sheet in plan.sheets:
        colours = sheet.drawing.unused_colours
        if walls := [colour for colour in colours if colour.like_walls]:
            named, at = _colours(plan, sheet, walls)
            yield Finding(
                "warning",
                f"these colours are drawn like walls, but people walk through them: {named}. Say "
                f'what they are under [colors], as "{walls[0].colour}" = "wall" or "floor".',
                at,
            )
        if others := [colour for colour in colours if not colour.like_walls]:
            named, at = _colours(plan, sheet, others)
            yield Finding(
                "note",
                f"colours without a meaning are floor if light and wall if dark: {named}. "
                "Give one a meaning with --exit-color, --start-color or [colors].",
                at,
            )


def _colours(plan: Plan, sheet: Sheet, colours: list[UnusedColour]) -> tuple[str, XY]:
    """Some colours in words, and the place of the first."""
    places = [_on_plan(sheet, colour.at_m) for colour in colours]
    named = [
        f"{colour.colour} ({colour.area_m2:,.1f} m2, near {plan.describe(place)})"
        for colour, place in zip(colours, places, strict=True)
    ]
    return some(named, 8), places[0]


def _on_plan(sheet: Sheet, point: XY) -> XY:
    return point[0] + sheet.offset_m[0], point[1] + sheet.offset_m[1]
