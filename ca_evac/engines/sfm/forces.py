"""Helbing's forces: (A exp((r - d) / B) + k g) n + kappa g dv_t t, with g = max(0, r - d)."""

import math

import numpy as np

from ca_evac.arrays import Floats
from ca_evac.engines.sfm.parameters import MASS, Parameters
from ca_evac.engines.sfm.state import (
    BLOCK,
    CLEARANCE,
    FORCE_X,
    FORCE_Y,
    RADIUS,
    VIGOUR,
    VX,
    VY,
    Crowded,
    X,
    Y,
)
from ca_evac.engines.sfm.terrain import nearest_wall
from ca_evac.jit import rule

F = np.float32
_MOST_GRIP = 0.2  # of the sliding speed that one contact may take in a step; more is unstable
_NUDGE_N = 12.0  # the most that people who give way push each other: less than it takes to creep
_OPPOSITE_M = 0.3  # how far to look for a second wall


@rule
def _exp(z: float) -> float:
    """A polynomial, which unlike math.exp runs in vector registers. Within 0.1% for |z| < 5."""
    t = F(z) * F(1 / 8)
    e = F(1) + t * (F(1) + t * (F(1 / 2) + t * (F(1 / 6) + t * (F(1 / 24) + t * F(1 / 120)))))
    e *= e
    e *= e
    return e * e  # type: ignore[return-value]


@rule
def contact(
    p: Parameters, strength: float, overlap: float, slide: float, step_s: float
) -> tuple[float, float]:
    """The normal and the tangential force, for `overlap` = r - d and `slide` = dv_t."""
    z = min(F(overlap) * F(1 / p.falloff), F(4))
    social = F(strength) * _exp(max(z, F(-p.reach))) if z > F(-p.reach) else F(0)
    g = max(F(overlap), F(0))
    grip = min(F(p.sliding) * g, F(_MOST_GRIP * MASS / step_s))
    return social + F(p.stiffness) * g, grip * F(slide)  # type: ignore[return-value]


@rule
def _pair_forces(c: Crowded, own: Floats, other: Floats, force: Floats) -> None:
    """Add the force of one neighbour to each body of a block. This is the vector loop."""
    p, step_s = c.parameters, c.step_s
    for i in range(BLOCK):
        dx, dy = own[X, i] - other[X, i], own[Y, i] - other[Y, i]
        d = math.sqrt(dx * dx + dy * dy + F(1e-10))
        nx, ny = dx / d, dy / d
        slide = (other[VY, i] - own[VY, i]) * nx - (other[VX, i] - own[VX, i]) * ny
        overlap = own[RADIUS, i] + other[RADIUS, i] - d
        push, drag = contact(p, F(p.strength) * own[5, i], overlap, slide, step_s)
        if other[5, i] > 0:
            push, drag = min(push, F(_NUDGE_N) * own[5, i]), F(0)
        force[0, i] += push * nx - drag * ny
        force[1, i] += push * ny + drag * nx


@rule
def _wall_force(c: Crowded, i: int, d: float, nx: float, ny: float) -> None:
    p, v = c.parameters, c.bodies.values
    slide = v[VX, i] * ny - v[VY, i] * nx
    push, drag = contact(p, p.wall_strength * v[VIGOUR, i], v[RADIUS, i] - d, slide, c.step_s)
    v[FORCE_X, i] += push * nx - drag * ny
    v[FORCE_Y, i] += push * ny + drag * nx


@rule
def _wall_forces(c: Crowded, i: int, reach: float) -> None:
    """From the nearest wall and, in a door or a corner, the next."""
    x, y = c.bodies.values[X, i], c.bodies.values[Y, i]
    d, nx, ny = nearest_wall(c.terrain, x, y)
    if d < reach:
        _wall_force(c, i, d, nx, ny)
        step = min(d, _OPPOSITE_M)
        d2, mx, my = nearest_wall(c.terrain, x + step * nx, y + step * ny)
        if mx * nx + my * ny < 0.5:
            dx, dy = d2 * mx - step * nx, d2 * my - step * ny
            d2 = max(math.sqrt(dx * dx + dy * dy), d)
            _wall_force(c, i, d2, dx / d2, dy / d2)


@rule
def find_forces(c: Crowded, block: int, own: Floats, other: Floats, force: Floats) -> None:
    """The sum over people and walls, for each body of a block."""
    b, v, first = c.bodies, c.bodies.values, block * BLOCK
    for row in range(RADIUS + 1):
        for i in range(BLOCK):
            own[row, i] = v[row, np.uint32(first + i)]
    for i in range(BLOCK):
        own[5, i], force[0, i], force[1, i] = v[VIGOUR, np.uint32(first + i)], 0, 0
    for rank in range(b.depth[block]):
        for i in range(BLOCK):
            j = b.near[block, rank, i] >> np.uint32(1)
            other[X, i], other[Y, i], other[RADIUS, i] = v[X, j], v[Y, j], v[RADIUS, j]
            other[VX, i], other[VY, i], other[5, i] = v[VX, j], v[VY, j], b.near[block, rank, i] & 1
        _pair_forces(c, own, other, force)
    for i in range(min(BLOCK, b.count[0] - first)):
        slot = np.uint32(first + i)
        v[FORCE_X, slot], v[FORCE_Y, slot] = force[0, i], force[1, i]
        reach = v[RADIUS, slot] + c.parameters.reach * c.parameters.falloff
        if v[CLEARANCE, slot] < reach + c.stride_m:
            _wall_forces(c, slot, reach)
