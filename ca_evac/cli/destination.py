"""Where a command's results go."""

from collections.abc import Iterable
from pathlib import Path

from ca_evac import store


def destination(
    out: Path | None, as_json: bool, stem: str, kind: str, names: Iterable[str]
) -> Path | None:
    """`out`, else a new folder, or none with --json. Refused before any work if it cannot be."""
    name = stem if kind == "run" else f"{stem}-{kind}"
    if folder := out or (None if as_json else store.unused_folder(name)):
        store.guard(folder, kind, names)
    return folder
