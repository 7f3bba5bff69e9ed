"""Many runs of one scenario."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from threading import Event
from typing import Any

import numpy as np

from ca_evac.analysis.assessment import Assessment, assess, has_converged
from ca_evac.analysis.crowding import Crowding, CrowdingRecorder
from ca_evac.analysis.flows import ExitUse, exit_use, last_out
from ca_evac.analysis.hand import HandCalculation, hand_calculation
from ca_evac.analysis.parts import GroupResult, LineCount, Zone, group_results, line_counts, zones
from ca_evac.analysis.queues import Queue, find_queues
from ca_evac.analysis.statistics import Spread, spread
from ca_evac.analysis.trajectories import Trajectories, TrajectoryRecorder
from ca_evac.engines import Run, Setup, simulate
from ca_evac.errors import InputError
from ca_evac.findings import Finding
from ca_evac.plan import Plan
from ca_evac.plan.lattice import CELL_M
from ca_evac.scenario import Scenario, Source, load
from ca_evac.studies.executor import Progress, collect
from ca_evac.studies.preparation import Inspection, inspect, set_up
from ca_evac.studies.workers import Workers, hired

MOST_PERSON_RUNS = 50_000_000
# By model: the most runs by default, and the people x runs that they may come to.
_DEFAULT_RUNS = {"ca": (100, 1_000_000), "sfm": (20, 20_000)}
# Likewise with `converge`, which begins with enough runs to bound the 95th percentile.
_CONVERGING_RUNS, _FIRST_LOOK = {"ca": (2000, 10_000_000), "sfm": (500, 200_000)}, 75
_MAPPED_RUNS, _MAPPED_PEOPLE = 10, 50_000
_FIRST_RUNS = 4  # of an early answer
# A sliver of a cell along a wall holds a whole person, which is no sign of a denser crowd.
_DENSEST_PER_M2 = {"ca": CELL_M**-2, "sfm": math.inf}


@dataclass(frozen=True, eq=False)
class Outcome:
    run: Run
    crowding: Crowding | None
    cpu_s: float


def outcome(
    setup: Setup, number: int, cancel: Event | None, *, mapped: int, stop: Event | None = None
) -> Outcome:
    """One whole run. The first `mapped` runs record their crowding. `stop` replaces `cancel`."""
    began, recorders = time.thread_time(), []
    if number < mapped:
        densest = _DENSEST_PER_M2[setup.scenario.model]
        recorders.append(CrowdingRecorder(setup.plan, setup.routes, densest))
    run = simulate(setup, number, recorders, stop or cancel)
    return Outcome(run, recorders[0].result() if recorders else None, time.thread_time() - began)


@dataclass(eq=False)
class Result:
    """An ensemble. Maps and trajectories are simulated when first asked for."""

    setup: Setup
    findings: tuple[Finding, ...]
    runs: list[Run]
    cpu_s: float
    _crowding: Crowding | None = field(default=None, repr=False)

    @property
    def scenario(self) -> Scenario:
        return self.setup.scenario

    @property
    def plan(self) -> Plan:
        return self.setup.plan

    @property
    def emptied(self) -> bool:
        """Whether everybody got out in every run."""
        return all(run.ending == "empty" for run in self.runs)

    @cached_property
    def evacuation_time(self) -> Spread | None:
        """Of the last person's exit, in seconds; None if anyone stayed inside in any run."""
        return spread(last_out(self.runs)) if self.emptied else None

    @cached_property
    def exits(self) -> list[ExitUse]:
        """The use of each exit, in the order of `Run.exit`."""
        return exit_use(self.plan, self.runs)

    @cached_property
    def assessment(self) -> Assessment:
        """The RSET against the ASET."""
        return assess(self.setup, self.runs)

    @cached_property
    def zones(self) -> list[Zone]:
        """Floors, stairs, named areas and flights."""
        return zones(self.setup, self.runs)

    @cached_property
    def lines(self) -> list[LineCount]:
        """The crossings of each counting line."""
        return line_counts(self.plan, self.runs)

    @cached_property
    def groups(self) -> list[GroupResult]:
        """Empty for a scenario without groups."""
        return group_results(self.setup, self.runs)

    @cached_property
    def hand_calculation(self) -> HandCalculation:
        """The SFPE's and Togawa's figures for the same crowds."""
        return hand_calculation(self.setup, self.runs)

    @cached_property
    def queues(self) -> list[Queue]:
        """The costliest first."""
        return find_queues(self.setup, self.runs, self.crowding)

    @property
    def complete(self) -> bool:
        """Whether it has all the runs that its scenario asks for."""
        return len(self.runs) >= _runs_wanted(self.setup, self.runs)

    @property
    def converged(self) -> bool:
        """Whether the 95th percentile's interval is as narrow as `converge` asks."""
        return has_converged(self.runs)

    @property
    def typical_run(self) -> Run:
        """The run with the median time or, if there is one, a run that did not empty."""
        times = last_out(self.runs)
        return self.runs[np.argsort(times)[len(times) // 2 if self.emptied else -1]]

    @property
    def crowding(self) -> Crowding:
        """The mean over the first few runs."""
        if self._crowding is None:
            count = min(mapped_runs(self.setup), len(self.runs))
            with hired() as workers:
                done = collect(self.setup, count, partial(outcome, mapped=count), workers)
            self._crowding = Crowding.mean([each.crowding for each in done])
        return self._crowding

    def trajectories(self, period: int = 1) -> Trajectories:
        """Of the typical run, at every `period` frames of 0.1 s."""
        recorder = TrajectoryRecorder(self.plan, period)
        simulate(self.setup, self.typical_run.number, [recorder])
        return recorder.result()


def run(
    source: Source,
    *,
    jobs: int | None = None,
    maps: bool = False,
    progress: Progress | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Result:
    """Evacuate a picture, a scenario file or a `Scenario` many times.

    `settings` are scenario keys, such as `scale` and `people`. `maps` records the crowding during
    the runs, which is quicker than asking for it afterwards. `scheduler` is the address of a
    dask.distributed cluster, which gives the same results as this computer's `jobs` threads.
    """
    return run_ensemble(inspect(load(source, **settings)), jobs, maps, progress, scheduler)


def run_ensemble(
    inspection: Inspection,
    jobs: int | None = None,
    maps: bool = False,
    progress: Progress | None = None,
    scheduler: str | None = None,
) -> Result:
    """Raises RefusedError for a scenario that cannot run."""
    setup = set_up(inspection)
    with hired(jobs, scheduler) as workers:
        [result] = stages(setup, inspection.findings, workers, maps=maps, progress=progress)
    return result


def stages(
    setup: Setup,
    findings: tuple[Finding, ...],
    workers: Workers,
    *,
    maps: bool = False,
    early: bool = False,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> Iterator[Result]:
    """The complete ensemble. With `early`, its first few runs and each round come ahead of it.

    Setting `stop` ends the runs on this computer's threads with a CancelledError.
    """
    total, done = run_count(setup), list[Outcome]()
    mapped = mapped_runs(setup)
    measure = partial(outcome, mapped=mapped * maps, stop=stop)
    previews = (min(_FIRST_RUNS, mapped), mapped) if early else ()

    def tell(count: int, _: int) -> None:
        if progress:
            progress(count, total)

    while len(done) < total:
        count = next((count for count in previews if count > len(done)), total)
        done += collect(setup, count, measure, workers, tell, first=len(done))
        runs = [each.run for each in done]
        total = _runs_wanted(setup, runs)
        if early or len(done) == total:
            crowding = [each.crowding for each in done if each.crowding]
            cpu_s = sum(each.cpu_s for each in done)
            yield Result(setup, findings, runs, cpu_s, Crowding.mean(crowding) if maps else None)


def run_count(setup: Setup) -> int:
    most, budget = _DEFAULT_RUNS[setup.scenario.model]
    count = setup.scenario.runs or min(most, max(2, budget // setup.people))
    if setup.scenario.converge:
        count = max(setup.scenario.runs or 0, _FIRST_LOOK)
    if count * setup.people > MOST_PERSON_RUNS:
        raise InputError(
            f"{count:,} runs of {setup.people:,} people are past the limit of "
            f"{MOST_PERSON_RUNS:,} for the two multiplied. Give fewer --runs"
            + ", without --converge" * setup.scenario.converge
            + "."
        )
    return count


def most_runs(setup: Setup) -> int:
    """The budget of `converge`."""
    most, budget = _CONVERGING_RUNS[setup.scenario.model]
    return max(run_count(setup), min(most, budget // setup.people))


def mapped_runs(setup: Setup) -> int:
    """How many of the first runs make the maps."""
    return min(run_count(setup), _MAPPED_RUNS, max(1, _MAPPED_PEOPLE // setup.people))


def _runs_wanted(setup: Setup, runs: list[Run]) -> int:
    """With `converge`, half as many again until the percentile and any verdict are settled."""
    if len(runs) < (first := run_count(setup)):
        return first
    if not setup.scenario.converge or any(run.ending != "empty" for run in runs):
        return len(runs)
    if has_converged(runs) and assess(setup, runs).verdict != "open":
        return len(runs)
    return min(len(runs) * 3 // 2, most_runs(setup))
