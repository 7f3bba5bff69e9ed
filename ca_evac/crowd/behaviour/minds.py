"""The behaviours that a scenario asks for, run together on one crowd."""

import math
from functools import cache

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.crowd.behaviour import bands, haste, herding, vision
from ca_evac.crowd.behaviour.nearby import Bins, sort_into
from ca_evac.crowd.behaviour.scene import FLEEING, FREE, MOTIONS, WAITING, Scene, take_stock
from ca_evac.crowd.drawing import Crowd
from ca_evac.jit import Bound
from ca_evac.plan import Plan
from ca_evac.plan.slopes import on_stairs
from ca_evac.routing import Routes
from ca_evac.routing.lines import Ways
from ca_evac.routing.signposts import signposts
from ca_evac.scenario import Behaviour, Scenario

_MOOD_S = 1.0  # between looks, where only speeds change
_STEERING = {"ca": (1.0, 2.0), "sfm": (0.5, 1.5)}  # the most seconds and metres between other looks
_NOTICED = 24  # of the people around someone, at one look


def top_speeds(given: Behaviour, free: Floats) -> Floats:
    """The highest speed that each person may come to want."""
    part = 1.0 if given.patience or given.panic == "varying" else given.panic or 0.0
    return free + part * (given.max_speed - free).clip(0)


class Minds:
    """Sets `speed` and `urge` from the other arrays, each time that it is asked to `think`."""

    def __init__(
        self, scenario: Scenario, plan: Plan, routes: Routes, crowd: Crowd, shared: list[Floats]
    ) -> None:
        """`shared` are the engine's arrays, in the order of `Scene`."""
        self.given = given = scenario.behaviour
        count, width = len(crowd.x), plan.size_m[0]
        motion = np.zeros((count, MOTIONS), np.float32)
        motion[:, 0], motion[:, 1], motion[:, FREE] = crowd.x, crowd.y, crowd.speed
        self.scene = Scene._make([*shared, motion, np.zeros(count, np.int8)])
        self.ways, self.chance = Ways.of(plan, routes), crowd.stream("minds")
        self.traces = scenario.model == "ca" and given.herding
        self.waited = np.zeros(count, np.float32)
        self.degree = np.full(count, 0 if given.panic == "varying" else given.panic or 0, "f")
        self.bins = Bins.empty(count, given.visibility or given.herding_range, width, _NOTICED)
        self._quick = cache(Bound)
        self.searching = 0  # people who are on the move and know no way out

        steering = given.visibility or given.route == "graph" or (given.herding and not self.traces)
        longest_s, longest_m = _STEERING[scenario.model]
        quickest = longest_m / top_speeds(given, crowd.speed).max()
        self.step_s = min(longest_s, max(round(quickest, 1), 0.1)) if steering else _MOOD_S
        varies = given.patience or given.panic == "varying" or given.small_groups or plan.hazards
        self.settled_at = math.inf if steering or varies else float(crowd.start_time.max())
        self.eyes = self._eyes(plan, crowd) if given.visibility else None
        self.following = self.degree
        if given.panic is None:
            self.following = np.full(count, vision.FOLLOWING, np.float32)
        self.wayfinder = None
        if given.route == "graph":
            from ca_evac.crowd.behaviour.wayfinding import Wayfinder

            self.wayfinder = Wayfinder(plan, routes, given, crowd.temperament("crowding"))
        self.bands = self._bands(plan, crowd) if given.small_groups else None

    def _eyes(self, plan: Plan, crowd: Crowd) -> vision.Eyes:
        posts = signposts(plan)
        bins = Bins.empty(len(posts.x), self.bins.reach, plan.size_m[0], 64)
        sort_into(bins, posts.x, posts.y, np.ones(len(posts.x), np.int8), 0)
        return vision.Eyes(
            fan=math.cos(math.radians(self.given.field_of_view / 2)),
            heading=2 * math.pi * crowd.temperament("heading"),
            seen=np.full(len(crowd.x), -1, np.int32),
            posts=posts,
            post_bins=bins,
            on_stairs=on_stairs(plan),
        )

    def _bands(self, plan: Plan, crowd: Crowd) -> bands.Bands:
        given, s, count = self.given.small_groups, self.scene, len(crowd.x)
        assert given
        take_stock(s, self.ways, 0.0, self.step_s)
        bins = Bins.empty(count, given.spread, plan.size_m[0], 64)
        sort_into(bins, s.x, s.y, s.state, WAITING)
        order, wanted = np.argsort(crowd.temperament("leading")), round(given.share * count)
        members = bands.form(
            s, self.ways, bins, crowd.cohort, order, wanted, given.size, self.chance
        )
        last_start = np.where(members >= 0, s.start_time[members], 0).max(1)
        return bands.Bands(members, last_start + given.wait)

    @property
    def leader(self) -> Ints | None:
        """Of each person's small group, or -1."""
        if not self.bands:
            return None
        leader = np.full(len(self.waited) + 1, -1, np.int32)
        leader[self.bands.members] = self.bands.members[:, :1]
        return leader[:-1]

    def expects_progress_by(self, time: float) -> float:
        """Until when a crowd that gets no nearer the exits is not jammed."""
        gathering = self.bands.leave_by.max(initial=0) if self.bands else 0.0
        return max(time * (self.searching > 0), gathering)

    def next_time(self, time: float) -> float:
        return math.inf if time > self.settled_at else time + self.step_s

    def think(self, time: float) -> None:
        given, s, ways, step_s, quick = self.given, self.scene, self.ways, self.step_s, self._quick
        quick(take_stock)(s, ways, time, step_s)
        if given.panic:
            varying = given.panic == "varying"
            quick(haste.panic)(s, self.degree, varying, given.max_speed, time, step_s)
        if given.patience:
            lose_patience = quick(haste.lose_patience)
            lose_patience(s, self.waited, given.patience, given.max_speed, time, step_s)
        if self.wayfinder:
            self.wayfinder.lead(s, ways, time, self.chance)
        if self.traces:
            quick(herding.follow_traces)(s, self.degree)
        elif self.eyes:
            quick(sort_into)(self.bins, s.x, s.y, s.state, FLEEING)
            self.searching = quick(vision.search)(
                s, ways, self.bins, self.eyes, self.following, step_s, self.chance
            )
        elif given.herding:
            quick(sort_into)(self.bins, s.x, s.y, s.state, FLEEING)
            quick(herding.follow_wishes)(s, ways, self.bins, self.degree, self.chance)
        if self.bands:
            quick(bands.stay_together)(s, ways, self.bands, time)
