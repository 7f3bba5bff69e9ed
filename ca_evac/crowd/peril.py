"""Who has been caught by a hazard."""

import math

import numpy as np
from scipy import ndimage

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.jit import lean_kernel
from ca_evac.plan import Plan
from ca_evac.routing.danger import arrivals

_GLANCE_S = 1.0  # between looks while nobody is near a hazard that spreads


class Peril:
    """Looks at one run's crowd when a hazard starts, and at every frame while one is near."""

    def __init__(self, plan: Plan, until: float, people: int, top_speed: float) -> None:
        self.arrival, self.pitch = arrivals(plan, until)
        reach = 2 * math.ceil(math.ceil(top_speed * _GLANCE_S + 0.5) / self.pitch) + 1
        self.nearby = plan.memo(
            (Peril, until, reach), lambda: ndimage.minimum_filter(self.arrival, reach)
        )
        spreading = [each.start for each in plan.hazards if each.growth or each.speed]
        self.spreads_from = min(spreading, default=math.inf)
        self.caught = np.zeros(people, bool)

    def look(self, time: float, x: Floats, y: Floats, exit_: Ints) -> tuple[bool, float]:
        """Whether anybody has just been caught, and when to look again."""
        caught, near = _catch(self.arrival, self.nearby, self.pitch, time, x, y, exit_, self.caught)
        return caught, max(self.spreads_from, time + (0.01 if near else _GLANCE_S))


@lean_kernel
def _catch(
    arrival: Floats,
    nearby: Floats,
    pitch: float,
    time: float,
    x: Floats,
    y: Floats,
    exit_: Ints,
    caught: Mask,
) -> tuple[bool, bool]:
    newly = near = False
    for i in range(len(x)):
        if exit_[i] < 0 and not caught[i]:
            here = int(y[i] / pitch), int(x[i] / pitch)
            if arrival[here] <= time:
                caught[i] = newly = True
            elif nearby[here] <= time + _GLANCE_S:
                near = True
    return newly, near
