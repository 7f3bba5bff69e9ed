"""Findings about the people, where they start, and the model's settings."""

from collections.abc import Iterator

import numpy as np

from ca_evac.arrays import XY, Mask
from ca_evac.findings.finding import Finding, Level
from ca_evac.findings.wording import MOST_NAMED, some
from ca_evac.plan import Ground, Plan
from ca_evac.scenario import Scenario


def about_starts(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    if scenario.start_color and not plan.starts:
        yield Finding(
            "error",
            f"no start area has the colour {scenario.start_color}. Give its colour as #rrggbb, or "
            "leave --start-color out to spread people over the whole floor.",
        )
    if not (plan.starts and plan.exits):
        return
    pixels = np.flatnonzero(plan.start_at >= 0)
    area, ground = plan.start_at.ravel()[pixels], plan.ground.ravel()[pixels]
    standing = plan.walkable.ravel()[pixels]

    def count(among: Mask) -> np.ndarray:
        return np.bincount(area[among], minlength=len(plan.starts))

    def report(level: Level, faulty: Mask, among: Mask, text: str) -> Iterator[Finding]:
        areas = np.flatnonzero(faulty)
        places = [_middle(plan, pixels[among & (area == k)]) for k in areas[:MOST_NAMED]]
        named = [plan.starts[k] for k in areas]
        for n, place in enumerate(places):
            named[n] += f" near {plan.describe(place)}" if place else ""
        if named:
            yield Finding(level, text.format(some(named)), places[0])

    outdoors, trapped = ground == Ground.OUTDOORS, standing & (ground == Ground.CUT_OFF)
    room, out = count(standing), count(outdoors)
    level: Level = "warning" if room.any() else "error"
    yield from report(
        level,
        out > room,
        outdoors,
        "nobody starts outdoors, where these start areas mostly lie: {}. Move them, or if that "
        "floor is indoors, draw its outer wall with [[walls]].",
    )
    yield from report(
        level,
        (room == 0) & (out == 0),
        np.ones_like(standing),
        "nobody starts in these start areas, which lie on walls, in a space too small to stand "
        "in, or under another start area: {}. Move or enlarge them.",
    )
    yield from report(
        "warning",
        count(trapped) > 0,
        trapped,
        "people in these start areas cannot reach an exit, and stay inside: {}. Open a doorway "
        "with [[openings]], or move the start area.",
    )


def _middle(plan: Plan, pixels: np.ndarray) -> XY | None:
    """The one of some pixels, given by flat index, that is nearest their centre."""
    if not len(pixels):
        return None
    points = np.column_stack(plan.centres(pixels))
    x, y = points[np.hypot(*(points - points.mean(0)).T).argmin()]
    return float(x), float(y)


def about_settings(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    key, other = ("hardness", "ca") if scenario.model == "sfm" else ("time_step", "sfm")
    if getattr(scenario, key) is not None:
        yield Finding("note", f"{key} has an effect only with --model {other}.")
