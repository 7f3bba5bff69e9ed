"""A variant, what its runs gave, and how that compares with its baseline."""

from dataclasses import dataclass, field
from functools import cached_property
from threading import Event
from typing import ClassVar, Literal

import numpy as np

from ca_evac.analysis.statistics import CONFIDENCE, Difference, difference
from ca_evac.arrays import Floats, Ints
from ca_evac.engines import Setup, simulate
from ca_evac.findings import Finding
from ca_evac.jit import lean_kernel
from ca_evac.plan import Plan
from ca_evac.scenario import Scenario
from ca_evac.store.journal import Journal
from ca_evac.studies.budget import Budget
from ca_evac.studies.layout import Layout

Verdict = Literal[
    "faster",
    "slower",
    "no detectable effect",
    "not everyone gets out",
    "only the variant empties",
    "failed",
]

_TIME, _MEAN_TIME, _STAYED, _FLOWS = range(4)


def figures(setup: Setup, number: int, cancel: Event | None = None) -> list[float]:
    """All that a study keeps of a run: one row of a `Sample`."""
    run = simulate(setup, number, (), cancel)
    exits = len(setup.plan.exits)
    row = np.zeros(_FLOWS + exits)
    _fill(row, run.exit, run.exit_time, np.zeros((3, exits)))
    return row.tolist()


@lean_kernel
def _fill(row: Floats, exit_: Ints, time: Floats, by_exit: Floats) -> None:
    """One call, as a small run takes a millisecond and numpy calls hold up the other threads."""
    count, first, last = by_exit[0], by_exit[1], by_exit[2]
    for person in range(len(time)):
        by, at = exit_[person], time[person]
        row[_MEAN_TIME] += at
        if by < 0:
            row[_STAYED] += 1
            continue
        first[by], last[by] = min(first[by], at) if count[by] else at, max(last[by], at)
        count[by] += 1
        row[_TIME] = max(row[_TIME], at)
    row[_TIME] = np.nan if row[_STAYED] else row[_TIME]
    row[_MEAN_TIME] /= len(time)
    for k in range(len(count)):
        if last[k] > first[k]:
            row[_FLOWS + k] = (count[k] - 1) / (last[k] - first[k])


@dataclass(frozen=True, eq=False)
class Sample:
    """The first runs of one scenario. Times are NaN for a run in which someone stayed inside."""

    layout: Layout
    rows: Floats

    @property
    def time_s(self) -> Floats:
        return self.rows[:, _TIME]

    @property
    def mean_exit_time_s(self) -> Floats:
        return self.rows[:, _MEAN_TIME]

    @property
    def stayed(self) -> Floats:
        return self.rows[:, _STAYED]

    @property
    def emptied(self) -> bool:
        return not self.stayed.any()

    @property
    def mean_s(self) -> float | None:
        return float(self.time_s.mean()) if self.emptied else None

    def flow_per_s(self, exit_name: str) -> Floats:
        return self.rows[:, _FLOWS + list(self.layout.reach_m2).index(exit_name)]


@dataclass(frozen=True, eq=False)
class Variant:
    label: str
    scenario: Scenario
    base: Scenario
    factors: dict[str, object] = field(default_factory=dict)  # what sets it apart, for tables
    # The floor that a change of geometry covers or frees. None where floor and crowd may differ.
    footprint_m2: float | None = None
    problem: str | None = None  # known without preparing it


@dataclass(frozen=True, eq=False)
class Trial:
    """A variant against its baseline, run by run. Differences are the variant minus that."""

    variant: Variant
    before: Sample | None = None
    after: Sample | None = None
    failure: str | None = None  # why it was not run
    confidence: float = CONFIDENCE
    loose: bool = False  # the budget was spent before the interval was tight

    @property
    def runs(self) -> int:
        return len(self.after.rows) if self.after else 0

    @property
    def emptied(self) -> bool:
        """Whether everybody got out in every run that was made, of both sides."""
        return all(sample.emptied for sample in (self.before, self.after) if sample)

    @cached_property
    def difference_s(self) -> Difference | None:
        """In evacuation time. None unless both emptied in every run."""
        if not (self.before and self.after and self.before.emptied and self.after.emptied):
            return None
        return difference(self.before.time_s, self.after.time_s, self.confidence)

    @property
    def percent(self) -> Difference | None:
        """`difference_s` against the baseline's mean time."""
        if not (self.before and self.difference_s):
            return None
        return _percent(self.difference_s, self.before.time_s)

    def flow_percent(self, exit_name: str) -> Difference | None:
        """The change in one exit's flow."""
        if not (self.before and self.after and self.difference_s):
            return None
        before, after = self.before.flow_per_s(exit_name), self.after.flow_per_s(exit_name)
        return _percent(difference(before, after, self.confidence), before)

    @property
    def strands_people(self) -> bool:
        """Whether more of its runs than of the baseline's did not empty, beyond noise."""
        if not (self.before and self.after):
            return False
        before, after = (np.sign(sample.stayed) for sample in (self.before, self.after))
        return difference(before, after, self.confidence).low > 0

    def overlaps(self, other: "Trial") -> bool:
        a, b = self.difference_s, other.difference_s
        return bool(a and b and a.low <= b.high and b.low <= a.high)

    @property
    def verdict(self) -> Verdict:
        if not self.after:
            return "failed"
        if not self.after.emptied:
            return "not everyone gets out"
        if not (change := self.difference_s):
            return "only the variant empties"
        if not change.detectable:
            return "no detectable effect"
        return "faster" if change.mean < 0 else "slower"


def leaders(trials: list[Trial]) -> list[Trial]:
    """Those that came out quicker than their baselines, noise or not: the quickest first."""
    change = {trial: trial.percent.mean for trial in trials if trial.percent}
    return sorted((trial for trial in change if change[trial] < 0), key=change.__getitem__)


@dataclass(frozen=True, eq=False)
class Record:
    """What a study started from, and what it took."""

    scenario: Scenario
    plan: Plan
    people: int
    findings: tuple[Finding, ...]
    budget: Budget
    runs_made: int
    runs_resumed: int
    journal: Journal


@dataclass(frozen=True, eq=False)
class Study:
    """What all studies have: a trial of each variant against its baseline."""

    kind: ClassVar[str]

    record: Record
    trials: list[Trial]
    # The leaders again, on fresh seeds. Only these can call one variant of many a gain.
    confirmations: list[Trial]

    @property
    def emptied(self) -> bool:
        """Whether everybody got out in every run that was made."""
        return all(trial.emptied for trial in (*self.trials, *self.confirmations))

    @property
    def emptied_as_asked(self) -> bool:
        """The same, leaving out any conditions that the study added of its own accord."""
        return self.emptied

    @property
    def failures(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.failure]


def _percent(change: Difference, baseline: Floats) -> Difference | None:
    if not (whole := float(np.mean(baseline)) / 100):
        return None
    return Difference(change.mean / whole, change.low / whole, change.high / whole)
