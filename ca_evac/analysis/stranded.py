"""Who stayed inside, where, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ca_evac.arrays import XY
from ca_evac.engines import Ending, Run
from ca_evac.plan import Ground, Plan
from ca_evac.plan.lattice import cells_at, lattice

_MOST_IDS = 10


@dataclass(frozen=True)
class Stranded:
    """The people left in one connected part of the floor, in one run."""

    run: int
    people: int
    first_ids: tuple[int, ...]
    why: Ending
    at: XY  # where the most central of them stands


def worst_run(runs: Sequence[Run]) -> Run:
    return max(runs, key=lambda run: len(run.stayed_at))


def stranded(plan: Plan, runs: Sequence[Run]) -> list[Stranded]:
    """In the run that left the most people inside, the largest group first."""
    run, cells, groups = worst_run(runs), lattice(plan), []
    ids = np.flatnonzero(run.exit < 0)
    cell = cells_at(cells, run.start_x[ids], run.start_y[ids])
    region = plan.region_at[cells.row[cell], cells.column[cell]]
    for label in np.unique(region):
        who, places = ids[region == label], run.stayed_at[region == label]
        x, y = places[np.hypot(*(places - np.median(places, 0)).T).argmin()].tolist()
        why: Ending = "trapped" if plan.regions[label].ground == Ground.CUT_OFF else run.ending
        groups.append(Stranded(run.number, len(who), tuple(who[:_MOST_IDS].tolist()), why, (x, y)))
    return sorted(groups, key=lambda group: -group.people)
