"""Results for parts of a building and of its crowd: floors, stairs, areas, lines and groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ca_evac.analysis.statistics import spread
from ca_evac.arrays import Floats
from ca_evac.engines import Run, Setup
from ca_evac.engines.gauges import zone_names
from ca_evac.plan import Plan

Kind = Literal["floor", "stair", "area", "flight"]


@dataclass(frozen=True)
class Zone:
    """Times are from the alarm, and None if nobody was there or someone stayed in any run."""

    name: str
    kind: Kind
    people: float  # who started in it or passed through
    cleared_s: float | None  # the mean
    cleared_p95_s: float | None


@dataclass(frozen=True)
class LineCount:
    """Means over the runs. Left and right are as seen along the line from its first point."""

    name: str
    left_to_right: float
    right_to_left: float
    flow_per_s: float  # both ways: (crossings - 1) over the time from the first to the last
    first_s: float | None
    last_s: float | None


@dataclass(frozen=True)
class GroupResult:
    """Means over the runs. The exit times are None if a member stayed inside in any run."""

    name: str
    profile: str
    people: int
    stayed_inside: float
    mean_start_time_s: float
    mean_exit_time_s: float | None
    last_out_s: float | None
    last_out_p95_s: float | None


def zones(setup: Setup, runs: Sequence[Run]) -> list[Zone]:
    """Empty for a plan that is one floor and no more."""
    plan, readings = setup.plan, [run.readings for run in runs if run.readings]
    if not readings:
        return []
    kinds: list[Kind] = ["stair" if sheet.stair else "floor" for sheet in plan.sheets]
    kinds += ["area" for _ in plan.areas]
    kinds += ["flight" for _ in plan.own_flights]
    names = [setup.scenario.floor_name, *zone_names(plan)[1:]]
    people = np.mean([each.visitors for each in readings], 0).tolist()
    cleared = np.transpose([each.cleared_s for each in readings])
    if any(run.ending in ("jammed", "out of time") for run in runs):
        cleared[:] = np.nan  # whoever is left may yet have come through
    return [
        Zone(name, kind, count, *(_mean_and_p95(times) if count else (None, None)))
        for name, kind, count, times in zip(names, kinds, people, cleared, strict=True)
    ]


def line_counts(plan: Plan, runs: Sequence[Run]) -> list[LineCount]:
    counts, crossings = [], [run.readings.crossings for run in runs if run.readings]
    for k, line in enumerate(plan.lines):
        used = [own for rows in crossings if len(own := rows[rows[:, 0] == k])]
        rightward, leftward = (sum(int(np.sum(u[:, 2] == way)) for u in used) for way in (-1, 1))
        first, last = [u[:, 1].min() for u in used], [u[:, 1].max() for u in used]
        busy = float(sum(last) - sum(first))
        counts.append(
            LineCount(
                name=line.name,
                left_to_right=rightward / len(runs),
                right_to_left=leftward / len(runs),
                flow_per_s=(rightward + leftward - len(used)) / busy if busy else 0.0,
                first_s=float(np.mean(first)) if used else None,
                last_s=float(np.mean(last)) if used else None,
            )
        )
    return counts


def group_results(setup: Setup, runs: Sequence[Run]) -> list[GroupResult]:
    """Empty for a scenario without groups."""
    results, end = [], 0
    for cohort in setup.population.cohorts if setup.scenario.groups else ():
        members = slice(end, end := end + cohort.people)
        if not cohort.people:
            continue
        out = np.array([run.exit_time[members] for run in runs])
        last, last_p95 = _mean_and_p95(out.max(1))
        results.append(
            GroupResult(
                name=cohort.group.name,
                profile=cohort.group.profile or "adult",
                people=cohort.people,
                stayed_inside=float(np.isnan(out).sum() / len(runs)),
                mean_start_time_s=float(np.mean([run.start_time[members] for run in runs])),
                mean_exit_time_s=None if last is None else float(out.mean()),
                last_out_s=last,
                last_out_p95_s=last_p95,
            )
        )
    return results


def _mean_and_p95(times: Floats) -> tuple[float | None, float | None]:
    if np.isnan(times).any():
        return None, None
    found = spread(times)
    return found.mean, found.p95
