"""Gates: all steps across a door or a passage share one clock."""

from ca_evac.engines.ca.automaton import LEAVE, Automaton
from ca_evac.engines.ca.state import (
    NOBODY,
)
from ca_evac.jit import rule
from ca_evac.plan.lattice import CELL_M


@rule
def gates_open_at(a: Automaton, cell: int, route: int, link: int) -> float:
    if link == LEAVE:
        exit_ = a.grid.leave[route, cell]
        return max(a.gate_clock[a.grid.first_exit_gate + exit_], a.exit_clock[exit_])
    time, chain = 0.0, a.grid.crossings.first[cell, link & 7]
    while chain >= 0:
        time = max(time, a.gate_clock[a.grid.crossings.gate[chain]])
        chain = a.grid.crossings.following[chain]
    return time


@rule
def pressed(a: Automaton, i: int, time: float) -> bool:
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
def _charge(a: Automaton, route: int, gate: int, time: float, lane_s: float) -> None:
    idle_since = max(a.gate_clock[gate], time - a.parameters.credit)
    a.gate_clock[gate] = idle_since + lane_s / a.grid.gate_lanes[route, gate]


@rule
def charge_gates(a: Automaton, i: int, link: int, time: float, passages: float) -> None:
    """A gate is taken for one headway, shared among its lanes."""
    cell, route = a.walkers.cell[i], a.people.route[i]
    lane_s = passages * (a.parameters.time_gap + CELL_M / a.walkers.speed[i])
    if link == LEAVE:
        _charge(a, route, a.grid.first_exit_gate + a.grid.leave[route, cell], time, lane_s)
        return
    chain = a.grid.crossings.first[cell, link & 7]
    while chain >= 0:
        _charge(a, route, a.grid.crossings.gate[chain], time, lane_s)
        chain = a.grid.crossings.following[chain]
