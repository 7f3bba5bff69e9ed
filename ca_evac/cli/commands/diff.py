"""`ca-evac diff`."""

from typing import Annotated

import typer

from ca_evac.cli.options import Settings, with_scenario_options
from ca_evac.cli.studying import Studying, with_study_options


@with_scenario_options
@with_study_options
def diff(
    a: Annotated[
        str,
        typer.Argument(metavar="A", help="A picture, a scenario .toml, or a bundled map's name."),
    ],
    b: Annotated[
        str,
        typer.Argument(metavar="B", help="The design to compare with A. Options apply to both."),
    ],
    *,
    settings: Settings,
    studying: Studying,
) -> None:
    """Is design B better than design A?"""
    from ca_evac.scenario import load

    first, second = load(a, **settings), load(b, **settings)

    from ca_evac.studies.diff import diff as study

    studying.carry_out(study, second.picture.stem, a=first, b=second)
