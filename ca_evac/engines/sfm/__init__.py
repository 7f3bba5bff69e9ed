"""Helbing's social force model, with a time gap for people who walk."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from ca_evac.arrays import Ints
from ca_evac.crowd import Crowd
from ca_evac.crowd.spots import draws
from ca_evac.engines.contract import EVERYBODY, FRAME_S, People
from ca_evac.engines.sfm import pressure, step
from ca_evac.engines.sfm.parameters import CALIBRATIONS, Parameters
from ca_evac.engines.sfm.state import Bodies, Terrain, World
from ca_evac.engines.sfm.survey import survey
from ca_evac.jit import Bound
from ca_evac.plan import Plan
from ca_evac.routing import Routes
from ca_evac.scenario import Scenario

_LOOK_S = 0.2  # between looks at walking speed
_WALKING = 2.1  # m/s; faster crowds get shorter steps
_LEAST_SHARE = 1_000  # bodies that are worth a thread
_PARTS_EACH = 4  # of a phase, for each thread, so that none waits long for another
_SHOVE = 0.5  # m/s by which anyone can be pushed past the highest free speed


def prepare(scenario: Scenario, plan: Plan, routes: Routes) -> "Forces":
    parameters = CALIBRATIONS[scenario.calibration]
    if relaxation := scenario.behaviour.relaxation:
        parameters = parameters._replace(relaxation=float(relaxation))
    return Forces(survey(plan, routes, parameters), parameters, scenario.time_step or math.inf)


@dataclass(eq=False)
class Forces:
    terrain: Terrain
    parameters: Parameters
    longest_step_s: float
    threads: int = 1  # for each run

    def start(self, crowd: Crowd, people: People) -> "Running":
        p, count = self.parameters, len(crowd.x)
        size, shift_x, shift_y = 2 * draws(crowd.chance[0], np.arange(3 * count)).reshape(3, -1) - 1
        # A millimetre's difference parts people who start on one point or in perfect symmetry.
        bodies = Bodies.of(
            people.x + 1e-3 * shift_x, people.y + 1e-3 * shift_y, bool(len(self.terrain.portals))
        )
        radius = (p.radius * crowd.size * (1 + p.radius_spread * size)).astype(np.float32)
        fastest = people.fastest
        look_s = _LOOK_S / math.ceil(fastest / _WALKING)
        step_s = min(p.time_step, look_s / 2, self.longest_step_s)
        steps_per_frame = math.ceil(FRAME_S / step_s - 1e-6)
        step_s = FRAME_S / steps_per_frame
        steps_per_look = max(1, int(look_s / step_s + 1e-6))
        world = World(
            terrain=self.terrain,
            parameters=p,
            people=people,
            bodies=bodies,
            exit_clock=np.zeros(len(self.terrain.exits)),
            stalls=np.full((count * self.terrain.hazards, 3), -1, np.float32),
            radius=radius,
            widest=float(radius.max()),
            step_s=step_s,
            steps_per_look=steps_per_look,
            top_speed=fastest + _SHOVE,
            stride_m=(fastest + _SHOVE) * step_s * steps_per_look,
        )
        return Running(world, steps_per_frame, self.threads)


class Running:
    def __init__(self, world: World, steps_per_frame: int, threads: int) -> None:
        self.world, self.steps_per_frame, self.threads, self.frame = (
            world,
            steps_per_frame,
            threads,
            0,
        )
        self._advance, self._observe = Bound(step.advance, world), Bound(step.observe, world)

    def advance(self, frame: int) -> None:
        """On several threads, the result is that of one."""
        steps = self.frame * self.steps_per_frame, frame * self.steps_per_frame
        helpers = min(self.threads, int(self.world.bodies.used[0]) // _LEAST_SHARE) - 1
        tickets, self.frame = np.zeros(step.TICKETS, np.int64), frame
        parts = _PARTS_EACH * (helpers + 1) if helpers > 0 else 1
        work = partial(self._advance, *steps, parts, tickets)
        if helpers > 0:
            with ThreadPoolExecutor(helpers) as pool:
                for _ in range(helpers):
                    pool.submit(work)
                work()
        work()  # all of it, or what the threads gave up

    def heed(self, who: Ints) -> None:
        """Everybody reads their route and speed at the next look."""

    def observe(self, who: Ints = EVERYBODY) -> None:
        self._observe()
        if len(self.world.people.contact_force):
            pressure.measure(self.world)
