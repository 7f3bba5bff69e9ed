"""Findings about floor that reaches no exit, or that may be outdoors."""

from collections.abc import Iterator

import numpy as np

from ca_evac.arrays import XY
from ca_evac.findings.finding import Finding
from ca_evac.findings.wording import MOST_NAMED, size_and_place, some
from ca_evac.plan import Ground, Plan
from ca_evac.plan.picture import WALL
from ca_evac.plan.picture.masks import rim
from ca_evac.routing import Routes
from ca_evac.scenario import Scenario

MOST_CUT_OFF = 0.15
_AT_EDGE_M = 0.5
_GRAZING = 0.15  # of the picture's edge
_FILLS_THE_SHEET = 0.15


def about_cut_off(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    cut_off = plan.area_m2(Ground.CUT_OFF)
    if not cut_off or not plan.exits:
        return
    share = cut_off / (cut_off + plan.area_m2(Ground.SERVED))
    rooms = [k for k, region in enumerate(plan.regions) if region.ground == Ground.CUT_OFF]
    rooms.sort(key=lambda k: -plan.regions[k].area_m2)
    named = [_room(plan, k) if n < MOST_NAMED else "" for n, k in enumerate(rooms)]
    text = (
        f"{cut_off:,.1f} m2 ({share:.0%}) of the indoor floor reaches no exit: "
        f"{some(named)}. If a door was misread, open it with [[openings]]"
    )
    at = plan.regions[rooms[0]].at
    if plan.starts or scenario.ignore_cut_off:
        yield Finding("note", f"{text}.", at)
    elif share > MOST_CUT_OFF:
        yield Finding("error", f"{text}; if nobody is there, give --ignore-cut-off.", at)
    else:
        yield Finding("warning", f"{text}; as it is, nobody starts there.", at)


def _room(plan: Plan, region: int) -> str:
    """Its size and place, and the widest gap that parts it from floor with an exit."""
    room, gaps = plan.regions[region], plan.gaps
    text = size_and_place(plan, room)
    shuts = np.zeros(len(gaps.ends), bool)
    for away_m in (0.25, 0.5):
        sides = gaps.sides(away_m, plan.pitch, plan.ground.shape)
        served = plan.ground[sides] == Ground.SERVED
        shuts |= (plan.region_at[sides] == region).any(0) & served.any(0)
    if not shuts.any():
        return text
    widest = np.argmax(gaps.width_m * shuts)
    place = plan.describe(_point(gaps.middles[widest]))
    return f"{text}, behind a gap of only {gaps.width_m[widest]:.2f} m at {place}"


def about_closed_off(plan: Plan, routes: Routes) -> Iterator[Finding]:
    if all(exit_.closed for exit_ in plan.exits):
        return
    rooms = [
        region
        for region in plan.regions
        if region.ground == Ground.SERVED
        and np.isinf(routes.distance[:, *plan.pixel(*region.at)]).all()
    ]
    if rooms:
        named = [size_and_place(plan, room) for room in rooms]
        yield Finding(
            "warning",
            f"people who start here reach only closed exits, and stay inside: {some(named)}. "
            "Open an exit for them.",
            rooms[0].at,
        )


def about_outdoors(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    at_edge = [r for r in plan.regions if r.ground == Ground.SERVED and r.on_edge]
    if at_edge and not plan.starts and _edge_is_open(plan) and not _an_exit_is_at_the_edge(plan):
        yield Finding(
            "warning",
            f"people start on floor that runs to the picture's edge, as near "
            f"{plan.describe(at_edge[0].at)}. If that is outdoors, close the outer wall with "
            "[[walls]], or give start areas.",
            at_edge[0].at,
        )
    yield from _about_enclosures(plan)
    sides = plan.gates.sides(0.35, plan.pitch, plan.ground.shape)
    outside = (plan.ground[sides] == Ground.OUTDOORS) & ~plan.walkable[sides]
    doors = plan.gates.middles[outside.any(0) & (plan.ground[sides] == Ground.SERVED).any(0)]
    centres = np.reshape([exit_.centre for exit_ in plan.exits], (-1, 2))
    reach = np.array([exit_.width_m / 2 + 1 for exit_ in plan.exits])
    places = [_point(door) for door in doors if (np.hypot(*(door - centres).T) > reach).all()]
    if places:
        yield Finding(
            "note",
            f"openings to the outdoors are not exits, and nobody uses them: near "
            f"{some([plan.describe(place) for place in places])}. Make them exits if they are.",
            places[0],
        )


def _about_enclosures(plan: Plan) -> Iterator[Finding]:
    """Enclosed floor that was taken for outdoors."""
    if yards := [r for r in plan.regions if r.ground == Ground.OUTDOORS and not r.on_edge]:
        named = [size_and_place(plan, yard) for yard in yards]
        yield Finding(
            "warning",
            f"nobody starts on floor behind an exit that looks like a fenced yard: {some(named)}. "
            "If people are there, give start areas.",
            yards[0].at,
        )
    for sheet in plan.sheets:
        if sheet.drawing.border is not None and not plan.starts:
            used = np.mean(plan.ground[plan.window(sheet)] == Ground.SERVED)
            yield Finding(
                "note" if used >= _FILLS_THE_SHEET else "warning",
                f"the thin rectangle around {sheet.name} was taken for the sheet's frame, and "
                "nobody starts between it and the building. If it is a wall, give start areas.",
            )


def _edge_is_open(plan: Plan) -> bool:
    """Whether floor does more than graze the edge of a picture."""
    rims = (rim(sheet.drawing.roles) for sheet in plan.sheets if not sheet.stair)
    return any(np.mean(roles != WALL) > _GRAZING for roles in rims)


def _an_exit_is_at_the_edge(plan: Plan) -> bool:
    """Then the edge is meant as the outer wall."""
    points = np.column_stack(plan.centres(plan.exit_pixels))
    for sheet in plan.sheets:
        low, high = np.reshape(sheet.drawing.bounds_m, (2, 2)) + sheet.offset_m
        inside_by = np.minimum(points - low, high - points).min(1)
        if (np.abs(inside_by) < _AT_EDGE_M).any():
            return True
    return False


def _point(values: np.ndarray) -> XY:
    return float(values[0]), float(values[1])
