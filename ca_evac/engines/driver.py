"""Takes one run from its first frame to its end, on either engine."""

import math
from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from threading import Event
from typing import Literal, Protocol

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.crowd import Population, draw_crowd
from ca_evac.engines.contract import EVERYBODY, FRAME_S, Engine, People, frame_at
from ca_evac.engines.gauges import Gauges, Readings, wanted
from ca_evac.engines.guide import Guide
from ca_evac.plan import Plan
from ca_evac.routing import Routes
from ca_evac.scenario import Scenario

Ending = Literal["empty", "trapped", "jammed", "out of time"]

JAM_S = 300.0  # without anybody getting out or the crowd getting nearer
_PERSON_FRAMES = {"ca": 4e6, "sfm": 2e5}  # between looks at the run: a few hundredths of a second


@dataclass(frozen=True, eq=False)
class Setup:
    """A scenario with everything that its runs share."""

    scenario: Scenario
    plan: Plan
    routes: Routes
    population: Population
    engine: Engine

    @property
    def people(self) -> int:
        return self.population.people


@dataclass(frozen=True, eq=False)
class Run:
    """What became of each person. Places are on the plan, in metres."""

    number: int
    ending: Ending
    start_x: Floats
    start_y: Floats
    speed: Floats
    start_time: Floats
    exit: Ints  # index into `Plan.exits`; -1 for someone who stayed inside
    exit_time: Floats  # NaN for someone who stayed inside
    stayed_at: Floats  # x and y of each person who stayed inside
    cohort: Ints  # index into `Population.cohorts`
    readings: Readings | None  # for a plan with several floors, named areas, flights or lines
    leader: Ints | None = None  # of each person's small group, or -1
    caught: Mask | None = None  # by a hazard


class Recorder(Protocol):
    """Looks at a run every `period` frames, from frame 0 until the run has ended.

    One with a true attribute `forces` finds the SFM's `contact_force` filled in.
    """

    period: int

    def sample(self, time: float, people: People) -> None: ...


def simulate(
    setup: Setup, number: int, recorders: Sequence[Recorder] = (), cancel: Event | None = None
) -> Run:
    """Run `number` of a scenario. Recorders do not change it. Raises CancelledError on `cancel`."""
    scenario, plan = setup.scenario, setup.plan
    crowd = draw_crowd(scenario, plan, setup.population, number)
    forces = any(getattr(each, "forces", False) for each in recorders)
    guide = Guide(scenario, plan, setup.routes, setup.population, setup.engine, crowd, forces)
    people, simulation = guide.people, guide.simulation
    watch = _Watch(people, scenario.time_limit)
    gauges = Gauges(plan, setup.people, guide.top_speed) if wanted(plan) else None
    recorders = [*recorders, gauges] if gauges else recorders
    look = int(min(max(_PERSON_FRAMES[scenario.model] / setup.people, 10), 600))
    periods = [look, *(recorder.period for recorder in recorders)]
    frame = 0
    while True:
        time = round(frame * FRAME_S, 6)
        if guide.act(frame, time):
            watch.start_afresh()
        for recorder in recorders:
            if frame % recorder.period == 0:
                recorder.sample(time, people)
        if cancel and cancel.is_set():
            raise CancelledError
        due = frame % look == 0 or frame == watch.last_frame or watch.is_empty(time)
        if due and (ending := watch.ending(time, guide.expects_progress_by(time))):
            break
        stop = min(watch.last_frame, *(frame + period - frame % period for period in periods))
        frame = min(stop, guide.next_frame)
        simulation.advance(frame)
        simulation.observe(guide.watched(frame) if frame < stop else EVERYBODY)
    if gauges and frame % gauges.period:
        simulation.observe()
        gauges.sample(time, people)
    late = people.exit_time > scenario.time_limit
    people.exit[late], people.exit_time[late] = -1, np.nan
    inside = people.exit < 0
    return Run(
        number=number,
        ending=ending,
        start_x=crowd.x,
        start_y=crowd.y,
        speed=crowd.speed.astype(np.float32),
        start_time=people.start_time,
        exit=people.exit,
        exit_time=people.exit_time,
        stayed_at=np.array([people.x[inside], people.y[inside]]).T,
        cohort=crowd.cohort,
        readings=gauges.result(people) if gauges else None,
        leader=guide.chooser.leader,
        caught=guide.peril.caught if guide.peril else None,
    )


class _Watch:
    """Tells when a run is over, and why."""

    def __init__(self, people: People, time_limit: float) -> None:
        self.people, self.time_limit, self.last_frame = people, time_limit, frame_at(time_limit)
        self.least_to_go, self.fewest = math.inf, len(people.x)
        self.hopeful_at = float(people.start_time.max())

    def start_afresh(self) -> None:
        """New routes have other lengths."""
        self.least_to_go = math.inf

    def is_empty(self, time: float) -> bool:
        return bool(self.people.exit_time.max() <= min(time, self.time_limit))

    def ending(self, time: float, excused_until: float) -> Ending | None:
        if self.is_empty(time):
            return "empty"
        to_go = self.people.to_go[~(self.people.exit_time <= min(time, self.time_limit))]
        walking = to_go[np.isfinite(to_go)]
        if not len(walking):
            return "trapped"
        if time >= self.time_limit - 1e-6:
            return "out of time"
        total = float(walking.sum(dtype=np.float64))
        if len(to_go) < self.fewest or total < self.least_to_go - 0.5:
            self.least_to_go, self.fewest = total, len(to_go)
            self.hopeful_at = max(self.hopeful_at, time)
        return "jammed" if time > max(self.hopeful_at, excused_until) + JAM_S else None
