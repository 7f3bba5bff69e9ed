"""Takes one run from its first frame to its end, on either engine."""

import math
from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from threading import Event
from typing import Literal, Protocol

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.crowd import draw_crowd
from ca_evac.engines.contract import FRAME_S, Engine, People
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
    people: int
    engine: Engine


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


class Recorder(Protocol):
    """Looks at a run every `period` frames, from frame 0 until the run has ended."""

    period: int

    def sample(self, time: float, people: People) -> None: ...


def simulate(
    setup: Setup, number: int, recorders: Sequence[Recorder] = (), cancel: Event | None = None
) -> Run:
    """Run `number` of a scenario. Recorders do not change it. Raises CancelledError on `cancel`."""
    scenario = setup.scenario
    crowd = draw_crowd(scenario, setup.plan, setup.people, number)
    people = People.of(crowd)
    simulation = setup.engine.start(crowd, people)
    watch = _Watch(people, scenario.time_limit)
    look = int(min(max(_PERSON_FRAMES[scenario.model] / setup.people, 1), 600))
    periods = [look, *(recorder.period for recorder in recorders)]
    frame, ending = 0, None
    simulation.observe()
    while True:
        time = frame * FRAME_S
        for recorder in recorders:
            if frame % recorder.period == 0:
                recorder.sample(time, people)
        if cancel and cancel.is_set():
            raise CancelledError
        if ending := watch.ending(time, on_schedule=frame % look == 0):
            break
        frame = min(min(frame + period - frame % period for period in periods), watch.last_frame)
        simulation.advance(frame)
        simulation.observe()
    late = people.exit_time > scenario.time_limit
    people.exit[late], people.exit_time[late] = -1, np.nan
    inside = people.exit < 0
    return Run(
        number=number,
        ending=ending,
        start_x=crowd.x,
        start_y=crowd.y,
        speed=people.speed,
        start_time=people.start_time,
        exit=people.exit,
        exit_time=people.exit_time,
        stayed_at=np.column_stack([people.x[inside], people.y[inside]]),
    )


class _Watch:
    """Tells when a run is over, and why."""

    def __init__(self, people: People, time_limit: float) -> None:
        self.people, self.time_limit = people, time_limit
        self.last_frame = math.ceil(time_limit / FRAME_S - 1e-9)
        self.least_to_go, self.fewest = math.inf, len(people.x)
        self.hopeful_at = float(people.start_time.max())

    def ending(self, time: float, on_schedule: bool) -> Ending | None:
        """Only looks `on_schedule` can find a jam, so that recorders make no difference."""
        inside = ~(self.people.exit_time <= min(time, self.time_limit))
        to_go = self.people.to_go[inside]
        if not len(to_go):
            return "empty"
        walking = to_go[np.isfinite(to_go)]
        if not len(walking):
            return "trapped"
        if time >= self.time_limit - 1e-9:
            return "out of time"
        if on_schedule:
            total = float(walking.sum(dtype=np.float64))
            if len(to_go) < self.fewest or total < self.least_to_go - 0.5:
                self.least_to_go, self.fewest = total, len(to_go)
                self.hopeful_at = max(self.hopeful_at, time)
            elif time > self.hopeful_at + JAM_S:
                return "jammed"
        return None
