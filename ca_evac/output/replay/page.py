"""The replay inside a report: its data, and the player's modules without their files."""

import base64
from collections.abc import Mapping
from threading import Event
from typing import Any

from ca_evac.output.replay import PLAYER
from ca_evac.output.replay.encoding import encode
from ca_evac.output.replay.recording import MOST_ROWS, record
from ca_evac.studies.ensemble import Result


def embedded(results: Mapping[str, Result]) -> dict[str, Any]:
    """The value `replay` for replay.html."""
    return {"data": side_by_side(results), "imports": _imports()}


def side_by_side(results: Mapping[str, Result], cancel: Event | None = None) -> dict[str, Any]:
    """One crowd in each: that of the first one's typical run, or of a run that did not empty."""
    first = next(iter(results.values()))
    shown = next((each for each in results.values() if not each.emptied), first).typical_run.number
    recordings = {
        title: record(result.setup, result.runs[shown], MOST_ROWS // len(results), cancel)
        for title, result in results.items()
    }
    return encode(first.plan, recordings)


def _imports() -> dict[str, str]:
    """An import map. A module at a data: address cannot import by a relative one."""
    sources = {path.name: path.read_bytes() for path in sorted(PLAYER.glob("*.js"))}
    return {
        f"player/{name}": "data:text/javascript;base64,"
        + base64.b64encode(source.replace(b' from "./', b' from "player/')).decode()
        for name, source in sources.items()
    }
