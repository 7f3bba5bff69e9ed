"""What a benchmark is, and the table that the benchmarks fill."""

import math
import platform
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import llvmlite.binding
import psutil

from ca_evac.studies.workers import cores

BEGIN, END = "<!-- benchmarks: begin -->", "<!-- benchmarks: end -->"


@dataclass(frozen=True)
class Given:
    """What the command line asks for."""

    plan: dict[str, Any]  # the real plan, as keywords of `ca_evac.run`


@dataclass(frozen=True)
class Row:
    """A figure, and another in the same unit to hold it against. Targets are for their ratio."""

    work: str
    figure: float
    unit: str
    against: str = ""
    theirs: float | None = None
    at_least: float | None = None
    at_most: float | None = None


Benchmark = Callable[[Given], Iterable[Row]]
BENCHMARKS: dict[str, Benchmark] = {}


def benchmark(function: Benchmark) -> Benchmark:
    """Offer a function under its name. It runs in a temporary working folder."""
    BENCHMARKS[function.__name__] = function
    return function


def line(row: Row) -> str:
    against = ratio = target = ""
    if row.theirs is not None:
        times = float(row.figure / row.theirs)
        against, ratio = f"{row.against}: {_number(row.theirs)}", _number(times)
        if row.at_least is not None:
            target = f"at least {row.at_least:,g}" + ", **missed**" * (times < row.at_least)
        if row.at_most is not None:
            target = f"at most {row.at_most:,g}" + ", **missed**" * (times > row.at_most)
    return f"| {row.work} | {_number(row.figure)} {row.unit} | {against} | {ratio} | {target} |"


def markdown(rows: Iterable[Row]) -> str:
    head = ["| Work | ca-evac | Against | Ratio | Target |", "|---|--:|---|--:|---|"]
    return "\n".join([*head, *map(line, rows), "", _hardware()])


def write(text: str, page: Path) -> None:
    """Put `text` in the place of what stands between the page's two markers."""
    before, rest = page.read_text("utf-8").split(BEGIN)
    _, after = rest.split(END)
    page.write_text(f"{before}{BEGIN}\n{text}\n{END}{after}", "utf-8")


def _number(value: float) -> str:
    """To three significant digits."""
    places = 2 - math.floor(math.log10(value)) if value > 0 else 0
    return f"{round(value, places):,.{max(places, 0)}f}"


def _hardware() -> str:
    packages = ("ca-evac", "numba", "numpy", "jupedsim", "scikit-fmm", "pillow")
    return (
        f"Measured on {cores()} cores ({platform.machine()}, "
        f"{llvmlite.binding.get_host_cpu_name()}) with {psutil.virtual_memory().total / 1e9:.0f} "
        f"GB, {platform.system()}, Python {platform.python_version()}, "
        f"{', '.join(f'{name} {version(name)}' for name in packages)}."
    )
