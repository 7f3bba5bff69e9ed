"""One tick of the automaton: all who are due choose a cell at once, then conflicts are settled."""

import math
from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.chance import uniform
from ca_evac.engines.ca.grid import STRIDE, WEIGHT, Grid
from ca_evac.engines.ca.parameters import Parameters
from ca_evac.engines.ca.rules import MOST_LIKELY_STAY, friction, repulsion
from ca_evac.engines.ca.state import (
    EMPTY,
    NOBODY,
    STILL,
    WALL,
    Cells,
    Moves,
    Timetable,
    Walkers,
    book,
    take_due,
)
from ca_evac.engines.contract import People
from ca_evac.jit import kernel, rule
from ca_evac.plan.lattice import CELL_M, PORTAL_M, link_to

STAY, LEAVE, SWAP = -1, 8, 16  # beside the links 0 to 7; a swap is SWAP + its link
_LOOK_AGAIN_S = 2.0  # for someone to change places with
_DOWNHILL = 20.0  # the weight of a step that is clearly worth taking


class Automaton(NamedTuple):
    grid: Grid
    parameters: Parameters
    people: People
    cells: Cells
    walkers: Walkers
    timetable: Timetable
    moves: Moves
    gate_clock: Floats  # when each gate next lets someone through
    exit_clock: Floats  # when each exit's flow limit does
    chance: Ints
    mixed: bool  # some wait while others walk, or routes differ


@rule
def _set_speed(a: Automaton, i: int) -> None:
    gait = a.grid.gradients.gait[a.people.route[i], a.walkers.cell[i]]
    a.walkers.speed[i] = a.people.speed[i] * a.people.gait[i, gait] if gait else a.people.speed[i]


@rule
def _pause(a: Automaton, i: int, until: float) -> None:
    a.cells.shows[a.walkers.cell[i]] = STILL
    a.walkers.clock[i] = max(a.walkers.clock[i], until)
    book(a.timetable, i, until)


@rule
def _wake(a: Automaton, cell: int, time: float) -> None:
    if a.cells.asleep[cell]:
        a.cells.asleep[cell] = False
        _pause(a, a.cells.occupant[cell], time)


@rule
def choose_link(a: Automaton, i: int, horizon: float) -> tuple[int, float, float]:
    """A link by attraction, or STAY; the sum of the open links' weights; when the next opens."""
    cell = a.walkers.cell[i]
    weights, links = a.grid.steps[a.people.route[i], cell, WEIGHT], a.grid.links[cell]
    total, soonest, is_open = np.float32(0), math.inf, 0
    for k in range(8):
        opens = a.cells.open_at[links[k]] if weights[k] > 0 else math.inf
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
def _someone_to_pass(a: Automaton, i: int, now: float) -> int:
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
                    or (
                        theirs[cell] - theirs[other] < gain / 3
                        and a.grid.leave[a.people.route[j], other] < 0
                    )
                )
            ):
                best, best_weight = k, weight
    return best


@rule
def _gates_open_at(a: Automaton, cell: int, route: int, link: int) -> float:
    if link == LEAVE:
        exit_ = a.grid.leave[route, cell]
        return max(a.gate_clock[a.grid.first_exit_gate + exit_], a.exit_clock[exit_])
    time, chain = 0.0, a.grid.crossings.first[cell, link & 7]
    while chain >= 0:
        time = max(time, a.gate_clock[a.grid.crossings.gate[chain]])
        chain = a.grid.crossings.following[chain]
    return time


@rule
def _intend(a: Automaton, i: int, horizon: float) -> int:
    """The move that a person will try in this tick. Whoever stays is booked again, or sleeps."""
    cell, route, clock = a.walkers.cell[i], a.people.route[i], a.walkers.clock[i]
    if clock >= horizon:  # due beyond the timetable's reach, or held up since
        book(a.timetable, i, clock)
        return STAY
    step_s = CELL_M / a.walkers.speed[i]
    link = LEAVE
    if a.grid.leave[route, cell] < 0:
        link, total, soonest = choose_link(a, i, horizon)
        if a.mixed and total < _DOWNHILL:
            swap = _someone_to_pass(a, i, clock)
            link = link if swap == STAY else SWAP + swap
            if a.grid.distance[route, cell] < np.inf:
                soonest = min(soonest, clock + _LOOK_AGAIN_S)
        if link == STAY:
            if total == 0 and soonest == math.inf:
                a.cells.shows[cell], a.cells.asleep[cell] = STILL, True
            else:
                _pause(a, i, min(soonest, clock + step_s) if total else soonest)
            return STAY
    gate = _gates_open_at(a, cell, route, link)
    if gate >= horizon:
        _pause(a, i, gate)
        return STAY
    return link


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
def _pressed(a: Automaton, i: int, time: float) -> bool:
    """Whether someone beside or behind a person wants the same gate."""
    cell = a.walkers.cell[i]
    distance = a.grid.distance[a.people.route[i]]
    for other in a.grid.links[cell]:
        j = a.cells.occupant[other]
        if (
            j != NOBODY
            and distance[other] > distance[cell] - 0.15
            and a.people.start_time[j] <= time
        ):
            return True
    return False


@rule
def _charge(a: Automaton, gate: int, time: float, lane_s: float) -> None:
    idle_since = max(a.gate_clock[gate], time - a.parameters.credit)
    a.gate_clock[gate] = idle_since + lane_s / a.grid.gate_lanes[gate]


@rule
def _charge_gates(a: Automaton, i: int, link: int, time: float, passages: float) -> None:
    """A gate is taken for one headway, shared among its lanes."""
    cell = a.walkers.cell[i]
    lane_s = passages * (a.parameters.time_gap + CELL_M / a.walkers.speed[i])
    if link == LEAVE:
        _charge(a, a.grid.first_exit_gate + a.grid.leave[a.people.route[i], cell], time, lane_s)
        return
    chain = a.grid.crossings.first[cell, link & 7]
    while chain >= 0:
        _charge(a, a.grid.crossings.gate[chain], time, lane_s)
        chain = a.grid.crossings.following[chain]


@rule
def _vacate(a: Automaton, i: int, time: float) -> None:
    cell = a.walkers.cell[i]
    opens = time + CELL_M / a.walkers.speed[i] + a.grid.gap[cell]
    a.cells.occupant[cell], a.cells.shows[cell], a.cells.open_at[cell] = NOBODY, EMPTY, opens
    for k in range(8):
        other = a.grid.links[cell, k]
        if a.cells.asleep[other]:
            route = a.people.route[a.cells.occupant[other]]
            if a.grid.steps[route, other, WEIGHT, link_to(a.grid.links, other, cell, k + 4)] > 0:
                _wake(a, other, opens)


@rule
def _enter(a: Automaton, i: int, link: int, time: float, extra_s: float) -> None:
    cell = a.walkers.cell[i]
    target = a.grid.links[cell, link]
    stride = a.grid.steps[a.people.route[i], cell, STRIDE, link]
    a.cells.occupant[target], a.cells.shows[target], a.cells.open_at[target] = i, link, math.inf
    a.walkers.cell[i], a.walkers.came_from[i], a.walkers.stepped_at[i] = target, cell, time
    a.walkers.arrives_at[i] = (
        time + extra_s + stride / (a.walkers.speed[i] * a.grid.gradients.run[cell])
    )
    _set_speed(a, i)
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
    _wake(a, target, time)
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
            least = (1 - MOST_LIKELY_STAY) / (1 - contested * _stalemate(a, i))
            wins = uniform(a.chance) < max(chance_of_going(a, i, link), least)
        time = max(time, a.cells.open_at[target]) if wins else time
    else:
        wins = _someone_to_pass(a, i, time) == link & 7
    if not wins:
        _pause(a, i, time + CELL_M / speed)
        return
    if gated:
        time = max(time, _gates_open_at(a, source, a.people.route[i], link))
        if time >= horizon:
            _pause(a, i, time)
            return
        contested = contested or (a.parameters.lane > 0 and _pressed(a, i, time))
    if contested and uniform(a.chance) < _stalemate(a, i):
        if gated:
            _charge_gates(a, i, link, time, a.parameters.conflict_cost)
        _pause(a, i, time if gated else time + CELL_M / speed)
        return
    if gated:
        passages = 1 + (link >= SWAP and a.people.start_time[a.cells.occupant[target]] <= time)
        _charge_gates(a, i, link, time, passages)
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
        link = _intend(a, i, horizon)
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


@kernel
def place(a: Automaton) -> None:
    for i in range(len(a.walkers.cell)):
        cell = a.walkers.cell[i]
        a.cells.occupant[cell], a.cells.open_at[cell] = i, math.inf
        _set_speed(a, i)
        _pause(a, i, a.walkers.clock[i])


@kernel
def heed(a: Automaton, who: Ints, time: float) -> None:
    for i in who:
        _set_speed(a, i)
        _wake(a, a.walkers.cell[i], time)


@kernel
def advance(a: Automaton, until_tick: int) -> None:
    while a.timetable.now[0] + 1 < until_tick:
        a.timetable.now[0] += 1
        _tick(a)


@kernel
def observe(grid: Grid, walkers: Walkers, people: People, time: float) -> None:
    """People are shown on their way from the last cell to the one that they hold."""
    for i in range(len(walkers.cell)):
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
