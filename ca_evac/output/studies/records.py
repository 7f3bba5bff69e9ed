"""A study for programs: summary.json, and tidy tables of its variants and of its runs."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from functools import singledispatch
from pathlib import Path
from typing import Any

from ca_evac.output.studies.accounts import account, queue_verdict
from ca_evac.output.summary import interval, provenance
from ca_evac.output.tables import write_csv
from ca_evac.store.results import FORMAT, as_text
from ca_evac.studies.advise import Advice
from ca_evac.studies.diff import Diff
from ca_evac.studies.obstacle import ObstacleStudy
from ca_evac.studies.sweep import Sweep
from ca_evac.studies.trials import Sample, Study, Trial

Values = dict[str, Any]


def study_summary(study: Study) -> Values:
    """Differences are a variant minus its baseline. An interval's ends are None for one run."""
    record = study.record
    return {
        "format": FORMAT,
        "study": study.kind,
        "answer": " ".join(account(study).answer),
        "people": record.people,
        "seed": record.scenario.seed,
        **_particulars(study),
        "variants": [row for _, row in _rows(study)],
        "everyone_out": study.emptied,
        "budget": asdict(record.budget),
        "runs_made": record.runs_made,
        "runs_resumed": record.runs_resumed,
        **provenance(record.scenario, record.plan, record.findings),
    }


def write_variants(path: Path, study: Study) -> None:
    rows = [_flat(row) for _, row in _rows(study)]
    header = list(dict.fromkeys(key for row in sorted(rows, key=len)[::-1] for key in row))
    cells = ([_cell(row.get(key)) for key in header] for row in rows)
    write_csv(path, [as_text(key) for key in header or ["variant"]], cells)


def write_runs(path: Path, study: Study) -> None:
    header = ["variant", "run", "time_s", "baseline_time_s", "mean_exit_time_s", "stayed_inside"]
    rows = (
        [row["variant"], run, *map(_cell, times), int(stayed)]
        for trial, row in _rows(study)
        if (after := trial.after) and trial.before
        for run, (*times, stayed) in enumerate(
            zip(
                after.time_s, trial.before.time_s, after.mean_exit_time_s, after.stayed, strict=True
            )
        )
    )
    write_csv(path, header, rows)


def _rows(study: Study) -> Iterator[tuple[Trial, Values]]:
    for number, trial in enumerate((*study.trials, *study.confirmations), 1):
        scenario, after = trial.variant.scenario, trial.after
        row = {
            "variant": number,
            "stage": "first" if number <= len(study.trials) else "confirmation",
            "label": trial.variant.label,
            "model": scenario.model,
            "calibration": scenario.calibration,
            "seed": scenario.seed,
            "people": after and after.layout.people,
            **trial.variant.factors,
            "runs": trial.runs,
            "baseline_time_s": trial.before and trial.before.mean_s,
            "time_s": after and after.mean_s,
            "difference_s": interval(trial.difference_s),
            "difference_percent": interval(trial.percent),
        }
        if isinstance(study, ObstacleStudy):
            row["flow_percent"] = interval(trial.flow_percent(study.exit.name))
        row |= {
            "confidence": trial.confidence,
            "most_stayed_inside": after and int(after.stayed.max()),
            "cut_off_area_m2": after and after.layout.cut_off_m2,
            "verdict": trial.verdict,
            "failure": trial.failure,
        }
        yield trial, row


@singledispatch
def _particulars(study: Study) -> Values:
    raise TypeError(f"{type(study).__name__} is not a study")


@_particulars.register
def _diff(study: Diff) -> Values:
    trial = study.trials[0]
    assert trial.before and trial.after
    queues = [
        {
            "at": queue.at,
            "place": queue.place,
            "lost_s_a": queue.before,
            "lost_s_b": queue.after,
            "difference_s": interval(queue.change),
            "verdict": queue_verdict(queue),
        }
        for queue in study.queues.changes
    ]
    return {
        "runs": trial.runs,
        "difference_s": interval(study.difference_s),
        "verdict": trial.verdict,
        "cautions": study.cautions,
        "a": _side(trial.before),
        "b": _side(trial.after) | provenance(study.b, study.b_plan, study.b_findings),
        "queues": queues,
    }


def _side(sample: Sample) -> Values:
    return {
        "people": sample.layout.people,
        "time_s": sample.mean_s,
        "most_stayed_inside": int(sample.stayed.max()),
        "cut_off_area_m2": sample.layout.cut_off_m2,
        "flow_per_s": {n: float(sample.flow_per_s(n).mean()) for n in sample.layout.reach_m2},
    }


@_particulars.register
def _obstacle(study: ObstacleStudy) -> Values:
    return {
        "exit": study.exit.name,
        "conditions": [
            panel.condition._asdict() | {"best": panel.confirmation and _brief(panel.confirmation)}
            for panel in study.panels
        ],
        "disagreements": [
            {"calibration": d.ca.variant.base.calibration, "ca": _brief(d.ca), "sfm": _brief(d.sfm)}
            for d in study.disagreements
        ],
    }


@_particulars.register
def _sweep(study: Sweep) -> Values:
    return {"varied": study.keys, "losses": [_brief(trial) for trial in study.closures]}


@_particulars.register
def _advice(study: Advice) -> Values:
    proposals = [
        {
            "label": proposal.candidate.variant.label,
            **proposal.candidate.variant.factors,
            "confirmed": proposal.confirmed,
            "saves_s": proposal.saves_s,
            "ca_difference_s": interval(proposal.ca.difference_s),
            "sfm_difference_s": interval(proposal.sfm.difference_s),
        }
        for proposal in study.proposals
    ]
    return {"proposals": proposals}


def _brief(trial: Trial) -> Values:
    found = {"difference_s": interval(trial.difference_s), "verdict": trial.verdict}
    return {"label": trial.variant.label, **trial.variant.factors, **found}


def _flat(row: Values) -> Values:
    flat: Values = {}
    for key, value in row.items():
        if key in ("difference_s", "difference_percent", "flow_percent"):
            ends = {"mean": key, "low": f"{key}_low", "high": f"{key}_high"}
            flat |= {column: value and value[end] for end, column in ends.items()}
        else:
            flat[key] = value
    return flat


def _cell(value: object) -> object:
    if isinstance(value, float):
        return None if math.isnan(value) else round(float(value), 4)
    return as_text(value) if isinstance(value, str) else value
