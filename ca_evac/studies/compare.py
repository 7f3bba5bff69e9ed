"""Both models on the same crowds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ca_evac.analysis.curves import CurveDistance, curve_distance
from ca_evac.analysis.flows import last_out
from ca_evac.analysis.hand import HandCalculation
from ca_evac.analysis.queues import Queue
from ca_evac.analysis.statistics import Difference, difference
from ca_evac.analysis.traffic import Place, exit_place
from ca_evac.plan import Plan
from ca_evac.scenario import Scenario, Source, load
from ca_evac.studies.ensemble import Result, run_ensemble
from ca_evac.studies.executor import Progress
from ca_evac.studies.preparation import Inspection, inspect, set_up

Verdict = Literal["agree", "differ", "undecided", "not emptied"]

TOLERANCE = 0.10  # of the movement time


@dataclass(frozen=True)
class Divergence:
    """Where the slower model falls behind: its last exit, and what holds people up the more."""

    slower: str
    last_exit: Place
    later_s: float | None  # by how much that exit finishes later; None if the other leaves it idle
    queue: Place | None
    extra_lost_s: float  # person-seconds in that queue, beyond the other model's


@dataclass(frozen=True, eq=False)
class Comparison:
    """Run k of both ensembles has the same people, starts and speeds.

    Differences are SFM minus CA, and None if anyone stayed inside.
    """

    ca: Result
    sfm: Result

    @property
    def results(self) -> dict[str, Result]:
        return {"ca": self.ca, "sfm": self.sfm}

    @property
    def emptied(self) -> bool:
        return self.ca.emptied and self.sfm.emptied

    @cached_property
    def difference(self) -> Difference | None:
        return difference(last_out(self.ca.runs), last_out(self.sfm.runs)) if self.emptied else None

    @cached_property
    def curve_distance(self) -> CurveDistance | None:
        return curve_distance(self.ca.runs, self.sfm.runs) if self.emptied else None

    @cached_property
    def movement_s(self) -> float:
        """The CA's mean from the first start to the last exit: a common wait is no agreement."""
        first_starts = [run.start_time.min() for run in self.ca.runs]
        return max(float(np.mean(last_out(self.ca.runs) - first_starts)), 1e-3)

    @property
    def verdict(self) -> Verdict:
        """They agree only if the whole interval lies within the tolerance."""
        if not (found := self.difference):
            return "not emptied"
        allowed = TOLERANCE * self.movement_s
        if -allowed <= found.low and found.high <= allowed:
            return "agree"
        return "differ" if found.detectable and abs(found.mean) > allowed else "undecided"

    @property
    def hand_calculation(self) -> HandCalculation:
        return self.ca.hand_calculation

    @cached_property
    def queues(self) -> dict[str, list[Queue]]:
        return {model: result.queues for model, result in self.results.items()}

    @cached_property
    def divergence(self) -> Divergence | None:
        """None unless there is a difference beyond noise."""
        if not (self.difference and self.difference.detectable):
            return None
        slower, quicker = ("sfm", "ca") if self.difference.mean > 0 else ("ca", "sfm")
        slow, quick = self.results[slower], self.results[quicker]
        k = int(np.bincount([run.exit[run.exit_time.argmax()] for run in slow.runs]).argmax())
        late, early = slow.exits[k].last_s, quick.exits[k].last_s
        lost = {queue.place: queue.lost_s for queue in self.queues[quicker]}
        extra = {q.place: q.lost_s - lost.get(q.place, 0.0) for q in self.queues[slower]}
        worst = max((p for p in extra if extra[p] > 0), key=extra.__getitem__, default=None)
        return Divergence(
            slower=slower,
            last_exit=exit_place(slow.plan.exits[k]),
            later_s=late - early if late and early else None,
            queue=worst,
            extra_lost_s=extra[worst] if worst else 0.0,
        )


def compare(
    source: Source,
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Comparison:
    """Evacuate with both models, each as often as the social force model runs by default.

    The keywords are those of `run`.
    """

    def ensemble(inspection: Inspection) -> Result:
        half = inspection.scenario.model == "ca"
        told = progress and (lambda done, total: progress(half * total + done, 2 * total))
        return run_ensemble(inspection, jobs, True, told, scheduler)

    return both_models(load(source, **settings), ensemble)


def both_models(
    scenario: Scenario, ensemble: Callable[[Inspection], Result], plan: Plan | None = None
) -> Comparison:
    """The social force model goes first, and decides the number of runs."""
    if scenario.behaviour.forces_only:  # refused at once, and not after the first model's runs
        set_up(inspect(scenario.replace(model="ca"), plan))
    sfm = ensemble(inspect(scenario.replace(model="sfm", attraction="walking"), plan))
    automaton = scenario.replace(model="ca", runs=len(sfm.runs), converge=False)
    return Comparison(ensemble(inspect(automaton, sfm.plan)), sfm)
