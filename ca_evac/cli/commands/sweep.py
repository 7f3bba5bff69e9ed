"""`ca-evac sweep`."""

from typing import Annotated

import typer

from ca_evac.cli.options import Input, Settings, with_scenario_options
from ca_evac.cli.studying import Studying, listed, with_study_options
from ca_evac.errors import InputError


@with_scenario_options
@with_study_options
def sweep(
    source: Input,
    *,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=V,V", help="Such as people=100,200 or exits.E1.width=1:2:0.25. Repeatable."
        ),
    ] = None,
    close_each: Annotated[
        bool, typer.Option("--close-each", help="Shut each exit and stair in turn.")
    ] = False,
    settings: Settings,
    studying: Studying,
) -> None:
    """Vary any settings, or shut each exit and stair in turn."""
    from ca_evac.scenario import load

    stem, values = load(source, **settings).picture.stem, {}
    for text in vary or ():
        name, equals, given = text.rpartition("=")
        key = name.strip() if "." in name else name.strip().replace("-", "_")
        if not (key and equals) or key in values:
            raise InputError(f"--vary {text}: give each key once, as in --vary people=100,200.")
        values[key] = listed(f"--vary {key}", given)

    from ca_evac.studies.sweep import sweep as study

    studying.carry_out(study, stem, source=source, vary=values, close_each=close_each, **settings)
