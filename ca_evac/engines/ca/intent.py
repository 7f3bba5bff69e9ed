"""The move that each person means to make."""

import math

import numpy as np

from ca_evac.arrays import Record, f32, u32
from ca_evac.chance import uniform
from ca_evac.engines.ca.automaton import Automaton, pause, set_speed, sway_of
from ca_evac.engines.ca.choices import BACK, GATED, OFFERED
from ca_evac.engines.ca.gates import gates_open_at
from ca_evac.engines.ca.state import LEAVE, STAY, STEP, STILL, SWAP
from ca_evac.engines.ca.sway import free_stride, restless, weigh_swayed
from ca_evac.engines.ca.timetable import book
from ca_evac.jit import rule
from ca_evac.plan.lattice import link_to

_LOOK_AGAIN_S = 2.0  # for someone to change places with
_RECONSIDER_S = 1.0
_NEVER, _AGES = f32(1e30), 1e9  # any part of the first is more than the second
_DOWNHILL = 20.0  # the weight of a step that is clearly worth taking


@rule
def _aim(me: Record, here: Record, place: int) -> None:
    me.target, me.stride = here.target[place], here.stride[place]
    me.link, me.gated = here.way[place] & 7, here.way[place] >> GATED & 1


@rule
def _draw(a: Automaton, me: Record, here: Record, offered: int, horizon: float) -> None:
    """One of the open cells by its weight, or none with the weight 1.

    Nothing here branches, so the processor works on several people at once.
    """
    total, soonest, sums = f32(0), f32(math.inf), a.sums
    for k in range(offered):
        opens = a.cells[here.target[k]].open_at
        lead = max((f32(horizon) - opens) * _NEVER, f32(0))
        total += min(here.weight[k], lead)
        soonest = min(soonest, opens + lead)
        sums[k] = total
    drawn, place = f32(uniform(a.chance)) * (total + f32(1)), u32(0)
    for k in range(offered - 1):
        place += u32(drawn >= sums[k])
    again = f32(me.clock) + me.step_s + f32(total == 0) * _NEVER
    me.move, me.total, me.until = STEP * (drawn < total), total, min(soonest, again)
    _aim(me, here, place)


@rule
def _blocked(a: Automaton, i: int) -> bool:
    """Whether it is worth looking for someone to change places with."""
    return bool(a.mixed & (a.walkers[i].total < f32(_DOWNHILL) * (f32(1) - sway_of(a, i))))


@rule
def choose(a: Automaton, i: int, horizon: float) -> bool:
    """Let attraction draw a person. True if that settles it: a plain step, or a plain wait."""
    me = a.walkers[i]
    here = a.grid.choices[u32(a.people.route[i]), me.cell]
    set_speed(a, i, here.gait)
    if sway_of(a, i):
        weigh_swayed(a, i)
        _draw(a, me, a.swayed[0], 8, horizon)
        if me.move:
            me.stride = free_stride(a, i, me.target)
            me.gated = a.grid.crossings.first[me.cell, me.link] >= 0
    else:
        _draw(a, me, here, OFFERED, horizon)
    me.move = LEAVE if here.leave >= 0 else me.move
    me.gated = (me.gated & (me.move == STEP)) | (here.leave >= 0)
    sleepy = (me.move == STAY) & (me.until >= _AGES)
    return not (me.gated | sleepy | _blocked(a, i) | restless(a, i) | (me.clock >= horizon))


@rule
def someone_to_pass(a: Automaton, i: int, now: float) -> int:
    """The best downhill choice held by someone who is not leaving, or has little to lose by it."""
    cell, mine, distance = a.walkers[i].cell, a.people.route[i], a.grid.distance
    here = a.grid.choices[mine, cell]
    for place in range(OFFERED):
        other = here.target[place]
        if here.weight[place] > 1 and a.cells[other].shows == STILL:
            j = a.cells[other].person
            theirs, gain = a.people.route[j], distance[mine, cell] - distance[mine, other]
            if distance[theirs, other] == np.inf or (
                distance[theirs, cell] < np.inf
                and (
                    a.people.start_time[j] > now
                    or sway_of(a, j) == 1
                    or (
                        distance[theirs, cell] - distance[theirs, other] < gain / 3
                        and a.grid.choices[theirs, other].leave < 0
                    )
                )
            ):
                return place
    return -1


@rule
def _hemmed_in(a: Automaton, cell: int) -> bool:
    soonest = f32(math.inf)
    for k in range(8):
        soonest = min(soonest, a.cells[a.grid.links[cell, k]].open_at)
    return soonest == math.inf


@rule
def _fall_asleep(a: Automaton, i: int) -> None:
    """Until one of the cells that the person may want is left."""
    cell = a.walkers[i].cell
    a.cells[cell].shows, a.cells[cell].asleep = STILL, True
    here = a.grid.choices[u32(a.people.route[i]), cell]
    for place in range(OFFERED):
        a.cells[here.target[place]].watchers |= 1 << (here.way[place] >> BACK)
    for k in range(8 if restless(a, i) else 0):
        other = a.grid.links[cell, k]
        if other < len(a.grid.links):
            a.cells[other].watchers |= 1 << link_to(a.grid.links, other, cell, k + 4)


@rule
def intend(a: Automaton, i: int, horizon: float) -> bool:
    """Whether a person will try a move in this tick. Whoever stays is booked again, or sleeps."""
    me, route = a.walkers[i], a.people.route[i]
    if me.clock >= horizon:  # due beyond the timetable's reach, or held up since
        book(a.timetable, i, me.clock)
        return False
    soonest = np.float64(me.until)
    if restless(a, i) and not _hemmed_in(a, me.cell):  # their wish may change
        soonest = min(soonest, me.clock + _RECONSIDER_S)
    if me.move != LEAVE and _blocked(a, i):
        place = someone_to_pass(a, i, me.clock)
        if place >= 0:
            me.move = SWAP
            _aim(me, a.grid.choices[route, me.cell], place)
        if a.grid.distance[route, me.cell] < np.inf:
            soonest = min(soonest, me.clock + _LOOK_AGAIN_S)
    if me.move == STAY:
        if soonest < _AGES:
            pause(a, i, soonest)
        else:
            _fall_asleep(a, i)
        return False
    gate = gates_open_at(a, i) if me.gated else 0.0
    if gate >= horizon:
        pause(a, i, gate)
        return False
    return True
