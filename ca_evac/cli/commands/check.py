"""`ca-evac check`."""

from pathlib import Path

import typer

from ca_evac.cli import BAD_INPUT
from ca_evac.cli.options import AsJson, Input, Out, Settings, with_scenario_options


@with_scenario_options
def check(source: Input, *, settings: Settings, out: Out = None, as_json: AsJson = False) -> None:
    """Show how a plan was read, and what is wrong or doubtful."""
    from ca_evac.scenario import load

    scenario = load(source, **settings)

    from ca_evac import store
    from ca_evac.cli.status import working
    from ca_evac.findings import RefusedError
    from ca_evac.output import inspection
    from ca_evac.output.summary import to_json

    folder = out or (None if as_json else Path(f"{scenario.picture.stem}-check"))
    if folder:
        store.guard(folder, "check", [inspection.PICTURE, inspection.SUMMARY])
    with working():
        read = inspection.check(scenario)
        picture = inspection.save_check(read, folder) if folder else None
        summary = inspection.check_summary(read)
    typer.echo(to_json(summary) if as_json else inspection.check_text(read, picture), nl=False)
    if as_json and not read.runnable:
        raise RefusedError(scenario.picture.name, read.findings)
    if not read.runnable:
        raise typer.Exit(BAD_INPUT)
