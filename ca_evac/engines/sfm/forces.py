"""Helbing's forces: (A exp((r - d) / B) + k g) n + kappa g dv_t t, with g = max(0, r - d)."""

import math

from ca_evac.arrays import Floats, f32, u32
from ca_evac.engines.sfm.bench import OTHER, OWN, RELATION, SUMS, at
from ca_evac.engines.sfm.parameters import MASS, Parameters
from ca_evac.engines.sfm.state import (
    BEHIND,
    BLOCK,
    CLEARANCE,
    FORCE_X,
    FORCE_Y,
    GIVING_WAY,
    GRIP,
    RADIUS,
    VIGOUR,
    VX,
    VY,
    WAY_X,
    WAY_Y,
    World,
    X,
    Y,
)
from ca_evac.engines.sfm.terrain import nearest_wall
from ca_evac.jit import rule
from ca_evac.processor import quick_exp

_MOST_GRIP = 0.2  # of the sliding speed that one contact of walkers may take in a step
_NUDGE_N = 12.0  # the most that people who give way push each other: less than it takes to creep
_MOST_HOLD, _MOST_TURN = 0.3, 1.2  # m/s by which one wall can slow and deflect a usual walk
_OPPOSITE_M = 0.3  # how far to look for a second wall


@rule
def contact(
    p: Parameters, strength: float, overlap: float, slide: float, step_s: float
) -> tuple[float, float]:
    """The normal and the tangential force, for `overlap` = r - d and `slide` = dv_t."""
    z = min(f32(overlap) * f32(1 / p.falloff), f32(4))
    social = f32(strength) * quick_exp(max(z, f32(-p.reach))) if z > f32(-p.reach) else f32(0)
    g = max(f32(overlap), f32(0))
    grip = min(f32(p.sliding) * g, f32(_MOST_GRIP * MASS / step_s if p.time_gap else math.inf))
    return social + f32(p.stiffness) * g, grip * f32(slide)


@rule
def pair_forces(p: Parameters, step_s: float, bench: Floats) -> None:
    """Add the force of one neighbour to each body of a block."""
    for i in range(BLOCK):
        dx = bench[at(OWN + X, i)] - bench[at(OTHER + X, i)]
        dy = bench[at(OWN + Y, i)] - bench[at(OTHER + Y, i)]
        d = math.sqrt(dx * dx + dy * dy + f32(1e-10))
        nx, ny = dx / d, dy / d
        slide = (bench[at(OTHER + VY, i)] - bench[at(OWN + VY, i)]) * nx
        slide -= (bench[at(OTHER + VX, i)] - bench[at(OWN + VX, i)]) * ny
        overlap = bench[at(OWN + RADIUS, i)] + bench[at(OTHER + RADIUS, i)] - d
        relation, vigour = bench[at(RELATION, i)], bench[at(OWN + VIGOUR, i)]
        strength = (
            f32(p.strength) * vigour * (f32(p.from_behind) if relation == f32(BEHIND) else f32(1))
        )
        push, drag = contact(p, strength, overlap, slide, step_s)
        if relation == f32(BEHIND):  # so that two broad bodies cannot wedge in a door
            push = min(push, f32(p.strength) * vigour)
        if relation == f32(GIVING_WAY):
            push, drag = min(push, f32(_NUDGE_N) * vigour), f32(0)
        bench[at(SUMS, i)] += push * nx - drag * ny
        bench[at(SUMS + 1, i)] += push * ny + drag * nx
        bench[at(SUMS + 2, i)] += f32(p.sliding) * max(overlap, f32(0))


@rule
def _wall_force(w: World, i: int, d: float, nx: float, ny: float) -> None:
    p, v = w.parameters, w.bodies.values
    slide = v[VX, i] * ny - v[VY, i] * nx
    radius = min(v[RADIUS, i], p.radius) if p.time_gap else v[RADIUS, i]  # broad people fit doors
    push, drag = contact(p, p.wall_strength * v[VIGOUR, i], radius - d, slide, w.step_s)
    if p.time_gap:  # so that the jambs of a narrow door never hold a walker for good
        backward = max(-(nx * v[WAY_X, i] + ny * v[WAY_Y, i]), _MOST_HOLD / _MOST_TURN)
        push = min(push, _MOST_HOLD / backward * v[VIGOUR, i] * MASS / p.relaxation)
    v[FORCE_X, i] += push * nx - drag * ny
    v[FORCE_Y, i] += push * ny + drag * nx
    v[GRIP, i] += p.sliding * max(radius - d, 0)


@rule
def _wall_forces(w: World, i: int, reach: float) -> None:
    """From the nearest wall and, in a door or a corner, the next."""
    x, y = w.bodies.values[X, i], w.bodies.values[Y, i]
    d, nx, ny = nearest_wall(w.terrain, x, y)
    if d < reach:
        _wall_force(w, i, d, nx, ny)
        step = min(d, _OPPOSITE_M)
        d2, mx, my = nearest_wall(w.terrain, x + step * nx, y + step * ny)
        if mx * nx + my * ny < 0.5:
            dx, dy = d2 * mx - step * nx, d2 * my - step * ny
            d2 = max(math.sqrt(dx * dx + dy * dy), d)
            _wall_force(w, i, d2, dx / d2, dy / d2)


@rule
def sum_forces(w: World, block: int, bench: Floats) -> None:
    """Hand each body of a block the forces of its neighbours, and add those of the walls."""
    b, v, p = w.bodies, w.bodies.values, w.parameters
    for column in range(min(BLOCK, b.used[0] - block * BLOCK)):
        i = u32(block * BLOCK + column)
        v[FORCE_X, i], v[FORCE_Y, i] = bench[at(SUMS, column)], bench[at(SUMS + 1, column)]
        v[GRIP, i] = bench[at(SUMS + 2, column)]
        reach = v[RADIUS, i] + p.reach * p.falloff
        if v[CLEARANCE, i] < reach + w.stride_m:
            _wall_forces(w, i, reach)
