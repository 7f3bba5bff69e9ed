"""The Jiang-Ji rules: what draws a person to a cell, and what holds them back."""

import math

from ca_evac.arrays import f32
from ca_evac.jit import rule
from ca_evac.plan.lattice import CELL_M

MOST_LIKELY_STAY = 0.98  # so that the grid never locks


@rule
def attraction(k_s: float, drop: float, length: float) -> float:
    """exp(k_S (d_here - d_there)), the drop taken per cell of the step's length. Staying is 1."""
    return math.exp(k_s * CELL_M * min(drop / length, 1.0))


@rule
def repulsion(hardness: float, relative_speed: float) -> float:
    """r = (1 - exp(-aV)) / (1 + exp(-aV))."""
    decay = math.exp(-hardness * relative_speed)
    return min((1 - decay) / (1 + decay), MOST_LIKELY_STAY)


@rule
def friction(theta: float, relative_speed: float) -> float:
    """f = min(1, theta V)."""
    return min(theta * relative_speed, f32(MOST_LIKELY_STAY))
