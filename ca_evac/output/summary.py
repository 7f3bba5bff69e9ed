"""summary.json: the answer, and what reproduces it."""

import json
from collections import Counter
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import numpy as np

from ca_evac.plan import Ground
from ca_evac.studies.ensemble import Result

FORMAT = 1


def summary(result: Result) -> dict[str, Any]:
    scenario, time = result.scenario, result.evacuation_time
    stayed = [len(run.stayed_at) for run in result.runs]
    mean_exit = np.mean([run.exit_time.mean() for run in result.runs])
    drawing = result.plan.sheets[0].drawing
    return {
        "format": FORMAT,
        "model": scenario.model,
        "people": result.setup.people,
        "runs": len(result.runs),
        "seed": scenario.seed,
        "evacuation_time_s": asdict(time) if time else None,
        "includes_pre_movement": any(run.start_time.any() for run in result.runs),
        "mean_exit_time_s": float(mean_exit) if time else None,
        "stayed_inside": {"mean": float(np.mean(stayed)), "max": max(stayed)},
        "endings": dict(Counter(run.ending for run in result.runs)),
        "cut_off_area_m2": float(result.plan.area_m2(Ground.CUT_OFF)),
        "exits": [asdict(use) for use in result.exits],
        "findings": [asdict(finding) for finding in result.findings],
        "version": version("ca-evac"),
        "settings": scenario.model_dump(mode="json"),
        "scale_m_per_px": drawing.frame.scale,
        "picture_sha256": drawing.sha256,
    }


def to_json(values: dict[str, Any]) -> str:
    return json.dumps(values, indent=2, allow_nan=False) + "\n"
