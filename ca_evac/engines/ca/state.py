"""The state of one run of the automaton, and the timetable that wakes people when they are due."""

from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.jit import rule

# What a cell shows its neighbours. 0 to 7 is the link by which its occupant is walking.
STILL, EMPTY, WALL = 8, 9, 10
NOBODY = -1
_SLOTS = 512


class Cells(NamedTuple):
    """One entry for each cell, and a last one for the wall."""

    open_at: Floats  # when it can next be entered; infinite while it is held
    occupant: Ints
    shows: Ints
    asleep: Mask  # its occupant is hemmed in, and waits to be woken
    claims: Ints  # how many want it in this tick
    favourite: Ints  # the one of them who will win, if anybody does

    @classmethod
    def empty(cls, count: int) -> "Cells":
        cells = cls(
            open_at=np.zeros(count + 1),
            occupant=np.full(count + 1, NOBODY, np.int32),
            shows=np.full(count + 1, EMPTY, np.int8),
            asleep=np.zeros(count + 1, bool),
            claims=np.zeros(count + 1, np.int8),
            favourite=np.zeros(count + 1, np.int32),
        )
        cells.open_at[-1], cells.shows[-1] = np.inf, WALL
        return cells


class Walkers(NamedTuple):
    """One entry for each person."""

    cell: Ints
    speed: Floats  # where they are, along any slope
    clock: Floats  # when they are next ready to step
    came_from: Ints  # their last step, for drawing it
    stepped_at: Floats
    arrives_at: Floats

    @classmethod
    def on(cls, cell: Ints, start_time: Floats) -> "Walkers":
        cell = cell.astype(np.uint32)
        return cls(
            cell,
            np.zeros(len(cell), "f"),
            start_time.copy(),
            cell.copy(),
            *np.zeros((2, len(cell))),
        )


class Timetable(NamedTuple):
    """A ring of ticks, each with a chain of the people due in it."""

    tick_s: float
    now: Ints  # the tick in progress, in an array of one
    first: Ints
    following: Ints

    @classmethod
    def empty(cls, people: int, tick_s: float) -> "Timetable":
        first = np.full(_SLOTS, NOBODY, np.int32)
        return cls(tick_s, np.full(1, -1, np.int64), first, np.full(people, NOBODY, np.int32))


class Moves(NamedTuple):
    """The steps that people mean to take in this tick."""

    person: Ints
    source: Ints
    link: Ints


@rule
def book(timetable: Timetable, person: int, time: float) -> None:
    """Call on a person in the tick that holds `time`, but not before the next one."""
    tick = min(
        max(int(time / timetable.tick_s), timetable.now[0] + 1), timetable.now[0] + _SLOTS - 1
    )
    timetable.following[person] = timetable.first[tick & (_SLOTS - 1)]
    timetable.first[tick & (_SLOTS - 1)] = person


@rule
def take_due(timetable: Timetable) -> int:
    """The first of this tick's chain, which leaves the timetable."""
    slot = timetable.now[0] & (_SLOTS - 1)
    person, timetable.first[slot] = timetable.first[slot], NOBODY
    return person
