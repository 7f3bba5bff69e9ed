"""A study's files. Figures are imported only if wanted."""

import os
from pathlib import Path

from ca_evac.output.studies.records import study_summary, write_runs, write_variants
from ca_evac.output.summary import to_json
from ca_evac.scenario import Scenario, to_toml
from ca_evac.store import replacing
from ca_evac.studies.advise import Advice
from ca_evac.studies.trials import Study

_FIGURES = {
    "diff": ("runs", "queues-a", "queues-b", "queues-change"),
    "obstacle": ("obstacles", "time", "flow"),
    "sweep": ("settings", "losses"),
    "advise": ("proposals", "savings"),
}


def file_names(kind: str, report: bool) -> list[str]:
    always = ["summary.json", "variants.csv", "runs.csv", *["best.toml"] * (kind == "advise")]
    return always + ["report.html", *(f"{name}.png" for name in _FIGURES[kind])] * report


def save_study(study: Study, folder: str | os.PathLike[str], *, report: bool = True) -> Path:
    """Write a study into `folder`, in place of an earlier one of its kind, and return it."""
    with replacing(Path(folder), study.kind) as new:
        (new / "summary.json").write_text(to_json(study_summary(study)), "utf-8")
        write_variants(new / "variants.csv", study)
        write_runs(new / "runs.csv", study)
        if best := _best(study):
            (new / "best.toml").write_text(to_toml(best, Path(folder)), "utf-8")
        if report:
            from ca_evac.output.studies.page import write_study_report

            write_study_report(new, study)
    return Path(folder)


def _best(study: Study) -> Scenario | None:
    proposals = study.proposals if isinstance(study, Advice) else []
    return next((p.candidate.variant.scenario for p in proposals if p.confirmed), None)
