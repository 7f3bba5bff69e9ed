"""Bodies at the ends of stairs, where the plan goes on on another sheet.

Whoever is near a portal has an image on its other side, so that people follow and hold back one
another across it. An image lasts until the next look.
"""

import numpy as np

from ca_evac.engines.sfm.state import (
    CARRIED,
    IMAGE,
    PORTAL,
    TO_GO,
    VX,
    WAY_X,
    WISH_X,
    Terrain,
    World,
    X,
    Y,
)
from ca_evac.jit import rule

_THRESHOLD_M = 0.08  # before a portal, where one steps through; one lands a little further in
_SHOULDER_M = 0.25
_ASIDE_M = np.array([0, 0.1, -0.1, 0.2, -0.2, 0.3, -0.3])  # to land clear of a hazard


@rule
def _place(t: Terrain, portal: int, x: float, y: float) -> tuple[float, float]:
    """Metres beyond a portal, and to the left of its middle."""
    cx, cy, nx, ny, _ = t.portals[portal]
    return (x - cx) * nx + (y - cy) * ny, (y - cy) * nx - (x - cx) * ny


@rule
def _behind_other_side(t: Terrain, portal: int, beyond: float, left: float) -> tuple[float, float]:
    cx, cy, nx, ny, _ = t.portals[portal ^ 1]
    return cx - beyond * nx + left * ny, cy - beyond * ny - left * nx


@rule
def _carry(w: World, i: int, portal: int, x: float, y: float) -> None:
    """Put a body at a place on the other side, turned as the portal turns."""
    v, t = w.bodies.values, w.terrain
    _, _, ax, ay, _ = t.portals[portal]
    _, _, bx, by, _ = t.portals[portal ^ 1]
    cos, sin = -(ax * bx + ay * by), ay * bx - ax * by
    for row in (VX, WAY_X, WISH_X):
        u, s = v[row, i], v[row + 1, i]
        v[row, i], v[row + 1, i] = u * cos - s * sin, s * cos + u * sin
    v[X, i], v[Y, i], v[PORTAL, i] = x, y, portal ^ 1


@rule
def renew_images(w: World) -> None:
    b, v, t = w.bodies, w.bodies.values, w.terrain
    for i in range(b.used[0]):
        portal = int(v[PORTAL, i])
        if v[IMAGE, i]:
            v[TO_GO, i] = -np.inf
        elif portal >= 0 and w.people.exit[b.person[i]] < 0:
            beyond, left = _place(t, portal, v[X, i], v[Y, i])
            if beyond < 0 and abs(left) < t.portals[portal, 4] + _SHOULDER_M:
                image = b.used[0]
                b.used[0] += 1
                for row in range(CARRIED):
                    v[row, image] = v[row, i]
                b.person[image], v[IMAGE, image] = b.person[i], True
                x, y = _behind_other_side(t, portal, beyond + 2 * _THRESHOLD_M, left)
                _carry(w, image, portal, x, y)


@rule
def step_through(w: World, i: int, route: int, vx: float, vy: float) -> bool:
    """Take a body that walks into a portal to its other side, if the route goes on there."""
    v, t = w.bodies.values, w.terrain
    portal = int(v[PORTAL, i])
    beyond, left = _place(t, portal, v[X, i], v[Y, i])
    _, _, nx, ny, half = t.portals[portal]
    if not -_THRESHOLD_M < beyond < _THRESHOLD_M or abs(left) > half or vx * nx + vy * ny <= 0:
        return False
    room = max(t.portals[portal ^ 1, 4] - _SHOULDER_M, 0)
    for k in range(len(_ASIDE_M) + 1):
        aside = min(max(left, -room), room) + _ASIDE_M[k] if k < len(_ASIDE_M) else 0.0
        x, y = _behind_other_side(t, portal, 1.2 * _THRESHOLD_M, aside)
        if (
            0
            < t.distance[route, int(np.float32(y) / t.pitch), int(np.float32(x) / t.pitch)]
            < np.inf
        ):
            _carry(w, i, portal, x, y)
            return True
    return False
