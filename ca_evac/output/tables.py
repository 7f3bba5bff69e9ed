"""CSV files."""

import csv
import io
from collections.abc import Iterable, Sequence
from operator import attrgetter
from pathlib import Path

import numpy as np

from ca_evac.output.columns import ROWS_AT_ONCE, joined, numbers, words
from ca_evac.store.results import PEOPLE_COLUMNS, as_text
from ca_evac.studies.ensemble import Result

_FIELDS = attrgetter("start_x", "start_y", "speed", "start_time", "exit", "exit_time", "cohort")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Users' text in `rows` must have been through `as_text`."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(rows)


def write_people(path: Path, result: Result) -> None:
    names = [*(_cell(exit_.name) for exit_ in result.plan.exits), ""]
    groups = [_cell(cohort.group.name) for cohort in result.setup.population.cohorts]
    floors = [_cell(name) for name in result.scenario.storeys]
    origins = np.array([sheet.offset_m for sheet in result.plan.sheets])
    people = result.setup.people
    at_once = max(1, ROWS_AT_ONCE // people)
    with path.open("wb") as file:
        file.write(",".join(PEOPLE_COLUMNS).encode() + b"\r\n")
        for start in range(0, len(result.runs), at_once):
            runs = result.runs[start : start + at_once]
            fields = map(np.concatenate, zip(*map(_FIELDS, runs), strict=True))
            x, y, speed, start_time, exit_, exit_time, cohort = fields
            floor = result.plan.sheets_at(x, y)
            starts = x - origins[floor, 0], y - origins[floor, 1], speed, start_time
            columns = [
                numbers(np.repeat([run.number for run in runs], people)),
                numbers(np.tile(np.arange(people), len(runs))),
                *(numbers(values, 3) for values in starts),
                words(names, exit_),
                numbers(exit_time, 3),
                words(groups, cohort),
                words(floors, floor),
            ]
            file.write(joined(columns, b",", b"\r\n"))


def _cell(name: str) -> str:
    line = io.StringIO()
    csv.writer(line).writerow([as_text(name)])
    return line.getvalue().removesuffix("\r\n")
