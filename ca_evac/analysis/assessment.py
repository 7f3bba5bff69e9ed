"""The required safe egress time (RSET) against the available one (ASET)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ca_evac.analysis.flows import last_out
from ca_evac.analysis.hand import HandCalculation
from ca_evac.analysis.statistics import spread
from ca_evac.engines import Run, Setup
from ca_evac.findings.wording import some

Verdict = Literal["passes", "fails", "open"]

CONVERGED_WITHIN = 0.02  # of the 95th percentile, for both ends of its interval
_UNHINDERED = 0.95  # of the time: what it would be with no queue at all


@dataclass(frozen=True)
class Assessment:
    """Seconds from ignition. The times are None if anyone stayed inside."""

    detection_s: float | None
    aset_s: float | None
    withheld: tuple[str, ...]  # why there can be no verdict
    # Of the last person out in the run at the 95th percentile.
    pre_movement_s: float | None = None
    movement_s: float | None = None
    # Only where detection and every group's pre-movement are stated.
    rset_s: float | None = None
    rset_low_s: float | None = None
    rset_high_s: float | None = None
    # Only where nothing is withheld.
    margin_s: float | None = None
    verdict: Verdict | None = None


def assess(setup: Setup, runs: Sequence[Run]) -> Assessment:
    """It passes, or fails, only if the whole 95% interval of the percentile does."""
    detection, aset = setup.scenario.detection, setup.scenario.aset
    withheld, times = tuple(_obstacles(setup, runs)), last_out(runs)
    if np.isnan(times).any():
        return Assessment(detection, aset, withheld)
    time = spread(times)
    run = runs[int(np.argmax(times == time.p95))]
    wait = float(run.start_time[run.exit_time.argmax()])
    parts = detection, aset, withheld, wait, time.p95 - wait
    if detection is None or _without_pre_movement(setup):
        return Assessment(*parts)
    rset = detection + time.p95
    low, high = (end and detection + end for end in (time.p95_low, time.p95_high))
    if withheld or aset is None:
        return Assessment(*parts, rset, low, high)
    verdict: Verdict = (
        "passes" if high and high < aset else "fails" if low and low >= aset else "open"
    )
    return Assessment(*parts, rset, low, high, aset - rset, verdict)


def _without_pre_movement(setup: Setup) -> list[str]:
    groups = (cohort.group for cohort in setup.population.cohorts if cohort.people)
    return [group.name for group in groups if group.pre_movement is None]


def _obstacles(setup: Setup, runs: Sequence[Run]) -> Iterator[str]:
    scenario = setup.scenario
    if any(run.ending != "empty" for run in runs):
        yield "not everyone got out"
    if scenario.calibration != "design":
        yield f"the calibration is {scenario.calibration}, not design"
    elif scenario.hardness is not None and scenario.model == "ca":
        yield "--hardness departs from the design calibration"
    if (given := scenario.behaviour).patience or given.panic or given.relaxation:
        yield "impatience, panic or another relaxation departs from the design calibration"
    if scenario.detection is None:
        yield "no detection time is stated (--detection)"
    if names := _without_pre_movement(setup):
        who = f" for {some(names)}" * bool(scenario.groups)
        yield f"no pre-movement time is stated{who} (--pre-movement)"
    if scenario.aset is None:
        yield "no available safe time is stated (--aset)"


def has_converged(runs: Sequence[Run]) -> bool:
    if np.isnan(times := last_out(runs)).any():
        return False
    time = spread(times)
    ends = time.p95_low, time.p95_high
    return all(end and abs(end - time.p95) <= CONVERGED_WITHIN * time.p95 for end in ends)


def set_by_last_starter(runs: Sequence[Run], hand: HandCalculation) -> bool:
    """Whether the starts take up most of the time, and queues add next to nothing to it."""
    first, last = np.mean([(run.start_time.min(), run.start_time.max()) for run in runs], 0)
    time = last_out(runs).mean() - first
    return bool(last - first > time / 2 and hand.last_walk_s - first > _UNHINDERED * time)
