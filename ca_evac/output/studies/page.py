"""A study's report."""

from collections.abc import Iterator
from functools import singledispatch
from pathlib import Path

from matplotlib.figure import Figure

from ca_evac.output.report import write_report
from ca_evac.output.studies import charts, heat, places
from ca_evac.output.studies.accounts import account
from ca_evac.output.studies.phrases import closing_notes
from ca_evac.studies.advise import Advice
from ca_evac.studies.diff import Diff
from ca_evac.studies.obstacle import ObstacleStudy
from ca_evac.studies.sweep import Sweep
from ca_evac.studies.trials import Study

Shown = Iterator[tuple[str, Figure, str]]  # a name, the figure and its caption

_KINDS = {
    "diff": "Design A against design B",
    "obstacle": "Obstacle study",
    "sweep": "Sweep",
    "advise": "Where to add or widen an exit",
}
_MOST_ROWS = 300


def write_study_report(folder: Path, study: Study) -> None:
    told, shown = account(study), list(_figures(study))
    scenarios = [study.record.scenario, *([study.b] if isinstance(study, Diff) else [])]
    values = {
        "title": " against ".join(dict.fromkeys(scenario.title for scenario in scenarios)),
        "heading": _KINDS[study.kind],
        "account": told,
        "emptied": study.emptied_as_asked,
        "captions": {name: caption for name, _, caption in shown},
        "notes": [*told.notes, *closing_notes(study)],
        "findings": study.record.findings,
        "most_rows": _MOST_ROWS,
    }
    figures = {name: figure for name, figure, _ in shown}
    write_report(folder, "studies/templates/study.html", values, figures)


@singledispatch
def _figures(study: Study) -> Shown:
    raise TypeError(f"{type(study).__name__} is not a study")


@_figures.register
def _diff(study: Diff) -> Shown:
    if study.difference_s:
        yield "runs", charts.run_times(study.trials[0]), "How the runs of each design are spread."
    if study.queues.shift_m:
        caption = "Where B loses more time than A (red) or less (blue), on A's plan."
        yield "queues-change", places.queue_change(study), f"{caption} Numbers mark the queues."
    for side, figure in zip("ab", places.queue_maps(study), strict=True):
        yield f"queues-{side}", figure, f"Time lost against walking freely in {side.upper()}."


@_figures.register
def _obstacle(study: ObstacleStudy) -> Shown:
    legend = (
        "against no obstacle, in %. Only changes whose 95% interval leaves out zero are coloured, "
        "some by chance, as a panel's cells share one baseline. A frame marks the one tried "
        "again on fresh seeds, and * a disagreement between the models."
    )
    yield "time", heat.obstacle_map(study, flow=False), f"Change in evacuation time {legend}"
    yield "flow", heat.obstacle_map(study, flow=True), "The same for the flow through the exit."
    yield "obstacles", places.obstacles(study), "Every obstacle tried, at its true size."


@_figures.register
def _sweep(study: Sweep) -> Shown:
    if any(trial.after and trial.after.emptied for trial in study.settings):
        yield "settings", charts.response(study), "Mean time, with its 95% interval."
    if study.closures:
        caption = "What the loss of a way out costs, with its 95% interval."
        yield "losses", charts.changes([(t.variant.label, [t]) for t in study.closures]), caption


@_figures.register
def _advice(study: Advice) -> Shown:
    caption = "Ranked proposals with the seconds each saves, and what screening gave elsewhere."
    yield "proposals", places.proposals(study), caption
    if study.proposals:
        rows = [
            (f"{k}. {proposal.candidate.variant.label}", [proposal.ca, proposal.sfm])
            for k, proposal in enumerate(study.proposals, 1)
        ]
        yield "savings", charts.changes(rows), "Each proposal on fresh seeds, with its interval."
