"""Findings about groups, their areas and the exits that they are to use."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from ca_evac.arrays import Ints
from ca_evac.crowd.population import Cohort, Population, room_for
from ca_evac.crowd.spots import area_names, spots, start_area_m2
from ca_evac.findings.finding import Finding
from ca_evac.findings.wording import some
from ca_evac.plan import Ground, Plan
from ca_evac.plan.lattice import cells_at, lattice
from ca_evac.plan.slopes import pixels_in
from ca_evac.routing import Routes
from ca_evac.scenario import Scenario

_OFF_FLOOR_M = 0.9  # from the nearest place where someone can stand


def about_names(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    areas, exits = area_names(plan), [exit_.name for exit_ in plan.exits]
    used = [(f"group {g.name}", "area", g.area, areas) for g in scenario.groups]
    used += [(f"group {g.name}", "floor", g.floor, list(scenario.storeys)) for g in scenario.groups]
    used += [("phases", "area", phase.area, areas) for phase in scenario.phases]
    used += [("shares", "exit", name, exits) for name, _ in scenario.shares]
    for group in scenario.groups:
        for name in (*group.exits, *dict(group.shares)):
            used.append((f"group {group.name}", "exit", name, exits))
    for user, kind, given, known in used:
        if given and given not in known:
            listed = ", ".join(dict.fromkeys(known))
            yield Finding("error", f"{user}: no {kind} is called {given!r}. There are: {listed}.")
    if twice := [name for name in exits if exits.count(name) > 1]:
        yield Finding("error", f"exits on two floors are called {twice[0]!r}. Rename one.")


def about_head_count(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    fixed = sum(len(group.positions) for group in scenario.groups)
    free = any(not group.positions for group in scenario.groups)
    asked = scenario.people
    if fixed and asked and (asked < fixed or (asked > fixed and not free)):
        text = f"{asked:,} people are asked for, but {fixed:,} have given positions."
        yield Finding("error", f"{text} Leave out --people, or change the positions.")


def about_places(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    indoors = (Ground.SERVED, Ground.CUT_OFF)
    off = [
        (f"{kind} {zone.name}", zone.outline.centroid.coords[0])
        for kind, zones in (("area", plan.areas), ("flight", plan.own_flights))
        for zone in zones
        for window, inside in [pixels_in(plan, zone.outline)]
        if not np.isin(plan.ground[window][inside], indoors).any()
    ]
    for line in plan.lines:
        ends = np.reshape(line.ends, (2, 2))
        points = np.linspace(ends[0], ends[1], int(math.dist(*ends) / plan.pitch))
        if not np.isin(plan.ground[plan.pixel(*points.T)], (*indoors, Ground.EXIT)).any():
            off.append((f"counting line {line.name}", tuple(ends.mean(0).tolist())))
    for what, at in off:
        text = f"{what} near {plan.describe(at)} covers no indoor floor."
        yield Finding("error", f"{text} Check its numbers and its units.", at)


def about_overrides(scenario: Scenario, plan: Plan) -> Iterator[Finding]:
    for key, *rivals in (("pre_movement",), ("profile",), ("exit_choice", "shares")):
        given = getattr(scenario, key)
        own = [
            group.name
            for group in scenario.groups
            if getattr(group, key) not in (None, given) or any(getattr(group, r) for r in rivals)
        ]
        if given is not None and own:
            yield Finding(
                "note",
                f"--{key.replace('_', '-')} (the scenario's {key}) does not apply to groups that "
                f"state their own: {some(own)}.",
            )


def about_cohorts(plan: Plan, routes: Routes, population: Population) -> Iterator[Finding]:
    if not plan.exits:
        return
    for cohort, fit in zip(population.cohorts, room_for(plan, population), strict=True):
        one_of_many = len(population.cohorts) > 1 or cohort.group.area
        who = f"group {cohort.group.name}: " if one_of_many else ""
        if fit < cohort.people:
            area = start_area_m2(plan, cohort.group.area)
            yield Finding(
                "error",
                f"{who}{cohort.people:,} people do not fit on {area:,.1f} m2; at most {fit:,} fit. "
                "Ask for fewer, or check the scale and the start areas.",
            )
        if cohort.points is None:
            cells = spots(plan, 0, cohort.group.area).cell
        else:
            cells = cells_at(lattice(plan), *cohort.points.T.copy())
            yield from _about_positions(plan, cohort, cells)
        yield from _about_aims(plan, routes, population, cohort, cells[cells >= 0])


def _about_positions(plan: Plan, cohort: Cohort, cell: Ints) -> Iterator[Finding]:
    assert cohort.points is not None
    cells, (x, y) = lattice(plan), cohort.points.T
    region = plan.region_at[cells.row[cell], cells.column[cell]]
    off = (cell < 0) | (plan.region_at[plan.pixel(x, y)] != region)
    off |= np.hypot(cells.x[cell] - x, cells.y[cell] - y) > _OFF_FLOOR_M
    sheet = next((s for s in plan.sheets if s.name == cohort.group.floor), plan.sheets[0])
    off |= ~shapely.contains_xy(shapely.box(*sheet.box_m), x, y)
    if off.any():
        at = tuple(cohort.points[off.argmax()].tolist())
        given = ", ".join(f"{value:g}" for value in cohort.group.positions[off.argmax()])
        yield Finding(
            "error",
            f"group {cohort.group.name}: {off.sum()} of its positions are not on indoor floor; the "
            f"first is [{given}] ({cohort.group.units}). Check the numbers and their units.",
            at if plan.sheet_at(at) is sheet else None,
        )


def _about_aims(
    plan: Plan, routes: Routes, population: Population, cohort: Cohort, cell: Ints
) -> Iterator[Finding]:
    """Places from which others get out, and this cohort's members do not."""
    cells, group = lattice(plan), cohort.group
    route_of = population.route_of[0]
    reached = np.isfinite(routes.distance[:, cells.row[cell], cells.column[cell]])
    ways = [[aim] for aim in cohort.aims] if cohort.shares is not None else [list(cohort.aims)]
    for aims in ways:
        lost = reached[0] & ~reached[route_of[aims]].any(0)
        if not lost.any():
            continue
        at = float(cells.x[cell[lost.argmax()]]), float(cells.y[cell[lost.argmax()]])
        wanted = [plan.exits[k] for aim in aims for k in sorted(population.aims[aim].exits)]
        names, place = ", ".join(exit_.name for exit_ in wanted), plan.describe(at)
        if all(exit_.closed or exit_.closes_at == 0 for exit_ in wanted):
            text = f"group {group.name} finds {names} closed, and takes the nearest open exit."
            yield Finding("note", text)
        elif not population.aims[aims[0]].stairs:
            yield Finding(
                "warning",
                f"group {group.name} cannot take stairs, and has no level way to {names} from "
                f"{place}. Whoever starts there is stranded.",
                at,
            )
        else:
            yield Finding(
                "error",
                f"group {group.name} cannot reach {names} from {place}. Open a way there, or give "
                "the group other exits.",
                at,
            )
