"""What behaviours know of the crowd, and what they hand back to the engines."""

import math
from typing import NamedTuple

from ca_evac.arrays import Floats, Ints
from ca_evac.jit import lean_kernel, rule
from ca_evac.plan.lattice import PORTAL_M
from ca_evac.routing.lines import Ways, in_danger

# The columns of `urge`. A person heads for (1 - SWAY) x their route's direction + SWAY x STEER,
# and stands if SWAY is 1 with no STEER. An engine that has desired directions shows them in WAY.
STEER_X, STEER_Y, SWAY, WAY_X, WAY_Y, URGES = range(6)
# The columns of `motion`: the last place, the velocity since then, and the free speed.
LAST_X, LAST_Y, VX, VY, FREE, MOTIONS = range(6)
# A person's `state`. Whoever is in danger is FLEEING by their route, whatever else they feel.
GONE, WAITING, FLEEING, NEW_FLOOR, WALKING = range(5)


class Scene(NamedTuple):
    """One entry for each person. All before `motion` are the arrays that the engine has."""

    x: Floats
    y: Floats
    to_go: Floats
    route: Ints
    exit: Ints
    start_time: Floats
    speed: Floats  # desired, on the level
    urge: Floats
    motion: Floats
    state: Ints


@lean_kernel
def take_stock(s: Scene, ways: Ways, time: float, step_s: float) -> None:
    """Measure everybody's velocity, and clear what the behaviours asked for last."""
    for i in range(len(s.x)):
        if s.exit[i] >= 0 or s.to_go[i] == math.inf:
            s.state[i], s.urge[i, SWAY] = GONE, 0
            continue
        motion = s.motion[i]
        dx, dy = s.x[i] - motion[LAST_X], s.y[i] - motion[LAST_Y]
        jumped = dx * dx + dy * dy > (PORTAL_M + s.speed[i] * step_s) ** 2
        if not jumped:
            motion[VX], motion[VY] = dx / step_s, dy / step_s
        motion[LAST_X], motion[LAST_Y] = s.x[i], s.y[i]
        s.speed[i] = motion[FREE]
        s.urge[i, STEER_X] = s.urge[i, STEER_Y] = s.urge[i, SWAY] = 0
        if s.start_time[i] > time + step_s:
            s.state[i] = WAITING
        elif in_danger(ways, s.route[i], s.x[i], s.y[i]):
            s.state[i] = FLEEING
        else:
            s.state[i] = NEW_FLOOR if jumped else WALKING


@rule
def actual_speed(s: Scene, i: int) -> float:
    return math.sqrt(s.motion[i, VX] ** 2 + s.motion[i, VY] ** 2)


@rule
def steer(s: Scene, i: int, ex: float, ey: float, weight: float) -> None:
    """Turn a person's direction so far into (1 - weight) x that + weight x (ex, ey)."""
    urge = s.urge[i]
    kept = (1 - weight) * urge[SWAY]
    if weight > 0:
        urge[STEER_X] = (kept * urge[STEER_X] + weight * ex) / (kept + weight)
        urge[STEER_Y] = (kept * urge[STEER_Y] + weight * ey) / (kept + weight)
        urge[SWAY] = 1 - (1 - weight) * (1 - urge[SWAY])


@rule
def head_for(s: Scene, i: int, x: float, y: float, weight: float) -> None:
    dx, dy = x - s.x[i], y - s.y[i]
    away = max(math.sqrt(dx * dx + dy * dy), 1e-6)
    steer(s, i, dx / away, dy / away, weight)
