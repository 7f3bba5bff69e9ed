"""Who is in the building, and how they behave when the alarm sounds."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, PlainSerializer, Tag, model_validator

from ca_evac.scenario.values import Count, Name, Number, Point, Positive, Settings, Units

MAX_PEOPLE = 2_000_000

Profile = Literal["adult", "older", "child", "impaired", "wheelchair", "imo", "rimea"]
Preset = Literal["office", "hospital", "dwelling-night"]
ExitChoice = Literal["nearest", "quickest"]

Seconds = Annotated[Number, Field(ge=0, le=7200)]
Speed = Annotated[Number, Field(ge=0.1, le=15)]
HeadCount = Annotated[Count, Field(ge=1, le=MAX_PEOPLE)]
Density = Annotated[Positive, Field(le=100)]

_NEEDS = {"uniform": ("min", "max"), "normal": ("mean", "sd"), "log-normal": ("median", "sigma")}


class Distribution(Settings):
    """`min` and `max` cut off any distribution. `sigma` is the spread of the logarithm."""

    distribution: Literal["uniform", "normal", "log-normal"]
    min: Seconds | None = None
    max: Seconds | None = None
    mean: Seconds | None = None
    sd: Annotated[Seconds, Field(gt=0)] | None = None
    median: Annotated[Seconds, Field(gt=0)] | None = None
    sigma: Annotated[Positive, Field(le=2)] | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        needed = _NEEDS[self.distribution]
        given = {key for key, value in self if value is not None} - {"distribution"}
        if not set(needed) <= given <= {*needed, "min", "max"}:
            raise ValueError(f"a {self.distribution} distribution takes {' and '.join(needed)}")
        centre = self.mean if self.median is None else self.median
        ordered = [value for value in (self.min, centre, self.max) if value is not None]
        if ordered != sorted(ordered) or (self.min is not None and self.min == self.max):
            raise ValueError("min must be less than max, with any mean or median between them")
        return self


def _form(value: Any) -> str:
    if isinstance(value, Mapping | Distribution):
        return "table"
    return "preset" if isinstance(value, str) and value[:1].isalpha() else "number"


def pairs(value: Any) -> Any:
    """A table as something hashable."""
    return tuple(value.items()) if isinstance(value, Mapping) else value


Delay = Annotated[
    Annotated[Seconds, Tag("number")]
    | Annotated[Preset, Tag("preset")]
    | Annotated[Distribution, Tag("table")],
    Discriminator(_form),
]
Speeds = Annotated[
    Annotated[Speed, Tag("number")] | Annotated[Distribution, Tag("table")],
    Discriminator(lambda value: "table" if _form(value) == "table" else "number"),
]
Shares = Annotated[
    tuple[tuple[Name, Annotated[Number, Field(ge=0)]], ...],
    BeforeValidator(pairs),
    PlainSerializer(dict),
]


class Habits(Settings):
    """What a scenario says of everybody, and a group of its members."""

    people: HeadCount | None = None
    density: Density | None = None
    profile: Profile | None = None
    pre_movement: Delay | None = None
    exit_choice: ExitChoice | None = None
    shares: Shares = ()

    @model_validator(mode="after")
    def _one_way_to_choose(self) -> Self:
        if self.shares and self.exit_choice:
            raise ValueError("takes shares or exit_choice, not both")
        if self.shares and not any(share for _, share in self.shares):
            raise ValueError("shares must not all be 0")
        return self


class Group(Habits):
    """People in an `area` (a start area, a named area or a floor), or at `positions`."""

    name: Name
    area: Name | None = None
    positions: tuple[Point, ...] = ()
    floor: Name | None = None  # of the positions
    units: Units = "px"
    speed: Speeds | None = None
    stair_speed: tuple[Speed, Speed] | None = None  # down and up, along the slope
    size: Annotated[Number, Field(ge=0.5, le=2)] | None = None  # times an adult's breadth
    avoid_stairs: bool = False
    exits: tuple[Name, ...] = ()  # the only ones that the group knows, or is assigned to

    @model_validator(mode="after")
    def _placed(self) -> Self:
        if sum(map(bool, (self.people, self.density, self.positions))) != 1:
            raise ValueError("needs exactly one of people, density and positions")
        if self.area and self.positions:
            raise ValueError("takes an area or positions, not both")
        if self.floor and not self.positions:
            raise ValueError('floor goes with positions; for a whole floor, give area = "its name"')
        if self.exits and self.shares:
            raise ValueError("takes exits or shares, not both")
        if isinstance(speed := self.speed, Distribution) and not (
            0.1 <= (speed.min or 0) < (speed.max or 0) <= 15
        ):
            raise ValueError("a distribution of speeds needs min and max, within 0.1 to 15 m/s")
        return self


class Phase(Settings):
    """Whoever starts in this area or on this floor hears the alarm `time` seconds late."""

    area: Name
    time: Seconds
