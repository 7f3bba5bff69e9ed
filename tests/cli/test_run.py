import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import ca_evac
from ca_evac import InputError
from ca_evac.cli.application import application
from ca_evac.output import limits
from ca_evac.output.saving import comparison_file_names
from ca_evac.scenario.sketch import room
from ca_evac.studies import ensemble


@pytest.fixture
def call(draw, tmp_path, monkeypatch):
    picture = str(draw(room(6, 4, 1))["source"])
    monkeypatch.chdir(tmp_path)

    def invoke(command, *options):
        crowd = ["--scale", "0.05", "--people", "20", "--runs", "2"]
        return CliRunner().invoke(
            application(), [command, picture, *crowd, *options], catch_exceptions=False
        )

    return invoke


def test_the_answer_comes_first_and_the_files_last(call):
    text = call("run", "--no-report").stdout
    assert re.match(r"Movement time: \d+\.\d s on average", text)
    assert "SFPE hand calculation" in text
    assert "Cut-off floor: 0 m2" in text
    assert text.endswith("Results: plan0-results\n")


@pytest.mark.parametrize(
    ("command", "key"), [("run", "evacuation_time_s"), ("compare", "difference_s")]
)
def test_json_is_the_summary_alone(call, tmp_path, command, key):
    printed = call(command, "--json")
    assert (printed.exit_code, "mean" in json.loads(printed.stdout)[key]) == (0, True)
    assert [path.name for path in tmp_path.iterdir()] == ["plan0.png"]
    late = call(command, "--json", "--time-limit", "3", "--out", "out")
    assert (late.exit_code, json.loads(late.stdout)[key]) == (3, None)
    assert late.stdout == (tmp_path / "out" / "summary.json").read_text()


def test_compare_gives_a_verdict_and_a_report(call, tmp_path):
    verdict = call("compare", "--out", "out").stdout.splitlines()[0]
    assert "models" in verdict
    assert verdict in (tmp_path / "out" / "report.html").read_text("utf-8")
    names = comparison_file_names(ca_evac.load(tmp_path / "out" / "scenario.toml"), True)
    assert {p.name for p in (tmp_path / "out").glob("[a-z]*")} == set(names)


def test_refusals_come_before_the_work(call, tmp_path, monkeypatch):
    monkeypatch.setattr(ensemble, "run_ensemble", None)
    monkeypatch.setattr(limits, "MOST_ROWS", 10)
    (tmp_path / "report.html").write_text("mine")
    for arguments, message in (
        (("run", "--trajectories"), "the limit is 10"),
        (("run", "--trajectories", "--json"), "needs --out"),
        (("run", "--out", "."), "not written by"),
        (("compare", "--model", "ca"), "both models"),
    ):
        with pytest.raises(InputError, match=message):
            call(*arguments)


def test_trajectories_that_turn_out_too_large_cost_no_other_result(call, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "rows", lambda result: 1e9)
    with pytest.raises(InputError, match="other results were written"):
        call("run", "--trajectories", "--no-report", "--out", "out")
    assert (tmp_path / "out" / "people.csv").exists()


_COMMAND = """
import signal, threading, time
from ca_evac.cli import main
from ca_evac.cli.commands import examples
def press():
    signal.raise_signal(signal.SIGINT)
class Swallows:
    def __del__(self):
        press()
def wraps():
    try:
        press()
    except KeyboardInterrupt:
        raise SystemError
def work():
    {}
work.__name__, examples.examples = "examples", work
main()
"""


@pytest.mark.parametrize(
    ("work", "status", "message"),
    [
        ("threading.Thread(target=time.sleep, args=[99]).start(); press()", 130, "Interrupted"),
        ("Swallows(); [time.sleep(0.01) for _ in range(9999)]", 130, "Interrupted"),
        ("wraps()", 130, "Interrupted"),
        ("raise MemoryError", 2, "not enough memory"),
    ],
)
def test_ctrl_c_and_lack_of_memory_end_plainly(work, status, message):
    command = [sys.executable, "-c", _COMMAND.format(work), "examples"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == status
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_the_version_is_shown():
    assert re.fullmatch(r"ca-evac \d\S+\n", CliRunner().invoke(application(), ["--version"]).stdout)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_behind_standard_output_is_explained():
    command = [sys.executable, "-c", "from ca_evac.cli import main; main()", "--version"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "Make room" in done.stderr
