"""summary.json: the answer, and what reproduces it."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import numpy as np

from ca_evac.analysis.assessment import CONVERGED_WITHIN, set_by_last_starter
from ca_evac.analysis.statistics import Difference
from ca_evac.analysis.stranded import stranded
from ca_evac.findings import Finding
from ca_evac.output.emergency import emergency_summary
from ca_evac.output.wording import has_pre_movement, verdict
from ca_evac.plan import Ground, Plan
from ca_evac.scenario import Scenario
from ca_evac.store.results import FORMAT
from ca_evac.studies.compare import Comparison
from ca_evac.studies.ensemble import Result, most_runs


def summary(result: Result) -> dict[str, Any]:
    """What `ca-evac run --json` prints."""
    scenario, time = result.scenario, result.evacuation_time
    stayed = [len(run.stayed_at) for run in result.runs]
    mean_exit = np.mean([run.exit_time.mean() for run in result.runs])
    return {
        "format": FORMAT,
        "model": scenario.model,
        "people": result.setup.people,
        "runs": len(result.runs),
        "seed": scenario.seed,
        "evacuation_time_s": asdict(time) if time else None,
        "includes_pre_movement": has_pre_movement(result),
        "mean_exit_time_s": float(mean_exit) if time else None,
        "assessment": asdict(result.assessment),
        "convergence": _convergence(result) if scenario.converge else None,
        "set_by_last_starter": set_by_last_starter(result.runs, result.hand_calculation),
        "stayed_inside": {
            "mean": float(np.mean(stayed)),
            "max": max(stayed),
            "worst_run": [asdict(group) for group in stranded(result.setup, result.runs)],
        },
        "endings": dict(Counter(run.ending for run in result.runs)),
        "cut_off_area_m2": float(result.plan.area_m2(Ground.CUT_OFF)),
        "exits": [asdict(use) for use in result.exits],
        "zones": [asdict(zone) for zone in result.zones],
        "lines": [asdict(line) for line in result.lines],
        "groups": [asdict(group) for group in result.groups],
        "emergency": emergency_summary(result),
        "hand_calculation": asdict(result.hand_calculation),
        **provenance(scenario, result.plan, result.findings),
    }


def provenance(scenario: Scenario, plan: Plan, findings: Sequence[Finding]) -> dict[str, Any]:
    """What reproduces a result, and what was doubtful about its scenario."""
    drawing = plan.sheets[0].drawing
    return {
        "findings": [asdict(finding) for finding in findings],
        "version": version("ca-evac"),
        "settings": scenario.model_dump(mode="json"),
        "scale_m_per_px": drawing.frame.scale,
        "picture_sha256": drawing.sha256,
        "sheets": sheets(plan),
    }


def interval(change: Difference | None) -> dict[str, float | None] | None:
    """Its ends are None for a single run."""
    if not change:
        return None
    return {end: s if np.isfinite(s) else None for end, s in vars(change).items()}


def sheets(plan: Plan) -> list[dict[str, Any]]:
    """Each floor's picture, and each stair: where it lies among the others."""
    return [
        {
            "name": sheet.name,
            "kind": "stair" if sheet.stair else "floor",
            "origin_m": sheet.offset_m,
            "box_m": [float(value) for value in sheet.box_m],
            "scale_m_per_px": None if sheet.stair else sheet.drawing.frame.scale,
            "picture_sha256": sheet.drawing.sha256 or None,
        }
        for sheet in plan.sheets
    ]


def _convergence(result: Result) -> dict[str, Any]:
    budget = most_runs(result.setup)
    return {"converged": result.converged, "within": CONVERGED_WITHIN, "most_runs": budget}


def comparison_summary(comparison: Comparison) -> dict[str, Any]:
    """Differences are SFM minus CA. An end of the interval is None for a single run."""
    found, distance, place = comparison.difference, comparison.curve_distance, comparison.divergence
    return {
        "format": FORMAT,
        "people": comparison.ca.setup.people,
        "runs": len(comparison.ca.runs),
        "seed": comparison.ca.scenario.seed,
        "verdict": comparison.verdict,
        "verdict_text": " ".join(verdict(comparison)),
        "difference_s": interval(found),
        "relative_difference": found and found.mean / comparison.movement_s,
        "curve_distance": distance and asdict(distance),
        "divergence": place and asdict(place),
        "hand_calculation": asdict(comparison.hand_calculation),
        "computing_time_s": {model: result.cpu_s for model, result in comparison.results.items()},
        **{model: summary(result) for model, result in comparison.results.items()},
    }


def to_json(values: dict[str, Any]) -> str:
    return json.dumps(values, indent=2, allow_nan=False) + "\n"
