"""Gates: all steps across a door or a passage share one clock."""

from ca_evac.engines.ca.automaton import Automaton
from ca_evac.engines.ca.state import LEAVE, STILL
from ca_evac.engines.clocks import occupy
from ca_evac.jit import rule

_BESIDE_M = 0.15  # nearer the exit than this, a neighbour is ahead


@rule
def gates_open_at(a: Automaton, i: int) -> float:
    """For the move that a person means to make."""
    me = a.walkers[i]
    if me.move == LEAVE:
        exit_ = a.grid.choices[a.people.route[i], me.cell].leave
        return max(a.gate_clock[a.grid.first_exit_gate + exit_], a.exit_clock[exit_])
    time, chain = 0.0, a.grid.crossings.first[me.cell, me.link]
    while chain >= 0:
        time = max(time, a.gate_clock[a.grid.crossings.gate[chain]])
        chain = a.grid.crossings.following[chain]
    return time


@rule
def pressed(a: Automaton, i: int, time: float) -> bool:
    """Whether someone beside or behind a person wants the same gate."""
    cell, route = a.walkers[i].cell, a.people.route[i]
    for k in range(8):
        other = a.grid.links[cell, k]
        if (
            a.cells[other].shows >= STILL
            and a.grid.distance[route, other] > a.grid.distance[route, cell] - _BESIDE_M
            and a.people.start_time[a.cells[other].person] <= time
        ):
            return True
    return False


@rule
def charge_gates(a: Automaton, i: int, time: float, passages: float) -> None:
    """A gate is taken for one headway, shared among its lanes."""
    me, route = a.walkers[i], a.people.route[i]
    lane_s = passages * (a.parameters.time_gap + me.step_s)
    if me.move == LEAVE:
        gate = a.grid.first_exit_gate + a.grid.choices[route, me.cell].leave
        occupy(a.gate_clock, gate, time, lane_s / a.grid.gate_lanes[route, gate])
        return
    chain = a.grid.crossings.first[me.cell, me.link]
    while chain >= 0:
        gate = a.grid.crossings.gate[chain]
        occupy(a.gate_clock, gate, time, lane_s / a.grid.gate_lanes[route, gate])
        chain = a.grid.crossings.following[chain]
