"""Each body's desired velocity: along the route, keeping the time gap, and round slower people.

People keep their distance from whoever is ahead and has priority. On one route that is the one
nearer the exit, so nobody waits in a circle.
"""

import math

import numpy as np

from ca_evac.arrays import Floats, Ints, f32
from ca_evac.crowd.behaviour.scene import STEER_X, STEER_Y, SWAY
from ca_evac.crowd.profiles import USUAL_SPEED
from ca_evac.engines.sfm.bench import OTHER, OWN, PACES, RELATION, at
from ca_evac.engines.sfm.parameters import Parameters
from ca_evac.engines.sfm.state import (
    AHEAD,
    BEHIND,
    BLOCK,
    CARE,
    CLEARANCE,
    FUNNEL,
    GAP,
    GIVING_WAY,
    IDLE,
    IMAGE,
    LANDING,
    PACE,
    PORTAL,
    RADIUS,
    STALLED,
    STREAM,
    TO_GO,
    VIGOUR,
    VX,
    VY,
    WAY_X,
    WAY_Y,
    WISH_X,
    WISH_Y,
    World,
    X,
    Y,
)
from ca_evac.engines.sfm.terrain import in_sight, nearest_wall, pixel, way_out
from ca_evac.jit import rule
from ca_evac.plan.lattice import CELL_M
from ca_evac.plan.slopes import STAIR_EDGES_M
from ca_evac.routing.gradients import DOWN, UP

# Headings to choose from: straight on, then to the right before the left.
_TURNS = (0, -0.5, 0.5, -1.15, 1.15)
_COS, _SIN = np.cos(_TURNS, dtype=np.float32), np.sin(_TURNS, dtype=np.float32)
_WORTH = np.sqrt(_COS)  # above the gain: it also leads round the queue
_TRAIL = PACES + 5  # a row of the bench, after one for each heading
_SPURT = 0.6  # m/s: the most that a pace is raised by at one look
_GROWTH = 0.05  # m/s at which bodies that start too close together reach their size
_SWERVE_M = 0.65  # of free floor that a swerve needs
_SIDESTEP = 0.4  # m/s at which one can always step off a trail
_WIDE_TURN = 0.9  # the part of the way towards a near wall that a crowd leaves out
_CORNER_M = 2.0
_KEEP_RIGHT_M = 0.1
_GAIN_M, _STALL_S, _EDGING_S = 0.4, 4.0, 3.0  # whoever gains less for so long edges on for a while
_SAME_M = 0.2
_ASTRAY = 0.5  # the cosine of the angle to their route beyond which someone has left its stream
_OWN_STREAMS = 1 << 15  # beyond all routes


@rule
def _turn_wide(w: World, i: int) -> None:
    """In a crowd, people keep their distance from a corner rather than all cutting it."""
    v = w.bodies.values
    _, nx, ny = nearest_wall(w.terrain, v[X, i], v[Y, i])
    inward = _WIDE_TURN * min(v[WAY_X, i] * nx + v[WAY_Y, i] * ny, 0)
    ex, ey = v[WAY_X, i] - inward * nx, v[WAY_Y, i] - inward * ny
    size = max(math.sqrt(ex * ex + ey * ey), 1e-6)
    v[WAY_X, i], v[WAY_Y, i] = ex / size, ey / size


@rule
def _give_in(w: World, i: int, person: int) -> bool:
    """Blend a behaviour's direction into the way. False if the person is to stand."""
    v, urge = w.bodies.values, w.people.urge[person]
    ex = (1 - urge[SWAY]) * v[WAY_X, i] + urge[SWAY] * urge[STEER_X]
    ey = (1 - urge[SWAY]) * v[WAY_Y, i] + urge[SWAY] * urge[STEER_Y]
    size = math.sqrt(ex * ex + ey * ey)
    if size == 0:
        return False
    if ex * v[WAY_X, i] + ey * v[WAY_Y, i] < _ASTRAY * size:
        v[STREAM, i] = _OWN_STREAMS + person
    v[WAY_X, i], v[WAY_Y, i] = ex / size, ey / size
    return True


@rule
def unhindered(w: World, i: int) -> bool:
    return bool(w.bodies.values[PACE, i] > 0.4 * w.bodies.values[VIGOUR, i])


@rule
def _stalls(w: World, i: int, person: int) -> bool:
    """Beside a hazard, a route can wind too tightly for a body to follow at its speed."""
    to_go, route, stall = w.bodies.values[TO_GO, i], w.people.route[person], w.stalls[person]
    gains = stall[2] <= _STALL_S and to_go < stall[1] - _GAIN_M
    if gains or route != stall[0] or stall[2] > _STALL_S + _EDGING_S:
        stall[0], stall[1], stall[2] = route, to_go, 0
    squeezing = w.bodies.values[PACE, i] == f32(w.parameters.creep)
    counts = unhindered(w, i) or squeezing or stall[2] > _STALL_S
    stall[2] += w.step_s * w.steps_per_look * counts
    return bool(stall[2] > _STALL_S)


@rule
def find_way(w: World, i: int, time: float) -> None:
    """Where the route leads from here, and the pace if nobody were in the way."""
    v, t, person = w.bodies.values, w.terrain, w.bodies.person[i]
    p, route, free = w.parameters, w.people.route[person], w.people.speed[person]
    v[CLEARANCE, i], v[CARE, i], v[GAP, i] = np.inf, False, p.time_gap * p.funnel_gap
    v[RADIUS, i] = min(w.radius[person], 0.18 + _GROWTH * time)
    v[VIGOUR, i] = min(free / USUAL_SPEED, 1) if p.time_gap else 1
    if v[IMAGE, i]:
        return
    v[STREAM, i] = route
    if w.people.exit[person] < 0:
        here, square = pixel(t, v[X, i], v[Y, i]), (int(v[Y, i] / CELL_M), int(v[X, i] / CELL_M))
        v[CLEARANCE, i], v[PORTAL, i] = t.clearance[here], t.portal_near[square]
        edge = min(t.clearance[here] - 0.3, t.to_any_exit[here] - 0.5)
        v[CARE, i] = (edge < w.stride_m) | (v[PORTAL, i] >= 0)
        v[TO_GO, i], v[WAY_X, i], v[WAY_Y, i] = way_out(t, route, v[X, i], v[Y, i])
        if v[PORTAL, i] >= 0 and v[WAY_X, i] == 0 and v[WAY_Y, i] == 0:  # on the very threshold
            _, _, v[WAY_X, i], v[WAY_Y, i], _ = t.portals[int(v[PORTAL, i])]
        v[GAP, i] = p.time_gap * (1.0, p.funnel_gap, p.landing_gap)[t.setting[square]]
        v[GAP, i] *= t.caution[route][square]
        if t.hazards and t.distance[route][here] < t.distance[t.boldest[route]][here] + _SAME_M:
            v[STREAM, i] = t.boldest[route]  # past the danger, all queue as one
        if len(t.flights):
            if t.setting[square] == LANDING:  # the flight may be no part of their route
                v[CARE, i] = True
            if t.flight_at[here] >= 0:
                down_x, down_y, run = t.flights[t.flight_at[here]]
                gait = DOWN if down_x * v[WAY_X, i] + down_y * v[WAY_Y, i] >= 0 else UP
                free *= w.people.gait[person, gait] * run
                # A wide stair loses less of its width to the edges, which the gap stands in for.
                edges = (1 + STAIR_EDGES_M / max(t.breadth[route][square], 0.9)) * 0.75
                v[GAP, i] = p.time_gap * p.stair_gap * edges
        held_up = v[PACE, i] < 0.85 * free or t.setting[square] == LANDING
        # Before a door, only those who can pass it at their distance from the wall keep that.
        corner_m = max(_CORNER_M * (t.setting[square] != FUNNEL), t.breadth[route][square] / 2)
        if p.time_gap and v[CLEARANCE, i] < corner_m and held_up:
            _turn_wide(w, i)
        if len(w.people.urge) and w.people.urge[person, SWAY] > 0 and not _give_in(w, i, person):
            v[STREAM, i], free = IDLE, f32(0)
        if w.people.start_time[person] > time or v[TO_GO, i] == np.inf:
            v[STREAM, i], free = IDLE, f32(0)
        if t.hazards and p.time_gap and 0 <= v[STREAM, i] < _OWN_STREAMS and _stalls(w, i, person):
            v[CARE, i] = STALLED
    speed = math.sqrt(v[VX, i] * v[VX, i] + v[VY, i] * v[VY, i])
    limited = w.parameters.time_gap > 0 and (time > 0 or free > 2)
    v[PACE, i] = min(free, max(v[PACE, i], speed) + _SPURT * max(free / 2, 1)) if limited else free


@rule
def _relation(bench: Floats, i: int, dx: float, dy: float) -> int:
    ex, ey = bench[at(OWN + WAY_X, i)], bench[at(OWN + WAY_Y, i)]
    fx, fy = bench[at(OTHER + WAY_X, i)], bench[at(OTHER + WAY_Y, i)]
    mine, theirs = bench[at(OWN + STREAM, i)], bench[at(OTHER + STREAM, i)]
    lead = bench[at(OWN + TO_GO, i)] - bench[at(OTHER + TO_GO, i)]
    lead = lead if mine == theirs else dx * (ex + fx) + dy * (ey + fy)
    opposed = (min(mine, theirs) == f32(IDLE)) | (ex * fx + ey * fy < f32(-0.3))
    return GIVING_WAY if opposed & (mine != theirs) else AHEAD if lead > 0 else BEHIND


@rule
def follow(p: Parameters, bench: Floats, relations: Ints) -> None:
    """Lower each body's pace on each heading to what keeps the time gap to one neighbour."""
    headroom, creep = f32(p.headroom - 2 * p.radius), f32(p.creep)
    per_lane, relief, never = f32(1 / p.lane**2), f32(p.relief), f32(1e3)
    for i in range(BLOCK):
        dx = bench[at(OTHER + X, i)] - bench[at(OWN + X, i)]
        dy = bench[at(OTHER + Y, i)] - bench[at(OWN + Y, i)]
        relation = _relation(bench, i, dx, dy)
        bench[at(RELATION, i)] = f32(np.int32(relation))
        passing = relation == GIVING_WAY
        bodies = bench[at(OWN + RADIUS, i)] + bench[at(OTHER + RADIUS, i)]
        pace = (math.sqrt(dx * dx + dy * dy) - bodies - headroom) / bench[at(OWN + GAP, i)]
        pace = max(pace, creep if passing else f32(0))
        pace = never if relation == BEHIND else pace

        # Nobody gains on the one whose trail they are on, whichever way they turn.
        ux = bench[at(OTHER + VX, i)] + f32(0.1) * bench[at(OTHER + WAY_X, i)]
        uy = bench[at(OTHER + VY, i)] + f32(0.1) * bench[at(OTHER + WAY_Y, i)]
        aside = (
            (dx * uy - dy * ux) * (dx * uy - dy * ux) * per_lane / (ux * ux + uy * uy + f32(1e-9))
        )
        on_trail = (dx * ux + dy * uy > 0) & (aside < 1) & (relation == AHEAD)
        allowed = pace + relief * aside * aside if on_trail else never
        bench[at(_TRAIL, i)] = min(bench[at(_TRAIL, i)], allowed)

        ex, ey = bench[at(OWN + WAY_X, i)], bench[at(OWN + WAY_Y, i)]
        ahead, left = (
            dx * ex + dy * ey,
            dy * ex - dx * ey + (f32(_KEEP_RIGHT_M) if passing else f32(0)),
        )
        for k in range(5):
            aside = (
                (left * _COS[k] - ahead * _SIN[k]) * (left * _COS[k] - ahead * _SIN[k]) * per_lane
            )
            in_the_way = (ahead * _COS[k] + left * _SIN[k] > 0) & (aside < 1)
            allowed = pace + relief * aside * aside if in_the_way else never
            bench[at(PACES + k, i)] = min(bench[at(PACES + k, i)], allowed)
    for i in range(BLOCK):
        relations[i] = np.int32(bench[at(RELATION, i)])


@rule
def choose_heading(w: World, i: int, column: int, bench: Floats) -> None:
    """The heading that gains most along the route, of those that have room."""
    v = w.bodies.values
    ex, ey, clear = v[WAY_X, i], v[WAY_Y, i], v[CLEARANCE, i]
    best, chosen = bench[at(PACES, column)], 0
    for k in range(1, 5):
        gain = bench[at(PACES + k, column)] * _WORTH[k]
        if clear < _SWERVE_M and gain > best:
            hx, hy = ex * _COS[k] - ey * _SIN[k], ey * _COS[k] + ex * _SIN[k]
            gain *= in_sight(w.terrain, v[X, i], v[Y, i], _SWERVE_M * hx, _SWERVE_M * hy, clear)
        chosen, best = chosen + (k - chosen) * (gain > best), max(gain, best)
    off_trail = bench[at(_TRAIL, column)] / _COS[chosen] + f32(_SIDESTEP) * abs(_SIN[chosen])
    v[PACE, i] = pace = min(bench[at(PACES + chosen, column)], off_trail)
    v[WISH_X, i] = pace * (ex * _COS[chosen] - ey * _SIN[chosen])
    v[WISH_Y, i] = pace * (ey * _COS[chosen] + ex * _SIN[chosen])
