"""What a block of bodies makes of its neighbours: its wishes at a look, and the forces."""

from ca_evac.arrays import Floats, Ints, u32
from ca_evac.engines.sfm.bench import OWN, PACES, RELATION, SIZE, SUMS, at, load_others, load_own
from ca_evac.engines.sfm.forces import pair_forces, sum_forces
from ca_evac.engines.sfm.neighbours import list_neighbours
from ca_evac.engines.sfm.state import BLOCK, GAP, PACE, RADIUS, STREAM, VIGOUR, World
from ca_evac.engines.sfm.wishes import choose_heading, follow
from ca_evac.jit import rule


@rule
def feel(w: World, block: int, looking: bool, seen: Ints, bench: Floats) -> None:
    """Each neighbour is fetched once, for both purposes."""
    b = w.bodies
    for row in range(GAP + 1 if looking else RADIUS + 1):
        load_own(b, block, row, bench)
    load_own(b, block, VIGOUR, bench)
    if looking:
        list_neighbours(w, block, seen, bench)
    for i in range(3 * BLOCK):
        bench[at(SUMS, i)] = 0
    for row in range(PACES, SIZE // BLOCK if looking else PACES):
        for i in range(BLOCK):
            bench[at(row, i)] = bench[at(OWN + PACE, i)]
    for rank in range(b.depth[block]):
        relations = b.relation[block, rank]
        if looking and w.parameters.time_gap:
            load_others(b, block, rank, STREAM + 1, bench)
            follow(w.parameters, bench, relations)
        else:
            load_others(b, block, rank, RADIUS + 1, bench)
            for i in range(BLOCK):
                bench[at(RELATION, i)] = relations[i]
        pair_forces(w.parameters, w.step_s, bench)
    for column in range(min(BLOCK, b.used[0] - block * BLOCK) if looking else 0):
        choose_heading(w, u32(block * BLOCK + column), column, bench)
    sum_forces(w, block, bench)
