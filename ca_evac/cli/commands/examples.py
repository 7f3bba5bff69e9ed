"""`ca-evac examples`."""

from pathlib import Path
from typing import Annotated

import typer


def examples(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Copy the maps into this folder.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Copy this map alone. Repeatable.")
    ] = None,
) -> None:
    """List the bundled maps, or copy them to a folder."""
    from ca_evac import scenario

    if folder or only:
        for path in scenario.copy_examples(folder or Path(), only or ()):
            typer.echo(path)
        return
    for name in scenario.examples():
        example = scenario.load(scenario.examples()[name])
        people = example.people or sum(group.people or 0 for group in example.groups)
        typer.echo(f"{name:<25}{example.title}, {people:,} people")
    typer.echo("\nRun one: ca-evac run room\nCopy them to change them: ca-evac examples DIR")
