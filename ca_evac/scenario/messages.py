"""Validation errors in the user's words."""

import difflib
from collections import defaultdict
from collections.abc import Callable
from typing import get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

Place = tuple[str | int, ...]
_FORMS = ("number", "preset", "table")  # the tags of a union, which are no part of a place


def explain(
    error: ValidationError, model: type[BaseModel], where: Callable[[Place], str] = lambda _: ""
) -> str:
    """One line for each setting at fault, each led by `where` it was given."""
    faults: dict[Place, list[str]] = defaultdict(list)
    for detail in error.errors():
        place = tuple(
            part
            for before, part in zip((None, *detail["loc"]), detail["loc"], strict=False)
            if not (before in ("pre_movement", "speed") and part in _FORMS)
        )
        if detail["type"] == "missing" and isinstance(place[-1], int):
            place = place[:-1]
        if (complaint := _complaint(detail, model)) not in faults[place]:
            faults[place].append(complaint)
    return "\n".join(
        f"{where(place)}{_spelled(place)}{', or '.join(complaints)}."
        for place, complaints in faults.items()
    )


def _spelled(place: Place) -> str:
    parts = (f"#{part + 1}" if isinstance(part, int) else part for part in place)
    return f"{' '.join(parts)}: " if place else ""


def _complaint(detail: ErrorDetails, model: type[BaseModel]) -> str:
    place, kind = detail["loc"], detail["type"]
    if kind == "extra_forbidden":
        owner = model
        for key in place[:-1]:
            if field := owner.model_fields.get(str(key)):
                owner = _table_in(field.annotation) or owner
        return _unknown_key(str(place[-1]), owner, model)
    if kind == "missing":
        return "has too few numbers" if isinstance(place[-1], int) else "is missing"
    if place == ("format",) and isinstance(detail["input"], int):
        return f"this release reads format 1, not {detail['input']!r}; upgrade ca-evac"
    text = detail["msg"].removeprefix("Value error, ").replace("Input should", "must")
    text = text.replace("a valid tuple", "a list").replace("Tuple should", "must")
    text = text.partition(", unable to parse")[0].replace(" after validation", "")
    return text if isinstance(detail["input"], dict) else f"{text} (got {detail['input']!r})"


def _table_in(annotation: object) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_table_in, get_args(annotation))), None)


def _unknown_key(key: str, owner: type[BaseModel], top: type[BaseModel]) -> str:
    if key in top.model_fields:
        return "this key belongs at the top of the file, above the first [table]"
    close = difflib.get_close_matches(key.lower(), list(owner.model_fields), n=1)
    if close:
        return f"unknown key; the nearest is '{close[0]}'"
    return f"unknown key; the keys here are {', '.join(owner.model_fields)}"
