"""From places on a plan, in its metres, to changes of the scenario that it was read from."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import shapely

from ca_evac.arrays import XY, Floats, Ints, Mask
from ca_evac.engines import Setup
from ca_evac.errors import InputError
from ca_evac.plan import Exit as PlanExit
from ca_evac.plan import Ground, Plan
from ca_evac.scenario import Calibration, Exit, Floor, Model, Reading, Scenario, Shape

DRAWN_KEYS = set(Floor.model_fields) - set(Reading.model_fields)

_Key = Literal["obstacles", "openings", "exits"]


def same_crowd(setup: Setup) -> Scenario:
    """The scenario with its head count stated, so that a change of floor area leaves it alone."""
    scenario = setup.scenario
    return scenario.replace(people=setup.people) if scenario.density else scenario


def as_control(scenario: Scenario, plan: Plan) -> Scenario:
    """With an opening in mid-floor, which opens nothing.

    A plan with shapes drawn on it is traced more finely than one without. That alone can move a
    time by a few percent, so a baseline has to be traced like its variants.
    """
    served = [region for region in plan.regions if region.ground == Ground.SERVED]
    if not served:
        return scenario
    middle = shapely.Point(max(served, key=lambda region: region.area_m2).at)
    return with_outlines(scenario, plan, "openings", [middle.buffer(0.05, quad_segs=1)])


def under(scenario: Scenario, model: Model, calibration: Calibration | None = None) -> Scenario:
    """The scenario for a model, less a setting that only the automaton has."""
    changes: dict[str, Any] = {"model": model, "calibration": calibration or scenario.calibration}
    if model != "ca":
        changes["attraction"] = "walking"
    return scenario.replace(**changes)


def exit_called(plan: Plan, name: str) -> PlanExit:
    for exit_ in plan.exits:
        if exit_.name == name:
            return exit_
    names = ", ".join(exit_.name for exit_ in plan.exits)
    raise InputError(f"No usable exit is called {name!r}. The exits are: {names}.")


def with_outlines(
    scenario: Scenario, plan: Plan, key: _Key, outlines: Sequence[shapely.Polygon]
) -> Scenario:
    """With more obstacles or openings."""
    for outline in outlines:
        corners = shapely.get_coordinates(outline)[:-1]
        at = outline.centroid.coords[0]
        shape = Shape(polygon=_on_sheet(plan, at, corners).tolist(), units="m")
        scenario = _added(scenario, plan, at, key, shape)
    return scenario


def with_new_exit(scenario: Scenario, plan: Plan, name: str, ends: Floats) -> Scenario:
    at = tuple(ends.mean(0))
    exit_ = Exit(name=name, line=_on_sheet(plan, at, ends).ravel().tolist(), units="m")
    return _added(scenario, plan, at, "exits", exit_)


def with_exit_changed(scenario: Scenario, plan: Plan, name: str, **changes: Any) -> Scenario:
    """`changes` are keys of an `Exit`, such as `width` and `closed`."""
    at = exit_called(plan, name).centre
    return _added(scenario, plan, at, "exits", Exit(name=name, **changes))


def ground_at(plan: Plan, points: Floats, near: XY) -> Ints:
    """The `Ground` under points (last axis x, y); -1 off the sheet that holds `near`."""
    sheet = plan.sheet_at(near)
    low, high = np.reshape(sheet.drawing.bounds_m, (2, 2)) + sheet.offset_m
    on_sheet = ((points >= low) & (points < high)).all(-1)
    return np.where(on_sheet, plan.ground[plan.pixel(points[..., 0], points[..., 1])], np.int8(-1))


def is_wall(ground: Ints) -> Mask:
    """Solid, or the hollow inside a wall."""
    return (ground == Ground.SOLID) | (ground == Ground.VOID)


def _on_sheet(plan: Plan, at: XY, points: Floats) -> Floats:
    return (points - plan.sheet_at(at).offset_m).round(4)


def _added(scenario: Scenario, plan: Plan, at: XY, key: _Key, entry: Shape | Exit) -> Scenario:
    """The one step from a place on the plan to the floor of the scenario that holds it."""
    sheet, floors = plan.sheet_at(at), list(scenario.floors)
    if sheet.stair:
        raise InputError(f"That place is on stair {sheet.name}, which only its keys can change.")
    if (k := plan.sheets.index(sheet) - 1) < 0:
        return scenario.replace(**{key: (*getattr(scenario, key), entry)})
    if isinstance(entry, Exit) and entry.name not in [exit_.name for exit_ in floors[k].exits]:
        own_name = str(entry.name).removeprefix(f"{sheet.name} ")
        entry = entry if entry.line else entry.model_copy(update={"name": own_name})
    floors[k] = floors[k].model_copy(update={key: (*getattr(floors[k], key), entry)})
    return scenario.replace(floors=floors)
