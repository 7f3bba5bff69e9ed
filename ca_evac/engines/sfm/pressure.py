"""The force that each body bears from the people and the wall that it touches."""

import math

from ca_evac.engines.sfm.forces import contact
from ca_evac.engines.sfm.state import BLOCK, IMAGE, RADIUS, World, X, Y
from ca_evac.engines.sfm.terrain import nearest_wall
from ca_evac.jit import lean_kernel


@lean_kernel
def measure(w: World) -> None:
    """The sum of the normal forces' sizes, so that forces which balance still count."""
    b, v, p = w.bodies, w.bodies.values, w.parameters
    w.people.contact_force[:] = 0
    for i in range(b.used[0]):
        if w.people.exit[b.person[i]] >= 0 or v[IMAGE, i]:
            continue
        overlap = v[RADIUS, i] - nearest_wall(w.terrain, v[X, i], v[Y, i])[0]
        total = contact(p, p.wall_strength, overlap, 0.0, w.step_s)[0] if overlap > 0 else 0.0
        for rank in range(b.depth[i // BLOCK]):
            j = b.neighbour[i // BLOCK, rank, i % BLOCK]
            overlap = v[RADIUS, i] + v[RADIUS, j] - math.hypot(v[X, i] - v[X, j], v[Y, i] - v[Y, j])
            if overlap > 0:
                total += contact(p, p.strength, overlap, 0.0, w.step_s)[0]
        w.people.contact_force[b.person[i]] = total
