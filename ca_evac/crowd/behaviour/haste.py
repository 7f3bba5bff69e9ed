"""Impatience (Lakoba et al.) and the panic degree (Helbing et al.), which raise people's speed."""

import math

from ca_evac.arrays import Floats
from ca_evac.crowd.behaviour.scene import FLEEING, FREE, Scene, actual_speed
from ca_evac.jit import lean_kernel, rule

_HELD_UP = 0.3  # m/s
_MEMORY_S = 5.0  # of one's own speed


@rule
def _hasten(s: Scene, i: int, part: float, max_speed: float) -> None:
    s.speed[i] += part * max(max_speed - s.speed[i], 0)


@lean_kernel
def lose_patience(
    s: Scene, waited: Floats, patience: float, max_speed: float, time: float, step_s: float
) -> None:
    """v = v0 + eta (v_max - v0), with eta = min(1, wait / patience)."""
    for i in range(len(waited)):
        if s.state[i] >= FLEEING and s.start_time[i] <= time - step_s:
            change = step_s if actual_speed(s, i) < _HELD_UP else -step_s / 2
            waited[i] = max(waited[i] + change, 0)
            _hasten(s, i, min(waited[i] / patience, 1), max_speed)


@lean_kernel
def panic(
    s: Scene, degree: Floats, varying: bool, max_speed: float, time: float, step_s: float
) -> None:
    """v = (1 - p) v0 + p v_max, where a varying p is 1 - one's recent mean speed / v0."""
    fading = 1 - math.exp(-step_s / _MEMORY_S)
    for i in range(len(degree)):
        if s.state[i] < FLEEING:
            continue
        if varying and s.start_time[i] <= time - step_s:
            now = 1 - actual_speed(s, i) / s.motion[i, FREE]
            degree[i] = max(degree[i] + fading * (now - degree[i]), 0)
        _hasten(s, i, degree[i], max_speed)
