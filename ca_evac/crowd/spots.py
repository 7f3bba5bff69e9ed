"""The places where people can start."""

from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.chance import keyed
from ca_evac.jit import kernel
from ca_evac.plan import Ground, Plan
from ca_evac.plan.lattice import cells_at, lattice, placements


class Spots(NamedTuple):
    """Standing places, one to a cell."""

    cell: Ints
    key: Ints  # the same for the same place in every variant of a plan
    room_m2: Floats


def spots(plan: Plan, placement: int) -> Spots:
    """In the start areas, else on all indoor floor that reaches an exit."""

    def build() -> Spots:
        cells = lattice(plan, placement)
        if plan.starts:
            area = plan.start_at[cells.row, cells.column]
            chosen = np.flatnonzero(area >= 0)
            for missed in np.setdiff1d(np.arange(len(plan.starts)), area[chosen]):
                chosen = np.union1d(chosen, _cell_of_small_area(plan, placement, missed))
        else:
            chosen = np.flatnonzero(plan.ground[cells.row, cells.column] == Ground.SERVED)
        key = 8 * cells.square[chosen].astype(np.int64)
        key += chosen - cells.first.flat[cells.square[chosen]]
        return Spots(chosen.astype(np.int32), key, cells.room_m2[chosen])

    return plan.memo((spots, placement), build)


def _cell_of_small_area(plan: Plan, placement: int, area: int) -> Ints:
    def middle() -> Floats:
        pixels = np.argwhere((plan.start_at == area) & plan.walkable)
        return (pixels[len(pixels) // 2 :][:1] + 0.5) * plan.pitch

    y, x = plan.memo((_cell_of_small_area, area), middle).T.copy()
    return cells_at(lattice(plan, placement), x, y)


def start_area_m2(plan: Plan) -> float:
    """The floor that people are spread over."""
    if not plan.starts:
        return plan.area_m2(Ground.SERVED)
    painted = plan.ground[plan.start_at >= 0]
    return np.count_nonzero(np.isin(painted, (Ground.SERVED, Ground.CUT_OFF))) * plan.pitch**2


def room_for(plan: Plan, people: int) -> int:
    """How many of `people` fit, wherever the grid falls."""
    fit = len(spots(plan, 0).cell)
    if people > fit / 3:
        fit = min(len(spots(plan, k).cell) for k in range(placements(plan)))
    return min(people, fit)


def choose(places: Spots, people: int, state: np.uint64) -> Ints:
    """Indices of `people` places, each as likely as it has room, in the order of the cells.

    Every place runs its own race, so a variant of the plan gets nearly the same crowd.
    """
    finish = -np.log(draws(state, places.key)) / places.room_m2
    return np.sort(np.argpartition(finish, people - 1)[:people])


@kernel
def draws(state: np.uint64, keys: Ints) -> Floats:
    """One number in (0, 1) for each key."""
    numbers = np.empty(len(keys))
    for k in range(len(keys)):
        numbers[k] = keyed(state, keys[k])
    return numbers
