"""Scenarios from and to files."""

import os
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import ValidationError

from ca_evac.errors import InputError
from ca_evac.scenario.examples import examples
from ca_evac.scenario.messages import Place, explain
from ca_evac.scenario.model import Scenario, override

Source = Scenario | str | os.PathLike[str]

_NUMBERS = re.compile(r"\[\n((?: *[-+.e\d]+,\n)+) *\]")


def load(source: Source, **settings: Any) -> Scenario:
    """The scenario for a picture, a `.toml` file or a bundled map, with `settings` on top."""
    if isinstance(source, Scenario):
        return source.replace(**settings) if settings else source
    path = Path(source).expanduser()
    if not path.is_file():
        path = examples().get(str(source), path)
    if str(source).isalnum() and not os.path.lexists(path):
        raise InputError(
            f"{source}: there is no such file or bundled map. Give a picture, a scenario .toml, "
            f"or one of: {', '.join(examples())}."
        )
    if path.suffix.lower() != ".toml":
        return Scenario(**{"picture": path, **settings})
    text, stored = _read(path)
    try:
        return Scenario(**override(stored, settings))
    except InputError as error:
        assert isinstance(error.__cause__, ValidationError)

        def where(place: Place) -> str:
            return "" if place and place[0] in settings else _where(path, text, place)

        raise InputError(explain(error.__cause__, Scenario, where)) from None


def to_toml(scenario: Scenario, folder: Path) -> str:
    """The text of a scenario file that is to be stored in `folder`."""
    settings = scenario.model_dump(mode="json", exclude_defaults=True)
    for floor in _floors(settings):
        if not floor.get("colors", True):  # as a table, it no longer equals its default
            del floor["colors"]
        picture = Path(floor["picture"]).resolve()
        if picture.anchor == folder.resolve().anchor:
            picture = Path(os.path.relpath(picture, folder.resolve()))
        floor["picture"] = picture.as_posix()
    return _NUMBERS.sub(_on_one_line, tomli_w.dumps({"format": scenario.format, **settings}))


def _floors(settings: dict[str, Any]) -> list[dict[str, Any]]:
    """The tables that name a picture."""
    others = settings["floors"] if isinstance(settings.get("floors"), list) else []
    return [settings, *(floor for floor in others if isinstance(floor, dict))]


def _on_one_line(numbers: re.Match[str]) -> str:
    """tomli-w gives each number of a list its own line."""
    each = (number.strip(",").removesuffix(".0") for number in numbers[1].split())
    return f"[{', '.join(each)}]"


def _read(path: Path) -> tuple[str, dict[str, Any]]:
    """Names match however their accents were typed; a path stays as the disk spells it."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        typed, stored = tomllib.loads(text), tomllib.loads(unicodedata.normalize("NFC", text))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the file's name and folder.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f'{path}: not valid TOML: {error}. Put text in straight "quotes", write decimals '
            "with a point, spaces as plain ones, and paths with / rather than \\."
        ) from None
    for floor, as_typed in zip(_floors(stored), _floors(typed), strict=True):
        if isinstance(picture := as_typed.get("picture"), str):
            floor["picture"] = _picture(path, text, picture)
    return text, stored


def _picture(path: Path, text: str, written: str) -> Path:
    """The picture that a scenario file names, which is relative to that file."""
    if not written.isprintable() and re.search(r"[\x00-\x1f]", written):
        raise InputError(
            f'{_where(path, text, ("picture",))}picture: in "quotes", \\ starts an escape such '
            "as \\t. Write the path with / instead."
        )
    return path.parent / Path(written.replace("\\", "/")).expanduser()


def _where(path: Path, text: str, place: Place) -> str:
    """The file and, if it can be found, the line that sets `place`. tomllib keeps no lines."""
    position, found = 0, False
    for part, following in zip(place, (*place[1:], None), strict=False):
        if isinstance(part, int):
            continue
        key = rf"""(?:^[ \t]*\[*|[{{,])[ \t]*["']?{re.escape(part)}["']?[ \t]*[=\].]"""
        matches = list(re.compile(key, re.MULTILINE).finditer(text, position))
        if matches:
            nth = following if isinstance(following, int) and following < len(matches) else 0
            position, found = matches[nth].start(), True
    line = text.count("\n", 0, position) + 1
    return f"{path}, line {line}: " if found else f"{path}: "
