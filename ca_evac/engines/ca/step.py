"""One tick of the automaton: all who are due choose a cell at once, then conflicts are settled."""

import math

import numpy as np

from ca_evac.arrays import Ints, u32
from ca_evac.chance import uniform
from ca_evac.engines.ca.automaton import (
    LEAVE,
    STAY,
    SWAP,
    Automaton,
    pause,
    set_speed,
    sway_of,
    wake,
)
from ca_evac.engines.ca.gates import charge_gates, gates_open_at, pressed
from ca_evac.engines.ca.grid import STRIDE, WEIGHT, Grid
from ca_evac.engines.ca.intent import intend, someone_to_pass
from ca_evac.engines.ca.rules import MOST_LIKELY_STAY, friction, repulsion
from ca_evac.engines.ca.state import (
    EMPTY,
    NOBODY,
    STILL,
    WALL,
    Walkers,
    book,
    take_due,
)
from ca_evac.engines.ca.sway import FADE_S, fade_trails, restless, steers, true_stride
from ca_evac.engines.contract import People
from ca_evac.jit import lean_kernel, rule
from ca_evac.plan.lattice import CELL_M, PORTAL_M, link_to


@rule
def chance_of_going(a: Automaton, i: int, link: int) -> float:
    """(1 - r) for what lies just beyond the target, times (1 - f) for each side brushed past."""
    p, speed = a.parameters, a.walkers.speed[i]
    target = a.grid.links[a.walkers.cell[i], link]
    around = a.grid.links[target]
    ahead, chance = a.cells.shows[around[link]], 1.0
    if ahead == STILL or (ahead == WALL and a.grid.leave[a.people.route[i], target] < 0):
        chance -= repulsion(p.hardness if ahead == STILL else p.wall_hardness, speed)
    for turn in (2, 6):
        beside = a.cells.shows[around[(link + turn) & 7]]
        theta = p.wall_friction if beside == WALL else p.friction
        oncoming = beside < STILL and 3 <= (beside - link) & 7 <= 5
        chance *= 1 - friction(theta, speed * (2 * oncoming + (beside == STILL) + (beside == WALL)))
    return chance


@rule
def _claim(a: Automaton, i: int, target: int) -> None:
    """Of m claimants, each becomes the favourite with chance 1 / m."""
    a.cells.claims[target] += 1
    if a.cells.claims[target] == 1 or uniform(a.chance) * a.cells.claims[target] < 1:
        a.cells.favourite[target] = i


@rule
def _stalemate(a: Automaton, i: int) -> float:
    """The chance that nobody wins a conflict. The relative speed is twice the favourite's."""
    return repulsion(a.parameters.hardness, 2 * a.walkers.speed[i])


@rule
def _vacate(a: Automaton, i: int, time: float) -> None:
    cell = a.walkers.cell[i]
    opens = time + CELL_M / a.walkers.speed[i] + a.grid.gap[cell]
    a.cells.occupant[cell], a.cells.shows[cell], a.cells.open_at[cell] = NOBODY, EMPTY, opens
    if len(a.trail):
        a.trail[cell] += 1
    for k in range(8):
        other = a.grid.links[cell, k]
        if a.cells.asleep[other]:
            j, back = a.cells.occupant[other], link_to(a.grid.links, other, cell, k + 4)
            if a.grid.steps[a.people.route[j], other, WEIGHT, back] > 0 or restless(a, j):
                wake(a, other, opens)


@rule
def _enter(a: Automaton, i: int, link: int, time: float, extra_s: float) -> None:
    cell = a.walkers.cell[i]
    target = a.grid.links[cell, link]
    stride = a.grid.steps[a.people.route[i], cell, STRIDE, link]
    if sway_of(a, i) and steers(a, i):
        stride = true_stride(a, cell, target)
    a.cells.occupant[target], a.cells.shows[target], a.cells.open_at[target] = i, link, math.inf
    a.walkers.cell[i], a.walkers.came_from[i], a.walkers.stepped_at[i] = target, cell, time
    a.walkers.arrives_at[i] = (
        time + extra_s + stride / (a.walkers.speed[i] * a.grid.gradients.run[cell])
    )
    set_speed(a, i)
    a.walkers.clock[i] = max(a.walkers.clock[i], a.walkers.arrives_at[i])


@rule
def _leave(a: Automaton, i: int, time: float) -> None:
    cell, route = a.walkers.cell[i], a.people.route[i]
    a.people.exit[i] = exit_ = a.grid.leave[route, cell]
    if a.grid.exit_headway[exit_]:
        since = max(a.exit_clock[exit_], time - a.parameters.credit)
        a.exit_clock[exit_] = since + a.grid.exit_headway[exit_]
    a.people.exit_time[i] = (
        time + min(a.grid.distance[route, cell], 2 * CELL_M) / a.walkers.speed[i]
    )
    a.walkers.stepped_at[i], a.walkers.arrives_at[i] = time, a.people.exit_time[i]


@rule
def _swap(a: Automaton, i: int, link: int, time: float) -> None:
    cell = a.walkers.cell[i]
    target = a.grid.links[cell, link]
    j = a.cells.occupant[target]
    wake(a, target, time)
    _enter(a, j, link_to(a.grid.links, target, cell, link + 4), time, a.parameters.squeeze)
    _enter(a, i, link, time, a.parameters.squeeze)
    a.cells.shows[cell] = STILL if a.people.start_time[j] > time else a.cells.shows[cell]


@rule
def _settle(a: Automaton, i: int, source: int, link: int, horizon: float) -> None:
    """Carry out a move unless a conflict stops it, and book the person's next turn."""
    time, speed = a.walkers.clock[i], a.walkers.speed[i]
    if a.walkers.cell[i] != source:  # someone has just squeezed past
        book(a.timetable, i, time)
        return
    target = a.grid.links[source, link & 7]
    gated = a.grid.crossings.first[source, link & 7] >= 0
    contested, wins = False, True
    if link == LEAVE:
        gated = True
    elif link < LEAVE:
        contested = a.cells.claims[target] > 1
        wins = a.cells.favourite[target] == i
        if wins:
            drawn = uniform(a.chance)
            if drawn >= chance_of_going(a, i, link):  # the rules together never take every chance
                wins = drawn * (1 - contested * _stalemate(a, i)) < 1 - MOST_LIKELY_STAY
        time = max(time, a.cells.open_at[target]) if wins else time
    else:
        wins = someone_to_pass(a, i, time) == link & 7
    if not wins:
        pause(a, i, time + CELL_M / speed)
        return
    if gated:
        time = max(time, gates_open_at(a, source, a.people.route[i], link))
        if time >= horizon:
            pause(a, i, time)
            return
        contested = contested or (a.parameters.lane > 0 and pressed(a, i, time))
    if contested and uniform(a.chance) < _stalemate(a, i):
        if gated:
            charge_gates(a, i, link, time, a.parameters.conflict_cost)
        pause(a, i, time if gated else time + CELL_M / speed)
        return
    if gated:
        passages = 1 + (link >= SWAP and a.people.start_time[a.cells.occupant[target]] <= time)
        charge_gates(a, i, link, time, passages)
    if link >= SWAP:
        _swap(a, i, link & 7, time)
    else:
        _vacate(a, i, time)
        if link == LEAVE:
            _leave(a, i, time)
            return
        _enter(a, i, link, time, 0.0)
    book(a.timetable, i, a.walkers.clock[i])


@rule
def _tick(a: Automaton) -> None:
    horizon, count = (a.timetable.now[0] + 1) * a.timetable.tick_s, 0
    i = take_due(a.timetable)
    while i != NOBODY:
        following = a.timetable.following[i]
        link = intend(a, u32(i), horizon)
        if link != STAY:
            a.moves.person[count], a.moves.source[count] = i, a.walkers.cell[i]
            a.moves.link[count] = link
            count += 1
            if link < LEAVE:
                _claim(a, i, a.grid.links[a.walkers.cell[i], link])
        i = following
    # Who is first at a gate is left to chance.
    m = int(uniform(a.chance) * count) if count > 1 else 0
    for _ in range(count):
        _settle(a, a.moves.person[m], a.moves.source[m], a.moves.link[m], horizon)
        m = m + 1 if m + 1 < count else 0
    for m in range(count):
        a.cells.claims[a.grid.links[a.moves.source[m], a.moves.link[m] & 7]] = 0


@lean_kernel
def place(a: Automaton) -> None:
    for i in range(len(a.walkers.cell)):
        cell = a.walkers.cell[i]
        a.cells.occupant[cell], a.cells.open_at[cell] = i, math.inf
        set_speed(a, i)
        pause(a, i, a.walkers.clock[i])


@lean_kernel
def heed(a: Automaton, who: Ints, time: float) -> None:
    for i in who:
        set_speed(a, i)
        wake(a, a.walkers.cell[i], time)


@lean_kernel
def advance(a: Automaton, until_tick: int) -> None:
    while a.timetable.now[0] + 1 < until_tick:
        a.timetable.now[0] += 1
        _tick(a)
        if len(a.trail) and a.timetable.now[0] % int(FADE_S / a.timetable.tick_s + 1) == 0:
            fade_trails(a)


@lean_kernel
def observe(grid: Grid, walkers: Walkers, people: People, since: float, time: float) -> None:
    """People are shown on their way from the last cell to the one that they hold."""
    for i in range(len(walkers.cell)):
        if people.exit_time[i] < since - 1:  # already shown on the threshold, however late
            continue
        cell, before = walkers.cell[i], walkers.came_from[i]
        distance = grid.distance[people.route[i]]
        x, y, to_go = grid.x[cell], grid.y[cell], distance[cell]
        if people.exit[i] >= 0:
            before, x, y, to_go = cell, grid.threshold[cell, 0], grid.threshold[cell, 1], 0.0
        elif abs(grid.x[before] - x) + abs(grid.y[before] - y) > PORTAL_M:
            before = cell
        span = max(walkers.arrives_at[i] - walkers.stepped_at[i], 1e-6)
        undone = min(max((walkers.arrives_at[i] - time) / span, 0.0), 1.0)
        people.x[i] = x + (grid.x[before] - x) * undone
        people.y[i] = y + (grid.y[before] - y) * undone
        people.to_go[i] = to_go
        if max(to_go, distance[before]) < np.inf:
            people.to_go[i] += (distance[before] - to_go) * undone
