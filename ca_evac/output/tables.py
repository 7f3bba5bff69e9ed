"""CSV files."""

import csv
from collections.abc import Iterable, Sequence
from itertools import repeat
from pathlib import Path

import numpy as np

from ca_evac.arrays import Floats
from ca_evac.studies.ensemble import Result


def as_text(name: str) -> str:
    """A user's text, led by an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{name}" if name.lstrip().startswith(tuple("=+-@")) or name[:1] in "\t\r" else name


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Users' text in `rows` must have been through `as_text`."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(rows)


def write_people(path: Path, result: Result) -> None:
    names = np.array([*(as_text(exit_.name) for exit_ in result.plan.exits), ""], object)
    header = [
        "run",
        "id",
        "start_x_m",
        "start_y_m",
        "speed_m_s",
        "start_time_s",
        "exit",
        "exit_time_s",
    ]
    rows = (
        row
        for run in result.runs
        for row in zip(
            repeat(run.number),
            range(len(run.exit)),
            *map(_rounded, (run.start_x, run.start_y, run.speed, run.start_time)),
            names[run.exit],
            _rounded(run.exit_time),
        )
    )
    write_csv(path, header, rows)


def _rounded(values: Floats) -> list[float | None]:
    cells = values.astype(float).round(3).astype(object)
    cells[np.isnan(values)] = None
    return cells.tolist()
