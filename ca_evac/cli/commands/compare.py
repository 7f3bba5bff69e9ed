"""`ca-evac compare`."""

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
from ca_evac.errors import InputError


@with_scenario_options
def compare(
    source: Input,
    *,
    settings: Settings,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Out = None,
    no_report: NoReport = False,
    as_json: AsJson = False,
) -> None:
    """Run both models on the same crowds, beside a hand calculation."""
    from ca_evac.scenario import load

    if "model" in settings:
        raise InputError("compare runs both models. Leave out --model, or use `ca-evac run`.")
    scenario = load(source, **settings)

    from ca_evac.cli.destination import destination
    from ca_evac.cli.status import working
    from ca_evac.output.saving import comparison_file_names, save_comparison
    from ca_evac.output.summary import comparison_summary, to_json
    from ca_evac.output.terminal import comparison_text
    from ca_evac.studies.compare import compare as compared

    names = comparison_file_names(scenario, not no_report)
    folder = destination(out, as_json, scenario.picture.stem, "compare", names)
    with working() as progress:
        found = compared(scenario, jobs=jobs, progress=progress, scheduler=scheduler)
        if folder:
            save_comparison(found, folder, report=not no_report)
        text = to_json(comparison_summary(found)) if as_json else comparison_text(found, folder)
    typer.echo(text, nl=False)
    if not found.emptied:
        raise typer.Exit(SOMEONE_INSIDE)
