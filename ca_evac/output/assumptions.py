"""What a result rests on, as the rows of a table."""

import numpy as np

from ca_evac.crowd.spots import start_area_m2
from ca_evac.output import wording
from ca_evac.studies.ensemble import Result

_CALIBRATIONS = {
    "design": "door flows of 1.05 to 1.33 persons/s per metre of clear width, as used in design",
    "lab": "fit adults in laboratory trials, who pass doors much faster than design allows",
    "paper": "the published rules, which are not fitted to real door flows; not for design",
}


def assumptions(result: Result) -> dict[str, str]:
    scenario, plan, runs = result.scenario, result.plan, result.runs[:20]
    speed = np.concatenate([run.speed for run in runs])
    delay = np.concatenate([run.start_time for run in runs])
    where = "the start areas" if plan.starts else "all indoor floor that reaches an exit"
    calibration = f"{scenario.calibration}: {_CALIBRATIONS[scenario.calibration]}."
    if scenario.hardness is not None:
        calibration += f" The automaton's hardness was set to {scenario.hardness:g} instead."
    frame = plan.sheets[0].drawing.frame
    return {
        "Plan": f"{scenario.picture.name}, {frame.columns:,} by {frame.rows:,} pixels of "
        f"{frame.scale:.4g} m. SHA-256 begins {plan.sheets[0].drawing.sha256[:12]}.",
        "People": f"{result.setup.people:,}, placed anew in each run over {where} "
        f"({start_area_m2(plan):,.0f} m²).",
        "Free speed": _range(speed.mean(), speed.min(), speed.max(), ".2f", "m/s"),
        "Pre-movement": _range(delay.mean(), delay.min(), delay.max(), ",.0f", "s")
        if delay.any()
        else "None.",
        "Way out": "Everyone knows the building, and takes the shortest walk to an open exit."
        if len(result.setup.routes.each) == 1
        else "As the scenario's choice of exits says.",
        "Calibration": calibration,
        "Not modelled": "Detection and alarm, fire and smoke, falls, and opening doors.",
        "To repeat it": f"{wording.counted(len(result.runs), 'run')} with seed {scenario.seed}. "
        "scenario.toml, written with this report, holds the settings.",
    }


def _range(mean: float, low: float, high: float, form: str, unit: str) -> str:
    if low == high:
        return f"{mean:{form}} {unit} for everyone."
    return f"{mean:{form}} {unit} on average, from {low:{form}} to {high:{form}}."
