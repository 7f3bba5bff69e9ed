"""Verdicts as JSON, as text, as the table in the docs and as a report."""

import os
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from ca_evac.errors import InputError
from ca_evac.output.summary import to_json
from ca_evac.store import replacing
from ca_evac.store.results import FORMAT
from ca_evac.verification.cases import MODELS, Plot, Series
from ca_evac.verification.running import Verdict, Verification

KIND = "verify"
TOLERANCES = {"guideline": "the guideline's", "paper": "the paper's", "ours": "ours"}
BEGIN, END = "<!-- verification: begin -->", "<!-- verification: end -->"


def verification_summary(found: Verification) -> dict[str, Any]:
    """What `ca-evac verify --json` prints."""
    return {
        "format": FORMAT,
        "version": version("ca-evac"),
        "passed": found.passed,
        "cases": [
            {
                "name": case.name,
                "model": model,
                "criterion": case.criterion,
                "measured": outcome.measured,
                "passed": outcome.passed,
                "title": case.title,
                "set_up": case.set_up,
                "tolerance": case.tolerance,
                "features": case.features,
                "fitted": case.fitted,
                "plots": [
                    {
                        "x_label": plot.x_label,
                        "y_label": plot.y_label,
                        "ours": [_numbers(series) for series in plot.ours],
                        "reference": [_numbers(series) for series in plot.reference],
                    }
                    for plot in outcome.plots
                ],
            }
            for case, model, outcome in found.verdicts
        ],
    }


def _numbers(series: Series) -> dict[str, Any]:
    x, y = ([round(float(v), 4) if np.isfinite(v) else None for v in axis] for axis in series[1:])
    return {"label": series.label, "x": x, "y": y}


def line(verdict: Verdict) -> str:
    _, model, outcome = verdict
    return f"{'pass' if outcome.passed else 'FAIL'}  {model.upper():<3}  {outcome.measured}"


def tally(found: Verification) -> str:
    count, failed = len(found.verdicts), len(found.failures)
    return f"{count - failed} of {count} passed" + (f", {failed} failed." if failed else ".")


def verification_text(found: Verification, folder: Path | None) -> str:
    lines = []
    for suite in found.suites:
        lines += [suite.title]
        for case in suite.cases:
            lines += [f"  {case.name}  {case.title}: {case.criterion}"]
            lines += [f"    {line(verdict)}" for verdict in found.of(case)]
        lines += [""]
    failed = ", ".join(f"{case.name} ({model.upper()})" for case, model, _ in found.failures)
    lines += [f"{tally(found)} {failed}".strip(), *([f"Results: {folder}"] if folder else [])]
    return "\n".join(lines) + "\n"


def table(found: Verification) -> str:
    """Markdown."""
    lines = [tally(found)]
    for suite in found.suites:
        lines += ["", f"### {suite.title}", "", "| Case | Criterion | Tolerance | CA | SFM |"]
        lines += ["|---" * 5 + "|"]
        for case in suite.cases:
            measured = {
                model: f"{'Pass' if outcome.passed else '**Fail**'}: {outcome.measured}"
                for _, model, outcome in found.of(case)
            }
            cells = [
                f"`{case.name}` {case.title}" + f". *{case.features}*" * bool(case.features),
                case.criterion,
                TOLERANCES[case.tolerance],
                *(measured.get(model, "") for model in MODELS),
            ]
            lines += ["| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"]
    return "\n".join(lines)


def around_table(page: Path) -> tuple[str, str]:
    """A Markdown page's text before and after its table."""
    try:
        before, _, rest = page.read_text("utf-8").partition(BEGIN)
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"--table: {page} cannot be read as text. Give a Markdown file."
        ) from error
    _, end, after = rest.partition(END)
    if not end:
        raise InputError(f"--table: {page} has no place for it. Add the lines {BEGIN} and {END}.")
    if not os.access(page, os.W_OK):
        raise InputError(f"--table: {page} is read-only. Give a file that can be written to.")
    return before, after


def write_table(found: Verification, page: Path) -> None:
    before, after = around_table(page)
    page.write_text(f"{before}{BEGIN}\n{table(found)}\n{END}{after}", "utf-8")


def save_verification(
    found: Verification, folder: str | os.PathLike[str], *, report: bool = True
) -> Path:
    """Write summary.json and the report into `folder`, in place of earlier ones, and return it."""
    with replacing(Path(folder), KIND) as new:
        (new / "summary.json").write_text(to_json(verification_summary(found)), "utf-8")
        if report:
            _write_report(new, found)
    return Path(folder)


def _write_report(folder: Path, found: Verification) -> None:
    from ca_evac.output.report import templates, write_report
    from ca_evac.verification.figures import chart

    figures, charts = {}, dict[str, dict[str, Plot]]()
    for case in found.cases:
        if case.measure in found.pictures:
            figures[case.name] = found.pictures[case.measure]
        plots = {model: outcome.plots for _, model, outcome in found.of(case) if outcome.plots}
        charts[case.name] = {}
        for k, same in enumerate(zip(*plots.values(), strict=True), 1):
            figures[f"{case.name}-plot-{k}"] = chart(dict(zip(plots, same, strict=True)))
            charts[case.name][f"{case.name}-plot-{k}"] = same[0]
    template: Any = templates().from_string((files(__package__) / "report.html").read_text("utf-8"))
    values = {"found": found, "charts": charts, "tally": tally(found), "tolerances": TOLERANCES}
    write_report(folder, template, values | {"title": "Standard tests and experiments"}, figures)
