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
_LONG_ENOUGH_S, _TRIES = 0.5, 3
_DIFFERENT_RUNS = {"ca": 8, "sfm": 1}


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


def quickest(process: Callable[[], Process]) -> float:
    return min(process().wall_s for _ in range(_TRIES))


def timed(work: Callable[[], T], clock: Callable[[], float] = time.perf_counter) -> tuple[float, T]:
    began = clock()
    result = work()
    return clock() - began, result


def rate(model: str, **settings: Any) -> Callable[[], float]:
    """Prepares a plan. Each call then gives person-seconds per CPU second, over whole runs."""
    result = ca_evac.run(**settings, model=model, runs=_DIFFERENT_RUNS[model], jobs=1)
    if not result.emptied:
        raise RuntimeError("somebody stayed inside, so this rate does not count")

    def measure() -> float:
        simulated, began = 0.0, time.process_time()
        while (spent := time.process_time() - began) < _LONG_ENOUGH_S:
            simulated += sum(simulate(result.setup, r.number).exit_time.sum() for r in result.runs)
        return simulated / spent

    return measure


def best_in_turn(*rates: Callable[[], float]) -> list[float]:
    """Each one's best of three. They take turns, since a shared machine's speed drifts."""
    return np.max([[measure() for measure in rates] for _ in range(_TRIES)], axis=0).tolist()


def costs(model: str, *settings: dict[str, Any]) -> list[float]:
    """Nanoseconds for a person-second, with each of the settings."""
    return [1e9 / best for best in best_in_turn(*(rate(model, **each) for each in settings))]
