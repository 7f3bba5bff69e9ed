"""Ways to time a function, a process and an engine."""

import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

import ca_evac
from ca_evac.engines import simulate

T = TypeVar("T")

RATE = "person-s/s"
_LONG_ENOUGH_S = 1.0
_DIFFERENT_RUNS = {"ca": 8, "sfm": 2}


class Process(NamedTuple):
    wall_s: float
    peak_gb: float
    output: str


def python(*arguments: str, status: int = 0, **environment: str) -> Process:
    """A whole Python process, from its start to its exit."""
    record = Path("stopwatch.txt")
    stopwatch = [sys.executable, Path(__file__).with_name("stopwatch.py"), record]
    done = subprocess.run(
        [*stopwatch, sys.executable, *arguments],
        capture_output=True,
        text=True,
        env=os.environ | environment,
    )
    if done.returncode != status:
        raise RuntimeError(f"{arguments} ended with status {done.returncode}:\n{done.stderr}")
    wall_s, peak_gb = map(float, record.read_text().split())
    return Process(wall_s, peak_gb, done.stdout)


def command(words: str, status: int = 0, **environment: str) -> Process:
    """`ca-evac WORDS`."""
    start = "from ca_evac.cli import main; main()"
    return python("-c", start, *shlex.split(words), status=status, **environment)


def as_words(settings: dict[str, Any]) -> str:
    """The keywords of `ca_evac.run` as a command's arguments."""
    options = (f"--{key.replace('_', '-')}={settings[key]}" for key in settings if key != "source")
    return shlex.join([str(settings["source"]), *options])


def quickest(process: Callable[[], Process], tries: int = 3) -> float:
    return min(process().wall_s for _ in range(tries))


def timed(work: Callable[[], T], clock: Callable[[], float] = time.perf_counter) -> tuple[float, T]:
    began = clock()
    result = work()
    return clock() - began, result


def rate(model: str, **settings: Any) -> float:
    """Simulated person-seconds per CPU second, over whole runs on a plan already prepared."""
    result = ca_evac.run(**settings, model=model, runs=_DIFFERENT_RUNS[model], jobs=1)
    if not result.emptied:
        raise RuntimeError("somebody stayed inside, so this rate does not count")
    simulated, began = 0.0, time.process_time()
    while (spent := time.process_time() - began) < _LONG_ENOUGH_S:
        simulated += sum(np.sum(simulate(result.setup, r.number).exit_time) for r in result.runs)
    return simulated / spent
