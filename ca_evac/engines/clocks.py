"""Places that let people through one after another."""

from ca_evac.arrays import Floats
from ca_evac.jit import rule

_CREDIT_S = 0.4  # of idle time that such a place can make up


@rule
def occupy(clocks: Floats, place: int, time: float, duration: float) -> None:
    """Put off the time at which a place next lets someone through."""
    clocks[place] = max(clocks[place], time - _CREDIT_S) + duration
