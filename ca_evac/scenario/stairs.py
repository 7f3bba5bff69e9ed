"""Stairs between floors and within one, and lines that count people."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ca_evac.scenario.shapes import Shape
from ca_evac.scenario.values import Name, Number, Point, Settings, TwoPoints, Units

SLOPE_DEGREES = 32.5  # risers of 178 mm and treads of 279 mm


class Flight(Shape):
    """Steps within one picture. They descend from the shape's middle towards the point `down`."""

    down: Point
    slope: Annotated[Number, Field(ge=0, le=60)] = SLOPE_DEGREES


class StairEnd(Settings):
    """The edge of the first step, on a floor's picture."""

    floor: Name
    line: TwoPoints
    units: Units = "px"


class Stair(Settings):
    """Flights and landings from one floor to another. `branch` is a split stair's second end."""

    name: Name
    top: StairEnd
    bottom: StairEnd
    branch: StairEnd | None = None
    kind: Literal["straight", "dog-leg", "split"] = "dog-leg"
    width: Annotated[Number, Field(ge=0.6, le=20)] | None = None
    rise: Annotated[Number, Field(ge=0.3, le=30)] = 3.5
    landing: Annotated[Number, Field(ge=0, le=20)] | None = None  # its depth
    closed: bool = False

    @model_validator(mode="after")
    def _ends_fit(self) -> Self:
        if (self.kind == "split") != bool(self.branch):
            raise ValueError('a stair has a branch if, and only if, its kind is "split"')
        if self.branch and self.branch.floor not in (self.top.floor, self.bottom.floor):
            raise ValueError("the branch must end on the top floor or on the bottom floor")
        return self

    @property
    def ends(self) -> tuple[StairEnd, ...]:
        return (self.top, self.bottom, *([self.branch] if self.branch else []))

    @property
    def descends(self) -> tuple[bool, ...]:
        """From each end."""
        return tuple(end.floor == self.top.floor and k != 1 for k, end in enumerate(self.ends))


class CountingLine(Settings):
    name: Name
    line: TwoPoints
    units: Units = "px"
