"""Findings about stairs and the floors that they serve."""

from collections.abc import Iterator

import numpy as np

from ca_evac.crowd.population import Population
from ca_evac.crowd.spots import spots
from ca_evac.findings.finding import Finding
from ca_evac.plan import Plan
from ca_evac.plan.lattice import lattice
from ca_evac.routing import Routes

_LANDING_DEPTH_M = 6.0  # a larger room at the end of a stair may be a floor of its own


def about_stairs(plan: Plan, routes: Routes) -> Iterator[Finding]:
    shut = any(s.closed for s in plan.stairs) or any(e.closed for e in plan.exits)
    for stair in plan.stairs:
        for at in stair.blocked:
            yield Finding(
                "error",
                f"stair {stair.name} leads nowhere: its end near {plan.describe(at)} meets no "
                "indoor floor, or is too narrow. Draw the line along the edge of the first step.",
                at,
            )
        if stair.sheet is None or stair.blocked or stair.closed:
            continue
        if not np.isfinite(routes.distance[0][plan.window(plan.sheets[stair.sheet])]).any():
            at = stair.ends[1]
            yield Finding(
                "warning" if shut else "error",
                f"stair {stair.name} leads nowhere: no exit can be reached from its foot near "
                f"{plan.describe(at)}, nor from its head. Open the way on from there.",
                at,
            )
    yield from _about_dead_ends(plan)


def _about_dead_ends(plan: Plan) -> Iterator[Finding]:
    """A stair's end that opens on floor with no exit and no other stair carries nobody out."""
    regions = [int(plan.region_at.flat[portal.pixels[0]]) for portal in plan.portals[::2]]
    before_exits = {
        int(plan.region_at[plan.pixel(*np.subtract(e.centre, np.multiply(e.outward, 0.25)))])
        for e in (plan.exits if regions else ())
    }
    for portal, region in zip(plan.portals[::2], regions, strict=True):
        area = plan.regions[region].area_m2
        alone = regions.count(region) == 1 and region not in before_exits
        if alone and area < _LANDING_DEPTH_M * portal.width_m:
            yield Finding(
                "warning",
                f"the stair near {plan.describe(portal.centre)} ends in a closed room of "
                f"{area:.1f} m2. Open that room's door.",
                portal.centre,
            )


def about_empty_floors(plan: Plan, population: Population) -> Iterator[Finding]:
    if len(plan.sheets) == 1 or not population.people:
        return
    cells, used = lattice(plan), set()
    for cohort in population.cohorts:
        if cohort.points is None:
            cell = spots(plan, 0, cohort.group.area).cell
            x, y = cells.x[cell], cells.y[cell]
        else:
            x, y = cohort.points.T
        used |= set(np.flatnonzero(np.bincount(plan.sheets_at(x, y))))
    if empty := [s.name for k, s in enumerate(plan.sheets) if not s.stair and k not in used]:
        yield Finding("note", f"nobody starts on: {', '.join(empty)}.")
