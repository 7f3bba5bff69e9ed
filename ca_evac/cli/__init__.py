"""The `ca-evac` command. Each command imports what is slow only once it runs."""

import errno
import gc
import importlib
import io
import os
import pkgutil
import sys
from contextlib import suppress
from typing import Annotated

import typer

from ca_evac.cli import commands
from ca_evac.cli.interrupts import ending_on_interrupt
from ca_evac.cli.options import BAD_INPUT
from ca_evac.errors import InputError
from ca_evac.output.text import printable

_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # imports make many objects, and next to no garbage

app = typer.Typer(
    rich_markup_mode=None,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"ca-evac {version('ca-evac')}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """How long does a building take to empty, where does it jam, and does a change help?"""


for _name in (module.name for module in pkgutil.iter_modules(commands.__path__)):
    app.command()(getattr(importlib.import_module(f"{commands.__name__}.{_name}"), _name))


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads only cost time
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # so does the search for them
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with ending_on_interrupt():
        try:
            app()
        except InputError as error:
            _refuse(str(error))
        except MemoryError:
            _refuse(
                "There is not enough memory for this. Give fewer --people, --runs or --jobs, leave "
                "out --trajectories, or crop the picture. Earlier results are kept."
            )
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EFBIG):
                raise
            with suppress(OSError):
                sys.stdout.close()  # or the interpreter would try again as it ends
            _refuse(f"The output could not be written ({error.strerror}). Make room on its disk.")
        finally:
            gc.freeze()  # spares the interpreter a last search for garbage


def _refuse(message: str) -> None:
    typer.echo("\n".join(map(printable, message.split("\n"))), err=True)
    sys.exit(BAD_INPUT)
