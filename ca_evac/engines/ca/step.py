"""One tick of the automaton: all who are due choose a cell at once, then conflicts are settled."""

import math

from ca_evac.arrays import Ints, f32, u32, u64
from ca_evac.chance import uniform
from ca_evac.engines.ca.automaton import Automaton, pause, wake
from ca_evac.engines.ca.gates import charge_gates, gates_open_at, pressed
from ca_evac.engines.ca.intent import choose, intend, someone_to_pass
from ca_evac.engines.ca.moves import leave, swap, walk
from ca_evac.engines.ca.rules import MOST_LIKELY_STAY, friction
from ca_evac.engines.ca.state import STAY, STEP, STILL, SWAP, WALL
from ca_evac.engines.ca.sway import FADE_S, fade_trails
from ca_evac.engines.ca.timetable import book, take_due
from ca_evac.jit import lean_kernel, rule
from ca_evac.processor import prefetch

_MANY, _AHEAD = 100, 8  # with so many due, the records of a later one are fetched in advance


@rule
def _chance_of_going(a: Automaton, i: int) -> float:
    """(1 - r) for what lies just beyond the target, times (1 - f) for each side brushed past."""
    me, links = a.walkers[i], a.grid.links
    ahead = u32(a.cells[links[me.target, me.link]].shows)
    exit_ahead = a.grid.choices[u32(a.people.route[i]), me.target].leave >= 0
    ahead *= u32((ahead == STILL) | ((ahead == WALL) & ~exit_ahead))
    chance = f32(1) - me.repelled[ahead]
    for turn in (2, 6):
        beside = a.cells[links[me.target, (me.link + turn) & 7]].shows
        chance *= f32(1) - friction(a.grid.theta[me.link, beside], me.speed)
    return chance


@rule
def _claim(a: Automaton, i: int) -> None:
    """Of m claimants, each becomes the favourite with chance 1 / m."""
    cell = a.cells[a.walkers[i].target]
    cell.claims += 1
    cell.person ^= (cell.person ^ i) * (uniform(a.chance) * cell.claims < 1)


@rule
def _stalemate(a: Automaton, i: int) -> float:
    """The chance that nobody wins a conflict. The relative speed is twice the favourite's."""
    r = a.walkers[i].repelled[STILL]
    return min(f32(2) * r / (f32(1) + r * r), f32(MOST_LIKELY_STAY))  # the sigmoid at 2V


@rule
def _wins(a: Automaton, i: int) -> bool:
    """Whether a claimant gets the cell. At a gate, a conflict is left to be settled there."""
    me = a.walkers[i]
    cell = a.cells[me.target]
    favourite, me.contested = cell.person == i, cell.claims > 1
    cell.claims *= ~favourite
    settled = f32(1) - _stalemate(a, i) * f32(me.contested)
    chance = max(_chance_of_going(a, i) * settled, f32(1 - MOST_LIKELY_STAY))
    return bool(favourite & (f32(uniform(a.chance)) * (settled if me.gated else f32(1)) < chance))


@rule
def _take_turn(a: Automaton, i: int, horizon: float) -> None:
    """Carry out a move that depends on who is first: through a gate, or past someone."""
    me = a.walkers[i]
    time = me.clock
    if me.move == STAY:  # someone has just squeezed past
        book(a.timetable, i, time)
        return
    if me.move == STEP:
        time = max(time, a.cells[me.target].open_at)
    elif me.move == SWAP:
        place = someone_to_pass(a, i, time)
        if place < 0 or a.grid.choices[a.people.route[i], me.cell].target[place] != me.target:
            pause(a, i, time + me.step_s)
            return
    if me.gated:
        time = max(time, gates_open_at(a, i))
        if time >= horizon:
            pause(a, i, time)
            return
        contested = me.move == STEP and me.contested
        if uniform(a.chance) < _stalemate(a, i) and (
            contested or (a.parameters.lane > 0 and pressed(a, i, time))
        ):
            charge_gates(a, i, time, a.parameters.conflict_cost)
            pause(a, i, time)
            return
        both = me.move == SWAP and a.people.start_time[a.cells[me.target].person] <= time
        charge_gates(a, i, time, 1.0 + both)
    if me.move == STEP:
        walk(a, i, time)
    elif me.move == SWAP:
        swap(a, i, time)
    else:
        leave(a, i, time)


@rule
def _add(people: Ints, count: int, i: int, wanted: int) -> int:
    """Append to a list if `wanted`, without a branch that the processor would have to guess."""
    people[u64(count)] = i
    return count + wanted


@rule
def _tick(a: Automaton) -> None:
    horizon, due = (a.timetable.now[0] + 1) * a.timetable.tick_s, a.timetable.due
    waiting, stepping, unsure, queue = a.lists[0], a.lists[1], a.lists[2], a.lists[3]
    waits = steps = doubts = queued = walks = 0
    count = take_due(a.timetable)
    for n in range(count):
        if count > _MANY:
            ahead = due[u64(min(n + _AHEAD, count - 1))]
            prefetch(a.grid.choices[u32(a.people.route[ahead])], a.walkers[ahead].cell)
        i = due[n]
        plain, stays = choose(a, i, horizon), a.walkers[i].move == STAY
        waits = _add(waiting, waits, i, plain & stays)
        steps = _add(stepping, steps, i, plain & ~stays)
        doubts = _add(unsure, doubts, i, ~plain)
    for n in range(doubts):
        i = unsure[n]
        tries = intend(a, i, horizon)
        steps = _add(stepping, steps, i, tries & (a.walkers[i].move == STEP))
        queued = _add(queue, queued, i, tries & (a.walkers[i].move != STEP))
    for n in range(steps):
        i = stepping[n]
        _claim(a, i)
        prefetch(a.grid.links, a.walkers[i].target)
        prefetch(a.grid.choices[u32(a.people.route[i])], a.walkers[i].target)
    for n in range(steps):
        i = stepping[n]
        me, wins = a.walkers[i], _wins(a, i)
        me.until = f32(me.clock) + me.step_s
        waits = _add(waiting, waits, i, ~wins)
        walks = _add(stepping, walks, i, wins & ~me.gated)
        queued = _add(queue, queued, i, wins & me.gated)
    for n in range(waits):
        pause(a, waiting[n], a.walkers[waiting[n]].until)
    for n in range(walks):
        me = a.walkers[stepping[n]]
        walk(a, stepping[n], max(me.clock, a.cells[me.target].open_at))
    for left in range(queued, 0, -1):  # who is first is left to chance
        n = u32(uniform(a.chance) * left)
        i, queue[n] = queue[n], queue[u32(left - 1)]
        _take_turn(a, i, horizon)


@lean_kernel
def place(a: Automaton, cells: Ints) -> None:
    wall = a.cells[len(a.cells) - 1]
    wall.shows, wall.open_at = WALL, math.inf
    for k in range(8):
        a.swayed[0].way[k] = k
    for i in range(len(cells)):
        a.walkers[i].cell = a.walkers[i].came_from = cells[i]
        a.cells[cells[i]].person, a.cells[cells[i]].open_at = i, math.inf
        pause(a, i, a.people.start_time[i])


@lean_kernel
def heed(a: Automaton, who: Ints, time: float) -> None:
    for i in who:
        wake(a, a.walkers[i].cell, time)


@lean_kernel
def advance(a: Automaton, until_tick: int) -> None:
    while a.timetable.now[0] + 1 < until_tick:
        a.timetable.now[0] += 1
        _tick(a)
        if len(a.trail) and a.timetable.now[0] % int(FADE_S / a.timetable.tick_s + 1) == 0:
            fade_trails(a)
