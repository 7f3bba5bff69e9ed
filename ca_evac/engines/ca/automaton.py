"""All that the automaton's kernels work on."""

from typing import NamedTuple

from ca_evac.arrays import Floats, Ints, Records, f32
from ca_evac.crowd.behaviour.scene import SWAY
from ca_evac.engines.ca.grid import Grid
from ca_evac.engines.ca.parameters import Parameters
from ca_evac.engines.ca.rules import repulsion
from ca_evac.engines.ca.state import STILL, WALL
from ca_evac.engines.ca.timetable import Timetable, book
from ca_evac.engines.contract import People
from ca_evac.jit import rule
from ca_evac.plan.lattice import CELL_M


class Automaton(NamedTuple):
    grid: Grid
    parameters: Parameters
    people: People
    cells: Records
    walkers: Records
    timetable: Timetable
    lists: Ints  # four, into which a tick sorts those who are due
    sums: Floats
    gate_clock: Floats  # when each gate next lets someone through
    exit_clock: Floats  # when each exit's flow limit does
    chance: Ints
    mixed: bool  # some wait while others walk, or routes differ
    swayed: Records  # the choices of the swayed person whose turn it is
    trail: Floats  # by cell: the dynamic floor field; empty without herding
    spread: Floats  # the same, while it is being spread


@rule
def sway_of(a: Automaton, i: int) -> float:
    return a.people.urge[i, SWAY] if len(a.people.urge) else f32(0)


@rule
def set_speed(a: Automaton, i: int, gait: int) -> None:
    me = a.walkers[i]
    speed = a.people.speed[i] * a.people.gait[i, gait] if gait else a.people.speed[i]
    if speed != me.speed:
        me.speed, me.step_s = speed, CELL_M / speed
        me.repelled[WALL] = repulsion(a.parameters.wall_hardness, speed)
        me.repelled[STILL] = repulsion(a.parameters.hardness, speed)


@rule
def pause(a: Automaton, i: int, until: float) -> None:
    me = a.walkers[i]
    a.cells[me.cell].shows, me.clock = STILL, max(me.clock, until)
    book(a.timetable, i, until)


@rule
def wake(a: Automaton, cell: int, time: float) -> None:
    if a.cells[cell].asleep:
        a.cells[cell].asleep = False
        pause(a, a.cells[cell].person, time)
