"""Herding (Helbing et al.): in panic, people go where those around them want to go."""

import math

from ca_evac.arrays import Floats, Ints
from ca_evac.crowd.behaviour.nearby import Bins, around
from ca_evac.crowd.behaviour.scene import FLEEING, WAY_X, WAY_Y, Scene, steer
from ca_evac.jit import lean_kernel
from ca_evac.routing.lines import Ways, passable, visible

_AHEAD_M = 0.3  # nobody follows the others into a wall this near
_MOST = 0.98  # so that some sense of the way out is left


@lean_kernel
def follow_wishes(s: Scene, ways: Ways, bins: Bins, degree: Floats, chance: Ints) -> None:
    """(1 - p) x one's own direction + p x the mean desired direction of those in range.

    The mean includes oneself, or two people could trade directions for ever.
    """
    for i in range(len(degree)):
        if s.state[i] <= FLEEING or degree[i] == 0:
            continue
        ex, ey, count = float(s.urge[i, WAY_X]), float(s.urge[i, WAY_Y]), 1
        for j in bins.found[: around(bins, s.x, s.y, s.x[i], s.y[i], chance)[0]]:
            if j != i and visible(ways, s.x[i], s.y[i], s.x[j] - s.x[i], s.y[j] - s.y[i]):
                ex, ey, count = ex + s.urge[j, WAY_X], ey + s.urge[j, WAY_Y], count + 1
        size = math.sqrt(ex * ex + ey * ey) / _AHEAD_M
        if count > 1 and size and passable(ways, s.route[i], s.x[i], s.y[i], ex / size, ey / size):
            steer(s, i, ex / count, ey / count, min(degree[i], _MOST))


@lean_kernel
def follow_traces(s: Scene, degree: Floats) -> None:
    """A weight with no direction, which the automaton gives to its dynamic floor field."""
    for i in range(len(degree)):
        if s.state[i] > FLEEING:
            steer(s, i, 0.0, 0.0, min(degree[i], _MOST))
