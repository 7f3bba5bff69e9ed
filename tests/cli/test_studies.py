import csv
import json

import pytest
from typer.testing import CliRunner

from ca_evac import InputError, load
from ca_evac.cli.application import application
from ca_evac.cli.studying import listed
from ca_evac.output.studies import saving
from ca_evac.scenario.sketch import room
from ca_evac.store import journal

NAME = "=<b>$x^$"
ONE_PILLAR = "--sizes 0.5 --distances 1,1.5 --offsets 0 --calibration design --speed 1.3"
COMMANDS = {
    "diff": "diff a.toml b.toml",
    "obstacle": f"obstacle a.toml {ONE_PILLAR}",
    "sweep": "sweep b.toml --vary people=20,30 --close-each",
    "advise": "advise a.toml --candidates 3",
}


@pytest.fixture
def call(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(journal, "folder", lambda: tmp_path / "journals")
    room(6, 5, 1).image(0.05).save("room.png")
    text = f'picture = "room.png"\nscale = 0.05\npeople = 30\nruns = 4\nname = "{NAME}"\n'
    text += f'[[exits]]\nname = "{NAME}"\nat = [80, 122]\n'
    (tmp_path / "a.toml").write_text(text)
    (tmp_path / "b.toml").write_text(text + "[[exits]]\nline = [60, 20, 90, 20]\n")
    return lambda line: CliRunner().invoke(application(), line.split(), catch_exceptions=False)


@pytest.mark.parametrize("kind", COMMANDS)
def test_each_study_writes_its_files(call, tmp_path, kind):
    done = call(COMMANDS[kind])
    folder = tmp_path / f"room-{kind}-results"
    assert done.exit_code == 0
    assert {path.name for path in folder.glob("[!.]*")} == set(saving.file_names(kind, True))
    summary = json.loads((folder / "summary.json").read_text())
    assert done.stdout.startswith(summary["answer"][:30])
    rows = list(csv.DictReader((folder / "variants.csv").read_text().splitlines()))
    assert [row["verdict"] for row in rows] == [row["verdict"] for row in summary["variants"]]
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    assert len((folder / "runs.csv").read_text().splitlines()) == 1 + 4 * len(rows)
    assert "<b>" not in (folder / "report.html").read_text("utf-8")
    assert not list((tmp_path / "journals").iterdir())
    if kind == "advise":
        assert len(load(folder / "best.toml").exits) == 2


@pytest.mark.parametrize("kind", COMMANDS)
@pytest.mark.parametrize(("options", "status"), [("--runs 1", 0), ("--time-limit 3", 3)])
def test_one_run_or_no_time_is_still_reported(call, tmp_path, kind, options, status):
    assert call(f"{COMMANDS[kind]} {options} --out here").exit_code == status
    summary = json.loads((tmp_path / "here/summary.json").read_text())
    assert not {row["verdict"] for row in summary["variants"]} & {"faster", "slower"}


def test_diff_as_json(call, tmp_path):
    found = json.loads(call("diff a.toml b.toml --json").stdout)["difference_s"]
    assert found["low"] < found["mean"] < found["high"] < 0
    assert not list(tmp_path.glob("*results"))


def test_runs_outlast_a_failure_to_save(call, monkeypatch):
    with monkeypatch.context() as full:
        full.setattr(saving, "write_runs", lambda *_: open("no/such/folder", "w"))  # noqa: PTH123, SIM115
        with pytest.raises(InputError, match="could not be written"):
            call(COMMANDS["sweep"])
    assert json.loads(call(f"{COMMANDS['sweep']} --json").stdout)["runs_made"] == 0


def test_a_study_in_which_nothing_can_run_is_bad_input(call):
    with pytest.raises(InputError, match="only exit"):
        call("sweep a.toml --close-each --no-report")


def test_lists_and_ranges():
    assert listed("--x", "0.1:0.3:0.1, 5,office,true") == [0.1, 0.2, 0.3, 5, "office", True]
    for text in ("1,,2", "1:2:0", "2:1:1", "a:b:c", "0:1e9:1", "nan:1:1"):
        with pytest.raises(InputError, match="--x"):
            listed("--x", text)
