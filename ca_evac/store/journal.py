"""What a study has measured so far, kept on disk so that it can go on after an interruption."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ca_evac.jit import cache_folder
from ca_evac.store.fingerprint import digest

_KEPT_S = 30 * 86_400


def folder() -> Path:
    return cache_folder() / "studies"


class Journal:
    """Entries that are only ever added, one to a line. A torn or altered line is passed over.

    It lives in the cache, so a study finds it whatever its results folder is called.
    """

    def __init__(self, name: str) -> None:
        self.path = folder() / f"{name}.jsonl"
        self.trouble: str | None = None  # why entries could not be stored
        for other in self.path.parent.glob("*.jsonl"):
            with suppress(OSError):
                if other.stat().st_mtime < time.time() - _KEPT_S:
                    other.unlink()

    def read(self) -> Iterator[Any]:
        with suppress(OSError), self.path.open("rb") as file:
            for line in file:
                with suppress(ValueError):
                    check, text = line.decode().strip().split(" ", 1)
                    if check == digest(text):
                        yield json.loads(text)

    def add(self, entry: object) -> None:
        text = json.dumps(entry)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab", buffering=0) as file:
                file.write(f"\n{digest(text)} {text}\n".encode())
        except OSError as error:
            self.trouble = f"{self.path.parent}: {error.strerror}"

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
