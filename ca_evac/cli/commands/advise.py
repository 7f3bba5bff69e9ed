"""`ca-evac advise`."""

from typing import Annotated

import typer

from ca_evac.cli.options import Input, Settings, with_scenario_options
from ca_evac.cli.studying import Studying, with_study_options


@with_scenario_options
@with_study_options
def advise(
    source: Input,
    *,
    exit_width: Annotated[
        float | None, typer.Option(metavar="M", help="Of a new exit. Default: 1.2.")
    ] = None,
    widen_by: Annotated[
        float | None, typer.Option(metavar="M", help="What a door gains. Default: 0.6.")
    ] = None,
    candidates: Annotated[
        int | None, typer.Option(metavar="N", help="Places, and doors, to screen. Default: 24.")
    ] = None,
    settings: Settings,
    studying: Studying,
) -> None:
    """Find where to add an exit, and which door to widen."""
    from ca_evac.scenario import load

    stem = load(source, **settings).picture.stem
    search = {"exit_width": exit_width, "widen_by": widen_by, "candidates": candidates}

    from ca_evac.studies.advise import advise as study

    studying.carry_out(study, stem, source=source, **search, **settings)
