"""Corrections drawn over a picture.

Pixels count from the top-left corner, as an image viewer shows them; metres count from the
bottom-left corner, as results do.
"""

from typing import Annotated, Self

from pydantic import Field, model_validator

from ca_evac.scenario.values import (
    Coordinate,
    Name,
    Number,
    Point,
    Positive,
    Settings,
    Time,
    TwoPoints,
    Units,
)


class Shape(Settings):
    """One line, rectangle, circle or polygon. A line's `thickness` is always in metres."""

    line: TwoPoints | None = None
    rect: TwoPoints | None = None
    circle: tuple[Coordinate, Coordinate, Annotated[Coordinate, Field(gt=0)]] | None = None
    polygon: Annotated[tuple[Point, ...], Field(min_length=3)] | None = None
    thickness: Annotated[Positive, Field(le=100)] | None = None
    units: Units = "px"
    name: Name | None = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if sum(form is not None for form in (self.line, self.rect, self.circle, self.polygon)) != 1:
            raise ValueError("needs exactly one of line, rect, circle and polygon")
        if self.thickness and not self.line:
            raise ValueError("only a line has a thickness")
        return self


class Exit(Settings):
    """A new exit along `line`, or a change to the exit `at` a point or called `name`."""

    name: Name | None = None
    line: TwoPoints | None = None
    at: Point | None = None
    units: Units = "px"
    width: Annotated[Number, Field(ge=0.5, le=100)] | None = None
    closed: bool = False
    closes_at: Time | None = None
    flow_limit: Annotated[Number, Field(ge=0.01)] | None = None  # persons/s

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if self.line and self.at:
            raise ValueError("takes line (a new exit) or at (a painted one), not both")
        if not (self.line or self.at or self.name):
            raise ValueError("needs a line, an at or a name")
        if (self.closes_at is not None or self.flow_limit) and not self.name:
            raise ValueError("needs a name to go with closes_at or flow_limit")
        return self


class Ruler(Settings):
    """Two points in pixels, and the real distance between them in metres."""

    line: TwoPoints
    length: Positive

    @model_validator(mode="after")
    def _two_points(self) -> Self:
        if self.line[:2] == self.line[2:]:
            raise ValueError("needs two different points")
        return self
