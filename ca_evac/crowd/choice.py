"""Which route each person follows, as exits close, hazards spread and queues grow."""

import bisect
import math

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.crowd.drawing import Crowd
from ca_evac.crowd.population import Population
from ca_evac.jit import kernel, rule
from ca_evac.plan import Plan
from ca_evac.plan.lattice import cells_at, lattice
from ca_evac.routing import Routes
from ca_evac.routing.controls import Controls, controls
from ca_evac.routing.descent import descent

RETHINK_S = 5.0  # between looks at the queues
_LEAST_GAIN_S, _LEAST_GAIN = 2.0, 0.1  # for a change of mind; both double with each one made
_WALK_WEIGHT = 3  # seconds of waiting that people accept to save one of walking
_RINGS = 96  # of distance around a gate, in which the people who head for it are counted


class Chooser:
    """The choices of one run's crowd."""

    def __init__(self, plan: Plan, routes: Routes, population: Population, crowd: Crowd) -> None:
        self.plan, self.routes, self.population, self.crowd = plan, routes, population, crowd
        # Each class of tolerance has its own copy of the cohorts and of the aims.
        classes, aims = population.classes, len(population.aims)
        kinds = [(k * aims, cohort) for k in range(classes) for cohort in population.cohorts]
        own = (classes * crowd.temperament("danger")).astype(np.int16) if classes > 1 else 0
        self.aim, self.kind = crowd.aim + own * aims, crowd.cohort + own * len(population.cohorts)
        self.options = np.zeros((len(kinds), classes * aims), bool)
        for options, (first, cohort) in zip(self.options, kinds, strict=True):
            options[first + cohort.aims] = cohort.quickest
        self.last_resort = np.array([first + cohort.last_resort for first, cohort in kinds], "i2")
        self.changes = np.zeros(len(self.aim), np.int8)
        self.leader: Ints | None = None  # of each person's small group, or -1

    def next_time(self, time: float) -> float:
        """When routes may change next."""
        later = [stage for stage in self.population.stages if stage > time]
        if self.options.any():
            later.append((time // RETHINK_S + 1) * RETHINK_S)
        return min(later, default=math.inf)

    def choose(self, time: float, x: Floats, y: Floats, speed: Floats, inside: Mask) -> Ints:
        """Everybody's route from now on."""
        route_of = self.population.route_of[bisect.bisect(self.population.stages, time) - 1]
        if len(route_of) == 1:
            return route_of[self.aim]
        placement, cohort = self.crowd.placement, self.kind
        cell = cells_at(lattice(self.plan, placement), x, y)
        distance = descent(self.plan, self.routes, placement).distance
        if self.options.any():
            ways = controls(self.plan, self.routes, placement)
            who = np.flatnonzero(inside & (cell >= 0))
            if not time:
                near = np.where(self.options[cohort], distance[route_of[:, None], cell].T, np.inf)
                self.aim = np.where(near.min(1) < np.inf, near.argmin(1), self.aim).astype(np.int16)
            walking = self.crowd.start_time < time + RETHINK_S
            people = (cohort, cell, speed, walking, self.aim, self.changes)
            _quickest(ways, distance, route_of, self.options, who, *people)
            if not time:
                self.changes[:] = 0
        if self.leader is not None:
            led = np.flatnonzero(self.leader >= 0)
            self.aim[led] = self.aim[self.leader[led]]
        lost = inside & (cell >= 0) & (distance[route_of[self.aim], cell] == np.inf)
        self.aim[lost] = self.last_resort[cohort[lost]]
        return route_of[self.aim]


@rule
def _ring(ways: Controls, distance: Floats, route: int, cell: int) -> int:
    to_gate = max(distance[route, cell] - ways.beyond_m[route, cell], 0)
    return int(min(5 * math.sqrt(to_gate), _RINGS - 1))


@rule
def _estimate(
    ways: Controls, distance: Floats, within: Ints, route: int, cell: int, speed: float
) -> float:
    """The wait at the narrowest place, and the walk, as long as it feels."""
    gate = ways.gate[route, cell]
    wait = within[gate, _ring(ways, distance, route, cell)] / ways.flow[gate]
    return wait + _WALK_WEIGHT * distance[route, cell] / speed


@kernel
def _quickest(
    ways: Controls,
    distance: Floats,
    route_of: Ints,
    options: Mask,
    who: Ints,
    cohort: Ints,
    cell: Ints,
    speed: Floats,
    walking: Mask,
    aim: Ints,
    changes: Ints,
) -> None:
    """People choose one by one, from the backs of the queues, each seeing the others' choices."""
    within = np.zeros((len(ways.flow), _RINGS), np.int32)
    rings = np.empty(len(who), np.int32)
    for k, i in enumerate(who):
        rings[k] = _ring(ways, distance, route_of[aim[i]], cell[i])
        within[ways.gate[route_of[aim[i]], cell[i]], rings[k]] += walking[i]
    for gate in range(len(within)):
        for ring in range(1, _RINGS):
            within[gate, ring] += within[gate, ring - 1]
    first, following = np.full(_RINGS // 4, -1, np.int32), np.empty(len(who), np.int32)
    for k in range(len(who) - 1, -1, -1):
        if walking[who[k]]:
            following[k], first[rings[k] // 4] = first[rings[k] // 4], k
    for band in range(_RINGS // 4 - 1, -1, -1):
        k = first[band]
        while k >= 0:
            i = who[k]
            old = route_of[aim[i]]
            time = _estimate(ways, distance, within, old, cell[i], speed[i])
            if time < np.inf:
                time -= (_LEAST_GAIN_S + _LEAST_GAIN * time) * (1 << changes[i])
            for other in range(len(route_of)):
                if (
                    options[cohort[i], other]
                    and _WALK_WEIGHT * distance[route_of[other], cell[i]] < time * speed[i]
                ):
                    quicker = _estimate(ways, distance, within, route_of[other], cell[i], speed[i])
                    if quicker < time:
                        time, aim[i] = quicker, other
            new = route_of[aim[i]]
            if new != old:
                changes[i] = min(changes[i] + 1, 6)
                for ring in range(_RINGS):
                    within[ways.gate[old, cell[i]], ring] -= ring >= rings[k]
                    within[ways.gate[new, cell[i]], ring] += ring >= _ring(
                        ways, distance, new, cell[i]
                    )
            k = following[k]
