"""One time step of the social force model."""

import math

import numpy as np

from ca_evac.engines.sfm.forces import find_forces
from ca_evac.engines.sfm.looking import HEADINGS, MOST_SEEN, find_ways, look_round, sort_bodies
from ca_evac.engines.sfm.parameters import MASS
from ca_evac.engines.sfm.state import (
    BLOCK,
    CARE,
    CLEARANCE,
    FORCE_X,
    FORCE_Y,
    IDLE,
    RADIUS,
    TO_GO,
    VX,
    VY,
    WAY_X,
    WAY_Y,
    WISH_X,
    WISH_Y,
    Crowded,
    X,
    Y,
)
from ca_evac.engines.sfm.terrain import nearest_wall, way_out
from ca_evac.jit import kernel, rule

F = np.float32
_PIECE_M = 0.07  # a move is checked against the plan this often
_GROWTH = 0.05  # m/s at which bodies that start too close together reach their size


@rule
def _can_stand(c: Crowded, i: int, x: float, y: float) -> bool:
    t, stream = c.terrain, c.bodies.stream[i]
    at = int(y / t.pitch), int(x / t.pitch)
    return t.walkable[at] or (stream != IDLE and t.distance[stream][at] == 0)


@rule
def _leave(c: Crowded, i: int, time: float) -> None:
    """Count a person out. The body walks on for a little, and holds back those behind."""
    v, t, person = c.bodies.values, c.terrain, c.bodies.person[i]
    exit_ = t.exit_at[int(v[Y, i] / t.pitch), int(v[X, i] / t.pitch)]
    c.people.exit[person], c.people.exit_time[person] = exit_, time
    c.people.x[person], c.people.y[person], c.people.to_go[person] = v[X, i], v[Y, i], 0
    v[TO_GO, i], v[CLEARANCE, i], v[CARE, i] = 0, np.inf, False
    if t.outward[exit_, 0] * v[WAY_X, i] + t.outward[exit_, 1] * v[WAY_Y, i] > 0:
        v[WAY_X, i], v[WAY_Y, i] = t.outward[exit_, 0], t.outward[exit_, 1]


@rule
def _move_with_care(c: Crowded, i: int, time: float) -> None:
    """A centre never leaves the walkable pixels, whatever the forces: it slides along them."""
    v, t = c.bodies.values, c.terrain
    pieces = int(math.sqrt(v[VX, i] ** 2 + v[VY, i] ** 2) * c.step_s / _PIECE_M) + 1
    dt = F(c.step_s / pieces)
    for piece in range(pieces):
        x, y, vx, vy = v[X, i], v[Y, i], v[VX, i], v[VY, i]
        for attempt in range(5):
            new_x, new_y = F(x + vx * dt), F(y + vy * dt)
            if _can_stand(c, i, new_x, new_y):
                v[X, i], v[Y, i] = new_x, new_y
                break
            if attempt == 0:
                _, nx, ny = nearest_wall(t, x, y)
                inward = min(vx * nx + vy * ny, 0.0)
                vx, vy = F(vx - inward * nx), F(vy - inward * ny)
            else:  # along the steps of the raster: the longer component first
                along_x = (abs(v[VX, i]) > abs(v[VY, i])) == (attempt == 1)
                vx, vy = (
                    F(v[VX, i] * (along_x and attempt < 3)),
                    F(v[VY, i] * (not along_x and attempt < 3)),
                )
        v[VX, i], v[VY, i] = vx, vy
        if not t.walkable[int(v[Y, i] / t.pitch), int(v[X, i] / t.pitch)]:
            _leave(c, i, time + (piece + 1) * dt)
            return


@rule
def _move(c: Crowded, block: int, time: float) -> None:
    """m dv/dt = m (v0 e - v) / tau + forces, with the first term solved exactly."""
    v, p, dt = c.bodies.values, c.parameters, F(c.step_s)
    kept, drift = F(math.exp(-c.step_s / p.relaxation)), F(p.relaxation / MASS)
    for i in range(
        np.uint32(block * BLOCK), np.uint32(min((block + 1) * BLOCK, c.bodies.count[0]))
    ):
        vx = kept * v[VX, i] + (F(1) - kept) * (v[WISH_X, i] + drift * v[FORCE_X, i])
        vy = kept * v[VY, i] + (F(1) - kept) * (v[WISH_Y, i] + drift * v[FORCE_Y, i])
        if vx * vx + vy * vy > F(c.top_speed**2):
            scale = F(c.top_speed) / math.sqrt(vx * vx + vy * vy)
            vx, vy = vx * scale, vy * scale
        v[VX, i], v[VY, i] = vx, vy
        if v[CARE, i]:
            _move_with_care(c, i, time)
        else:
            v[X, i] += vx * dt
            v[Y, i] += vy * dt
            if v[CLEARANCE, i] == np.inf:
                v[TO_GO, i] -= max(vx * v[WAY_X, i] + vy * v[WAY_Y, i], F(0.3)) * dt


@kernel
def advance(c: Crowded, step: int, until: int) -> None:
    b = c.bodies
    seen, paces = np.empty(MOST_SEEN, np.uint32), np.empty((4, HEADINGS), np.float32)
    for k in range(HEADINGS):  # straight on, then right before left
        angle = c.parameters.swerve * ((k + 1) // 2) / (HEADINGS // 2) * (1 - 2 * (k % 2))
        paces[1, k], paces[2, k] = math.cos(angle), math.sin(angle)
    own, other = np.empty((6, BLOCK), np.float32), np.empty((6, BLOCK), np.float32)
    force = np.empty((2, BLOCK), np.float32)
    while step < until and b.count[0]:
        time = step * c.step_s
        if step % c.steps_per_look == 0:
            sort_bodies(c)
            for i in range(b.count[0]):
                find_ways(c, i, time)
                b.values[RADIUS, i] = min(c.radius[b.person[i]], 0.18 + _GROWTH * time)
            for block in range((b.count[0] + BLOCK - 1) // BLOCK):
                look_round(c, block, seen, paces)
        blocks = (b.count[0] + BLOCK - 1) // BLOCK
        for block in range(blocks):
            find_forces(c, block, own, other, force)
        for block in range(blocks):
            _move(c, block, time)
        step += 1


@kernel
def observe(c: Crowded) -> None:
    v, people = c.bodies.values, c.people
    for i in range(c.bodies.count[0]):
        person = c.bodies.person[i]
        if people.exit[person] < 0:
            people.x[person], people.y[person] = v[X, i], v[Y, i]
            people.to_go[person] = way_out(c.terrain, people.route[person], v[X, i], v[Y, i])[0]
