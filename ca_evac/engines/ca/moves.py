"""The three things that a person can do: step, change places with someone, or leave."""

import math

from ca_evac.arrays import u32
from ca_evac.engines.ca.automaton import Automaton, set_speed, wake
from ca_evac.engines.ca.choices import STRIDE_M
from ca_evac.engines.ca.state import EMPTY, STAY, STILL, WALKING
from ca_evac.engines.ca.sway import free_stride
from ca_evac.engines.ca.timetable import book
from ca_evac.engines.clocks import occupy
from ca_evac.jit import rule
from ca_evac.plan.lattice import CELL_M, link_to
from ca_evac.processor import lowest_bit


@rule
def _vacate(a: Automaton, i: int, time: float) -> None:
    me = a.walkers[i]
    cell = a.cells[me.cell]
    opens = time + me.step_s + a.grid.choices[u32(a.people.route[i]), me.cell].gap
    watchers, cell.watchers, cell.shows, cell.open_at = u32(cell.watchers), 0, EMPTY, opens
    if len(a.trail):
        a.trail[me.cell] += 1
    while watchers:
        wake(a, a.grid.links[me.cell, lowest_bit(watchers)], opens)
        watchers &= watchers - u32(1)


@rule
def _enter(a: Automaton, i: int, time: float, extra_s: float) -> None:
    me = a.walkers[i]
    cell, arrives = a.cells[me.target], time + extra_s + me.stride * STRIDE_M / me.speed
    cell.person, cell.shows, cell.open_at = i, WALKING + me.link, math.inf
    me.came_from, me.cell, me.stepped_at, me.arrives_at = me.cell, me.target, time, arrives
    me.clock = max(me.clock, arrives)


@rule
def walk(a: Automaton, i: int, time: float) -> None:
    _vacate(a, i, time)
    _enter(a, i, time, 0.0)
    book(a.timetable, i, a.walkers[i].clock)


@rule
def swap(a: Automaton, i: int, time: float) -> None:
    me = a.walkers[i]
    j = a.cells[me.target].person
    other = a.walkers[j]
    wake(a, me.target, time)
    set_speed(a, j, a.grid.choices[a.people.route[j], other.cell].gait)
    other.move, other.target, other.stride = STAY, me.cell, free_stride(a, j, me.cell)
    other.link = link_to(a.grid.links, other.cell, me.cell, me.link + 4)
    _enter(a, j, time, a.parameters.squeeze)
    _enter(a, i, time, a.parameters.squeeze)
    if a.people.start_time[j] > time:
        a.cells[other.cell].shows = STILL
    book(a.timetable, i, me.clock)


@rule
def leave(a: Automaton, i: int, time: float) -> None:
    me, route = a.walkers[i], a.people.route[i]
    _vacate(a, i, time)
    a.people.exit[i] = exit_ = a.grid.choices[route, me.cell].leave
    if a.grid.exit_headway[exit_]:
        occupy(a.exit_clock, exit_, time, a.grid.exit_headway[exit_])
    a.people.exit_time[i] = time + min(a.grid.distance[route, me.cell], 2 * CELL_M) / me.speed
    me.stepped_at, me.arrives_at = time, a.people.exit_time[i]
