"""What the driver asks of an engine."""

import math
from typing import NamedTuple, Protocol

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.crowd import Crowd
from ca_evac.crowd.behaviour.scene import URGES

FRAME_S = 0.1  # engines are advanced by whole frames
EVERYBODY = np.zeros(0, np.uint32)  # in place of a list of people


def frame_at(time: float) -> int:
    """The first frame that does not begin before a time."""
    return math.ceil(min(time, 1e9) / FRAME_S - 1e-6)


class People(NamedTuple):
    """The state of a run that the driver and the engine share, one entry for each person."""

    # Set by the driver.
    speed: Floats  # on the level
    gait: Floats  # by LEVEL, DOWN and UP: the part of that speed
    start_time: Floats
    route: Ints
    # Set by the engine as people leave.
    exit: Ints  # -1 while inside
    exit_time: Floats  # NaN while inside
    # Set by `observe`. Whoever has left stays on the threshold.
    x: Floats
    y: Floats
    to_go: Floats  # metres along the route; infinite for someone with no way out
    contact_force: Floats = np.zeros(0, np.float32)  # newtons; empty unless a recorder asks for it
    # For behaviours, which also change `speed`.
    urge: Floats = np.zeros((0, URGES), np.float32)  # empty without them
    haste: float = 0.0  # the highest speed that they may ask for

    @property
    def fastest(self) -> float:
        """The highest speed of the whole run, on the level or on stairs."""
        own = float((self.speed[:, None] * self.gait).max())
        return max(own, self.haste * float(self.gait.max())) if self.haste else own

    @classmethod
    def of(cls, crowd: Crowd, route: Ints, forces: bool = False) -> "People":
        count = len(crowd.x)
        return cls(
            speed=crowd.speed.astype(np.float32),
            gait=crowd.gait.astype(np.float32),
            start_time=crowd.start_time.astype(np.float64),
            route=route.astype(np.int16),
            exit=np.full(count, -1, np.int16),
            exit_time=np.full(count, np.nan),
            x=crowd.x.astype(np.float32),
            y=crowd.y.astype(np.float32),
            to_go=np.zeros(count, np.float32),
            contact_force=np.zeros(count * forces, np.float32),
        )


class Simulation(Protocol):
    """One run in progress."""

    def advance(self, frame: int) -> None:
        """Simulate up to the start of this frame. The result does not depend on the stops."""

    def observe(self, who: Ints = EVERYBODY) -> None:
        """Bring `x`, `y` and `to_go` up to date, at least for these people."""

    def heed(self, who: Ints) -> None:
        """The driver has changed these people's routes or speeds."""


class Engine(Protocol):
    """A model prepared for one plan. Many threads may start runs on it at once."""

    def start(self, crowd: Crowd, people: People) -> Simulation: ...
