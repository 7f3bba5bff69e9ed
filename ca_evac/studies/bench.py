"""The mechanism under every study: variants in, trials out."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from ca_evac.analysis.statistics import CONFIDENCE
from ca_evac.engines import Setup
from ca_evac.errors import InputError
from ca_evac.findings import RefusedError
from ca_evac.plan import Plan, read_plan
from ca_evac.scenario import Scenario
from ca_evac.store.fingerprint import code_digest, digest
from ca_evac.store.journal import Journal
from ca_evac.studies.budget import PRECISION_PERCENT, Budget, Stage, runs_wanted
from ca_evac.studies.executor import Order, Progress, execute
from ca_evac.studies.layout import Layout, fault
from ca_evac.studies.preparation import inspect, set_up
from ca_evac.studies.trials import Record, Sample, Trial, Variant, figures
from ca_evac.studies.workers import Workers, hired

MOST_VARIANTS = 10_000
_HELD_M2 = 6_000  # of plans between rounds: some 200 MB at the finest pitch
_FRESH = 1_000_003  # added to the seed to confirm a leader


@dataclass(frozen=True)
class Conduct:
    """How a study is carried out. Every study function takes these as keywords."""

    precision: float = PRECISION_PERCENT
    max_runs: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    progress: Progress | None = None
    keep: bool = False  # leave the stored runs in place at the end, for a later study to use

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> "Conduct":
        """Leaves the scenario keys in `options`."""
        return cls(**{key: options.pop(key) for key in cls.__match_args__ if key in options})


@dataclass(eq=False)
class _Arm:
    """One scenario, which any number of trials may use."""

    key: str
    scenario: Scenario
    layout: Layout | None = None
    refusal: str | None = None
    rows: dict[int, Sequence[float]] = field(default_factory=dict)
    stored: set[int] = field(default_factory=set)  # runs from the journal, not yet asked for

    def sample(self, count: int) -> Sample:
        assert self.layout
        return Sample(self.layout, np.array([self.rows[k] for k in range(count)]))


class Bench:
    """Runs variants of some `originals`, and stores each batch's figures as it ends."""

    def __init__(self, kind: str, originals: Sequence[Scenario], conduct: Conduct) -> None:
        self.budget, self._conduct = Budget(conduct.precision, conduct.max_runs), conduct
        inspections = [inspect(scenario) for scenario in originals]
        self.findings = [each.findings for each in inspections]
        self.setups = [set_up(inspection) for inspection in inspections]
        self._pictures = {s.scenario.picture: _pictures(s.plan) for s in self.setups}
        # A plan is shared by the variants with its geometry for as long as one of them lives.
        self._plans: WeakValueDictionary[Hashable, Plan] = WeakValueDictionary(
            (setup.scenario.building, setup.plan) for setup in self.setups
        )
        self._reading: defaultdict[Hashable, Lock] = defaultdict(Lock)
        self._arms: dict[Scenario, _Arm] = {}
        self._held: list[Plan] | None = None  # those that a further round may want
        self._made = self._resumed = self._asked = self._later = 0
        self.journal = Journal(digest(kind, [self._key(scenario) for scenario in originals]))
        self._stored: defaultdict[str, list[Any]] = defaultdict(list)
        for key, *entry in self.journal.read():
            self._stored[key].append(entry)
        self.workers: Workers

    @contextmanager
    def working(self) -> Iterator[None]:
        with hired(self._conduct.jobs, self._conduct.scheduler) as self.workers:
            yield
        if not self._conduct.keep:
            self.journal.discard()

    @property
    def record(self) -> Record:
        first = self.setups[0]
        spent = (self.budget, self._made, self._resumed, self.journal)
        return Record(first.scenario, first.plan, first.people, self.findings[0], *spent)

    def compare(
        self, variants: Sequence[Variant], stage: Stage, confidence: float = CONFIDENCE
    ) -> list[Trial]:
        """Each variant against its baseline, until the interval is tight or the budget spent."""
        limits = {
            v: self.budget.limits(v.scenario, v.scenario.people or self.setups[0].people, stage)
            for v in variants
        }
        trials: dict[Variant, Trial] = {}
        self._later = sum(first for first, _ in limits.values())
        for group in self._groups(limits):
            self._later -= sum(limits[variant][0] for variant in group)
            trials |= self._settle({v: limits[v] for v in group}, stage, confidence)
        return [trials[variant] for variant in variants]

    def confirm(self, variants: Sequence[Variant], claims: int) -> list[Trial]:
        """On seeds that had no part in choosing them, with 5% of error shared among `claims`."""

        def afresh(scenario: Scenario) -> Scenario:
            return scenario.replace(seed=(scenario.seed + _FRESH) % 2**63)

        fresh = [replace(v, scenario=afresh(v.scenario), base=afresh(v.base)) for v in variants]
        return self.compare(fresh, "verdict", 1 - (1 - CONFIDENCE) / max(claims, 1))

    def _groups(self, limits: dict[Variant, tuple[int, int]]) -> Iterator[list[Variant]]:
        """Variants in groups whose plans fit in memory together, to be held between rounds."""
        if all(first == most for first, most in limits.values()):
            yield list(limits)
            return
        by_floor: defaultdict[Hashable, list[Variant]] = defaultdict(list)
        for variant in limits:
            by_floor[variant.scenario.building].append(variant)
        floors = list(by_floor.values())
        size = max(self.workers.slots, _HELD_M2 // math.prod(self.setups[0].plan.size_m))
        for part in np.array_split(np.arange(len(floors)), math.ceil(len(floors) / size)):
            self._held = []
            yield [variant for k in part for variant in floors[k]]
        self._held = None

    def _settle(
        self, limits: dict[Variant, tuple[int, int]], stage: Stage, confidence: float
    ) -> dict[Variant, Trial]:
        wanted, trials = {v: first for v, (first, _) in limits.items()}, {}
        while wanted:
            self._run_round(wanted)
            for variant, count in list(wanted.items()):
                trial, looseness = self._trial(variant, count, confidence), 0.0
                if trial.difference_s and trial.before and (baseline_s := trial.before.mean_s):
                    looseness = self.budget.looseness(trial.difference_s, baseline_s, stage)
                trials[variant] = replace(trial, loose=looseness > 1)
                wanted[variant] = runs_wanted(count, looseness, limits[variant][1])
                if wanted[variant] == count:
                    del wanted[variant]
        return trials

    def _run_round(self, wanted: dict[Variant, int]) -> None:
        """Baselines go first, since a variant is checked against its baseline before it runs."""
        bases: dict[_Arm, int] = defaultdict(int)
        for variant, count in wanted.items():
            if not variant.problem:
                base = self._arm(variant.base)
                bases[base] = max(bases[base], count)
        self._run({arm: (count, None) for arm, count in bases.items()})
        needs: dict[_Arm, tuple[int, Variant | None]] = {}
        for variant, count in sorted(wanted.items(), key=lambda pair: pair[1]):
            if not self._failure(variant):
                needs[self._arm(variant.scenario)] = (count, variant)
        self._run(needs)

    def _run(self, needs: dict[_Arm, tuple[int, Variant | None]]) -> None:
        by_floor: defaultdict[Hashable, dict[Order, _Arm]] = defaultdict(dict)
        for arm, (count, variant) in needs.items():
            self._resumed += len(arm.stored.intersection(range(count)))
            arm.stored.difference_update(range(count))
            if (missing := [k for k in range(count) if k not in arm.rows]) and not arm.refusal:
                order = Order(partial(self._prepare, arm, variant), missing, figures)
                by_floor[arm.scenario.building][order] = arm
                self._asked += len(missing)
        arms = {order: arm for group in by_floor.values() for order, arm in group.items()}
        for order, batch in execute(list(arms), self.workers):
            arm = arms[order]
            assert arm.layout
            arm.rows |= batch
            self.journal.add([arm.key, asdict(arm.layout), list(batch.items())])
            self._made += len(batch)
            if self._conduct.progress:
                self._conduct.progress(self._made, self._asked + self._later)
        self._asked = self._made  # less the runs of variants that failed

    def _prepare(self, arm: _Arm, variant: Variant | None) -> Setup | None:
        scenario, floor = arm.scenario, arm.scenario.building
        try:
            with self._reading[floor]:
                plan = self._plans[floor] = self._plans.get(floor) or read_plan(floor)
        except InputError as error:
            arm.refusal = str(error)
            return None
        if self._held is not None:
            self._held.append(plan)
        if _pictures(plan) != self._pictures[scenario.picture]:
            raise InputError(f"{scenario.picture} changed during the study. Start it again.")
        try:
            setup = set_up(inspect(scenario, plan))
        except RefusedError as error:
            arm.refusal = self._objection(variant, Layout.of(plan, 0)) or str(error)
            return None
        arm.layout = Layout.of(plan, setup.people)
        return None if self._objection(variant, arm.layout) else setup

    def _objection(self, variant: Variant | None, layout: Layout | None) -> str | None:
        if not (variant and layout) or variant.footprint_m2 is None:
            return None
        before = self._arm(variant.base).layout
        return fault(before, layout, variant.footprint_m2) if before else None

    def _failure(self, variant: Variant) -> str | None:
        arm, base = self._arm(variant.scenario), self._arm(variant.base)
        return (
            variant.problem or base.refusal or arm.refusal or self._objection(variant, arm.layout)
        )

    def _trial(self, variant: Variant, count: int, confidence: float) -> Trial:
        if failure := self._failure(variant):
            return Trial(variant, failure=failure)
        before, after = (self._arm(s).sample(count) for s in (variant.base, variant.scenario))
        return Trial(variant, before, after, confidence=confidence)

    def _arm(self, scenario: Scenario) -> _Arm:
        if not (arm := self._arms.get(scenario)):
            arm = self._arms[scenario] = _Arm(self._key(scenario), scenario)
            for layout, rows in self._stored.get(arm.key, ()):
                arm.layout = Layout(**layout)
                arm.rows.update(rows)
            arm.stored = set(arm.rows)
        return arm

    def _key(self, scenario: Scenario) -> str:
        """Of everything that a run depends on."""
        settings = scenario.model_dump(mode="json", exclude={"picture", "name", "runs"})
        return digest(settings, self._pictures[scenario.picture], code_digest())


def check_count(variants: int) -> None:
    if variants > MOST_VARIANTS:
        raise InputError(
            f"That makes {variants:,} variants, past the limit of {MOST_VARIANTS:,}. "
            "Give fewer values."
        )


def _pictures(plan: Plan) -> list[str]:
    return [sheet.drawing.sha256 for sheet in plan.sheets]
