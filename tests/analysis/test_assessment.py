import pytest

import ca_evac
from ca_evac.output.terminal import run_text
from ca_evac.scenario.sketch import room

STATED = {"people": 20, "detection": 30, "pre_movement": 10, "aset": 300}


@pytest.fixture
def plan(draw):
    return draw(room(6, 5, 1))


def test_rset_is_the_sum_of_its_parts_and_the_verdict_follows_its_interval(plan):
    result = ca_evac.run(**plan, **STATED)
    found = result.assessment
    assert found.rset_s == pytest.approx(30 + result.evacuation_time.p95)
    assert found.rset_s == pytest.approx(30 + 10 + found.movement_s)
    assert (found.verdict, found.margin_s) == ("passes", 300 - found.rset_s)
    assert "Passes: RSET is" in run_text(result)
    close = (found.rset_s + found.rset_high_s) / 2
    for aset, verdict in ((close, "open"), (found.rset_low_s - 1, "fails")):
        assert ca_evac.run(**plan, **STATED | {"aset": aset}).assessment.verdict == verdict


def test_too_few_runs_never_pass(plan):
    assert ca_evac.run(**plan, **STATED, runs=20).assessment.verdict == "open"


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"calibration": "lab"}, "not design"),
        ({"hardness": 0}, "hardness"),
        ({"detection": None}, "no detection"),
        ({"pre_movement": None}, "no pre-movement"),
        ({"time_limit": 12}, "not everyone"),
        (
            {
                "pre_movement": None,
                "groups": [
                    {"name": "a", "people": 5, "pre_movement": 0},
                    {"name": "b", "people": 5},
                ],
            },
            "stated for b ",
        ),
    ],
)
def test_a_verdict_needs_everything_stated(plan, change, why):
    found = ca_evac.run(**plan, **STATED | change, runs=3).assessment
    assert (found.verdict, found.margin_s) == (None, None)
    assert why in " ".join(found.withheld)


def test_convergence_adds_runs_and_is_repeatable(plan, tmp_path):
    result = ca_evac.run(**plan, people=10, converge=True, jobs=2)
    time = result.evacuation_time
    assert result.converged
    assert len(result.runs) > 100
    assert 0.98 * time.p95 <= time.p95_low <= time.p95_high <= 1.02 * time.p95
    folder = ca_evac.save(result, tmp_path / "out", report=False)
    assert ca_evac.run(folder / "scenario.toml", jobs=1).evacuation_time == time


@pytest.mark.parametrize(("people", "expected"), [(20, True), (250, False)])
def test_it_says_when_the_last_starter_sets_the_time(draw, people, expected):
    result = ca_evac.run(**draw(room(12, 10, 1)), people=people, pre_movement="office", runs=10)
    assert ca_evac.summary(result)["set_by_last_starter"] is expected
