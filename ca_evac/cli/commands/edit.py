"""`ca-evac edit`."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from ca_evac.cli.options import Settings, with_scenario_options
from ca_evac.errors import InputError, MissingExtraError


@with_scenario_options
def edit(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="INPUT",
            help="A picture, a scenario .toml, or a bundled map's name. Default: choose later.",
        ),
    ] = None,
    *,
    settings: Settings,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="Default: any free port.")
    ] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Draw on a plan in the browser, and see the answer change."""
    import webbrowser
    from importlib.util import find_spec

    from ca_evac.scenario import load

    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise MissingExtraError("ca-evac edit", "editor")
    if settings and not source:
        raise InputError("These options need a plan. Give INPUT, or set them in the page.")
    scenario = load(source, **settings) if source else None

    from ca_evac.editor.document import Document
    from ca_evac.editor.server import serving
    from ca_evac.editor.session import Session

    session = Session()
    with serving(session, port) as address:
        if source and scenario:
            path = Path(source).expanduser()
            is_file = path.suffix.lower() == ".toml" and path.is_file()
            session.open(Document(scenario, path if is_file else None))
        with suppress(KeyboardInterrupt):
            print(address, flush=True)
            typer.echo("The editor is at this address. Ctrl-C stops it.", err=True)
            if not no_browser:
                webbrowser.open(address)
            _wait()
        if session.document and session.document.unsaved:
            with suppress(KeyboardInterrupt):
                warning = "\nThere are unsaved edits. Save them in the page, or Ctrl-C again."
                typer.echo(warning, err=True)
                _wait()


def _wait() -> None:
    while True:
        time.sleep(1)
