"""All that happens to a run between an engine's steps: new routes, hazards and behaviours."""

import math

import numpy as np

from ca_evac.arrays import Ints
from ca_evac.crowd import Crowd, Population
from ca_evac.crowd.behaviour.scene import URGES, Scene
from ca_evac.crowd.choice import Chooser
from ca_evac.crowd.peril import Peril
from ca_evac.engines.contract import EVERYBODY, Engine, People, frame_at
from ca_evac.plan import Plan
from ca_evac.routing import Routes
from ca_evac.routing.routes import NOWHERE
from ca_evac.scenario import Scenario

_NEVER = frame_at(math.inf)


class Guide:
    """Starts a run, and acts on it at frames that depend on the run alone."""

    def __init__(
        self,
        scenario: Scenario,
        plan: Plan,
        routes: Routes,
        population: Population,
        engine: Engine,
        crowd: Crowd,
        forces: bool,
    ) -> None:
        count, given = len(crowd.x), scenario.behaviour
        self.routes, self.chooser = routes, Chooser(plan, routes, population, crowd)
        everybody = np.ones(count, bool)
        route = self.chooser.choose(0, crowd.x, crowd.y, crowd.speed.astype("f"), everybody)
        people = People.of(crowd, route, forces)
        # The next frames for choosing routes, for behaviours, and for hazards near and far.
        self.rethink = frame_at(self.chooser.next_time(0))
        self.muse = self.glance = self.survey = _NEVER
        self.minds = self.peril = None
        if given.thinks:
            from ca_evac.crowd.behaviour.minds import Minds, top_speeds

            haste = float(top_speeds(given, crowd.speed).max())
            people = people._replace(urge=np.zeros((count, URGES), np.float32), haste=haste)
        self.people, self.top_speed = people, max(people.haste, float(people.speed.max()))
        self.simulation = engine.start(crowd, people)
        self.simulation.observe()
        if given.thinks:
            shared = [getattr(people, name) for name in Scene._fields if name in People._fields]
            self.minds, self.muse = Minds(scenario, plan, routes, crowd, shared), 0
            self.chooser.leader = self.minds.leader
            self.rethink *= not given.small_groups  # members take their leader's route at once
        if plan.hazards:
            places = people.x, people.y, people.exit
            self.peril, self.survey = Peril(plan, scenario.time_limit, self.top_speed, *places), 0

    @property
    def next_frame(self) -> int:
        return min(self.rethink, self.glance, self.muse)

    def watched(self, frame: int) -> Ints:
        """Whose places must be known to act at this frame."""
        glancing = frame < min(self.rethink, self.muse, self.survey)
        return self.peril.near if self.peril and glancing else EVERYBODY

    def expects_progress_by(self, time: float) -> float:
        return self.minds.expects_progress_by(time) if self.minds else 0.0

    def act(self, frame: int, time: float) -> bool:
        """Do what is due, and say whether anybody's route has changed."""
        caught = False
        if self.peril and frame >= min(self.survey, self.rethink):
            self.survey = frame_at(self.peril.survey(time))
        if self.peril and len(self.peril.near):
            caught = self.peril.catch(time)
        self.glance = frame + 1 if self.peril and len(self.peril.near) else self.survey
        rerouted = (caught or frame >= self.rethink) and self._reroute(frame, time)
        if self.minds and frame >= self.muse:
            self.minds.think(time)
            self.muse = frame_at(self.minds.next_time(time))
            if not frame:
                self.simulation.heed(np.arange(len(self.people.x)))
        return rerouted

    def _reroute(self, frame: int, time: float) -> bool:
        people, route = self.people, self.people.route.copy()
        if frame >= self.rethink:
            route = self.chooser.choose(time, people.x, people.y, people.speed, people.exit < 0)
            self.rethink = max(frame_at(self.chooser.next_time(time)), frame + 1)
        if self.peril:
            route[self.peril.caught] = self.routes.each.index(NOWHERE)
        changed = np.flatnonzero((route != people.route) & (people.exit < 0))
        if len(changed):
            people.route[changed] = route[changed]
            self.simulation.heed(changed)
            self.simulation.observe()
        return bool(len(changed))
