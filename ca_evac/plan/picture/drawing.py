"""A picture after its colours have been given their meanings."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

FLOOR, WALL, EXIT, START = range(4)


@dataclass(frozen=True)
class Frame:
    """How the whole original picture's pixels map to metres."""

    scale: float  # metres per pixel
    columns: int
    rows: int

    def to_metres(self, x: float, y: float) -> tuple[float, float]:
        """From pixels as an image viewer shows them to metres from the bottom-left corner."""
        return x * self.scale, (self.rows - y) * self.scale

    def to_pixels(self, x: float, y: float) -> tuple[int, int]:
        return round(x / self.scale), round(self.rows - y / self.scale)


@dataclass(frozen=True)
class UnusedColour:
    """A colour that covers usable floor and has no meaning."""

    colour: str  # #rrggbb
    area_m2: float
    at_m: tuple[float, float]  # a point on its largest patch
    like_walls: bool = False  # it is read as floor, yet runs in long narrow bands


@dataclass(frozen=True, eq=False)
class Band:
    """Green or blue that is read as an exit or a start area, and has the shape of a wall."""

    colour: str  # #rrggbb
    role: int  # EXIT or START
    length_m: float
    bent: bool  # it turns a corner, branches or closes on itself
    at_m: tuple[float, float]  # a point on it
    sides_m: NDArray[np.float64]  # if it is straight, for each long side a few points beside that


@dataclass(frozen=True, eq=False)
class Drawing:
    """The part of a picture that is read. In every array, row 0 is the bottom row."""

    frame: Frame
    roles: NDArray[np.uint8]  # FLOOR, WALL, EXIT or START
    cleaned: NDArray[np.bool_]  # ink that was taken for a symbol, and is no wall in `roles`
    pixel_m: float  # of `roles` and `cleaned`: the scale, or a whole multiple of it
    origin_m: tuple[float, float]  # their bottom-left corner; not (0, 0) after a crop
    preview: NDArray[np.uint8]  # RGB of the same rectangle, at most 2,000 pixels a side
    unused_colours: tuple[UnusedColour, ...]  # largest first
    sha256: str  # of the file
    # Pixels that are WALL only because they close a drawn door to the outside, from jamb to jamb.
    shut: NDArray[np.bool_] | None = None
    # Pixels that are WALL, but look like the sheet's frame. Only the exits can confirm that.
    border: NDArray[np.bool_] | None = None
    bands: tuple[Band, ...] = ()  # longest first

    @property
    def bounds_m(self) -> tuple[float, float, float, float]:
        """Left, bottom, right, top."""
        (x, y), (rows, columns) = self.origin_m, self.roles.shape
        return x, y, x + columns * self.pixel_m, y + rows * self.pixel_m
