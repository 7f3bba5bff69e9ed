"""Vision (Ding et al.): until they see a way out, people wander and follow those they see."""

import math
from typing import NamedTuple

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.chance import uniform
from ca_evac.crowd.behaviour.nearby import Bins, around
from ca_evac.crowd.behaviour.scene import FLEEING, NEW_FLOOR, VX, VY, Scene, actual_speed, steer
from ca_evac.jit import lean_kernel, rule
from ca_evac.routing.lines import Ways, passable, pixel_at, visible
from ca_evac.routing.signposts import Signposts, metres_beyond

FOLLOWING = 0.4  # the weight of the others' direction, where no panic degree gives it
_USUAL_STEP_S = 0.5  # in which the drift and that weight act once
_DRIFT, _STUCK_DRIFT = 0.35, 1.5  # radians, at most
_MOVING = 0.1  # m/s
_ROOM_M = 0.4  # kept to a wall ahead, beyond the way walked until the next look


class Eyes(NamedTuple):
    fan: float  # the cosine of half the field of view
    heading: Floats  # radians
    seen: Ints  # the signpost that each person has seen, or -1
    posts: Signposts
    post_bins: Bins
    on_stairs: Mask  # where nobody loses the way


@rule
def _knows_the_way(s: Scene, ways: Ways, eyes: Eyes, i: int, chance: Ints) -> bool:
    """An exit or a stair is remembered until it closes, or until another floor is reached."""
    posts, route, x, y = eyes.posts, s.route[i], s.x[i], s.y[i]
    if eyes.seen[i] >= 0:
        if s.state[i] != NEW_FLOOR and metres_beyond(ways, posts, route, eyes.seen[i]) < math.inf:
            return True
        eyes.seen[i] = -1
    for post in eyes.post_bins.found[: around(eyes.post_bins, posts.x, posts.y, x, y, chance)[0]]:
        if metres_beyond(ways, posts, route, post) < math.inf and visible(
            ways, x, y, posts.x[post] - x, posts.y[post] - y
        ):
            eyes.seen[i] = post
            return True
    here = pixel_at(ways.clearance, ways.pitch, x, y)
    return len(eyes.on_stairs) > 1 and bool(eyes.on_stairs[here])


@rule
def _seen_ahead(
    s: Scene, ways: Ways, bins: Bins, i: int, ex: float, ey: float, fan: float, chance: Ints
) -> tuple[float, float]:
    """The mean actual direction of those who move in a person's fan."""
    sum_x, sum_y, others = 0.0, 0.0, 0
    for j in bins.found[: around(bins, s.x, s.y, s.x[i], s.y[i], chance)[0]]:
        dx, dy = s.x[j] - s.x[i], s.y[j] - s.y[i]
        if j != i and dx * ex + dy * ey >= fan * math.sqrt(dx * dx + dy * dy):
            speed = actual_speed(s, j)
            if speed > _MOVING and visible(ways, s.x[i], s.y[i], dx, dy):
                sum_x, sum_y = sum_x + s.motion[j, VX] / speed, sum_y + s.motion[j, VY] / speed
                others += 1
    return sum_x / max(others, 1), sum_y / max(others, 1)


@rule
def _off_walls(s: Scene, ways: Ways, i: int, heading: float, ahead: float, chance: Ints) -> float:
    """The nearest heading, in twelfths of a turn, that has free floor ahead."""
    side = math.pi / 6 if uniform(chance) < 0.5 else -math.pi / 6
    for k in range(24):
        length, turns = ahead if k < 12 else _ROOM_M, (k % 12 + 1) // 2
        angle = heading + side * turns * (1 - 2 * (k & 1))
        dx, dy = length * math.cos(angle), length * math.sin(angle)
        if passable(ways, s.route[i], s.x[i], s.y[i], dx, dy):
            return angle
    return heading


@lean_kernel
def search(
    s: Scene, ways: Ways, bins: Bins, eyes: Eyes, following: Floats, step_s: float, chance: Ints
) -> int:
    """Steer all who know no way out, and return how many of them are on the move."""
    moving, looks = 0, step_s / _USUAL_STEP_S
    for i in range(len(s.x)):
        if s.state[i] < FLEEING or _knows_the_way(s, ways, eyes, i, chance):
            continue
        stuck = actual_speed(s, i) < _MOVING
        moving += not stuck
        if s.state[i] == FLEEING:
            eyes.heading[i] = math.atan2(s.motion[i, VY], s.motion[i, VX])
            continue
        drift = (_STUCK_DRIFT if stuck else _DRIFT) * math.sqrt(looks)
        own = eyes.heading[i] + drift * (2 * uniform(chance) - 1)
        ex, ey = math.cos(own), math.sin(own)
        fx, fy = _seen_ahead(s, ways, bins, i, ex, ey, eyes.fan, chance)
        if fx or fy:
            kept = (1 - following[i]) ** looks
            own = math.atan2(kept * ey + (1 - kept) * fy, kept * ex + (1 - kept) * fx)
        eyes.heading[i] = own = _off_walls(s, ways, i, own, _ROOM_M + s.speed[i] * step_s, chance)
        steer(s, i, math.cos(own), math.sin(own), 1.0)
    return moving
