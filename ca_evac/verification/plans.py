"""Parts of scenarios, placed by a sketch's own coordinates."""

from collections.abc import Iterable
from typing import Any

from ca_evac.scenario.sketch import Rect, Sketch

Keys = dict[str, Any]


def middle(rect: Rect) -> tuple[float, float]:
    return (rect[0] + rect[2]) / 2, (rect[1] + rect[3]) / 2


def named_exit(name: str, sketch: Sketch, rect: Rect, **more: Any) -> Keys:
    return {"name": name, "at": sketch.place(*middle(rect)), "units": "m", **more}


def standing(name: str, sketch: Sketch, points: Iterable[tuple[float, float]], **more: Any) -> Keys:
    """A group at given points."""
    return {"name": name, "positions": [sketch.place(*p) for p in points], "units": "m", **more}


def stair_end(floor: str, sketch: Sketch, line: Rect) -> Keys:
    return {"floor": floor, "line": sketch.span(*line), "units": "m"}


def flight(sketch: Sketch, rect: Rect, rising: bool) -> Keys:
    """Steps that rise or descend towards +x."""
    down = sketch.place(rect[0 if rising else 2], middle(rect)[1])
    return {"rect": sketch.span(*rect), "down": down, "units": "m"}
