"""Who stayed inside, where, and why."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ca_evac.arrays import XY, Ints, Mask
from ca_evac.engines import Ending, Run, Setup
from ca_evac.plan import Ground
from ca_evac.plan.lattice import cells_at, lattice
from ca_evac.routing.descent import descent

Why = Ending | Literal["stranded"]

_MOST_IDS = 10


@dataclass(frozen=True)
class Stranded:
    """The people left in one connected part of the floor for one reason, in one run."""

    run: int
    people: int
    first_ids: tuple[int, ...]
    why: Why
    at: XY  # where the most central of them stands
    groups: tuple[str, ...]
    wheelchair_users: int


def worst_run(runs: Sequence[Run]) -> Run:
    return max(runs, key=lambda run: len(run.stayed_at))


def stranded(setup: Setup, runs: Sequence[Run]) -> list[Stranded]:
    """In the run that left the most people inside, the largest group first."""
    plan, run, cells, found = setup.plan, worst_run(runs), lattice(setup.plan), []
    groups = [cohort.group for cohort in setup.population.cohorts]
    ids = np.flatnonzero(run.exit < 0)
    cell = cells_at(cells, *run.stayed_at.T.copy())
    region = plan.region_at[cells.row[cell], cells.column[cell]]
    stepped = _needs_stairs(setup, run.cohort[ids], cell)
    for label, no_level_way in np.unique(np.column_stack([region, stepped]), axis=0):
        here = (region == label) & (stepped == no_level_way)
        who, places = ids[here], run.stayed_at[here]
        x, y = places[np.hypot(*(places - np.median(places, 0)).T).argmin()].tolist()
        why: Why = "trapped" if plan.regions[label].ground == Ground.CUT_OFF else run.ending
        counts = np.bincount(run.cohort[who], minlength=len(groups)).tolist()
        members = [(group, count) for group, count in zip(groups, counts, strict=True) if count]
        found.append(
            Stranded(
                run=run.number,
                people=len(who),
                first_ids=tuple(who[:_MOST_IDS].tolist()),
                why="stranded" if no_level_way else why,
                at=(x, y),
                groups=tuple(group.name for group, _ in members),
                wheelchair_users=sum(n for group, n in members if group.profile == "wheelchair"),
            )
        )
    return sorted(found, key=lambda group: -group.people)


def _needs_stairs(setup: Setup, cohort: Ints, cell: Ints) -> Mask:
    """Who cannot take stairs, where others have a way out and they have none."""
    population, distance = setup.population, descent(setup.plan, setup.routes).distance
    aim = np.array([each.last_resort for each in population.cohorts])[cohort]
    level_only = np.array([not each.stairs for each in population.aims])[aim]
    own = distance[population.route_of[-1][aim], cell]
    return level_only & np.isinf(own) & np.isfinite(distance[0, cell])
