"""What a report and a summary say of hazards and behaviours."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ca_evac.analysis.pressure import pressure
from ca_evac.output.wording import people
from ca_evac.scenario import Scenario
from ca_evac.studies.ensemble import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def emergency_summary(result: Result) -> dict[str, Any]:
    """Means over the runs, and None for what the scenario does not have."""
    runs, forces = result.runs, None
    if result.scenario.behaviour.pressure:
        forces = pressure(result.setup, len(runs))
    caught = [run.caught.sum() for run in runs if run.caught is not None]
    members = [(run.leader >= 0).sum() for run in runs if run.leader is not None]
    return {
        "caught_by_hazards": float(np.mean(caught)) if caught else None,
        "in_small_groups": float(np.mean(members)) if members else None,
        "peak_contact_force_n": forces and forces.peak_n,
        "peak_contact_force_at": forces and forces.peak_at,
    }


def emergency_rows(result: Result) -> list[tuple[str, str]]:
    """A title and a sentence for each hazard, and for each behaviour that is switched on."""
    return [*_hazards(result), *_behaviours(result)]


def emergency_figure_names(scenario: Scenario, *models: str) -> list[str]:
    """Nothing for a plain scenario."""
    given = scenario.behaviour
    paths = given.thinks or any(floor.hazards for floor in scenario.storeys.values())
    return [f"paths-{model}" for model in models if paths] + ["pressure"] * bool(given.pressure)


def emergency_figures(*results: Result) -> dict[str, "Figure"]:
    figures = {}
    for result in results:
        for name in emergency_figure_names(result.scenario, result.scenario.model):
            from ca_evac.output.figures.emergency import paths_map, pressure_map

            if name == "pressure":
                figures[name] = pressure_map(result.plan, pressure(result.setup, len(result.runs)))
            else:
                figures[name] = paths_map(result.setup, result.typical_run)
    return figures


def _span(ends: tuple[float, float]) -> str:
    return f"{ends[0]:g}" + f" to {ends[1]:g}" * (ends[1] > ends[0])


def _hazards(result: Result) -> Iterator[tuple[str, str]]:
    for each in result.plan.hazards:
        text = f"Near {result.plan.describe(each.seed.centroid.coords[0])}, from {each.start:g} s"
        text += f", growing by {each.growth:g} m/s" * bool(each.growth)
        text += f", moving at {each.speed:g} m/s" * bool(each.speed)
        yield each.name, f"{text}. Its safe distance is {each.safe_distance:g} m."
    if result.plan.hazards:
        caught = emergency_summary(result)["caught_by_hazards"]
        tolerance = _span(result.scenario.behaviour.danger_tolerance)
        yield (
            "Danger",
            f"Tolerances are {tolerance}. Everybody knows of a hazard as soon as it starts, and "
            "its smoke and heat harm nobody. "
            + (f"Hazards reached {caught:,.2f} people a run." if caught else "It reached nobody."),
        )


def _behaviours(result: Result) -> Iterator[tuple[str, str]]:
    given, found = result.scenario.behaviour, emergency_summary(result)
    if given.patience:
        text = f"After being held up for {given.patience:g} s, people want {given.max_speed:g} m/s."
        yield "Impatience", text
    if given.panic:
        degree = "rises as people are slowed" if given.panic == "varying" else f"is {given.panic:g}"
        text = f"The degree {degree}. At 1, people want {given.max_speed:g} m/s."
        herd = f"follow those within {given.herding_range:g} m (SFM), or their traces (CA)"
        yield "Panic", text + f" By that degree they {herd}." * given.herding
    if given.visibility:
        yield (
            "Vision",
            f"People see {given.visibility:g} m, and know no exit until they see it. Until then "
            f"they wander, and follow those in a fan of {given.field_of_view:g} degrees.",
        )
    if bands := given.small_groups:
        yield (
            "Small groups",
            f"{people(round(found['in_small_groups']))} of the "
            f"{round(bands.share * result.setup.people):,} asked for are in groups of up to "
            f"{bands.size}, which gather for up to {bands.wait:g} s and leave together.",
        )
    if given.route == "graph":
        yield (
            "Route graph",
            f"People walk between nodes {given.node_radii:g} body radii off corners. Their "
            f"tolerances of crowding are {_span(given.crowding_tolerance)}.",
        )
    if given.relaxation:
        yield "Relaxation", f"Tau is {given.relaxation:g} s instead of the calibration's."
    if peak := found["peak_contact_force_n"]:
        place = result.plan.describe(found["peak_contact_force_at"])
        yield "Crowd pressure", f"The highest contact force is {peak:,.0f} N, near {place}."
    elif given.pressure:
        yield "Crowd pressure", "Nobody touched anybody."
