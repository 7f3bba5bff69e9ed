import errno
import json
from pathlib import Path

import pytest

from ca_evac import InputError
from ca_evac.store import guard, replacing, unused_folder
from ca_evac.store.folder import MANIFEST


def write(folder, kind="run", **files):
    with replacing(folder, kind) as new:
        for name, text in files.items():
            (new / name).write_text(text)


def contents(folder):
    return {p.name: p.is_file() and p.read_text() for p in folder.iterdir() if p.name != MANIFEST}


def test_new_results_displace_all_earlier_ones_and_nothing_else(tmp_path):
    (tmp_path / "notes").write_text("mine")
    write(tmp_path, a="1", stale="1")
    write(tmp_path, a="2")
    assert contents(tmp_path) == {"notes": "mine", "a": "2"}


@pytest.mark.parametrize(
    ("error", "seen"),
    [
        (RuntimeError(), RuntimeError),
        (KeyboardInterrupt(), KeyboardInterrupt),
        (OSError(errno.ENOSPC, "No space left on device"), InputError),
    ],
)
def test_a_failed_write_leaves_no_trace(tmp_path, error, seen):
    write(tmp_path, a="1")
    for folder in (tmp_path, tmp_path / "fresh"):
        with pytest.raises(seen), replacing(folder, "run") as new:
            (new / "a").write_text("half")
            raise error
    assert contents(tmp_path) == {"a": "1"}


def failing_moves(monkeypatch, failing, error):
    move, calls = Path.replace, iter(range(100))

    def replace(source, target):
        if next(calls) in failing:
            raise error
        return move(source, target)

    monkeypatch.setattr(Path, "replace", replace)


@pytest.mark.parametrize("step", range(5))
def test_an_interrupt_at_any_move_brings_the_earlier_results_back(tmp_path, monkeypatch, step):
    write(tmp_path, a="1", b="1")
    failing_moves(monkeypatch, [step], KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, a="2", c="2")
    assert contents(tmp_path) == {"a": "1", "b": "1"}
    guard(tmp_path, "run", ["a", "b"])


def test_earlier_results_survive_even_if_they_cannot_be_put_back(tmp_path, monkeypatch):
    write(tmp_path, a="1")
    failing_moves(monkeypatch, range(1, 100), OSError(errno.EIO, "Input/output error"))
    with pytest.raises(InputError, match="Input/output"):
        write(tmp_path, a="2")
    assert [path.read_text() for path in tmp_path.rglob("a")] == ["1"]


def test_foreign_edited_and_other_commands_files_are_not_overwritten(tmp_path):
    write(tmp_path, edited="1")
    write(tmp_path, "compare", theirs="1")
    (tmp_path / "edited").write_text("mine")
    (tmp_path / "foreign").write_text("mine")
    before = contents(tmp_path)
    for name, why in (("foreign", "not written by"), ("edited", "changed"), ("theirs", "compare")):
        with pytest.raises(InputError, match=why):
            guard(tmp_path, "run", [name])
        with pytest.raises(InputError, match=why):
            write(tmp_path, **{name: "2"})
    write(tmp_path, other="2")
    assert contents(tmp_path) == before | {"other": "2"}


@pytest.mark.parametrize("manifest", ["{", "[]", json.dumps({"run": 3})])
def test_a_damaged_manifest_owns_nothing(tmp_path, manifest):
    write(tmp_path, a="1")
    (tmp_path / MANIFEST).write_text(manifest)
    with pytest.raises(InputError, match="not written by"):
        guard(tmp_path, "run", ["a"])


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="not a folder"):
        guard(tmp_path / "file" / "below", "run", [])


def test_default_folders_are_numbered(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unused_folder("hall").mkdir()
    assert unused_folder("hall") == Path("hall-results-2")
