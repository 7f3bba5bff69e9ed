"""An open scenario: its history, and the files that it may be saved to."""

import os
import re
import shlex
import shutil
import tempfile
from filecmp import cmp as same_bytes
from itertools import count
from pathlib import Path

from ca_evac.editor.floors import floors_of, with_floor
from ca_evac.editor.originals import original
from ca_evac.errors import InputError
from ca_evac.scenario import Scenario, examples, to_toml

_FILE_NAME = re.compile(r"[^./\\:\x00-\x1f][^/\\:\x00-\x1f]*")


class Document:
    def __init__(self, scenario: Scenario, file: Path | None = None, uploaded: bool = False):
        """`file` is the scenario file that was opened. An `uploaded` picture is a passing copy."""
        _require_pictures(scenario)
        self.history, self.position, self.saved = [scenario], 0, scenario
        self.uploaded, self.folder = uploaded, Path.cwd()
        self.ours: dict[Path, bytes] = {}  # as they were opened or last saved
        self.name = _unused(self.folder / f"{(file or scenario.picture).stem}.toml").name
        if file and not _is_bundled(file) and os.access((file := file.resolve()).parent, os.W_OK):
            self.folder, self.ours[file] = file.parent, file.read_bytes()
            has_comments = re.search(rb"(^|\s)#", self.ours[file])  # which saving would drop
            self.name = (_unused(file) if has_comments else file).name

    @property
    def scenario(self) -> Scenario:
        return self.history[self.position]

    @property
    def unsaved(self) -> bool:
        return self.scenario != self.saved

    def change(self, scenario: Scenario) -> None:
        if scenario != self.scenario:
            _require_pictures(scenario)
            self.position += 1
            self.history[self.position :] = [scenario]

    def step(self, steps: int) -> None:
        """Undo, or redo."""
        self.position = min(max(self.position + steps, 0), len(self.history) - 1)

    def save(self, name: str) -> str:
        """Write the scenario into the folder, and return the command that gives the same answer."""
        if not _FILE_NAME.fullmatch(name := name.strip()):
            raise InputError(f"{name!r} is not a file name. Give a name without a folder.")
        path = self.folder / (name if name.lower().endswith(".toml") else f"{name}.toml")
        try:
            self._require_ours(path)
            text = to_toml(self._with_lasting_pictures(), self.folder).encode()
            _write(path, text)
        except OSError as error:
            raise InputError(
                f"{path} could not be written ({error.strerror}). Your edits are kept. Make room, "
                "or give another name."
            ) from None
        self.ours[path], self.name, self.saved = text, path.name, self.scenario
        model = " --model ca" * (self.scenario.model != "ca")
        return f"ca-evac run {shlex.quote(str(path))}{model}"

    def _require_ours(self, path: Path) -> None:
        if os.path.lexists(path) and path not in self.ours:
            raise InputError(f"{path.name} is there already, and is kept. Give another name.")
        if path.exists() and path.read_bytes() != self.ours[path]:
            raise InputError(
                f"{path.name} has been changed by something else, and is kept. Give another name."
            )

    def _with_lasting_pictures(self) -> Scenario:
        """A picture that was dropped in or is bundled is copied to beside the scenario."""
        scenario = self.scenario
        for number, floor in enumerate(floors_of(scenario)):
            if self.uploaded or _is_bundled(floor.picture):
                copy = _unused(self.folder / floor.picture.name, or_same_as=floor.picture)
                if not copy.exists():
                    _write(copy, floor.picture.read_bytes())
                scenario = with_floor(scenario, number, picture=copy)
        return scenario


def _require_pictures(scenario: Scenario) -> None:
    for floor in floors_of(scenario):
        original(floor)


def _is_bundled(path: Path) -> bool:
    return any(path.resolve().parent == each.resolve().parent for each in examples().values())


def _unused(path: Path, or_same_as: Path | None = None) -> Path:
    """`path`, numbered if it is taken."""

    def will_do(candidate: Path) -> bool:
        if or_same_as and candidate.is_file():
            return same_bytes(candidate, or_same_as, shallow=False)
        return not os.path.lexists(candidate)

    return next(filter(will_do, (path.with_stem(path.stem + f"-{k}" * (k > 1)) for k in count(1))))


def _write(path: Path, content: bytes) -> None:
    """Whole, or not at all."""
    with tempfile.TemporaryDirectory(prefix=".ca-evac-", dir=path.parent) as scratch:
        (new := Path(scratch, "new")).write_bytes(content)
        if path.exists():
            shutil.copymode(path, new)
        new.replace(path)
