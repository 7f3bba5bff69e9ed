"""The checked value types that scenarios are made of."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

DAY_S = 86_400


class Settings(BaseModel):
    """Frozen, hashable values that refuse unknown keys, NaN and infinity."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def _not_a_switch(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("must be a number")
    return value


def _split(value: Any) -> Any:
    return value.split(",") if isinstance(value, str) else value


def _colour(text: str) -> str:
    from PIL import ImageColor  # slow to import, and most refusals do not need it

    try:
        ImageColor.getrgb(text.strip())
    except ValueError:
        raise ValueError("must be a colour name such as red, or #rrggbb") from None
    return text.strip().lower()


def _drawing_scale(value: Any) -> Any:
    if isinstance(value, str) and ":" in value:
        paper, _, real = value.partition(":")
        if paper.strip() != "1":
            raise ValueError("must be written like 1:100")
        return real
    return value


Number = Annotated[float, BeforeValidator(_not_a_switch)]
Count = Annotated[int, BeforeValidator(_not_a_switch)]
Positive = Annotated[Number, Field(gt=0)]
Time = Annotated[Number, Field(ge=0, le=DAY_S)]  # seconds after the alarm
Coordinate = Annotated[Number, Field(ge=-1e6, le=1e6)]
Point = Annotated[tuple[Coordinate, Coordinate], BeforeValidator(_split)]
TwoPoints = Annotated[
    tuple[Coordinate, Coordinate, Coordinate, Coordinate], BeforeValidator(_split)
]
Colour = Annotated[str, AfterValidator(_colour)]
DrawingScale = Annotated[Positive, BeforeValidator(_drawing_scale)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Units = Literal["px", "m"]
Meaning = Literal["wall", "floor", "exit", "start"]
