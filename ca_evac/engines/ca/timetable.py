"""The timetable that calls on people when they are due, and on nobody else."""

from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Ints, u64
from ca_evac.jit import rule
from ca_evac.processor import list_bits

_SLOTS = 128


class Timetable(NamedTuple):
    """A ring of ticks, each with a bit for every person."""

    tick_s: float
    now: Ints  # the tick in progress, in an array of one
    booked: Ints
    due: Ints  # in this tick. In their order, which keeps neighbours together in memory.

    @classmethod
    def empty(cls, people: int, tick_s: float) -> "Timetable":
        booked = np.zeros((_SLOTS, people // 64 + 1), np.uint64)
        return cls(tick_s, np.array([-1]), booked, np.empty(people + 1, np.uint32))


@rule
def book(timetable: Timetable, person: int, time: float) -> None:
    """Call on a person in the tick that holds `time`, but not before the next one."""
    now = timetable.now[0]
    tick = min(max(int(time * (1 / timetable.tick_s)), now + 1), now + _SLOTS - 1)
    timetable.booked[tick & (_SLOTS - 1), u64(person) >> u64(6)] |= u64(1) << u64(person & 63)


@rule
def take_due(timetable: Timetable) -> int:
    """Move this tick's people to `due`, and count them."""
    slot, count = timetable.now[0] & (_SLOTS - 1), 0
    for word in range(timetable.booked.shape[1]):
        count = list_bits(timetable.booked[slot, word], 64 * word, timetable.due, count)
        timetable.booked[slot, word] = 0
    return count
