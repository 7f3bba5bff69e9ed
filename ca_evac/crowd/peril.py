"""Who has been caught by a hazard."""

import math

import numpy as np
from scipy import ndimage

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.jit import Bound, lean_kernel
from ca_evac.plan import Plan
from ca_evac.routing.danger import arrivals

_SURVEY_S = 1.0


class Peril:
    """Surveys one run's crowd now and then, and watches those who are near a hazard."""

    def __init__(
        self, plan: Plan, until: float, top_speed: float, x: Floats, y: Floats, exit_: Ints
    ) -> None:
        """The arrays are those that the engine keeps up to date."""
        arrival, pitch = arrivals(plan, until)
        reach = 2 * math.ceil(math.ceil(top_speed * _SURVEY_S + 0.5) / pitch) + 1
        nearby = plan.memo((Peril, until, reach), lambda: _soonest(plan, arrival, pitch, reach))
        spreading = [each.start for each in plan.hazards if each.growth or each.speed]
        self.spreads_from = min(spreading, default=math.inf)
        self.caught = np.zeros(len(x), bool)
        self._everybody, self._found = np.tile(np.arange(len(x), dtype=np.uint32), (2, 1))
        self._near = Bound(_reached, nearby, pitch, x, y, exit_, self.caught, self._found)
        self._in = Bound(_reached, arrival, pitch, x, y, exit_, self.caught, self._found)
        self.near: Ints = self._found[:0]

    def survey(self, time: float) -> float:
        """List those whom a hazard may reach before the next survey, and say when that is."""
        self.near = self._found[: self._near(self._everybody, time + _SURVEY_S)].copy()
        return max(self.spreads_from, time + _SURVEY_S)

    def catch(self, time: float) -> bool:
        """Whether any of those who are near has just been caught."""
        count = self._in(self.near, float(time))
        if count:
            self.caught[self._found[:count]] = True
        if time < self.spreads_from:  # nobody walks into a hazard that stays where it is
            self.near = self.near[:0]
        return bool(count)


def _soonest(plan: Plan, arrival: Floats, pitch: float, reach: int) -> Floats:
    """The first arrival in a square of `reach` pixels round each, and beyond its portals."""
    places = (np.array(plan.centres(portal.pixels)) for portal in plan.portals)
    ends = [tuple((place[::-1] / pitch).astype(int)) for place in places]
    nearby, carried = ndimage.minimum_filter(arrival, reach), arrival.copy()
    for _ in range(2 if ends else 0):  # a runner may pass both ends of a short stair
        for k, end in enumerate(ends):
            carried[end] = np.minimum(carried[end], nearby[ends[k ^ 1]].min())
        nearby = ndimage.minimum_filter(carried, reach)
    return nearby


@lean_kernel
def _reached(
    arrival: Floats,
    pitch: float,
    x: Floats,
    y: Floats,
    exit_: Ints,
    caught: Mask,
    found: Ints,
    who: Ints,
    time: float,
) -> int:
    """List those of `who` that are free and inside, at a place that is reached by `time`."""
    count = 0
    for i in who:
        if exit_[i] < 0 and not caught[i] and arrival[int(y[i] / pitch), int(x[i] / pitch)] <= time:
            found[count] = i
            count += 1
    return count
