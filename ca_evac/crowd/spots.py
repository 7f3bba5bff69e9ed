"""The places where people can start."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from ca_evac.arrays import Floats, Ints, Mask, i64, u64
from ca_evac.chance import keyed
from ca_evac.jit import kernel, lean_kernel
from ca_evac.plan import Ground, Plan
from ca_evac.plan.hazards import paint
from ca_evac.plan.lattice import cells_at, lattice, placements
from ca_evac.plan.slopes import pixels_in
from ca_evac.routing.danger import TOUCH_M

_LONGEST_RACE = 1e6  # by when the smallest place has finished


class Spots(NamedTuple):
    """Standing places, one to a cell."""

    cell: Ints
    key: Ints  # the same for the same place in every variant of a plan
    room_m2: Floats
    total_m2: float


def area_names(plan: Plan) -> list[str]:
    floors = [sheet.name for sheet in plan.sheets if not sheet.stair]
    return [*plan.starts, *(area.name for area in plan.areas), *floors]


def floor_of(plan: Plan, area: str | None) -> Mask:
    """The pixels that people are spread over: a start area, a named area, a floor, or any of it.

    On a floor, and with no name in the whole building, these are the start areas if there are any,
    else all indoor floor that reaches an exit.
    """
    indoors = (plan.ground == Ground.SERVED) | (plan.ground == Ground.CUT_OFF)
    if area in plan.starts:
        return indoors & np.isin(plan.start_at, np.flatnonzero(np.array(plan.starts) == area))
    within = np.zeros_like(indoors)
    for named in plan.areas:
        if named.name == area:
            window, inside = pixels_in(plan, named.outline)
            within[window] = inside
            return within & indoors
    for sheet in plan.sheets:
        within[plan.window(sheet)] = not sheet.stair and area in (None, sheet.name)
    painted = within & (plan.start_at >= 0)
    return painted & indoors if painted.any() else within & (plan.ground == Ground.SERVED)


def holds(plan: Plan, area: str, x: Floats, y: Floats) -> Mask:
    """Which points lie in a start area, in a named area or on a floor."""
    if area in plan.starts:
        return np.append(np.array(plan.starts) == area, False)[plan.start_at[plan.pixel(x, y)]]
    outlines = [named.outline for named in plan.areas if named.name == area]
    outlines += [shapely.box(*sheet.box_m) for sheet in plan.sheets if sheet.name == area]
    return shapely.contains_xy(outlines[0], x, y)


def start_area_m2(plan: Plan, area: str | None = None) -> float:
    def measure() -> float:
        return np.count_nonzero(floor_of(plan, area)) * plan.pitch**2

    return plan.memo((start_area_m2, area), measure)


def spots(plan: Plan, placement: int, area: str | None = None) -> Spots:
    return plan.memo((spots, area), lambda: _spots(plan, area))[placement]


def _spots(plan: Plan, area: str | None) -> list[Spots]:
    floor = floor_of(plan, area) & plan.walkable
    spared = floor.copy() if plan.hazards else floor
    for hazard in plan.hazards:  # nobody starts in one, unless there is nowhere else
        paint(spared, plan.pitch, hazard.outline(0, TOUCH_M + 2 * plan.pitch), False)
    floor, found = spared if spared.any() else floor, []
    for placement in range(placements(plan)):
        cells = lattice(plan, placement)
        chosen = np.flatnonzero(floor[cells.row, cells.column])
        # An area so small that it holds no cell's own point still has room for one.
        painted = plan.start_at[cells.row[chosen], cells.column[chosen]]
        missed = np.setdiff1d(np.arange(0 if area else len(plan.starts)), painted)
        for small in [
            *(floor & (plan.start_at == k) for k in missed),
            *[floor] * (not len(chosen)),
        ]:
            pixels = np.argwhere(small)
            y, x = ((pixels[len(pixels) // 2 :][:1] + 0.5) * plan.pitch).T.astype(np.float32, "C")
            chosen = np.union1d(chosen, cells_at(cells, x, y))
        key = 8 * cells.square[chosen].astype(np.int64)
        key += chosen - cells.first.flat[cells.square[chosen]]
        room = cells.room_m2[chosen]
        found.append(Spots(chosen.astype(np.int32), key, room, float(room.sum())))
    return found


def choose(places: Spots, people: int, state: np.uint64, taken: Mask) -> Ints:
    """Indices of `people` free places, each as likely as it has room, in the order of the cells.

    Every place runs its own race, so a variant of the plan gets nearly the same crowd.
    """
    who, finish = np.empty(len(places.key) + 1, np.int32), np.empty(len(places.key))
    count, limit = 0, (people + 4 * math.sqrt(people)) / places.total_m2
    while count < people and limit < _LONGEST_RACE:
        count, limit = _race(places, state, taken, limit, who, finish), 2 * limit
    first = who[finish[:count].argpartition(people - 1)[:people]] if people else who[:0]
    first.sort()
    return first


@lean_kernel
def _race(
    places: Spots, state: np.uint64, taken: Mask, limit: float, who: Ints, finish: Floats
) -> int:
    """List the free places that finish within `limit`, at -log(u) / room, and count them."""
    for k in range(len(finish)):
        finish[k] = keyed(state, places.key[k])
    hopeful = count = u64(0)
    for k in range(len(finish)):  # 1 - u is never more than -log(u), and costs far less
        who[hopeful] = k
        hopeful += u64(1 - finish[k] < limit * places.room_m2[k])
    for n in range(hopeful):
        k = who[n]
        time = -math.log(finish[k]) / places.room_m2[k]
        who[count], finish[count] = k, time
        count += u64((time < limit) & ~taken[places.cell[k]])
    return i64(count)


@kernel
def draws(state: np.uint64, keys: Ints) -> Floats:
    """One number in (0, 1) for each key."""
    numbers = np.empty(len(keys))
    for k in range(len(keys)):
        numbers[k] = keyed(state, keys[k])
    return numbers
