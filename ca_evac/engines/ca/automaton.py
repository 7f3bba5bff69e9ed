"""All that the automaton's kernels work on."""

from typing import NamedTuple

from ca_evac.arrays import Floats, Ints
from ca_evac.crowd.behaviour.scene import SWAY
from ca_evac.engines.ca.grid import Grid
from ca_evac.engines.ca.parameters import Parameters
from ca_evac.engines.ca.state import (
    STILL,
    Cells,
    Moves,
    Timetable,
    Walkers,
    book,
)
from ca_evac.engines.contract import People
from ca_evac.jit import rule

STAY, LEAVE, SWAP = -1, 8, 16  # beside the links 0 to 7; a swap is SWAP + its link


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
    weights: Floats  # of the links of the swayed person whose turn it is
    trail: Floats  # by cell: the dynamic floor field; empty without herding
    spread: Floats  # what each cell hands on of it


@rule
def sway_of(a: Automaton, i: int) -> float:
    return a.people.urge[i, SWAY] if len(a.people.urge) else 0.0


@rule
def set_speed(a: Automaton, i: int) -> None:
    gait = a.grid.gradients.gait[a.people.route[i], a.walkers.cell[i]]
    a.walkers.speed[i] = a.people.speed[i] * a.people.gait[i, gait] if gait else a.people.speed[i]


@rule
def pause(a: Automaton, i: int, until: float) -> None:
    a.cells.shows[a.walkers.cell[i]] = STILL
    a.walkers.clock[i] = max(a.walkers.clock[i], until)
    book(a.timetable, i, until)


@rule
def wake(a: Automaton, cell: int, time: float) -> None:
    if a.cells.asleep[cell]:
        a.cells.asleep[cell] = False
        pause(a, a.cells.occupant[cell], time)
