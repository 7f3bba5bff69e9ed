"""What the user asks for. Keys have the names of the command's options."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, field_serializer, model_validator

from ca_evac.errors import InputError
from ca_evac.scenario.messages import explain
from ca_evac.scenario.shapes import Exit, Ruler, Shape
from ca_evac.scenario.values import (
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
Preset = Literal["office", "hospital", "dwelling-night"]

MAX_PEOPLE = 2_000_000

# Keys that say the same thing in different ways: giving one drops the others.
_ALTERNATIVES = (("scale", "width", "ruler", "drawing_scale"), ("people", "density"))


def _pairs(value: Any) -> Any:
    return tuple(value.items()) if isinstance(value, Mapping) else value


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
    colors: Annotated[tuple[tuple[Colour, Meaning], ...], BeforeValidator(_pairs)] = ()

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


class Scenario(Floor):
    """A floor, the people on it, and how to simulate them. Metres and seconds throughout."""

    format: Literal[1] = 1
    name: Name | None = None
    ignore_cut_off: bool = False
    people: Annotated[Count, Field(ge=1, le=MAX_PEOPLE)] | None = None
    density: Annotated[Positive, Field(le=100)] | None = None
    speed: Annotated[Number, Field(ge=0.1, le=15)] | None = None
    pre_movement: Annotated[Number, Field(ge=0, le=7200)] | Preset | None = None
    model: Model = "ca"
    calibration: Calibration = "design"
    hardness: Annotated[Number, Field(ge=0)] | None = None
    attraction: Literal["walking", "literal"] = "walking"
    time_step: Annotated[Number, Field(ge=1e-4, le=1)] | None = None
    time_limit: Annotated[Positive, Field(le=86_400)] = 14_400
    runs: Annotated[Count, Field(ge=1, le=100_000)] | None = None
    seed: Annotated[Count, Field(ge=0, lt=2**63)] = 1

    def __init__(self, /, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except ValidationError as error:
            raise InputError(explain(error, type(self))) from error

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for keys in _ALTERNATIVES:
            if len(given := [key for key in keys if getattr(self, key) is not None]) > 1:
                raise ValueError(f"{' and '.join(given)} say the same thing; give only one")
        if self.attraction == "literal" and (self.model, self.calibration) != ("ca", "paper"):
            raise ValueError('attraction "literal" needs model "ca" and calibration "paper"')
        return self

    @property
    def title(self) -> str:
        return self.name or self.picture.stem

    @property
    def floor(self) -> Floor:
        return Floor.model_construct(**{key: getattr(self, key) for key in Floor.model_fields})

    def replace(self, **changes: Any) -> "Scenario":
        """A checked copy with other settings. `density` displaces `people`, `width` `scale`."""
        return Scenario(**override(dict(self), changes))


def override(settings: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`settings` with `changes` laid over them, less the keys that the changes displace."""
    displaced = {
        key
        for keys in _ALTERNATIVES
        if any(changes.get(other) is not None for other in keys)
        for key in keys
    }
    return {key: value for key, value in settings.items() if key not in displaced} | dict(changes)
