"""An ensemble's files."""

import os
from pathlib import Path

from ca_evac.output.exports import write_text
from ca_evac.output.summary import summary, to_json
from ca_evac.output.tables import write_people
from ca_evac.store import replacing
from ca_evac.studies.ensemble import Result


def file_names(report: bool, trajectories: bool) -> list[str]:
    return ["summary.json", "people.csv", *["trajectories.txt"] * trajectories]


def save(
    result: Result,
    folder: str | os.PathLike[str],
    *,
    report: bool = True,
    trajectories: bool = False,
) -> Path:
    """Write the results into `folder`, in place of earlier ones, and return it."""
    with replacing(Path(folder), "run") as new:
        (new / "summary.json").write_text(to_json(summary(result)), "utf-8")
        write_people(new / "people.csv", result)
        if trajectories:
            write_text(new / "trajectories.txt", result.trajectories())
    return Path(folder)
