"""The `ca-evac` command. Each command imports what is slow only once it runs."""

import importlib
import pkgutil
import sys

import typer

from ca_evac.cli import commands
from ca_evac.cli.options import BAD_INPUT
from ca_evac.errors import InputError

app = typer.Typer(
    rich_markup_mode=None,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


@app.callback()
def _about() -> None:
    """How long does a building take to empty, where does it jam, and does a change help?"""


for _, _name, _ in pkgutil.iter_modules(commands.__path__):
    app.command()(getattr(importlib.import_module(f"{commands.__name__}.{_name}"), _name))


def main() -> None:
    try:
        app()
    except InputError as error:
        typer.echo(str(error), err=True)
        sys.exit(BAD_INPUT)
