"""The plan that routing and both engines work on."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ca_evac.arrays import XY, Floats, Ints, Mask
from ca_evac.plan.hazards import Hazard
from ca_evac.plan.levels import Area, CountingLine, Flight, Portal, Stairway
from ca_evac.plan.parts import Exit, Gates, Ground, Region, beside
from ca_evac.plan.picture import Drawing

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Sheet:
    """One picture, and where its bottom-left corner lies on the plan."""

    name: str
    drawing: Drawing
    offset_m: XY = (0.0, 0.0)
    stair: bool = False  # a stair between floors, drawn with its flights laid flat

    @property
    def box_m(self) -> tuple[float, float, float, float]:
        """Left, bottom, right and top on the plan."""
        (x, y), (_, _, right, top) = self.offset_m, self.drawing.bounds_m
        return x, y, x + right, y + top


@dataclass(frozen=True, eq=False)
class Plan:
    """A building as a raster of square pixels. Row 0 is at y = 0, column 0 at x = 0."""

    sheets: tuple[Sheet, ...]
    pitch: float  # metres per pixel
    clearance: Floats  # metres to the nearest wall
    ground: Ints  # a `Ground`
    walkable: Mask  # indoor floor where a person's centre can be
    share: Ints  # for a walkable pixel, the number of floor pixels that it stands for
    exit_at: Ints  # index into `exits`, or -1
    start_at: Ints  # index into `starts`, or -1
    region_at: Ints  # index into `regions`
    exits: tuple[Exit, ...]
    blocked_exits: tuple[Exit, ...]  # painted or drawn where nobody indoors can get to them
    starts: tuple[str, ...]  # the start areas' names
    regions: tuple[Region, ...]
    gates: Gates
    gaps: Gates  # too narrow to pass
    flights: tuple[Flight, ...] = ()
    portals: tuple[Portal, ...] = ()  # the last of the `gates` are theirs, one for each pair
    stairs: tuple[Stairway, ...] = ()
    areas: tuple[Area, ...] = ()
    lines: tuple[CountingLine, ...] = ()
    hazards: tuple[Hazard, ...] = ()
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def memo(self, key: Hashable, build: Callable[[], T]) -> T:
        """Something derived from the plan alone, built when it is first wanted."""
        if key not in self._derived:
            self._derived[key] = build()
        return self._derived[key]

    @property
    def size_m(self) -> XY:
        rows, columns = self.ground.shape
        return columns * self.pitch, rows * self.pitch

    def area_m2(self, ground: Ground) -> float:
        return sum(region.area_m2 for region in self.regions if region.ground == ground)

    def pixel(self, x: Floats | float, y: Floats | float) -> tuple[Ints, Ints]:
        """The rows and columns under points."""
        rows, columns = self.ground.shape
        row, column = np.divide(y, self.pitch).astype(int), np.divide(x, self.pitch).astype(int)
        return row.clip(0, rows - 1), column.clip(0, columns - 1)

    def centres(self, pixels: Ints) -> tuple[Floats, Floats]:
        """The x and y of pixels that are given by flat index."""
        row, column = np.divmod(pixels, self.ground.shape[1])
        return (column + 0.5) * self.pitch, (row + 0.5) * self.pitch

    @cached_property
    def exit_pixels(self) -> Ints:
        """The flat indices of the pixels of all exits."""
        return np.flatnonzero(self.exit_at >= 0)

    @cached_property
    def doorsteps(self) -> tuple[Ints, Ints]:
        """Flat indices: each walkable pixel beside an exit, and the exit's pixel beside it."""
        return beside(self.exit_pixels, self.walkable)

    @property
    def own_flights(self) -> list[Flight]:
        """The flights that lie within a floor's picture."""
        stairs = {sheet.name for sheet in self.sheets if sheet.stair}
        return [flight for flight in self.flights if flight.name not in stairs]

    def window(self, sheet: Sheet) -> tuple[slice, slice]:
        """A sheet's rows and columns."""
        left, bottom, right, top = (round(value / self.pitch) for value in sheet.box_m)
        return np.s_[bottom : top + 1, left : right + 1]

    def sheets_at(self, x: Floats | float, y: Floats | float) -> Ints:
        """The index of the sheet under each point."""
        if len(self.sheets) == 1:
            return np.zeros(np.shape(x), np.int16)
        lefts, bottoms, index = self._sheet_table
        return index[bottoms.searchsorted(y), lefts.searchsorted(x)]

    @cached_property
    def _sheet_table(self) -> tuple[Floats, Floats, Ints]:
        """The x and y at which any sheet begins, and the sheet in each rectangle between those."""
        corners = np.array([sheet.offset_m for sheet in self.sheets]) - 1
        lefts, bottoms = np.unique(corners[:, 0]), np.unique(corners[:, 1])
        index = np.zeros((len(bottoms) + 1, len(lefts) + 1), np.int16)
        for k, (x, y) in enumerate(corners):  # they lie in rows, from the bottom left
            index[bottoms.searchsorted(y) + 1 :, lefts.searchsorted(x) + 1 :] = k
        return lefts, bottoms, index

    def sheet_at(self, point: XY) -> Sheet:
        return self.sheets[int(self.sheets_at(*point))]

    def describe(self, point: XY) -> str:
        """A place as a user can find it: "pixel (212, 40)"."""
        sheet = self.sheet_at(point)
        if sheet.stair:
            return f"stair {sheet.name}"
        x, y = np.subtract(point, sheet.offset_m)
        floor = f" of {sheet.name}" if len(self.sheets) > 1 else ""
        return f"pixel {sheet.drawing.frame.to_pixels(x, y)}{floor}"
