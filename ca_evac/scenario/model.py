"""What the user asks for. Keys have the names of the command's options."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar, cast

from pydantic import BeforeValidator, Field, ValidationError, field_serializer, model_validator

from ca_evac.errors import InputError
from ca_evac.scenario.behaviour import Behaviour, Hazard
from ca_evac.scenario.messages import explain
from ca_evac.scenario.occupants import Group, Habits, Phase, Seconds, Speed, pairs
from ca_evac.scenario.shapes import Exit, Ruler, Shape
from ca_evac.scenario.stairs import CountingLine, Flight, Stair
from ca_evac.scenario.values import (
    DAY_S,
    Colour,
    Count,
    DrawingScale,
    Meaning,
    Name,
    Number,
    Positive,
    Settings,
    TwoPoints,
)

Model = Literal["ca", "sfm"]
Calibration = Literal["design", "lab", "paper"]
Part = TypeVar("Part", bound=Settings)

# Keys that say the same thing in different ways: giving one drops the others.
_ALTERNATIVES = (
    ("scale", "width", "ruler", "drawing_scale"),
    ("people", "density"),
    ("exit_choice", "shares"),
)


class Reading(Settings):
    """A picture, and how to read its pixels."""

    picture: Path
    scale: Positive | None = None
    width: Positive | None = None
    ruler: Ruler | None = None
    drawing_scale: DrawingScale | None = None
    page: Annotated[Count, Field(ge=1)] | None = None
    crop: TwoPoints | None = None
    invert: bool = False
    clean: bool = True
    exit_color: Colour | None = None
    start_color: Colour | None = None
    colors: Annotated[tuple[tuple[Colour, Meaning], ...], BeforeValidator(pairs)] = ()

    @field_serializer("colors")
    def _as_table(self, colors: tuple[tuple[str, str], ...]) -> dict[str, str]:
        return dict(colors)


class Floor(Reading):
    """A picture with its corrections: all that decides the geometry."""

    exit_at: tuple[TwoPoints, ...] = ()
    exits: tuple[Exit, ...] = ()
    openings: tuple[Shape, ...] = ()
    walls: tuple[Shape, ...] = ()
    obstacles: tuple[Shape, ...] = ()
    starts: tuple[Shape, ...] = ()
    flights: tuple[Flight, ...] = ()
    areas: tuple[Shape, ...] = ()
    lines: tuple[CountingLine, ...] = ()
    hazards: tuple[Hazard, ...] = ()

    @property
    def reading(self) -> Reading:
        """All that decides how the picture is read. Floors with equal readings share that work."""
        return _part(self, Reading)


class Storey(Floor):
    """A further floor, with a picture and a scale of its own."""

    name: Name

    @model_validator(mode="after")
    def _one_scale(self) -> Self:
        _at_most_one(self, _ALTERNATIVES[0])
        return self


class Building(Floor):
    """The main floor, and any others with the stairs between them."""

    floor_name: Name = "Ground"
    floors: tuple[Storey, ...] = ()
    stairs: tuple[Stair, ...] = ()

    @property
    def storeys(self) -> dict[str, Floor]:
        """Every floor by its name, the main one first."""
        others = {floor.name: _part(floor, Floor) for floor in self.floors}
        return {self.floor_name: _part(self, Floor)} | others

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        floors = [self.floor_name, *(floor.name for floor in self.floors)]
        storeys = self.storeys.values()
        areas = [area.name or "" for floor in storeys for area in floor.areas]
        if not all(areas):
            raise ValueError("every one of the areas needs a name")
        _all_differ(
            [*floors, *(stair.name for stair in self.stairs), *areas], "floors, stairs and areas"
        )
        named = [each.name for floor in storeys for each in floor.hazards]
        _all_differ([name for name in named if name], "hazards")
        for stair in self.stairs:
            for end in stair.ends:
                if end.floor not in floors:
                    raise ValueError(
                        f"stair {stair.name!r} leads to {end.floor!r}, and there is no such floor; "
                        f"the floors are {', '.join(floors)}"
                    )
        return self


class Scenario(Building, Habits):
    """A building, the people in it, and how to simulate them. Metres and seconds throughout."""

    format: Literal[1] = 1
    name: Name | None = None
    ignore_cut_off: bool = False
    speed: Speed | None = None
    groups: tuple[Group, ...] = ()
    phases: tuple[Phase, ...] = ()
    behaviour: Behaviour = Behaviour.model_construct()
    detection: Seconds | None = None
    aset: Annotated[Positive, Field(le=DAY_S)] | None = None
    model: Model = "ca"
    calibration: Calibration = "design"
    hardness: Annotated[Number, Field(ge=0)] | None = None
    attraction: Literal["walking", "literal"] = "walking"
    time_step: Annotated[Number, Field(ge=1e-4, le=1)] | None = None
    time_limit: Annotated[Positive, Field(le=DAY_S)] = 14_400
    runs: Annotated[Count, Field(ge=1, le=100_000)] | None = None
    converge: bool = False
    seed: Annotated[Count, Field(ge=0, lt=2**63)] = 1

    def __init__(self, /, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except ValidationError as error:
            raise InputError(explain(error, type(self))) from error

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for keys in _ALTERNATIVES:
            _at_most_one(self, keys)
        _all_differ([group.name for group in self.groups], "groups")
        if self.attraction == "literal" and (self.model, self.calibration) != ("ca", "paper"):
            raise ValueError('attraction "literal" needs model "ca" and calibration "paper"')
        return self

    @property
    def title(self) -> str:
        return self.name or self.picture.stem

    @property
    def building(self) -> Building:
        """All that decides the geometry. Scenarios with equal buildings can share a plan."""
        return _part(self, Building)

    def replace(self, **changes: Any) -> "Scenario":
        """A checked copy with other settings. `density` displaces `people`, `width` `scale`."""
        return Scenario(**override(dict(self), changes))


def _part(whole: Settings, kind: type[Part]) -> Part:
    values = {key: getattr(whole, key) for key in kind.model_fields}
    return cast(Part, kind.model_construct(**values))


def _at_most_one(settings: Settings, keys: tuple[str, ...]) -> None:
    if len(given := [key for key in keys if getattr(settings, key)]) > 1:
        raise ValueError(f"{' and '.join(given)} say the same thing; give only one")


def _all_differ(names: list[str], things: str) -> None:
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"the name {twice[0]!r} is used twice among the {things}; rename one")


def override(settings: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`settings` with `changes` laid over them, less the keys that the changes displace."""
    displaced = {
        key
        for keys in _ALTERNATIVES
        if any(changes.get(other) not in (None, ()) for other in keys)
        for key in keys
    }
    return {key: value for key, value in settings.items() if key not in displaced} | dict(changes)
