"""Where runs take place: on this computer's threads, or on a cluster."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import Any, Protocol

from ca_evac.engines import Setup
from ca_evac.errors import MissingExtraError

# Makes one run, and returns what is kept of it. It is pickled by name for a cluster.
Measure = Callable[[Setup, int, Event | None], Any]


class Workers(Protocol):
    pool: ThreadPoolExecutor  # on this computer, where plans are prepared

    @property
    def slots(self) -> int:
        """How many runs can go on at once."""

    def hand_over(self, setup: Setup) -> Any:
        """What `submit` takes in the place of a setup. The workers keep it while it lives."""

    def submit(self, handle: Any, measure: Measure, numbers: Sequence[int]) -> Future[list[Any]]:
        """Start a batch of runs."""


def perform(
    setup: Setup, measure: Measure, numbers: Sequence[int], cancel: Event | None = None
) -> list[Any]:
    return [measure(setup, number, cancel) for number in numbers]


class Threads:
    """The kernels release the interpreter's lock, so threads share one setup and all cores."""

    def __init__(self, count: int) -> None:
        self.slots, self.pool, self.cancel = count, ThreadPoolExecutor(count), Event()

    def hand_over(self, setup: Setup) -> Setup:
        return setup

    def submit(self, handle: Setup, measure: Measure, numbers: Sequence[int]) -> Future[list[Any]]:
        return self.pool.submit(perform, handle, measure, numbers, self.cancel)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def hired(jobs: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """Threads, or the dask.distributed cluster at `scheduler`. Leaving stops their runs."""
    threads = Threads(jobs or cores())
    try:
        if scheduler is None:
            yield threads
            return
        try:
            from ca_evac.studies.cluster import connected
        except ModuleNotFoundError as error:
            raise MissingExtraError("--scheduler", "cluster") from error
        with connected(scheduler, threads.pool) as cluster:
            yield cluster
    finally:
        threads.cancel.set()
        threads.pool.shutdown(wait=False, cancel_futures=True)
