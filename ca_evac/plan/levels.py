"""The parts of a building that has more than a level floor. Places are on the plan, in metres."""

from dataclasses import dataclass

import numpy as np
import shapely

from ca_evac.arrays import XY, Floats, Ints


@dataclass(frozen=True)
class Flight:
    name: str
    outline: shapely.Geometry
    down: XY  # unit vector
    run: float  # metres on the plan for each metre along the slope


@dataclass(frozen=True, eq=False)
class Portal:
    """Where one steps off a sheet. Portals 2k and 2k + 1 are the two sides of one threshold."""

    centre: XY
    outward: XY  # unit vector, off the sheet
    width_m: float
    pixels: Ints  # flat indices of the walkable pixels along it

    def across(self, x: Floats, y: Floats) -> Floats:
        """Metres to the left of the centre, facing outward."""
        return (y - self.centre[1]) * self.outward[0] - (x - self.centre[0]) * self.outward[1]

    @property
    def line(self) -> Floats:
        left = np.array([-self.outward[1], self.outward[0]])
        return self.centre + np.outer([0.5, -0.5], left) * self.width_m


@dataclass(frozen=True)
class Stairway:
    """A stair between floors. It has a sheet of its own, unless an end of it cannot be reached."""

    name: str
    sheet: int | None
    closed: bool
    ends: tuple[XY, ...]  # on the floors: the top, the bottom, and any branch
    descends: tuple[bool, ...]  # from each end
    blocked: tuple[XY, ...]  # those of them that nobody can get to


@dataclass(frozen=True)
class Area:
    name: str
    outline: shapely.Geometry


@dataclass(frozen=True)
class CountingLine:
    name: str
    ends: tuple[float, float, float, float]


def facing(here: Floats, there: Floats) -> Ints:
    """For each place across a portal, the index of the nearest one across its other side."""
    return np.abs(here[:, None] + there[None, :]).argmin(1)
