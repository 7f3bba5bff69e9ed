"""Hazards, and how people behave in an emergency."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag, model_validator

from ca_evac.scenario.occupants import Seconds, Speed
from ca_evac.scenario.shapes import Shape
from ca_evac.scenario.values import Count, Number, Point, Positive, Settings, Time


def _both_ends(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value, value)


def _rising(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] > ends[1]:
        raise ValueError("must be one number, or [lowest, highest]")
    return ends


Part = Annotated[Number, Field(ge=0, le=1)]
Tolerance = Annotated[tuple[Part, Part], BeforeValidator(_both_ends), AfterValidator(_rising)]
Panic = Annotated[
    Annotated[Part, Tag("number")] | Annotated[Literal["varying"], Tag("preset")],
    Discriminator(lambda value: "preset" if str(value)[:1].isalpha() else "number"),
]


class Hazard(Shape):
    """A fire or a blocked area. Whatever it has reached stays closed."""

    start: Time = 0
    growth: Annotated[Number, Field(ge=0, le=10)] = 0  # m/s, outward on every side
    path: Annotated[tuple[Point, ...], Field(max_length=200)] = ()  # that its centre follows
    speed: Annotated[Positive, Field(le=15)] | None = None  # m/s along the path
    safe_distance: Annotated[Number, Field(ge=0, le=50)] = 2  # metres; nearer, there is danger

    @model_validator(mode="after")
    def _moves(self) -> Self:
        if bool(self.path) != bool(self.speed):
            raise ValueError("takes path and speed together")
        return self


class SmallGroups(Settings):
    share: Annotated[Part, Field(gt=0)]  # of all people
    size: Annotated[Count, Field(ge=2, le=12)] = 3
    spread: Annotated[Number, Field(ge=1, le=50)] = 8  # metres from their leader at the start
    wait: Seconds = 60  # the longest that they gather for, once all have started


class Behaviour(Settings):
    """All are off by default. Each person's tolerances are drawn evenly from a range."""

    danger_tolerance: Tolerance = (0.0, 1.0)
    patience: Annotated[Seconds, Field(gt=0)] | None = None
    panic: Panic | None = None
    max_speed: Speed = 2.5  # of the impatient and the panicking
    herding_range: Annotated[Number, Field(ge=0.5, le=50)] = 2.5
    visibility: Annotated[Number, Field(ge=0.5, le=200)] | None = None
    field_of_view: Annotated[Number, Field(ge=10, le=360)] = 120  # degrees
    small_groups: SmallGroups | None = None
    route: Literal["field", "graph"] = "field"
    crowding_tolerance: Tolerance = (0.5, 1.0)
    node_radii: Annotated[Number, Field(ge=1, le=10)] = 2  # from a corner to its node
    relaxation: Annotated[Number, Field(ge=0.1, le=2)] | None = None  # the SFM's tau, in seconds
    pressure: bool = False

    @model_validator(mode="after")
    def _one_way_to_find_exits(self) -> Self:
        if self.visibility and self.route == "graph":
            raise ValueError("takes visibility or the route graph, which assumes that all see it")
        return self

    @property
    def thinks(self) -> bool:
        """Whether anybody's speed or direction may differ from their own and their route's."""
        moods = (self.patience, self.panic, self.visibility, self.small_groups)
        return any(moods) or self.route == "graph"

    @property
    def herding(self) -> bool:
        """Helbing's kind, which Ding's vision replaces."""
        return bool(self.panic) and not self.visibility

    @property
    def forces_only(self) -> list[str]:
        """What is asked for that the cellular automaton has no counterpart of."""
        asked = {
            'route = "graph"': self.route == "graph",
            "relaxation": self.relaxation,
            "pressure": self.pressure,
        }
        return [name for name, wanted in asked.items() if wanted]
