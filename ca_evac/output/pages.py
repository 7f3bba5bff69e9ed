"""What goes into the reports of `run` and `compare`."""

from pathlib import Path
from typing import Any

from ca_evac.analysis.crowding import WINDOW_S
from ca_evac.analysis.stranded import worst_run
from ca_evac.output import wording
from ca_evac.output.assessment import assessment, remarks
from ca_evac.output.assumptions import assumptions
from ca_evac.output.emergency import emergency_figures, emergency_rows
from ca_evac.output.figures.maps import density_change_map, level_of_service_map
from ca_evac.output.figures.plan import plan_as_read
from ca_evac.output.figures.style import HALF_IN, WIDE_IN
from ca_evac.output.figures.times import evacuation_curves, spread_of_times
from ca_evac.output.replay.page import embedded
from ca_evac.output.report import write_report
from ca_evac.studies.compare import Comparison
from ca_evac.studies.ensemble import Result

_MOST_QUEUES = 6


def write_run_report(folder: Path, result: Result) -> None:
    plan, crowding, named = result.plan, result.crowding, {"": result}
    queues = result.queues[:_MOST_QUEUES]
    pins, stayed_at = [queue.place.at for queue in queues], worst_run(result.runs).stayed_at
    figures = {
        "plan": plan_as_read(plan, result.findings, result.setup.routes),
        "curve": evacuation_curves(named),
        "service": level_of_service_map(plan, crowding, pins, stayed_at),
    }
    if result.emptied and len(result.runs) > 1:
        figures["times"] = spread_of_times(named)
    values = {
        "hand": result.hand_calculation,
        "queues": queues,
        "replay": embedded(named),
        "named": named,
        "congested_m2": crowding.congested_m2(plan),
    }
    write_report(
        folder, "templates/run.html", _shared(result) | values, figures | emergency_figures(result)
    )


def write_comparison_report(folder: Path, comparison: Comparison) -> None:
    ca, sfm, plan = comparison.ca, comparison.sfm, comparison.ca.plan
    named = wording.by_model(comparison)
    place = comparison.divergence
    pins = [(place.queue or place.last_exit).at] if place else []
    change = sfm.crowding.peak_density - ca.crowding.peak_density
    figures = {
        "plan": plan_as_read(plan, ca.findings, ca.setup.routes),
        "curve": evacuation_curves(named),
        "difference": density_change_map(plan, change, pins),
    }
    width_in = HALF_IN if len(plan.sheets) == 1 else WIDE_IN
    for model, result in comparison.results.items():
        crowding, stayed_at = result.crowding, worst_run(result.runs).stayed_at
        figures[f"density-{model}"] = level_of_service_map(plan, crowding, (), stayed_at, width_in)
    if comparison.emptied and len(ca.runs) > 1:
        figures["times"] = spread_of_times(named)
    values = {"comparison": comparison, "named": named, "hand": comparison.hand_calculation}
    values["replay"] = embedded(named)
    write_report(
        folder, "templates/compare.html", _shared(ca) | values, figures | emergency_figures(ca, sfm)
    )


def _shared(result: Result) -> dict[str, Any]:
    return {
        "title": result.scenario.title,
        "result": result,
        "say": wording,
        "assumptions": assumptions(result),
        "assessment": assessment,
        "emergency": emergency_rows(result),
        "remarks": remarks,
        "window_s": WINDOW_S,
    }
