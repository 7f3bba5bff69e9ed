import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from ca_evac.cli.application import application
from ca_evac.errors import InputError
from ca_evac.scenario.sketch import room
from ca_evac.verification import rimea
from ca_evac.verification.cases import Outcome
from ca_evac.verification.reporting import BEGIN, END


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(
        application(), ["verify", *words], catch_exceptions=False
    )


def test_json_is_the_summary_alone_and_writes_nothing(command, tmp_path):
    done = command("rimea", "--case", "1", "--model", "sfm", "--json")
    (case,) = json.loads(done.stdout)["cases"]
    assert (done.exit_code, case["name"], case["model"]) == (0, "rimea-1", "sfm")
    assert case["passed"] is True
    assert "26 to 34 s" in case["criterion"]
    assert case["measured"].startswith("30.")
    assert "1/1" in done.stderr
    assert not list(tmp_path.iterdir())


def test_the_report_has_each_case_with_its_plan_and_plot(command, tmp_path):
    done = command("--case", "rimea-5", "--case", "imo-5", "--model", "ca")
    page = (tmp_path / "verify-results" / "report.html").read_text("utf-8")
    assert "2 of 2 passed" in done.stdout
    assert "1/1" in done.stderr  # the two are one test
    assert page.count("data:image/png") == 4
    assert "tolerance: ours" in page


def test_somebody_left_inside_fails_the_case_and_the_command(command, tmp_path, monkeypatch):
    def too_short(lab):
        return Outcome(
            f"{lab.mean_time(lab.prepare(room(8, 5, 1), people=50, time_limit=5), 1)}", True
        )

    case = replace(rimea.SUITE.cases[0], measure=too_short)
    monkeypatch.setattr(rimea, "SUITE", rimea.SUITE._replace(cases=[case]))
    (page := tmp_path / "page.md").write_text(f"before\n{BEGIN}\nstale\n{END}\nafter\n")
    done = command("rimea", "--table", "page.md", "--no-report")
    assert done.exit_code == 1
    assert "of 50 stayed inside (out of time)" in done.stdout
    text = page.read_text("utf-8")
    assert text.startswith(f"before\n{BEGIN}\n0 of 2 passed")
    assert text.endswith(f"{END}\nafter\n")
    assert (text.count("**Fail**"), "stale" in text) == (2, False)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["rimia"], "The suites are experiments, imo"),
        (["imo", "--case", "13"], "There are imo-1, "),
        (["--model", "both"], "must be ca or sfm"),
        (["--case", "rimea-4", "--quick"], "No case fits"),
        (["--table", "missing.md"], "cannot be read"),
        (["--table", "mine/report.html"], "has no place for it"),
        (["--out", "mine"], "was not written by ca-evac"),
    ],
)
def test_bad_input_is_refused_and_loses_nothing(command, tmp_path, words, message):
    (tmp_path / "mine").mkdir()
    (own := tmp_path / "mine" / "report.html").write_text("my own")
    with pytest.raises(InputError, match=message):
        command(*words)
    assert own.read_text() == "my own"
