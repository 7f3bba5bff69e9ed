"""The built wheel works on its own, away from the checkout."""

import json
import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

import ca_evac
from ca_evac.errors import MissingExtraError

ROOT = Path(__file__).parents[1]


def test_the_wheel_runs_the_main_job_and_writes_nothing_into_itself(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    zipfile.ZipFile(wheel).extractall(site)
    installed = sorted(site.rglob("*"))
    for path in installed:
        path.chmod(0o555)
    program = "import ca_evac.cli as cli; assert cli.__file__.startswith(%r); cli.main()"
    subprocess.run(
        [sys.executable, "-B", "-c", program % str(site), "run", "room", "--runs", "4"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        check=True,
    )
    assert json.loads((tmp_path / "room-results/summary.json").read_text())["people"] == 200
    assert (tmp_path / "room-results/report.html").stat().st_size > 50_000
    assert sorted(site.rglob("*")) == installed
    for path in installed:
        path.chmod(0o755)


def test_the_extra_all_holds_every_optional_part():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    parts = set(extras["all"][0].removeprefix("ca-evac[").removesuffix("]").split(","))
    assert parts == set(extras) - {"all", "test", "dev", "bench"}


def test_a_missing_extra_gives_the_command_that_installs_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    (tmp_path / "plan.pdf").write_bytes(b"%PDF-1.4\n")
    with pytest.raises(MissingExtraError, match=r'pip install "\.\[pdf\]"'):
        ca_evac.check(tmp_path / "plan.pdf", drawing_scale=100)


@pytest.mark.parametrize("name", ca_evac.__all__)
def test_every_public_name_can_be_imported(name):
    assert getattr(ca_evac, name).__name__ == name
