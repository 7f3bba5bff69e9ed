"""Small groups, here called bands: members go to their leader, and then all leave together."""

import math
from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.chance import uniform
from ca_evac.crowd.behaviour.nearby import Bins, around
from ca_evac.crowd.behaviour.scene import FLEEING, FREE, GONE, WAITING, Scene, head_for, steer
from ca_evac.jit import kernel, lean_kernel, rule
from ca_evac.routing.lines import Ways, passable

_ARM_M = 0.7  # times the root of a band's size: how near its members come before they leave
_STRAY_M = 1.5  # further than that, a member has strayed
_OUT_OF_TOUCH_M = 10.0
_PULL = 0.6  # the weight of the leader's direction for someone who strays sideways
_DAWDLE = 0.5  # of their speed, for those who have got ahead


class Bands(NamedTuple):
    members: Ints  # a row for each band: the leader first, and -1 for an empty place
    leave_by: Floats  # when it stops waiting for its members; lowered once they are all there


@kernel
def form(
    s: Scene,
    ways: Ways,
    bins: Bins,
    cohort: Ints,
    order: Ints,
    wanted: int,
    size: int,
    chance: Ints,
) -> Ints:
    """Each leader in `order` takes members of their cohort who can walk straight to them."""
    members = np.full((wanted // 2, size), -1, np.int32)
    taken, bands = np.zeros(len(order), np.bool_), 0
    for leader in order:
        if wanted < 2:
            break
        x, y, count = s.x[leader], s.y[leader], 1
        if taken[leader] or s.state[leader] == GONE:
            continue
        for j in bins.found[: around(bins, s.x, s.y, x, y, chance)[0]]:
            kin = j != leader and cohort[j] == cohort[leader] and not taken[j]
            if kin and passable(ways, s.route[leader], x, y, s.x[j] - x, s.y[j] - y):
                count += 1
                place = (
                    count - 1
                    if count <= min(size, wanted)
                    else int(uniform(chance) * (count - 1)) + 1
                )
                if place < min(size, wanted):
                    members[bands, place] = j
        if count > 1:
            members[bands, 0] = leader
            for j in members[bands, : min(count, size, wanted)]:
                taken[j] = True
            bands, wanted = bands + 1, wanted - min(count, size, wanted)
    return members[:bands].copy()


@rule
def _gather(s: Scene, ways: Ways, band: Ints, near_m: float) -> bool:
    """Whether there is still somebody to wait for. Danger ends the wait."""
    x, y, missing = s.x[band[0]], s.y[band[0]], False
    for j in band:
        if j >= 0 and (s.state[j] == FLEEING or s.state[band[0]] == GONE):
            return False
    for j in band:
        if j >= 0 and s.state[j] != GONE:
            dx, dy = x - s.x[j], y - s.y[j]
            far = dx * dx + dy * dy > near_m**2
            if far and not passable(ways, s.route[j], s.x[j], s.y[j], dx, dy):
                continue  # cut off from the others, they leave alone
            missing |= far or s.state[j] == WAITING
            head_for(s, j, x, y, 1.0) if far else steer(s, j, 0.0, 0.0, 1.0)
    return missing


@rule
def _keep_together(s: Scene, ways: Ways, band: Ints, near_m: float) -> None:
    """All walk as slowly as the slowest, and whoever strays turns to the leader or dawdles."""
    leader, last, slowest = band[0], -1, math.inf
    for j in band:
        if j >= 0 and s.state[j] > FLEEING:
            last = j if last < 0 or s.to_go[j] > s.to_go[last] else last
            slowest = min(slowest, s.motion[j, FREE])
    for j in band:
        if j < 0 or s.state[j] <= FLEEING:
            continue
        s.speed[j] *= slowest / s.motion[j, FREE]
        if near_m + _STRAY_M < s.to_go[last] - s.to_go[j] < _OUT_OF_TOUCH_M:
            s.speed[j] *= _DAWDLE
        dx, dy = s.x[leader] - s.x[j], s.y[leader] - s.y[j]
        away = math.sqrt(dx * dx + dy * dy)
        if (
            s.state[leader] > FLEEING
            and near_m + _STRAY_M < away < _OUT_OF_TOUCH_M
            and abs(s.to_go[j] - s.to_go[leader]) < away / 2
            and passable(ways, s.route[j], s.x[j], s.y[j], dx, dy)
        ):
            head_for(s, j, s.x[leader], s.y[leader], _PULL)


@lean_kernel
def stay_together(s: Scene, ways: Ways, bands: Bands, time: float) -> None:
    near_m = _ARM_M * math.sqrt(bands.members.shape[1])
    for k in range(len(bands.members)):
        if time >= bands.leave_by[k]:
            _keep_together(s, ways, bands.members[k], near_m)
        elif not _gather(s, ways, bands.members[k], near_m):
            bands.leave_by[k] = time
