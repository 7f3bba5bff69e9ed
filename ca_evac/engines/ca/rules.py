"""The Jiang-Ji rules: what draws a person to a cell, and what holds them back."""

from ca_evac.arrays import f32
from ca_evac.jit import rule
from ca_evac.plan.lattice import CELL_M
from ca_evac.processor import quick_exp

MOST_LIKELY_STAY = 0.98  # so that the grid never locks


@rule
def attraction(k_s: float, slope: float) -> float:
    """exp(k_S (d_here - d_there)), for a step of one cell down a slope. Staying is 1."""
    return quick_exp(f32(k_s * CELL_M) * min(f32(slope), f32(1)))


@rule
def repulsion(hardness: float, relative_speed: float) -> float:
    """r = (1 - exp(-aV)) / (1 + exp(-aV))."""
    decay = quick_exp(-hardness * relative_speed)
    return min((f32(1) - decay) / (f32(1) + decay), f32(MOST_LIKELY_STAY))


@rule
def friction(theta: float, relative_speed: float) -> float:
    """f = min(1, theta V)."""
    return min(theta * relative_speed, f32(MOST_LIKELY_STAY))
