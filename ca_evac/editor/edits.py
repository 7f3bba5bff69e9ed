"""The changes that the page can ask for. Whatever they do not name stays as it was."""

from itertools import count, product
from string import ascii_uppercase
from typing import Any, Literal, get_args

from pydantic import BaseModel, NonNegativeInt

from ca_evac.editor.floors import floors_of, with_floor
from ca_evac.errors import InputError
from ca_evac.scenario import Scenario

ShapeKey = Literal[
    "starts", "flights", "hazards", "openings", "walls", "obstacles", "exit_at", "exits"
]
FloorKey = Literal["scale", "ruler", "drawing_scale", "page", "invert", "clean", "colors"]
CrowdKey = Literal["people", "density", "pre_movement", "calibration", "ignore_cut_off"]

PLACES = (
    "line",
    "rect",
    "circle",
    "polygon",
    "down",
    "path",
)  # the keys of a shape that hold coordinates


class Request(BaseModel):
    revision: int  # of the scenario that the user was looking at
    floor: NonNegativeInt = 0


class Setting(Request):
    """A value for a key, or None for its default."""

    key: FloorKey | CrowdKey
    value: Any = None

    def apply(self, scenario: Scenario) -> Scenario:
        default = Scenario.model_fields[self.key].default
        change: dict[str, Any] = {self.key: default if self.value is None else self.value}
        if self.key in get_args(CrowdKey):
            return scenario.replace(**change)
        if self.key == "ruler" and isinstance(self.value, dict):
            change["ruler"] = _tidy(self.value)
        return with_floor(scenario, self.floor, **change)


class ShapeEdit(Request):
    """Adds a shape in pixels or, with `index`, replaces one. Without `shape` it deletes.

    For an exit that is part of the picture, `painted` is its threshold and `shape` what changes.
    """

    key: ShapeKey
    index: NonNegativeInt | None = None
    shape: dict[str, Any] | None = None
    painted: list[float] | None = None

    def apply(self, scenario: Scenario) -> Scenario:
        floor = floors_of(scenario)[self.floor]
        entries = list(getattr(floor, self.key))
        index = len(entries) if self.index is None else self.index
        if self.index is not None and index >= len(entries):
            raise InputError(f"There is no {self.key} #{index + 1}. Reload the page.")
        shape = self.shape and _tidy(self.shape)
        new: list[Any] = [shape] if shape else []
        if self.painted:
            at = tuple(round(sum(self.painted[axis::2]) / 2, 2) for axis in (0, 1))
            index = next((k for k, e in enumerate(floor.exits) if e.at == at), index)
            entry = floor.exits[index].model_dump() if index < len(floor.exits) else {}
            entry |= {} if entry.get("at") else {"at": at, "units": "px"}
            new = _repainted(entry, self.shape, _new_exit_name(scenario))
        elif shape and self.key == "exit_at":
            new = [shape.get("line")]
        elif shape and self.key == "exits" and self.index is None:
            new = [{"name": _new_exit_name(scenario)} | shape]
        entries[index : index + 1] = new
        return with_floor(scenario, self.floor, **{self.key: entries})


def _repainted(entry: dict[str, Any], changes: dict[str, Any] | None, new_name: str) -> list[Any]:
    """The picture is never changed, so its exit is shut in place of being deleted or moved."""
    if changes is not None and "line" not in changes:
        return [entry | changes]
    elsewhere = [_tidy({"name": new_name, "line": changes["line"]})] if changes else []
    return [entry | {"closed": True}, *elsewhere]


def _tidy(shape: dict[str, Any]) -> dict[str, Any]:
    """Without emptied fields, and with coordinates short enough to read in the saved file."""

    def rounded(value: Any) -> Any:
        if isinstance(value, list):
            return [rounded(part) for part in value]
        return round(value, 2) if isinstance(value, float) else value

    return {k: rounded(v) if k in PLACES else v for k, v in shape.items() if v is not None}


def _new_exit_name(scenario: Scenario) -> str:
    """A, B, ...: unlike E1, E2, ..., they stay with their exits when another is deleted."""
    taken = {exit_.name for floor in floors_of(scenario) for exit_ in floor.exits}
    names = ("".join(name) for n in count(1) for name in product(ascii_uppercase, repeat=n))
    return next(name for name in names if name not in taken)
