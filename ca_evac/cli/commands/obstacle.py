"""`ca-evac obstacle`."""

from typing import Annotated

import typer

from ca_evac.cli.options import Input, Settings, with_scenario_options
from ca_evac.cli.studying import Studying, listed, with_study_options


@with_scenario_options
@with_study_options
def obstacle(
    source: Input,
    *,
    exit_name: Annotated[
        str | None, typer.Option("--exit", metavar="NAME", help="Needed if there are several.")
    ] = None,
    shapes: Annotated[
        str | None,
        typer.Option(metavar="S,S", help="Of pillar, pair and barrier. Default: pillar."),
    ] = None,
    sizes: Annotated[
        str | None, typer.Option(metavar="M,M", help="Diameters, or lengths. Default: 0.5,1.")
    ] = None,
    distances: Annotated[
        str | None, typer.Option(metavar="M,M", help="Clear, from the exit. Default: 0.8,1.2,2.")
    ] = None,
    offsets: Annotated[
        str | None, typer.Option(metavar="M,M", help="To the right, leaving. Default: 0,0.5.")
    ] = None,
    speeds: Annotated[
        str | None, typer.Option(metavar="V,V", help="In m/s. Default: the scenario's and 4.")
    ] = None,
    settings: Settings,
    studying: Studying,
) -> None:
    """Try pillars and barriers before an exit.

    Both models, the `paper` calibration and a running crowd are tried too, unless --model,
    --calibration or --speed is given. A list may hold ranges, as in 0.5:2:0.25.
    """
    from ca_evac.scenario import load

    stem = load(source, **settings).picture.stem
    texts = {
        "shapes": shapes,
        "sizes": sizes,
        "distances": distances,
        "offsets": offsets,
        "speeds": speeds,
    }
    grid = {key: listed(f"--{key}", text) for key, text in texts.items()}

    from ca_evac.studies.obstacle import obstacle as study

    studying.carry_out(study, stem, source=source, exit=exit_name, **grid, **settings)
