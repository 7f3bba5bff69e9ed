"""One time step of the social force model."""

import math

import numpy as np

from ca_evac.arrays import Floats, Ints, f32
from ca_evac.crowd.behaviour import scene
from ca_evac.engines.clocks import occupy
from ca_evac.engines.sfm.bench import SIZE
from ca_evac.engines.sfm.block import feel
from ca_evac.engines.sfm.neighbours import MOST_SEEN, sort_bodies
from ca_evac.engines.sfm.parameters import MASS
from ca_evac.engines.sfm.portals import renew_images, step_through
from ca_evac.engines.sfm.state import (
    BLOCK,
    CARE,
    CLEARANCE,
    FORCE_X,
    FORCE_Y,
    GRIP,
    IDLE,
    IMAGE,
    PACE,
    PORTAL,
    STALLED,
    STREAM,
    TO_GO,
    VX,
    VY,
    WAY_X,
    WAY_Y,
    WISH_X,
    WISH_Y,
    World,
    X,
    Y,
    bodies_in,
)
from ca_evac.engines.sfm.terrain import lowest_neighbour, nearest_wall, pixel, way_out
from ca_evac.engines.sfm.wishes import find_way, unhindered
from ca_evac.jit import kernel, lean_kernel, rule
from ca_evac.processor import count_now, count_up, prefetch

# The phases of a step. Within one, but for sorting, no body reads what another writes.
_SORT, _FIND_WAYS, _FEEL, _MOVE, _PHASES = range(5)
_TAKEN, _DONE, TICKETS = 0, 16, 32  # on cache lines of their own
_PATIENCE = 20  # tries at a ticket, for each body: several times as long as sorting takes
_MANY = 2_000  # bodies, whose surroundings no longer stay in the cache
_SLOT_M = 0.25  # from the nearest wall, a little way off the one that is in the way
_EDGING = 0.25  # of the pace, for someone whom walls hold
_PIECE_M = 0.07  # a move is checked against the plan this often


@rule
def _can_stand(w: World, i: int, x: float, y: float, time: float) -> bool:
    """On the floor that a route may use, or in one of its exits when that lets them out.

    Someone who is cut off keeps to the other floor, so that no push frees them.
    """
    t, v = w.terrain, w.bodies.values
    r, c = int(y / t.pitch), int(x / t.pitch)
    to_go = t.distance[w.people.route[w.bodies.person[i]], r, c]
    if t.walkable[r, c]:
        return bool((to_go == np.inf) == (v[TO_GO, i] == np.inf))
    return bool(to_go == 0 and v[STREAM, i] != IDLE and time >= w.exit_clock[t.exit_at[r, c]])


@rule
def _leave(w: World, i: int, time: float) -> None:
    """Count a person out. The body walks on for a little, and holds back those behind."""
    v, t, person = w.bodies.values, w.terrain, w.bodies.person[i]
    exit_ = t.exit_at[int(v[Y, i] / t.pitch), int(v[X, i] / t.pitch)]
    w.people.exit[person], w.people.exit_time[person] = exit_, time
    w.people.x[person], w.people.y[person], w.people.to_go[person] = v[X, i], v[Y, i], 0
    if t.exits[exit_, 2]:
        occupy(w.exit_clock, exit_, time, t.exits[exit_, 2])
    v[TO_GO, i], v[CLEARANCE, i], v[CARE, i] = 0, np.inf, False
    if t.exits[exit_, 0] * v[WAY_X, i] + t.exits[exit_, 1] * v[WAY_Y, i] > 0:
        v[WAY_X, i], v[WAY_Y, i] = t.exits[exit_, 0], t.exits[exit_, 1]


@rule
def _held_by_walls(w: World, i: int, vx: float, vy: float, free: bool) -> bool:
    """Whether a walker with room ahead gets nowhere near a wall, or meets the side of a slot."""
    v, t = w.bodies.values, w.terrain
    if v[CARE, i] == STALLED:
        return True
    if not w.parameters.time_gap or v[CLEARANCE, i] > 2 * _SLOT_M:
        return False
    if free:
        return bool(unhindered(w, i) and vx * v[WAY_X, i] + vy * v[WAY_Y, i] < 0.1 * v[PACE, i])
    _, nx, ny = nearest_wall(t, v[X, i], v[Y, i])
    return bool(t.clearance[pixel(t, v[X, i] + 0.1 * nx, v[Y, i] + 0.1 * ny)] < _SLOT_M)


@rule
def _feel_the_way(w: World, i: int, dt: float, time: float) -> None:
    """Edge on from pixel to pixel along the route."""
    v, t = w.bodies.values, w.terrain
    route, r, c = w.people.route[w.bodies.person[i]], int(v[Y, i] / t.pitch), int(v[X, i] / t.pitch)
    up, right = lowest_neighbour(t, route, r, c, False)
    if not (up or right):
        up, right = lowest_neighbour(t, route, r, c, True)
        # Round the corner, by the side that has floor.
        up, right = (up, 0) if t.distance[route, r + up, c] < np.inf and up else (0, right)
    dx, dy = (c + right + 0.5) * t.pitch - v[X, i], (r + up + 0.5) * t.pitch - v[Y, i]
    part = min(v[PACE, i] * dt / max(math.hypot(dx, dy), 1e-6), 1.0)
    x, y = f32(v[X, i] + part * dx), f32(v[Y, i] + part * dy)
    if _can_stand(w, i, x, y, time):
        v[X, i], v[Y, i] = x, y


@rule
def _move_with_care(w: World, i: int, vx: float, vy: float, time: float) -> None:
    """A centre never leaves the walkable pixels, whatever the forces: it slides along them."""
    v, t = w.bodies.values, w.terrain
    pieces = int(math.sqrt(vx * vx + vy * vy) * w.step_s / _PIECE_M) + 1
    dt = f32(w.step_s / pieces)
    for piece in range(pieces):
        route = w.people.route[w.bodies.person[i]]
        if v[CARE, i] == STALLED:  # and so goes through a portal only where the route does
            r, c = pixel(t, v[X, i], v[Y, i])
            at_the_end = f32(lowest_neighbour(t, route, r, c, True) == (0, 0))
            vx, vy = at_the_end * v[WAY_X, i], at_the_end * v[WAY_Y, i]
            v[VX, i], v[VY, i] = _EDGING * v[WISH_X, i], _EDGING * v[WISH_Y, i]
        if v[PORTAL, i] >= 0 and v[STREAM, i] != IDLE and step_through(w, i, route, vx, vy):
            return
        x, y = v[X, i], v[Y, i]
        free = _can_stand(w, i, f32(x + vx * dt), f32(y + vy * dt), time)
        if _held_by_walls(w, i, vx, vy, free):
            _feel_the_way(w, i, _EDGING * dt, time)
            if not free:
                v[VX, i], v[VY, i] = _EDGING * v[WISH_X, i], _EDGING * v[WISH_Y, i]
        elif free:
            v[X, i], v[Y, i] = x + vx * dt, y + vy * dt
        else:
            _, nx, ny = nearest_wall(t, x, y)
            slide = vy * nx - vx * ny
            vx, vy = f32(-slide * ny), f32(slide * nx)
            # The raster's edge is a staircase: lean out a little to clear a step.
            # Whoever is wedged against one by a pushing crowd is lifted over it.
            lift = 0.0 if w.parameters.time_gap else t.pitch / dt
            for lean in (0.0, 0.6 * abs(slide), 1.5 * abs(slide), 0.5 * lift, lift):
                new_x, new_y = f32(x + (vx + lean * nx) * dt), f32(y + (vy + lean * ny) * dt)
                if _can_stand(w, i, new_x, new_y, time):
                    v[X, i], v[Y, i] = new_x, new_y
                    break
            else:
                vx = vy = f32(0)
            v[VX, i], v[VY, i] = vx, vy
        if not t.walkable[int(v[Y, i] / t.pitch), int(v[X, i] / t.pitch)]:
            _leave(w, i, time + (piece + 1) * dt)
            return


@rule
def _inertia(w: World, i: int) -> float:
    """Friction too strong for the step is taken implicitly, which acts as so many body masses."""
    return max(1.0, w.bodies.values[GRIP, i] * w.step_s / MASS)


@rule
def _move(w: World, block: int, time: float) -> None:
    """m dv/dt = m (v0 e - v) / tau + forces, stepped so that the lag is tau at any step."""
    v, p, dt = w.bodies.values, w.parameters, f32(w.step_s)
    kept, drift = f32(1 - w.step_s / (p.relaxation + p.blend * w.step_s)), f32(p.relaxation / MASS)
    for i in bodies_in(w.bodies, block):
        if not p.time_gap:
            kept = f32(1 - w.step_s / (p.relaxation * _inertia(w, i) + p.blend * w.step_s))
        ux, uy = v[WISH_X, i] + drift * v[FORCE_X, i], v[WISH_Y, i] + drift * v[FORCE_Y, i]
        back = f32(p.footing) * min(ux * v[WAY_X, i] + uy * v[WAY_Y, i], f32(0))
        vx = kept * v[VX, i] + (f32(1) - kept) * (ux - back * v[WAY_X, i])
        vy = kept * v[VY, i] + (f32(1) - kept) * (uy - back * v[WAY_Y, i])
        if vx * vx + vy * vy > f32(w.top_speed**2):
            scale = f32(w.top_speed) / math.sqrt(vx * vx + vy * vy)
            vx, vy = vx * scale, vy * scale
        new_vx, new_vy = vx, vy
        vx, vy = (
            v[VX, i] + f32(p.blend) * (vx - v[VX, i]),
            v[VY, i] + f32(p.blend) * (vy - v[VY, i]),
        )
        v[VX, i], v[VY, i] = new_vx, new_vy
        if v[CARE, i] or (w.terrain.hazards and v[CLEARANCE, i] < np.inf):
            _move_with_care(w, i, vx, vy, time)
        else:
            v[X, i] += vx * dt
            v[Y, i] += vy * dt
            if v[CLEARANCE, i] == np.inf:
                v[TO_GO, i] -= max(vx * v[WAY_X, i] + vy * v[WAY_Y, i], f32(0.3)) * dt


@rule
def _fetch_surroundings(w: World, block: int, everybody: bool) -> None:
    """Start to fetch the pixels round a block's bodies, or round those of them near a wall."""
    v, t = w.bodies.values, w.terrain
    for i in bodies_in(w.bodies, block):
        if everybody or v[CARE, i]:
            route, (r, c) = w.people.route[w.bodies.person[i]], pixel(t, v[X, i], v[Y, i])
            for row in range(r - 1, r + 2):
                prefetch(t.distance[route, row], c)
                prefetch(t.clearance[row], c)
            prefetch(t.walkable[r], c)
            if everybody and len(t.flights):
                prefetch(t.flight_at[r], c)


@rule
def _work(
    w: World, step: int, phase: int, part: int, parts: int, seen: Ints, bench: Floats
) -> None:
    """One phase of a step, for one of `parts` equal parts of the bodies."""
    b, time, looking = w.bodies, step * w.step_s, step % w.steps_per_look == 0
    if phase == _SORT:
        if looking and not part and b.used[0]:
            if len(w.terrain.portals):
                renew_images(w)
            sort_bodies(b)
        return
    blocks = (b.used[0] + BLOCK - 1) // BLOCK
    first, last = blocks * part // parts, blocks * (part + 1) // parts
    if phase == _FIND_WAYS and not looking:
        return
    if phase == _MOVE and w.terrain.flow_limits:  # at which it matters who moves first
        first, last = 0, 0 if part else blocks
    for block in range(first, last):
        if b.used[0] > _MANY:
            _fetch_surroundings(w, block + 1, phase == _FIND_WAYS)
        if phase == _FIND_WAYS:
            for i in bodies_in(b, block):
                find_way(w, i, time)
        elif phase == _FEEL:
            feel(w, block, looking, seen, bench)
        else:
            _move(w, block, time)


@kernel
def advance(w: World, first: int, until: int, parts: int, tickets: Ints) -> None:
    """Do the next part of the next phase, until none is left. Any number of threads may join in.

    `tickets` counts the parts that are taken and those that are done. A thread that has to wait
    long for another gives up, since it may be keeping that one from its core.
    """
    seen, bench, waited = np.empty(MOST_SEEN, np.uint32), np.zeros(SIZE, np.float32), 0
    while waited <= _PATIENCE * len(w.radius):
        ticket = count_now(tickets, _TAKEN)
        stage, part = divmod(ticket, parts)
        step, phase = first + stage // _PHASES, stage % _PHASES
        if step >= until:
            return
        waited += 1
        if count_now(tickets, _DONE) >= stage * parts and count_up(tickets, _TAKEN, ticket):
            _work(w, step, phase, part, parts, seen, bench)
            waited = 0
            while not count_up(tickets, _DONE, count_now(tickets, _DONE)):
                pass


@lean_kernel
def observe(w: World) -> None:
    v, people = w.bodies.values, w.people
    for i in range(w.bodies.used[0]):
        person = w.bodies.person[i]
        if people.exit[person] < 0 and not v[IMAGE, i]:
            people.x[person], people.y[person] = v[X, i], v[Y, i]
            people.to_go[person] = way_out(w.terrain, people.route[person], v[X, i], v[Y, i])[0]
            if len(people.urge):
                urge = people.urge[person]
                urge[scene.WAY_X], urge[scene.WAY_Y] = v[WAY_X, i], v[WAY_Y, i]
