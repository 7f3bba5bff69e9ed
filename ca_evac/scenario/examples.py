"""The bundled maps."""

import os
import tomllib
from collections.abc import Iterable
from pathlib import Path

from ca_evac.errors import InputError


def examples() -> dict[str, Path]:
    """Each bundled scenario file by its name."""
    in_wheel, in_checkout = Path(__file__).parent / "maps", Path(__file__).parents[2] / "maps"
    folder = in_wheel if in_wheel.is_dir() else in_checkout
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def copy_examples(folder: str | os.PathLike[str], names: Iterable[str] = ()) -> list[Path]:
    """Copy the named maps, or all, and return their scenario files. Nothing is overwritten."""
    bundled, folder = examples(), Path(folder).expanduser()
    names = list(names) or list(bundled)
    if unknown := [name for name in names if name not in bundled]:
        raise InputError(f"no map is called {unknown[0]!r}. The maps are: {', '.join(bundled)}.")
    files = [path for name in names for path in (bundled[name], *_pictures(bundled[name]))]
    contents = {folder / path.name: path.read_bytes() for path in files}
    try:
        there = [path for path in contents if os.path.lexists(path)]
        if changed := [path.name for path in there if path.read_bytes() != contents[path]]:
            raise InputError(
                f"{folder} already holds a different {', '.join(changed)}, so nothing was copied. "
                "Choose another folder."
            )
        folder.mkdir(parents=True, exist_ok=True)
        for path in contents.keys() - there:
            with path.open("xb") as file:
                file.write(contents[path])
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}. Choose another folder.") from None
    return [folder / bundled[name].name for name in names]


def _pictures(scenario: Path) -> list[Path]:
    main = tomllib.loads(scenario.read_text("utf-8"))
    return [scenario.parent / floor["picture"] for floor in (main, *main.get("floors", ()))]
