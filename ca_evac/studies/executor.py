"""Orders for runs, cut into batches and given to the workers."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import islice
from queue import SimpleQueue
from typing import Any

from ca_evac.engines import Setup, with_threads
from ca_evac.plan.lattice import placements
from ca_evac.studies.workers import Measure, Threads, Workers

Progress = Callable[[int, int], None]  # runs done, runs in all

_BATCH_PEOPLE = {"ca": 10_000, "sfm": 400}  # over a batch's runs: a few tenths of a second
_BATCHES_PER_SLOT = 4  # where there are few orders, so that no worker ends long before the others


@dataclass(frozen=True, eq=False)
class Order:
    """Runs of one scenario. `prepare` is called on a thread when their turn is near."""

    prepare: Callable[[], Setup | None]  # None calls the order off
    numbers: Sequence[int]
    measure: Measure


def execute(orders: Sequence[Order], workers: Workers) -> Iterator[tuple[Order, dict[int, Any]]]:
    """What was measured in each batch, by the runs' numbers, as the batches end.

    Only a few setups exist at any time, however many orders there are.
    """
    slots, waiting = workers.slots, iter(orders)
    pieces = math.ceil(_BATCHES_PER_SLOT * slots / max(len(orders), 1))
    ended: SimpleQueue[tuple[Order, list[int] | None, Future[Any]]] = SimpleQueue()
    unfinished: Counter[Order] = Counter()
    handles: dict[Order, Any] = {}

    def watch(order: Order, numbers: list[int] | None, future: Future[Any]) -> None:
        unfinished[order] += 1
        future.add_done_callback(lambda done: ended.put((order, numbers, done)))

    def prepare(order: Order) -> list[list[int]]:
        if not (setup := order.prepare()):
            return []
        handles[order] = workers.hand_over(setup)
        return list(_batches(setup, order.numbers, pieces))

    while True:
        for order in islice(waiting, slots + 1 - len(unfinished)):
            watch(order, None, workers.pool.submit(prepare, order))
        if not unfinished:
            return
        order, numbers, future = ended.get()
        if numbers is None:
            for batch in future.result():
                watch(order, batch, workers.submit(handles[order], order.measure, batch))
        else:
            yield order, dict(zip(numbers, future.result(), strict=True))
        unfinished[order] -= 1
        if not unfinished[order]:
            del unfinished[order]
            handles.pop(order, None)


def collect(
    setup: Setup,
    count: int,
    measure: Measure,
    workers: Workers,
    progress: Progress | None = None,
    first: int = 0,
) -> list[Any]:
    """What was measured in runs `first` to `count` - 1 of one setup, in their order."""
    measured: dict[int, Any] = {}
    if isinstance(workers, Threads):  # those that no run of its own can keep busy
        setup = with_threads(setup, workers.slots // max(count - first, 1))
    if progress:
        progress(first, count)
    for _, batch in execute([Order(lambda: setup, range(first, count), measure)], workers):
        measured |= batch
        if progress:
            progress(first + len(measured), count)
    return [measured[number] for number in range(first, count)]


def _batches(setup: Setup, numbers: Sequence[int], pieces: int) -> Iterable[list[int]]:
    """Runs that lay the grid alike go together, so that two workers seldom build the same one."""
    ways = placements(setup.plan)
    ordered = sorted(numbers, key=lambda number: number % ways)
    most = max(1, _BATCH_PEOPLE[setup.scenario.model] // setup.people)
    count = min(len(ordered), max(pieces, math.ceil(len(ordered) / most)))
    return (
        ordered[k * len(ordered) // count : (k + 1) * len(ordered) // count] for k in range(count)
    )
