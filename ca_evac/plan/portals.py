"""From the ends of stairs, read as exits, to portals that join the sheets of a plan."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.plan.levels import Portal
from ca_evac.plan.model import Plan
from ca_evac.plan.parts import Gates, Ground, beside, keep_exits
from ca_evac.plan.picture.masks import components

_WELL_REACH_M = 6.0  # behind the first step, past any drawn treads
_WELL_M2_PER_M = 16.0  # of the stair's width: the largest room that is taken for its well


def portal_at(plan: Plan, exit_: int, line: Floats) -> Portal | None:
    """The side of an exit's line from which people step onto the stair.

    That is the side with more floor or, on one floor, the one with the first point on the left.
    """
    centre, length = line.mean(0), float(np.hypot(*(line[1] - line[0])))
    reach = np.array([-1, 1]) * (length / 2 + 2)
    (r0, r1), (c0, c1) = plan.pixel(centre[0] + reach, centre[1] + reach)
    rows, columns = np.nonzero(plan.exit_at[r0 : r1 + 1, c0 : c1 + 1] == exit_)
    own = np.ravel_multi_index((rows + r0, columns + c0), plan.ground.shape)
    around = np.unique(beside(own, plan.walkable)[0])
    left = (line[0] - line[1]) / length
    points = np.column_stack(plan.centres(around)) - centre
    abreast = np.abs(points @ left) < length / 2
    sides = []
    for outward in (np.array([left[1], -left[0]]), np.array([-left[1], left[0]])):
        on = abreast & (points @ outward < 0)
        regions = _regions_under(plan, around[on])
        sides.append((sum(plan.regions[k].area_m2 for k in regions), outward, on))
    area, outward, on = max(sides, key=lambda side: side[0])
    if not area:
        return None
    across = points[on] @ left
    face = np.quantile(points[on] @ outward, 0.9) + plan.pitch / 2
    centre = centre + face * outward + (across.min() + across.max()) / 2 * left
    width = min(plan.exits[exit_].width_m, length)
    return Portal(tuple(centre), tuple(outward), width, around[on])


def joined(plan: Plan, portals: Sequence[Portal], stair_ends: Ints) -> Plan:
    """The plan without the exits `stair_ends`. Floor is served if stairs take it to a real exit."""
    real = np.ones(len(plan.exits), bool)
    real[stair_ends] = False
    exit_at, ground = plan.exit_at.copy(), plan.ground.copy()
    keep_exits(real, exit_at, ground)

    before, painted = plan.doorsteps
    doorsteps = before[real[plan.exit_at.flat[painted]]]
    outside = len(plan.regions)
    pairs = [(k, outside) for k in _regions_under(plan, doorsteps)] + [(outside, outside)]
    for one, other in zip(portals[::2], portals[1::2], strict=True):
        first, *rest = _regions_under(plan, np.append(one.pixels, other.pixels))
        pairs += [(first, k) for k in rest]
    a, b = np.transpose(pairs)
    group = components(a, b, outside + 1)
    lost = (group[:-1] != group[-1]) & [r.ground == Ground.SERVED for r in plan.regions]
    if lost.any():
        ground[lost[plan.region_at]] = Ground.CUT_OFF
    thresholds = Gates(
        np.reshape([portal.line for portal in portals[::2]], (-1, 4)),
        np.reshape([portal.width_m for portal in portals], (-1, 2)).min(1),
        np.ones(len(portals) // 2, bool),
    )
    return replace(
        plan,
        ground=ground,
        exit_at=exit_at,
        exits=tuple(exit_ for exit_, kept in zip(plan.exits, real, strict=True) if kept),
        regions=tuple(
            replace(region, ground=Ground.CUT_OFF) if cut else region
            for region, cut in zip(plan.regions, lost, strict=True)
        ),
        portals=tuple(portals),
        gates=Gates.merged([plan.gates, thresholds]),
    )


def without_stairwells(plan: Plan) -> Plan:
    """Shut stairs do not count as floor, nor does a small closed space behind a first step.

    That is the stair as the picture draws it, and not a room that lacks a door.
    """
    landings = {k for portal in plan.portals for k in _regions_under(plan, portal.pixels)}
    wells = np.zeros(len(plan.regions), bool)
    for portal in plan.portals[::2]:
        ray = portal.centre + np.outer(np.arange(0.2, _WELL_REACH_M, plan.pitch), portal.outward)
        pixels = plan.pixel(*ray[plan.sheets_at(*ray.T) == plan.sheets_at(*portal.centre)].T)
        floor = plan.walkable[pixels] | (plan.ground[pixels] == Ground.OUTDOORS)
        for k in set(plan.region_at[pixels][floor][:1].tolist()) - landings:
            small = plan.regions[k].area_m2 < _WELL_M2_PER_M * portal.width_m
            wells[k] |= small and plan.regions[k].ground == Ground.CUT_OFF
    if plan.starts:
        wells[plan.region_at[plan.start_at >= 0]] = False
    unlinked = wells.copy()
    for stair in plan.stairs:
        if stair.closed and stair.sheet:
            window = plan.window(plan.sheets[stair.sheet])
            wells[plan.region_at[window][plan.walkable[window]]] = True
    if not wells.any():
        return plan
    inside = wells[plan.region_at] & (
        (plan.ground == Ground.SERVED) | (plan.ground == Ground.CUT_OFF)
    )
    return replace(
        plan,
        ground=np.where(inside, plan.ground.dtype.type(Ground.VOID), plan.ground),
        walkable=plan.walkable & ~unlinked[plan.region_at],
        regions=tuple(
            replace(region, ground=Ground.VOID) if well else region
            for region, well in zip(plan.regions, wells, strict=True)
        ),
    )


def _regions_under(plan: Plan, pixels: Ints) -> list[int]:
    return np.unique(plan.region_at.flat[pixels[plan.walkable.flat[pixels]]]).tolist()
