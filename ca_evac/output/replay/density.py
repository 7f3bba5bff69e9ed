"""Local density: the people within 2 m of someone, over the walkable part of that disc."""

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.jit import kernel
from ca_evac.plan import Plan
from ca_evac.plan.lattice import cells_at, lattice

RADIUS_M = 2.0


def local_density(plan: Plan, x: Floats, y: Floats) -> Floats:
    """In persons/m2. Floor behind a wall does not count, or empty rooms would thin a corridor."""
    cells = lattice(plan)
    return _in_discs(cells.links, cells.x, cells.y, cells.area_m2, cells_at(cells, x, y))


@kernel
def _in_discs(links: Ints, x: Floats, y: Floats, area: Floats, cell: Ints) -> Floats:
    """Floods each person's disc along the links."""
    wall = len(links)
    heads, seen_by = np.zeros(wall, np.int32), np.full(wall + 1, -1, np.int32)
    for home in cell:
        heads[home] += home >= 0
    density, queue = np.zeros(len(cell), np.float32), np.empty(wall, np.int32)
    for i, home in enumerate(cell):
        if home < 0:
            continue
        queue[0], seen_by[home], seen_by[wall] = home, i, i
        done, found, people, floor = 0, 1, 0, 0.0
        while done < found:
            here, done = queue[done], done + 1
            people, floor = people + heads[here], floor + area[here]
            for k in (0, 2, 4, 6):
                there = links[here, k]
                if seen_by[there] != i:
                    seen_by[there] = i
                    if (x[there] - x[home]) ** 2 + (y[there] - y[home]) ** 2 <= RADIUS_M**2:
                        queue[found], found = there, found + 1
        density[i] = people / floor
    return density
