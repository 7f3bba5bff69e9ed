"""Local density: the people within 2 m of someone, over the walkable part of that disc."""

import numpy as np

from ca_evac.arrays import Floats, Ints, u32
from ca_evac.jit import lean_kernel
from ca_evac.plan import Plan
from ca_evac.plan.lattice import cells_at, lattice

RADIUS_M = 2.0


def local_density(plan: Plan, x: Floats, y: Floats) -> Floats:
    """In persons/m2. Floor behind a wall does not count, or empty rooms would thin a corridor."""
    cells = lattice(plan)
    cell, wall = cells_at(cells, x, y), len(cells.x)
    heads = np.zeros(wall + 1, np.int32)  # the last is for those off the floor
    np.add.at(heads, cell, np.int32(1))
    density, (seen_by, queue) = np.zeros(len(cell), np.float32), np.zeros((2, wall + 1), np.int32)
    _in_discs(cells.links, cells.x, cells.y, cells.area_m2, cell, heads, seen_by, queue, density)
    return density


@lean_kernel
def _in_discs(
    links: Ints,
    x: Floats,
    y: Floats,
    area: Floats,
    cell: Ints,
    heads: Ints,
    seen_by: Ints,
    queue: Ints,
    density: Floats,
) -> None:
    """Floods each person's disc along the links."""
    for i in range(len(cell)):
        home, mark = cell[i], i + 1
        if home < 0:
            continue
        queue[0], seen_by[home], seen_by[len(links)] = home, mark, mark
        done, found, people, floor = 0, 1, 0, 0.0
        while done < found:
            here, done = u32(queue[done]), done + 1
            people, floor = people + heads[here], floor + area[here]
            for k in range(0, 8, 2):
                there = u32(links[here, k])
                if seen_by[there] != mark:
                    seen_by[there] = mark
                    dx, dy = x[there] - x[home], y[there] - y[home]
                    if dx * dx + dy * dy <= RADIUS_M * RADIUS_M:
                        queue[found], found = there, found + 1
        density[i] = people / floor
