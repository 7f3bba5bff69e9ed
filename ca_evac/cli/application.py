"""The commands, gathered into one program."""

import importlib
import pkgutil
from collections.abc import Sequence
from typing import Annotated

import typer

from ca_evac.cli import commands


def application(words: Sequence[str] = ()) -> typer.Typer:
    """With the command that `words` begin with, or else with all, which takes longer."""
    app = typer.Typer(
        callback=_about,
        rich_markup_mode=None,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
    )
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in set(words[:1]).intersection(names) or names:
        app.command()(getattr(importlib.import_module(f"{commands.__name__}.{name}"), name))
    return app


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"ca-evac {version('ca-evac')}")
        raise typer.Exit


def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """How long does a building take to empty, where does it jam, and does a change help?"""
