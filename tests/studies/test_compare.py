from dataclasses import replace

import numpy as np
import pytest

import ca_evac
from ca_evac.output.summary import comparison_summary, to_json
from ca_evac.output.wording import verdict
from ca_evac.scenario.sketch import room
from ca_evac.studies.compare import Comparison, compare


def test_both_models_get_the_same_crowds_on_one_plan(draw):
    keys = draw(room(6, 4, 1)) | {"people": 20, "runs": 2, "pre_movement": "office"}
    found = compare(**keys)
    assert found.ca.plan is found.sfm.plan
    for ca, sfm in zip(found.ca.runs, found.sfm.runs, strict=True):
        for name in ("start_x", "start_y", "speed", "start_time"):
            assert np.array_equal(getattr(ca, name), getattr(sfm, name))
        assert not np.array_equal(ca.exit_time, sfm.exit_time)
    assert found.ca.evacuation_time == ca_evac.run(**keys).evacuation_time


def stretched(keys, factors, wait=0):
    """The automaton against itself, with each run's movement stretched."""
    ca = ca_evac.run(**keys, people=40, runs=len(factors), pre_movement=wait, maps=True)
    runs = [
        replace(run, exit_time=wait + (run.exit_time - wait) * factor)
        for run, factor in zip(ca.runs, factors, strict=True)
    ]
    return Comparison(ca, replace(ca, runs=runs))


@pytest.mark.parametrize(
    ("factors", "wait", "expected"),
    [
        ((1.04, 1.05, 1.06), 0, "agree"),
        ((0.79, 0.8, 0.81), 0, "differ"),
        ((1.29, 1.3, 1.31), 600, "differ"),
        ((0.7, 1, 1.3), 0, "undecided"),
        ((1.0,), 0, "undecided"),
    ],
)
def test_the_verdict(draw, factors, wait, expected):
    found = stretched(draw(room(6, 4, 1)), factors, wait)
    assert f'"verdict": "{expected}"' in to_json(comparison_summary(found))
    assert found.difference.mean / found.movement_s == pytest.approx(np.mean(factors) - 1, abs=0.02)


def test_a_difference_has_a_place_and_noise_is_called_noise(draw):
    keys = draw(room(6, 4, 1))
    assert "social force model finishes at exit E1" in verdict(stretched(keys, (1.3, 1.31)))[2]
    assert "which is noise" in verdict(stretched(keys, (0.7, 1, 1.3)))[1]
