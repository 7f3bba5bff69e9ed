"""Who left by which exit, and how fast."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ca_evac.arrays import Floats
from ca_evac.engines import Run
from ca_evac.plan import Plan


@dataclass(frozen=True)
class ExitUse:
    """Means over the runs. The times are None for an exit that nobody used."""

    name: str
    width_m: float
    people: float
    flow_per_s: float  # (people - 1) over the time from the first to the last; 0 for under two
    first_s: float | None
    last_s: float | None


def last_out(runs: Sequence[Run]) -> Floats:
    """Each run's evacuation time; NaN where someone stayed inside."""
    return np.array([run.exit_time.max() for run in runs])


def exit_use(plan: Plan, runs: Sequence[Run]) -> list[ExitUse]:
    shape = (len(runs), len(plan.exits))
    count, first, last = np.zeros(shape), np.full(shape, np.inf), np.full(shape, -np.inf)
    for k, run in enumerate(runs):
        by, time = run.exit[run.exit >= 0], run.exit_time[run.exit >= 0]
        count[k] = np.bincount(by, minlength=shape[1])
        np.minimum.at(first[k], by, time)
        np.maximum.at(last[k], by, time)
    uses = []
    for exit_, people, begin, end in zip(plan.exits, count.T, first.T, last.T, strict=True):
        used = people > 0
        busy = float(np.sum(end[used] - begin[used]))
        uses.append(
            ExitUse(
                name=exit_.name,
                width_m=exit_.width_m,
                people=float(people.mean()),
                flow_per_s=float(np.sum(people[used] - 1)) / busy if busy else 0.0,
                first_s=float(begin[used].mean()) if used.any() else None,
                last_s=float(end[used].mean()) if used.any() else None,
            )
        )
    return uses
