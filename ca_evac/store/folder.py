"""A results folder: replaced whole or not at all, and never at the cost of the user's own files."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from ca_evac.errors import InputError

MANIFEST = ".ca-evac.json"  # for each kind of result, the hash of each file that was written


def unused_folder(stem: str) -> Path:
    """`STEM-results` in the working folder, numbered if that is taken."""
    names = (f"{stem}-results" + f"-{k}" * (k > 1) for k in count(1))
    return next(Path(name) for name in names if not os.path.lexists(name))


def unwritable(folder: Path) -> Path | None:
    """The folder, or the nearest one above it that exists, if nothing can be written there."""
    existing = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    return None if existing.is_dir() and os.access(existing, os.W_OK | os.X_OK) else existing


def guard(folder: Path, kind: str, names: Iterable[str]) -> None:
    """Refuse, before any work, a folder in which these files cannot or must not be written."""
    if closed := unwritable(folder):
        raise InputError(f"{closed} is not a folder that can be written to. Give another --out.")
    manifest = _manifest(folder)
    for name in names:
        if os.path.lexists(folder / name) and not _is_ours(folder / name, manifest.get(kind, {})):
            owner = next((other for other, files in manifest.items() if name in files), None)
            why = {
                None: "was not written by ca-evac",
                kind: "has been changed since it was written",
            }
            raise InputError(
                f"{folder / name} {why.get(owner, f'belongs to the results of `{owner}`')}, and "
                "would be overwritten. Move it, or give another --out."
            )


@contextmanager
def replacing(folder: Path, kind: str) -> Iterator[Path]:
    """A scratch folder whose files take the place of the earlier results of this `kind`."""
    try:
        with _scratch(folder) as (new, old):
            yield new
            _exchange(folder, kind, new, old)
    except OSError as error:
        raise InputError(
            f"{folder}: the results could not be written ({error.strerror}). Earlier results are "
            "kept. Make room, or give another --out."
        ) from error


@contextmanager
def _scratch(folder: Path) -> Iterator[tuple[Path, Path]]:
    """Folders for the new files and for those they displace, which a failure never deletes."""
    made = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".ca-evac-", dir=folder))
    new, old = scratch / "new", scratch / "old"
    try:
        new.mkdir()
        old.mkdir()
        yield new, old
        shutil.rmtree(old)
    finally:
        shutil.rmtree(new, ignore_errors=True)
        for empty in (old, scratch, folder) if made else (old, scratch):
            with suppress(OSError):
                empty.rmdir()


def _exchange(folder: Path, kind: str, new: Path, old: Path) -> None:
    written = {path.name: _digest(path) for path in sorted(new.iterdir())}
    guard(folder, kind, written)
    manifest = _manifest(folder)
    earlier = [name for name in manifest.get(kind, {}) if _is_ours(folder / name, manifest[kind])]
    (new / MANIFEST).write_text(json.dumps(manifest | {kind: written}, indent=1), "utf-8")
    moves = [(folder / name, old / name) for name in earlier]
    moves += [(new / name, folder / name) for name in (*written, MANIFEST)]
    try:
        for source, target in moves:
            source.replace(target)
    except BaseException:
        if (new / MANIFEST).exists():
            for name in written:
                if not (new / name).exists():
                    (folder / name).unlink()
            for path in old.iterdir():
                path.replace(folder / path.name)
        raise


def _manifest(folder: Path) -> dict[str, dict[str, str]]:
    try:
        stored = json.loads((folder / MANIFEST).read_text("utf-8"))
        return {
            kind: {name: digest for name, digest in files.items() if name == Path(name).name}
            for kind, files in stored.items()
        }
    except (OSError, ValueError, AttributeError):
        return {}


def _is_ours(path: Path, written: dict[str, str]) -> bool:
    return path.is_file() and not path.is_symlink() and written.get(path.name) == _digest(path)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
