import errno
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from ca_evac import jit

SOURCE = """
from ca_evac.jit import kernel, rule

@rule
def times(x, factor={factor}):
    return factor * x

@kernel
def scaled(x):
    return times(x)

@kernel
def left_of(pair):
    return pair.left

@kernel
def filled(count):
    return np.full(count, times(1))
"""


@pytest.fixture
def kernels(tmp_path, monkeypatch):
    """The cache's folder of kernels, which starts empty."""
    monkeypatch.setenv("CA_EVAC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "kernels"


@pytest.fixture
def release(tmp_path, kernels, monkeypatch):
    """Imports a module of kernels afresh, as a new process would."""

    def load(factor=2):
        path = tmp_path / f"release{factor}" / "sample.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text("import numpy as np" + SOURCE.format(factor=factor))
        spec = importlib.util.spec_from_file_location("sample", path)
        monkeypatch.setitem(sys.modules, "sample", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return module

    return load


def call(function, *arguments):
    """What it returns, and whether it had to be compiled."""
    notices = []
    with jit.on_compiling(lambda: notices.append(1)):
        return function(*arguments), bool(notices)


def start(code, folder):
    command = [sys.executable, "-B", "-c", code]
    environment = os.environ | {"PYTHONPATH": str(Path(jit.__file__).parents[1])}
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)


def output(process):
    text, _ = process.communicate()
    assert process.returncode == 0
    return text.strip()


def test_a_kernel_is_compiled_once_and_nothing_is_written_beside_it(release, tmp_path):
    assert call(release().scaled, 3) == (6, True)
    assert call(release().scaled, 3) == (6, False)
    assert not list((tmp_path / "release2").rglob("*.nb?"))


def test_python_can_call_a_rule_that_a_kernel_uses(release):
    module = release()
    assert (module.scaled(3), module.times(3), module.times(3, factor=5)) == (6, 6, 15)


def test_changed_code_is_compiled_again(release):
    assert release(2).scaled(3) == 6
    assert call(release(5).scaled, 3) == (15, True)


def test_reordered_fields_are_compiled_again(release):
    for fields in (("left", "right"), ("right", "left")):
        pair = NamedTuple("Pair", [(name, int) for name in fields])
        assert release().left_of(pair(left=1, right=2)) == 1


@pytest.mark.parametrize("line", ["from ca_evac.part import N", "from ca_evac import (\npart,\n)"])
def test_a_change_in_an_imported_file_counts(tmp_path, kernels, line):
    package = tmp_path / "ca_evac"
    package.mkdir()
    shutil.copy(jit.__file__, package)
    (package / "__init__.py").touch()
    value = "N" if line.endswith("N") else "part.N"
    (package / "whole.py").write_text(
        f"from ca_evac.jit import kernel\n{line}\n@kernel\ndef get():\n    return {value}"
    )
    for number in ("1", "22"):
        (package / "part.py").write_text(f"N = {number}")
        assert output(start("from ca_evac.whole import get; print(get())", tmp_path)) == number


def test_a_damaged_file_is_replaced(release, kernels):
    release().scaled(3)
    (path,) = kernels.iterdir()
    path.write_bytes(path.read_bytes()[:-9])
    assert call(release().scaled, 3) == (6, True)
    assert call(release().scaled, 3) == (6, False)


def test_a_read_only_cache_is_still_read(release, kernels, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    release().scaled(3)
    monkeypatch.setattr(Path, "write_bytes", refuse)
    monkeypatch.setattr(os, "utime", refuse)
    assert call(release().scaled, 3) == (6, False)
    assert call(release().scaled, 0.25) == (0.5, True)
    assert len(list(kernels.iterdir())) == 1


def test_kernels_run_where_no_cache_can_be_made(release, kernels):
    kernels.parent.write_text("a file")
    assert release().scaled(3) == 6


def test_what_was_used_longest_ago_is_dropped(release, kernels, monkeypatch):
    for factor in (2, 3):
        release(factor).scaled(1)
    size = sum(path.stat().st_size for path in kernels.iterdir())
    for path in kernels.iterdir():
        os.utime(path, (0, 0))
    monkeypatch.setattr(jit, "MOST_CACHED_BYTES", 1.2 * size)
    release(2).scaled(1)
    release(4).scaled(1)
    assert [call(release(factor).scaled, 1)[1] for factor in (2, 4, 3)] == [False, False, True]


def test_processes_that_compile_at_once_leave_a_whole_cache(release, tmp_path, kernels):
    module, folder = release(), tmp_path / "release2"
    values = ("3", "0.25", "3")
    racing = [start(f"import sample; print(sample.scaled({value}))", folder) for value in values]
    assert [output(process) for process in racing] == ["6", "0.5", "6"]
    assert [call(module.scaled, value) for value in (3, 0.25)] == [(6, False), (0.5, False)]
    assert len(list(kernels.iterdir())) == 2


def test_a_cached_kernel_allocates_without_the_compiler(release, tmp_path):
    np.testing.assert_array_equal(release().filled(2), [2, 2])
    code = "import sample, sys; print(sample.filled(2), 'numba.np.linalg' in sys.modules)"
    assert output(start(code, tmp_path / "release2")) == "[2 2] False"
