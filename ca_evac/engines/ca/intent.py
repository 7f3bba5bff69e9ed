"""The move that each person means to make."""

import math

import numpy as np

from ca_evac.arrays import u32
from ca_evac.chance import uniform
from ca_evac.engines.ca.automaton import (
    LEAVE,
    STAY,
    SWAP,
    Automaton,
    pause,
    sway_of,
)
from ca_evac.engines.ca.gates import gates_open_at
from ca_evac.engines.ca.grid import WEIGHT
from ca_evac.engines.ca.state import (
    STILL,
    book,
)
from ca_evac.engines.ca.sway import restless, weigh_swayed
from ca_evac.jit import rule
from ca_evac.plan.lattice import CELL_M

_LOOK_AGAIN_S = 2.0  # for someone to change places with
_RECONSIDER_S = 1.0
_DOWNHILL = 20.0  # the weight of a step that is clearly worth taking


@rule
def choose_link(a: Automaton, i: int, horizon: float) -> tuple[int, float, float]:
    """A link by attraction, or STAY; the sum of the open links' weights; when the next opens."""
    cell = a.walkers.cell[i]
    weights, links = a.grid.steps[a.people.route[i], cell, WEIGHT], a.grid.links[cell]
    if sway_of(a, i):
        weigh_swayed(a, i, horizon)
        weights = a.weights
    total, soonest, is_open = np.float32(0), math.inf, 0
    for k in range(8):
        opens = a.cells.open_at[u32(links[k])]
        opens = opens if weights[k] > 0 else math.inf
        is_open |= int(opens < horizon) << k
        total += weights[k] * np.float32(opens < horizon)
        soonest = min(soonest, opens if opens >= horizon else math.inf)
    if total == 0:
        return STAY, 0.0, soonest
    left, link = np.float32(uniform(a.chance)) * (total + np.float32(1)), 0
    for k in range(8):
        left -= weights[k] * np.float32(is_open >> k & 1)
        link += left >= 0
    return (link if link < 8 else STAY), float(total), soonest


@rule
def someone_to_pass(a: Automaton, i: int, now: float) -> int:
    """The best downhill link held by someone who is not leaving, or has little to lose by it."""
    cell, mine, best, best_weight = a.walkers.cell[i], a.people.route[i], STAY, 1.0
    for k in range(8):
        other, weight = a.grid.links[cell, k], a.grid.steps[mine, cell, WEIGHT, k]
        if weight > best_weight and a.cells.shows[other] == STILL:
            j = a.cells.occupant[other]
            theirs = a.grid.distance[a.people.route[j]]
            gain = a.grid.distance[mine, cell] - a.grid.distance[mine, other]
            if theirs[other] == np.inf or (
                theirs[cell] < np.inf
                and (
                    a.people.start_time[j] > now
                    or sway_of(a, j) == 1
                    or (
                        theirs[cell] - theirs[other] < gain / 3
                        and a.grid.leave[a.people.route[j], other] < 0
                    )
                )
            ):
                best, best_weight = k, weight
    return best


@rule
def _hemmed_in(a: Automaton, cell: int) -> bool:
    soonest = math.inf
    for other in a.grid.links[cell]:
        soonest = min(soonest, a.cells.open_at[other])
    return soonest == math.inf


@rule
def intend(a: Automaton, i: int, horizon: float) -> int:
    """The move that a person will try in this tick. Whoever stays is booked again, or sleeps."""
    cell, route, clock = a.walkers.cell[i], a.people.route[i], a.walkers.clock[i]
    if clock >= horizon:  # due beyond the timetable's reach, or held up since
        book(a.timetable, i, clock)
        return STAY
    step_s = CELL_M / a.walkers.speed[i]
    link = LEAVE
    if a.grid.leave[route, cell] < 0:
        link, total, soonest = choose_link(a, i, horizon)
        sway = sway_of(a, i)
        if restless(a, i) and not _hemmed_in(
            a, cell
        ):  # their wish may change, so they do not sleep
            soonest = min(soonest, clock + _RECONSIDER_S)
        if a.mixed and total < _DOWNHILL * (1 - sway):
            swap = someone_to_pass(a, i, clock)
            link = link if swap == STAY else SWAP + swap
            if a.grid.distance[route, cell] < np.inf:
                soonest = min(soonest, clock + _LOOK_AGAIN_S)
        if link == STAY:
            if total == 0 and soonest == math.inf:
                a.cells.shows[cell], a.cells.asleep[cell] = STILL, True
            else:
                pause(a, i, min(soonest, clock + step_s) if total else soonest)
            return STAY
    gate = gates_open_at(a, cell, route, link)
    if gate >= horizon:
        pause(a, i, gate)
        return STAY
    return link
