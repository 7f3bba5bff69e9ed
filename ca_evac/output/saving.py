"""The files of an ensemble or a comparison. Figures and exports are imported only if wanted."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ca_evac.output import limits
from ca_evac.output.emergency import emergency_figure_names
from ca_evac.output.replay import Video, require_video
from ca_evac.output.summary import comparison_summary, summary, to_json
from ca_evac.output.tables import write_people
from ca_evac.scenario import Scenario, to_toml
from ca_evac.store import replacing
from ca_evac.studies.compare import Comparison
from ca_evac.studies.ensemble import Result

_RUN_REPORT = ["report.html", "plan.png", "curve.png", "times.png", "service.png"]
_TRAJECTORIES = ["trajectories.txt", "trajectories.sqlite"]
_COMPARISON = ["summary.json", "people-ca.csv", "people-sfm.csv", "scenario.toml"]
_COMPARISON_REPORT = [*_RUN_REPORT[:4], "density-ca.png", "density-sfm.png", "difference.png"]


def file_names(
    scenario: Scenario, report: bool, trajectories: bool, video: Video | None = None
) -> list[str]:
    always = ["summary.json", "people.csv", "scenario.toml"]
    return (
        always
        + (_RUN_REPORT + _emergency_files(scenario, scenario.model)) * report
        + _TRAJECTORIES * trajectories
        + [f"replay.{video}"] * bool(video)
    )


def comparison_file_names(scenario: Scenario, report: bool) -> list[str]:
    return _COMPARISON + (_COMPARISON_REPORT + _emergency_files(scenario, "ca", "sfm")) * report


def _emergency_files(scenario: Scenario, *models: str) -> list[str]:
    return [f"{name}.png" for name in emergency_figure_names(scenario, *models)]


def save(
    result: Result,
    folder: str | os.PathLike[str],
    *,
    report: bool = True,
    trajectories: bool = False,
    video: Video | None = None,
) -> Path:
    """Write the results into `folder`, in place of earlier ones, and return it."""
    if trajectories and (refusal := limits.too_large(limits.rows(result))):
        raise refusal
    require_video(video)
    with replacing(Path(folder), "run") as new:
        (new / "summary.json").write_text(to_json(summary(result)), "utf-8")
        _write_scenario(new, result, Path(folder))
        write_people(new / "people.csv", result)
        if trajectories:
            _write_trajectories(new, result)
        if report:
            from ca_evac.output.pages import write_run_report

            write_run_report(new, result)
        if video:
            from ca_evac.output.replay.video import write_video

            write_video(new / f"replay.{video}", result)
    return Path(folder)


def save_comparison(
    comparison: Comparison, folder: str | os.PathLike[str], *, report: bool = True
) -> Path:
    """Write a comparison into `folder`, in place of an earlier one, and return it."""
    with replacing(Path(folder), "compare") as new:
        (new / "summary.json").write_text(to_json(comparison_summary(comparison)), "utf-8")
        _write_scenario(new, comparison.ca, Path(folder))
        for model, result in comparison.results.items():
            write_people(new / f"people-{model}.csv", result)
        if report:
            from ca_evac.output.pages import write_comparison_report

            write_comparison_report(new, comparison)
    return Path(folder)


def _write_trajectories(new: Path, result: Result) -> None:
    """SQLite takes longest, so it stays on the thread that Ctrl-C interrupts."""
    from ca_evac.output.exports import write_sqlite, write_text

    paths = result.trajectories()
    with ThreadPoolExecutor(1) as beside:
        text = beside.submit(write_text, new / "trajectories.txt", paths, result.plan)
        write_sqlite(new / "trajectories.sqlite", paths, result.plan)
        text.result()


def _write_scenario(new: Path, result: Result, folder: Path) -> None:
    scenario = result.scenario.replace(runs=len(result.runs))
    (new / "scenario.toml").write_text(to_toml(scenario, folder), "utf-8")
