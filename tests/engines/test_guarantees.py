"""The rules that no result may break, on random plans."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ca_evac
from ca_evac.analysis.flows import last_out
from ca_evac.analysis.statistics import difference
from ca_evac.output.summary import summary
from ca_evac.scenario.sketch import room
from ca_evac.verification.data import DESIGN_FLOW
from tests.engines.paths import crosses_a_wall
from tests.engines.random_plans import buildings

pytestmark = pytest.mark.parametrize("model", ["ca", "sfm"])


@given(
    sketch=buildings(),
    people=st.integers(1, 50),
    speed=st.none() | st.floats(0.4, 7),
    calibration=st.sampled_from(["design", "lab"]),
    pre_movement=st.sampled_from([None, None, 5, "office"]),
)
def test_everybody_is_out_or_sealed_in_and_nobody_crosses_a_wall(
    draw, model, sketch, people, speed, calibration, pre_movement
):
    behaviour = {"speed": speed, "calibration": calibration, "pre_movement": pre_movement}
    result = ca_evac.run(**draw(sketch), people=people, runs=2, model=model, **behaviour)
    for run in result.runs:
        distance = result.setup.routes.distance[0][result.plan.pixel(run.start_x, run.start_y)]
        assert np.array_equal(run.exit >= 0, np.isfinite(distance))
        assert np.sum(run.exit >= 0) + len(run.stayed_at) == people
        assert run.ending == ("trapped" if len(run.stayed_at) else "empty")
    assert (result.evacuation_time is None) == any(len(run.stayed_at) for run in result.runs)
    assert not crosses_a_wall(result)


@settings(max_examples=8)
@given(sketch=buildings(sealed=False), limit=st.floats(0.5, 12))
def test_a_time_limit_is_never_an_evacuation_time(draw, model, sketch, limit):
    result = ca_evac.run(**draw(sketch), people=50, runs=2, model=model, time_limit=limit)
    assert summary(result)["evacuation_time_s"] is summary(result)["mean_exit_time_s"] is None
    for run in result.runs:
        assert run.ending == "out of time"
        assert not (run.exit_time > limit).any()


@settings(max_examples=6)
@given(sketch=buildings(sealed=False), angle=st.integers(0, 359))
def test_the_answer_belongs_to_the_building(draw, model, sketch, angle):
    left, bottom, _, top = sketch.exits[0]
    beyond = replace(
        sketch,
        floor=(*sketch.floor, (left - 0.3, bottom, 0, top)),
        exits=((left - 0.5, bottom, left - 0.3, top),),
    )
    copies = (draw(sketch, 0.02), draw(replace(sketch, angle=angle), 0.03), draw(beyond, 0.025))
    times = [ca_evac.run(**c, people=60, runs=16, model=model).evacuation_time.mean for c in copies]
    assert max(times) < 1.12 * min(times)


@settings(max_examples=8)
@given(sketch=buildings(sealed=False))
def test_defaults_are_no_faster_than_the_exit_allows(draw, model, sketch):
    result = ca_evac.run(**draw(sketch), people=60, runs=4, model=model)
    width = sketch.exits[0][3] - sketch.exits[0][1]
    assert result.evacuation_time.mean > 0.95 * 59 / (DESIGN_FLOW[1] * width)
    assert not summary(result)["includes_pre_movement"]


def test_noise_is_called_noise_and_a_second_exit_a_gain(draw, model):
    one = room(8, 8, 1)
    two = replace(one, exits=(*one.exits, (3.5, 8, 4.5, 8.2)))
    times = last_out(ca_evac.run(**draw(one), people=40, runs=160, model=model).runs)
    verdicts = [difference(a, again).detectable for a, again in times.reshape(10, 2, 8)]
    assert sum(verdicts) <= 2
    better = last_out(ca_evac.run(**draw(two), people=40, runs=8, model=model).runs)
    assert difference(times[:8], better).high < -8


def test_a_run_depends_on_the_seed_and_its_number_alone(draw, model):
    plan = draw(room(8, 5, 1)) | {"people": 40, "model": model}

    def times(**settings):
        return np.array([run.exit_time for run in ca_evac.run(**plan, **settings).runs])

    assert np.array_equal(times(runs=6, jobs=1)[:4], times(runs=4, jobs=3, maps=True))
    assert not np.array_equal(times(runs=2, seed=2), times(runs=2, seed=3))
    assert len(np.unique(times(runs=10), axis=0)) == 10
