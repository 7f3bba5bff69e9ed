"""Is design B better than design A?"""

from dataclasses import dataclass
from typing import Any

from ca_evac.analysis.statistics import Difference
from ca_evac.engines import Setup
from ca_evac.errors import InputError
from ca_evac.findings import Finding
from ca_evac.plan import Plan, read_plan
from ca_evac.scenario import Building, Scenario, Source, load
from ca_evac.studies.bench import Bench, Conduct
from ca_evac.studies.changes import DRAWN_KEYS, as_control
from ca_evac.studies.layout import SLACK_M2, Layout
from ca_evac.studies.queues import Queues, compare_queues
from ca_evac.studies.trials import Study, Variant

_NO_MATTER = {"format", "name", "runs", "seed", "people", "density", "ignore_cut_off", "converge"}


@dataclass(frozen=True, eq=False)
class Diff(Study):
    """Design B against design A, which is the scenario of the `record`."""

    kind = "diff"

    b: Scenario
    b_plan: Plan
    b_findings: tuple[Finding, ...]
    queues: Queues
    cautions: list[str]  # what else differs, and may be the real cause

    @property
    def difference_s(self) -> Difference | None:
        """B's evacuation time minus A's. None if anyone stayed inside in either."""
        return self.trials[0].difference_s


def diff(a: Source, b: Source, **options: Any) -> Diff:
    """Compare two pictures or scenarios, on the same crowds as far as their plans allow.

    `options` are those of `Conduct`, and scenario keys, which apply to both.
    """
    conduct = Conduct.taken_from(options)
    first, second = load(a, **options), load(b, **options)
    if runs := max(first.runs or 0, second.runs or 0):
        first, second = first.replace(runs=runs), second.replace(runs=runs)
    if any(getattr(first, key) != getattr(second, key) for key in DRAWN_KEYS):
        first, second = (as_control(each, read_plan(each.building)) for each in (first, second))
    bench = Bench(Diff.kind, [first, second], conduct)
    before, after = bench.setups
    with bench.working():
        trials = bench.compare([Variant("B", second, first)], "verdict")
        if failure := trials[0].failure:
            raise InputError(failure)
        queues = compare_queues(before, after, bench.workers)
    cautions = _cautions(before, after)
    return Diff(bench.record, trials, [], second, after.plan, bench.findings[1], queues, cautions)


def _cautions(a: Setup, b: Setup) -> list[str]:
    before, after = Layout.of(a.plan, a.people), Layout.of(b.plan, b.people)
    cautions = []
    if a.people != b.people:
        cautions.append(
            f"A holds {a.people:,} people and B {b.people:,}. Give --people for the same crowd."
        )
    if abs(after.cut_off_m2 - before.cut_off_m2) > SLACK_M2 / 2:
        cautions.append(
            f"{before.cut_off_m2:.1f} m2 of A's floor reach no exit, and {after.cut_off_m2:.1f} m2 "
            "of B's. Outside start areas nobody is placed there, so the crowds stand differently."
        )
    elif abs(after.served_m2 - before.served_m2) > SLACK_M2 + 0.05 * before.served_m2:
        cautions.append(
            f"A has {before.served_m2:,.0f} m2 of floor that reaches an exit, and B "
            f"{after.served_m2:,.0f} m2. If that is not meant, check both scales."
        )
    keys = [
        key for key in Scenario.model_fields if key not in {*Building.model_fields, *_NO_MATTER}
    ]
    if other := [key for key in keys if getattr(a.scenario, key) != getattr(b.scenario, key)]:
        cautions.append(f"A and B also differ in these settings: {', '.join(other)}.")
    return cautions
