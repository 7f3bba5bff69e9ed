"""Runs on all cores."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from threading import Event

from ca_evac.analysis.crowding import Crowding, CrowdingRecorder
from ca_evac.engines import Run, Setup, simulate

Progress = Callable[[int, int], None]  # runs done, runs in all


@dataclass(frozen=True, eq=False)
class Task:
    setup: Setup
    number: int
    mapped: bool = False


@dataclass(frozen=True, eq=False)
class Outcome:
    run: Run
    crowding: Crowding | None
    cpu_s: float


def perform(task: Task, cancel: Event | None = None) -> Outcome:
    began = time.thread_time()
    recorders = [CrowdingRecorder(task.setup.plan)] if task.mapped else []
    run = simulate(task.setup, task.number, recorders, cancel)
    return Outcome(run, recorders[0].result() if recorders else None, time.thread_time() - began)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def execute(tasks: Sequence[Task], jobs: int | None = None) -> Iterator[tuple[Task, Outcome]]:
    """Outcomes as they come. Leaving the loop, or Ctrl-C, stops the runs in progress."""
    cancel, pool = Event(), ThreadPoolExecutor(jobs or cores())
    try:
        futures = {pool.submit(perform, task, cancel): task for task in tasks}
        for future in as_completed(futures):
            yield futures.pop(future), future.result()
    finally:
        cancel.set()
        pool.shutdown(wait=False, cancel_futures=True)
