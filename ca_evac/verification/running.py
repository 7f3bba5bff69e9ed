"""Finds the suites, picks cases and runs them on all cores."""

import importlib
import pkgutil
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, NamedTuple

from ca_evac import verification
from ca_evac.engines import Setup
from ca_evac.errors import CaEvacError, InputError
from ca_evac.scenario import Model
from ca_evac.studies.workers import hired
from ca_evac.verification.cases import MODELS, Case, Outcome, Suite
from ca_evac.verification.lab import Lab

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Measure = Callable[[Lab], Outcome]


class Verdict(NamedTuple):
    case: Case
    model: Model
    outcome: Outcome


@dataclass(frozen=True, eq=False)
class Verification:
    """The outcome of each case that `verify` ran, for each model."""

    suites: Sequence[Suite]  # with the cases that were run, and their models
    outcomes: dict[tuple[Measure, Model], Outcome]
    pictures: dict[Measure, "Figure"] = field(repr=False)

    def of(self, case: Case) -> list[Verdict]:
        return [Verdict(case, model, self.outcomes[case.measure, model]) for model in case.models]

    @property
    def cases(self) -> list[Case]:
        return [case for suite in self.suites for case in suite.cases]

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for case in self.cases for verdict in self.of(case)]

    @property
    def failures(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if not verdict.outcome.passed]

    @property
    def passed(self) -> bool:
        return not self.failures


def select(
    *suites: str, cases: Sequence[str] = (), model: str | None = None, quick: bool = False
) -> list[Suite]:
    """Suites by name, or all, cut down to the cases that fit.

    `cases` are names, with or without the suite's before them; * stands for anything.
    """
    known = [each.name for each in pkgutil.iter_modules(verification.__path__) if each.ispkg]
    if unknown := [name for name in suites if name not in known]:
        raise InputError(f"There is no suite {unknown[0]!r}. The suites are {', '.join(known)}.")
    if model not in (None, *MODELS):
        raise InputError(f"--model must be ca or sfm, not {model!r}. Leave it out for both.")
    found = [
        importlib.import_module(f"{verification.__name__}.{name}").SUITE
        for name in dict.fromkeys(suites or known)
    ]
    names = [case.name for suite in found for case in suite.cases]
    if unknown := [text for text in cases if not any(_fits(name, text) for name in names)]:
        raise InputError(f"--case: none is called {unknown[0]!r}. There are {', '.join(names)}.")
    chosen = []
    for suite in sorted(found, key=lambda suite: suite.rank):
        wanted = [
            replace(case, models=models)
            for case in suite.cases
            if (models := tuple(each for each in case.models if model in (None, each)))
            and (case.quick or not quick)
            and any(_fits(case.name, text) for text in cases or ["*"])
        ]
        chosen += [suite._replace(cases=wanted)] if wanted else []
    if not chosen:
        raise InputError("No case fits all of these options. Leave out --quick or --model.")
    return chosen


def _fits(name: str, pattern: str) -> bool:
    return any(fnmatchcase(text, pattern.lower()) for text in (name, name.partition("-")[2]))


def verify(
    *suites: str,
    cases: Sequence[str] = (),
    model: str | None = None,
    quick: bool = False,
    jobs: int | None = None,
    pictures: bool = True,
    progress: Callable[[int, int, Verdict | None], None] | None = None,
) -> Verification:
    """Run the cases that `select` picks. `progress` is told how many of all are done, and which."""
    chosen = select(*suites, cases=cases, model=model, quick=quick)
    found, cancel = Verification(chosen, {}, {}), Event()
    work = {(case.measure, m): case for case in reversed(found.cases) for m in case.models}
    if progress:
        progress(0, len(work), None)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, hired(jobs) as workers:
        futures = {
            workers.pool.submit(_attempt, *key, Path(folder), cancel): key
            for key in sorted(work, key=lambda key: -work[key].cost_s)
        }
        try:
            for done, future in enumerate(as_completed(futures), 1):
                measure, each = key = futures.pop(future)
                found.outcomes[key], shown = future.result()
                if pictures and shown and each == work[key].models[0]:
                    from ca_evac.verification.figures import plan_picture

                    found.pictures[measure] = plan_picture(shown)
                if progress:
                    progress(done, len(work), Verdict(work[key], each, found.outcomes[key]))
        finally:
            cancel.set()
    return found


def _attempt(
    measure: Measure, model: Model, folder: Path, cancel: Event
) -> tuple[Outcome, Setup | None]:
    lab = Lab(model, folder, cancel)
    try:
        outcome = measure(lab)
    except CaEvacError as error:
        outcome = Outcome(str(error), passed=False)
    return outcome._replace(passed=bool(outcome.passed)), lab.shown
