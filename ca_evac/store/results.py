"""The results of `run`, read back."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_evac.errors import InputError

FORMAT = 1  # of summary.json and people.csv
PEOPLE_COLUMNS = {
    "run": int,
    "id": int,
    "start_x_m": float,
    "start_y_m": float,
    "speed_m_s": float,
    "start_time_s": float,
    "exit": object,
    "exit_time_s": float,
    "group": object,
    "floor": object,
}


@dataclass(frozen=True, eq=False)
class StoredResults:
    """A folder that `run` wrote: its summary.json and its people.csv."""

    summary: dict[str, Any]
    people: NDArray[np.void]  # by run and id, with the columns of people.csv as fields


def as_text(name: str) -> str:
    """A user's text, led by an apostrophe if a spreadsheet would take it for a formula."""
    formula = name.lstrip().startswith(tuple("=+-@")) or name.startswith(("\t", "\r"))
    return "'" * formula + name


def load_results(folder: str | os.PathLike[str]) -> StoredResults:
    """Read a folder that `run` wrote. For whoever stayed, `exit` is "" and `exit_time_s` NaN."""
    path = Path(folder, "summary.json")
    try:
        summary = json.loads(path.read_text("utf-8-sig"))
        if summary["format"] != FORMAT:
            raise InputError(
                f"{path} has format {summary['format']!r}, and this ca-evac reads format {FORMAT}. "
                "Use the version that wrote it, or run its scenario.toml again."
            )
        shape = summary["runs"], summary["people"]
        names = {
            "exit": ["", *(exit_["name"] for exit_ in summary["exits"])],
            "group": ["everybody", *(group["name"] for group in summary["settings"]["groups"])],
            "floor": [summary["settings"]["floor_name"], *(s["name"] for s in summary["sheets"])],
        }
        path = Path(folder, "people.csv")
        return StoredResults(summary, _people(path, names).reshape(shape))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give a folder that `run` wrote.") from None
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is damaged, or was not written by `run` ({error}). Run the scenario again."
        ) from None


def _people(path: Path, names: dict[str, list[str]]) -> NDArray[np.void]:
    with path.open(encoding="utf-8-sig") as file:
        header = file.readline().rstrip("\n").split(",")
        converters: dict[int | str, Any] = {
            header.index(column): _by_cell(known).__getitem__ for column, known in names.items()
        }
        converters[header.index("exit_time_s")] = lambda cell: float(cell or "nan")
        people = np.loadtxt(
            file,
            np.dtype(list(PEOPLE_COLUMNS.items())),
            comments=None,
            delimiter=",",
            quotechar='"',
            usecols=[header.index(column) for column in PEOPLE_COLUMNS],
            converters=converters,
            ndmin=1,
        )
    return people[np.lexsort((people["id"], people["run"]))]


def _by_cell(names: list[str]) -> dict[str, str]:
    """A spreadsheet may have dropped the apostrophes."""
    return {as_text(name): name for name in names} | {name: name for name in names}
