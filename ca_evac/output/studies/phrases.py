"""The phrases that all studies share."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ca_evac.analysis.statistics import Difference
from ca_evac.output.wording import capital, counted, people
from ca_evac.scenario import Scenario
from ca_evac.studies.trials import Sample, Study, Trial

_MOST_REASONS = 6


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: Sequence[int] = (0,)  # the others hold numbers
    brief: int = 12  # rows to show in a terminal


@dataclass(frozen=True)
class Account:
    """A study in words, for the terminal and the report alike."""

    answer: list[str]  # the first sentence can stand alone
    tables: list[Table]
    notes: list[str] = field(default_factory=list)


def interval(change: Difference, unit: str = " s", form: str = "+,.1f") -> str:
    if math.isinf(change.low):
        return "no interval from one run"
    return f"{change.low:{form}} to {change.high:{form}}{unit}"


def level(trial: Trial) -> str:
    return f"{100 * trial.confidence:.3g}%"


def seconds(sample: Sample | None) -> str:
    return f"{sample.mean_s:,.1f} s" if sample and sample.mean_s is not None else "none"


def stayed(sample: Sample) -> str:
    return (
        f"up to {people(int(sample.stayed.max()))} stayed inside, in "
        f"{int((sample.stayed > 0).sum()):,} of {counted(len(sample.rows), 'run')}"
    )


def change(trial: Trial) -> str:
    """The difference with its interval, for a table."""
    found = trial.difference_s
    return f"{found.mean:+,.1f} s ({interval(found, '')})" if found else "none"


def outcome(trial: Trial) -> str:
    """What became of a trial, as a clause."""
    if not (trial.before and trial.after):
        return f"not run, as {trial.failure}".rstrip(".")
    if not trial.after.emptied:
        return stayed(trial.after)
    if not (found := trial.difference_s):
        return f"empties in {seconds(trial.after)}, while without it {stayed(trial.before)}"
    bounds = interval(found) if trial.runs < 2 else f"{level(trial)} interval {interval(found)}"
    if not found.detectable:
        return f"no detectable effect ({found.mean:+,.1f} s; {bounds})"
    share = f"{abs(trial.percent.mean):.1f}%; " if trial.percent else ""
    return f"{abs(found.mean):,.1f} s {trial.verdict} ({share}{bounds})"


def trial_table(title: str, trials: Sequence[Trial], brief: int = 12) -> Table:
    rows = [
        (t.variant.label, seconds(t.after), change(t), f"{t.runs:,}", t.verdict) for t in trials
    ]
    header = ("Variant", "Mean time", "Change (95% interval)", "Runs", "Verdict")
    return Table(title, header, rows, (0, 4), brief)


def closing_notes(study: Study) -> Iterator[str]:
    """Failures, runs that did not empty, and what the figures rest on."""
    record, trials = study.record, (*study.trials, *study.confirmations)
    failed = dict.fromkeys(
        f"{capital(t.variant.label)}: {outcome(t)}." for t in trials if t.failure
    )
    yield from list(failed)[:_MOST_REASONS]
    if len(failed) > _MOST_REASONS:
        yield f"And {len(failed) - _MOST_REASONS:,} more that were not run: see variants.csv."
    if not study.emptied:
        yield (
            "Where someone stayed inside in any run (trapped, jammed or out of time), there is no "
            "time and no difference. `ca-evac run` with those settings shows who and where."
        )
    if record.scenario.converge or record.scenario.aset:
        yield "A study compares mean times; --converge and --aset take effect in `ca-evac run`."
    precision = record.budget.precision
    loose = sum(trial.loose for trial in trials)
    runs = counted(record.runs_made + record.runs_resumed, "run")
    resumed = f", {record.runs_resumed:,} of them stored earlier" * bool(record.runs_resumed)
    yield f"{people(record.people)}; {runs} in all{resumed}." + (
        f" The runs allowed left {counted(loose, 'interval')} wider than +-{precision:g}%. "
        f"More {'--runs' if record.scenario.runs else '--max-runs'} would narrow that."
        if loose
        else ""
    )
    if not any(_has_delays(trial.variant.scenario) for trial in trials):
        yield "These are movement times: detection, alarm and pre-movement are not included."
    if record.journal.trouble:
        yield f"Runs could not be stored for resuming ({record.journal.trouble})."


def _has_delays(scenario: Scenario) -> bool:
    own = any(group.pre_movement for group in scenario.groups)
    return bool(scenario.pre_movement or scenario.phases or own)
