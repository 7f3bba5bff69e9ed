"""Hazards, and how people behave in an emergency."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ca_evac.scenario.shapes import Shape
from ca_evac.scenario.values import Number, Point, Positive, Settings


def _both_ends(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value, value)


def _rising(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] > ends[1]:
        raise ValueError("must be one number, or [lowest, highest]")
    return ends


Part = Annotated[Number, Field(ge=0, le=1)]
Tolerance = Annotated[tuple[Part, Part], BeforeValidator(_both_ends), AfterValidator(_rising)]


class Hazard(Shape):
    """A fire or a blocked area. Whatever it has reached stays closed."""

    start: Annotated[Number, Field(ge=0, le=86_400)] = 0  # seconds after the alarm
    growth: Annotated[Number, Field(ge=0, le=10)] = 0  # m/s, outward on every side
    path: Annotated[tuple[Point, ...], Field(max_length=200)] = ()  # that its centre follows
    speed: Annotated[Positive, Field(le=15)] | None = None  # m/s along the path
    safe_distance: Annotated[Number, Field(ge=0, le=50)] = 2  # metres; nearer, there is danger

    @model_validator(mode="after")
    def _moves(self) -> Self:
        if bool(self.path) != bool(self.speed):
            raise ValueError("takes path and speed together")
        return self


class Behaviour(Settings):
    """Each person's tolerances are drawn evenly from a range."""

    danger_tolerance: Tolerance = (0.0, 1.0)
