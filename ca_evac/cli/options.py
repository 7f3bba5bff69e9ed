"""The options that commands share. Nothing here is slow to import."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

Command = Callable[..., None]
Settings = dict[str, Any]

Input = Annotated[
    str,
    typer.Argument(metavar="INPUT", help="A picture, a scenario .toml, or a bundled map's name."),
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Where results go. Default: a new NAME-results.")
]
Jobs = Annotated[int | None, typer.Option(min=1, metavar="J", help="Threads. Default: all cores.")]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on this dask.distributed cluster, not on threads."),
]
AsJson = Annotated[
    bool, typer.Option("--json", help="Print the summary alone; write files only with --out.")
]
NoReport = Annotated[bool, typer.Option("--no-report", help="Leave out the HTML and the figures.")]
Precision = Annotated[
    float | None,
    typer.Option(
        metavar="PERCENT",
        help="Add runs until an interval is within this of the time. Default: 0.5.",
    ),
]
MaxRuns = Annotated[
    int | None,
    typer.Option(metavar="R", help="The most runs of a variant. Default: by model and crowd."),
]

# Scenario keys, each with its placeholder (None for a switch) and its help. The scenario checks
# the values, so options, files and Python get the same messages.
_SCENARIO_KEYS = {
    "scale": ("M", "Metres per pixel."),
    "width": ("M", "The whole picture's width in metres, instead of --scale."),
    "page": ("N", "The page of a PDF, from 1."),
    "drawing_scale": ("1:N", "A PDF's drawing scale, such as 1:100, instead of --scale."),
    "invert": (None, "The walls are light on a dark ground."),
    "exit_color": ("C", "The exits' colour, by name or #rrggbb. Default: green."),
    "start_color": ("C", "The start areas' colour. Default: blue."),
    "exit_at": ("X1,Y1,X2,Y2", "An exit along this line, in pixels. Repeatable."),
    "ignore_cut_off": (None, "Much of the floor reaches no exit, and that is meant."),
    "people": ("N", "How many people there are."),
    "density": ("D", "People per square metre, instead of --people."),
    "speed": ("V", "Everyone's free speed in m/s. Default: 1.34 +- 0.26."),
    "pre_movement": ("P", "Seconds, or office, hospital or dwelling-night. Default: none."),
    "profile": ("NAME", "adult (the default), older, child, impaired, wheelchair, imo or rimea."),
    "exit_choice": ("nearest|quickest", "Quickest weighs the queues. Default: nearest."),
    "detection": ("S", "Seconds from ignition to the alarm, for the RSET."),
    "aset": ("S", "The available safe egress time in seconds, from ignition."),
    "model": ("ca|sfm", "Cellular automaton (the default) or social force model."),
    "calibration": ("design|lab|paper", "Default: design."),
    "hardness": ("A", "The CA's hardness between people, instead of the calibration's."),
    "time_limit": ("S", "Simulated seconds after which a run is given up. Default: 14400."),
    "runs": ("R", "Default: 100 for the CA, fewer for the SFM or a very large crowd."),
    "converge": (None, "Add runs until the 95th percentile is known to within 2%."),
    "seed": ("S", "Run k depends on the scenario, S and k alone. Default: 1."),
}


def with_scenario_options(command: Command) -> Command:
    """Put the scenario's options in the place of a command's keyword `settings`."""
    shared = []
    for key, (placeholder, text) in _SCENARIO_KEYS.items():
        kind = list[str] | None if key == "exit_at" else str | None if placeholder else bool
        option = typer.Option("--" + key.replace("_", "-"), metavar=placeholder, help=text)
        shared.append(
            inspect.Parameter(
                key,
                inspect.Parameter.KEYWORD_ONLY,
                default=None if placeholder else False,
                annotation=Annotated[kind, option],
            )
        )

    def settings(**values: Any) -> Settings:
        return {key: value for key, value in values.items() if value not in (None, False, [])}

    return gathering(command, "settings", shared, settings)


def gathering(
    command: Command, keyword: str, shared: list[inspect.Parameter], gather: Callable[..., Any]
) -> Command:
    """A command with the `shared` options in the place of `keyword`, which gets them gathered."""

    @functools.wraps(command)
    def gathered(**given: Any) -> None:
        values = {option.name: given.pop(option.name) for option in shared}
        command(**given, **{keyword: gather(**values)})

    own = inspect.signature(command).parameters.values()
    parameters = [new for old in own for new in (shared if old.name == keyword else [old])]
    gathered.__dict__["__signature__"] = inspect.Signature(parameters)
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gathered
