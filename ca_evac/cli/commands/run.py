"""`ca-evac run`."""

from typing import Annotated

import typer

from ca_evac.cli.options import (
    SOMEONE_INSIDE,
    AsJson,
    Input,
    Jobs,
    NoReport,
    Out,
    Settings,
    with_scenario_options,
)


@with_scenario_options
def run(
    source: Input,
    *,
    settings: Settings,
    jobs: Jobs = None,
    out: Out = None,
    no_report: NoReport = False,
    trajectories: Annotated[
        bool, typer.Option("--trajectories", help="Also write a typical run's trajectories.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Evacuate a plan many times, and report."""
    from ca_evac.scenario import load

    scenario = load(source, **settings)

    from ca_evac import store
    from ca_evac.cli.status import working
    from ca_evac.output.saving import file_names, save
    from ca_evac.output.summary import summary, to_json
    from ca_evac.studies import ensemble

    folder = out or (None if as_json else store.unused_folder(scenario.picture.stem))
    if folder:
        store.guard(folder, "run", file_names(not no_report, trajectories))
    with working() as progress:
        maps = bool(folder) and not no_report
        result = ensemble.run(scenario, jobs=jobs, maps=maps, progress=progress)
        if folder:
            save(result, folder, report=not no_report, trajectories=trajectories)
    typer.echo(to_json(summary(result)), nl=False)
    if not result.emptied:
        raise typer.Exit(SOMEONE_INSIDE)
