"""The things found on a plan. Places are in metres."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ca_evac.arrays import XY, Floats, Ints, Mask


class Ground(IntEnum):
    """What a pixel of the plan's raster is."""

    SOLID = 0  # wall, or a crack that nobody fits in
    SERVED = 1  # indoor floor that reaches an exit
    CUT_OFF = 2  # indoor floor that does not
    OUTDOORS = 3
    VOID = 4  # the inside of furniture, of a hollow wall or of a small shaft
    EXIT = 5


@dataclass(frozen=True)
class Region:
    """Floor that hangs together for a person."""

    ground: Ground
    area_m2: float
    at: XY  # its most open point
    on_edge: bool  # of the picture

    @property
    def indoors(self) -> bool:
        return self.ground in (Ground.SERVED, Ground.CUT_OFF)


@dataclass(frozen=True)
class Exit:
    name: str
    width_m: float  # clear width, as seen from indoors; 0 if nobody can get to it
    centre: XY  # of the threshold
    outward: XY  # unit vector
    free_standing: bool  # an area of the floor, not a door in a wall
    cut_through: bool  # drawn across a wall or a closed door
    closed: bool
    wanted_m: float | None  # the width that the scenario asked for
    closes_at: float | None = None  # seconds
    flow_limit: float | None = None  # persons/s

    @property
    def headway_s(self) -> float:
        """The least time between two people that the flow limit allows."""
        return 1 / self.flow_limit if self.flow_limit else 0.0

    @property
    def line(self) -> tuple[XY, XY]:
        """The threshold."""
        (x, y), (nx, ny), half = self.centre, self.outward, self.width_m / 2
        return (x - ny * half, y + nx * half), (x + ny * half, y - nx * half)


@dataclass(frozen=True, eq=False)
class Gates:
    """Chords from wall to wall across doors, passages and the gaps beside obstacles."""

    ends: Floats  # x0, y0, x1, y1
    width_m: Floats
    throat: Mask  # the way widens on at least one side, so a crowd funnels into it

    @property
    def middles(self) -> Floats:
        return (self.ends[:, :2] + self.ends[:, 2:]) / 2

    @classmethod
    def merged(cls, parts: Sequence["Gates"]) -> "Gates":
        return cls(
            np.concatenate([part.ends for part in parts], dtype=np.float32),
            np.concatenate([part.width_m for part in parts], dtype=np.float32),
            np.concatenate([part.throat for part in parts]),
        )

    def only(self, kept: Mask) -> "Gates":
        return Gates(self.ends[kept], self.width_m[kept], self.throat[kept])

    def sides(
        self, away_m: Floats | float, pitch: float, shape: tuple[int, ...]
    ) -> tuple[Ints, Ints]:
        """Rows and columns, by side and gate, of the pixels before and behind the middles."""
        span = self.ends[:, 2:] - self.ends[:, :2]
        step = span[:, ::-1] * [-1, 1] * (away_m / self.width_m)[:, None]
        index = (np.stack([self.middles + step, self.middles - step]) / pitch).astype(int)
        return index[..., 1].clip(0, shape[0] - 1), index[..., 0].clip(0, shape[1] - 1)


def beside(painted: Ints, floor: Mask) -> tuple[Ints, Ints]:
    """Flat indices: each pixel of `floor` that adjoins one of `painted`, and the one it adjoins.

    No floor may lie on the raster's rim.
    """
    columns = floor.shape[1]
    before = np.add.outer(painted, [1, -1, columns, -columns]).ravel() % floor.size
    free = floor.flat[before]
    return before[free], painted.repeat(4)[free]


def keep_exits(kept: Mask, exit_at: Ints, ground: Ints) -> None:
    """In the rasters, number only the exits that are `kept`, and make the others solid."""
    painted = np.flatnonzero(exit_at >= 0)
    index = exit_at.flat[painted]
    ground.flat[painted] = np.where(kept[index], Ground.EXIT, Ground.SOLID)
    exit_at.flat[painted] = np.where(kept, kept.cumsum() - 1, -1)[index]
