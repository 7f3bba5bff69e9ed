"""`ca-evac run`."""

from typing import Annotated

import typer

from ca_evac.cli import SOMEONE_INSIDE
from ca_evac.cli.options import (
    AsJson,
    Input,
    Jobs,
    NoReport,
    Out,
    Scheduler,
    Settings,
    with_scenario_options,
)


@with_scenario_options
def run(
    source: Input,
    *,
    settings: Settings,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Out = None,
    no_report: NoReport = False,
    trajectories: Annotated[
        bool, typer.Option("--trajectories", help="Also write a typical run's trajectories.")
    ] = False,
    video: Annotated[
        str | None, typer.Option(metavar="gif|mp4", help="Also save a typical run as a film.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Evacuate a plan many times, and report."""
    from ca_evac.scenario import load

    scenario = load(source, **settings)

    from ca_evac.cli.destination import destination
    from ca_evac.cli.status import working
    from ca_evac.errors import InputError
    from ca_evac.output import limits
    from ca_evac.output.replay import require_video
    from ca_evac.output.saving import file_names, save
    from ca_evac.output.summary import summary, to_json
    from ca_evac.output.terminal import run_text
    from ca_evac.studies.ensemble import run_ensemble
    from ca_evac.studies.preparation import inspect

    film, files = require_video(video), bool(out or not as_json)
    report = files and not no_report
    names = file_names(scenario, report, trajectories, film)
    folder = destination(out, as_json, scenario.picture.stem, "run", names)
    if not folder and (trajectories or film):
        option = "--trajectories" if trajectories else "--video"
        raise InputError(f"--json writes no files, so {option} needs --out DIR as well.")
    with working() as progress:
        inspection = inspect(scenario)
        if trajectories and (refusal := limits.too_large(limits.expected_rows(inspection))):
            raise refusal
        result = run_ensemble(inspection, jobs, report, progress, scheduler)
        refusal = limits.too_large(limits.rows(result)) if trajectories else None
        if folder:
            save(
                result, folder, report=report, trajectories=trajectories and not refusal, video=film
            )
        queues = result.queues if report else []
        text = to_json(summary(result)) if as_json else run_text(result, queues, folder)
    typer.echo(text, nl=False)
    if refusal:
        raise InputError(f"{refusal} The other results were written.")
    if not result.emptied:
        raise typer.Exit(SOMEONE_INSIDE)
