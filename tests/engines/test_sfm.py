import re
from dataclasses import replace

import numpy as np
import pytest

import ca_evac
from ca_evac.engines import simulate, with_threads
from ca_evac.engines.sfm import forces
from ca_evac.engines.sfm.bench import SIZE
from ca_evac.engines.sfm.parameters import CALIBRATIONS
from ca_evac.scenario.sketch import Sketch, passage, room
from ca_evac.studies.preparation import inspect, set_up
from tests.engines.paths import crosses_a_wall
from tests.engines.test_movement import evacuate_from


@pytest.mark.parametrize("overlap", [-0.3, -0.05, 0.0, 0.04])
def test_the_forces_are_helbings(overlap):
    paper, slide = CALIBRATIONS["paper"], 0.3
    push, drag = forces.contact(paper, paper.strength, overlap, slide, 1e-4)
    g = max(overlap, 0)
    assert push == pytest.approx(2000 * np.exp(overlap / 0.08) + 1.2e5 * g, rel=2e-3)
    assert drag == pytest.approx(2.4e5 * g * slide, rel=1e-5)


def test_thepair_forces_are_vector_instructions():
    compiled = forces.pair_forces._for_python
    compiled(CALIBRATIONS["design"], 0.1, np.zeros(SIZE, np.float32))
    assert re.search(r"llvm\.sqrt\.v\d+f32", compiled.inspect_llvm(compiled.signatures[0]))


@pytest.mark.parametrize("calibration", ["design", "lab"])
def test_halving_the_time_step_moves_the_time_by_under_two_per_cent(draw, calibration):
    settings = draw(passage(1.2, 1, 8, 8)) | {"people": 100, "runs": 24, "model": "sfm"}
    whole, half = (
        ca_evac.run(**settings, calibration=calibration, time_step=step).evacuation_time.mean
        for step in (None, CALIBRATIONS[calibration].time_step / 2)
    )
    assert half == pytest.approx(whole, rel=0.02)


def test_people_on_one_point_or_against_a_wall_get_out(draw):
    sketch = room(6, 6, 1)
    setup = set_up(inspect(ca_evac.load(**draw(sketch), people=1, model="sfm")))
    points = [sketch.place(3, 3)] * 3 + [sketch.place(0.22, 5.78)]
    assert evacuate_from(setup, points).max() < 12


def test_a_step_ten_times_too_long_stays_finite_and_inside(draw):
    plan = draw(passage(1, 0.05, 6, 6)) | {"people": 100, "runs": 1, "time_limit": 20}
    result = ca_evac.run(**plan, model="sfm", calibration="paper")
    clumsy = result.setup.engine.parameters._replace(time_step=0.1)
    result.setup = replace(result.setup, engine=replace(result.setup.engine, parameters=clumsy))
    paths = result.trajectories()
    steps = np.hypot(np.diff(paths.x), np.diff(paths.y))[np.diff(paths.person) == 0]
    assert steps.max() < 0.4
    assert not crosses_a_wall(result)


@pytest.mark.parametrize("exits", [[], [{"name": "E1", "flow_limit": 3}]])
def test_one_run_on_several_threads_is_the_run_on_one(draw, exits):
    plan = draw(room(60, 50, 10), 0.1) | {"people": 6500, "time_limit": 8, "exits": exits}
    setup = set_up(inspect(ca_evac.load(**plan, model="sfm")))
    one, three = simulate(setup, 0), simulate(with_threads(setup, 3), 0)
    assert np.array_equal(one.stayed_at, three.stayed_at)
    assert np.array_equal(one.exit_time, three.exit_time, equal_nan=True)


def test_no_force_acts_through_a_wall(draw):
    """A crowd in the next lane, 5 cm of wall away, changes nothing for someone who walks alone."""
    lanes = ((0, 0, 15, 0.5), (0, 0.55, 15, 1.55))
    sketch = Sketch(lanes, ((15, 0, 15.2, 0.5), (-0.2, 0.55, 0, 1.55)))
    setup = set_up(inspect(ca_evac.load(**draw(sketch), people=1, speed=1.3, model="sfm")))
    walker = sketch.place(1, 0.27)
    crowd = [sketch.place(x, 0.78) for x in np.arange(3, 14, 0.45)]
    alone, beside = evacuate_from(setup, [walker]), evacuate_from(setup, [walker, *crowd])
    assert beside[0] == pytest.approx(alone[0], abs=0.01)


def test_the_published_model_arches_at_a_door(draw):
    """Arches hold the door and then break: long pauses that a walking crowd does not have."""
    plan = draw(room(10, 10, 1)) | {"people": 80, "model": "sfm"}

    def longest_pause(**settings):
        run = simulate(set_up(inspect(ca_evac.load(**plan, **settings))), 0)
        gaps = np.diff(np.sort(run.exit_time)[:60])
        return np.sort(gaps)[-3:].mean() / np.median(gaps)

    assert longest_pause(calibration="paper", speed=4) > 2 * longest_pause(speed=1.34)


@pytest.mark.parametrize("angle", [0, 29, 45, 78])
def test_slow_people_edge_through_the_narrowest_gap_that_the_plan_allows(draw, angle):
    for width in (0.42, 0.44, 0.46, 0.48, 0.5):
        plan = draw(passage(width, 1, 4, 3, angle=angle), 0.025)
        result = ca_evac.run(**plan, people=6, runs=3, speed=0.4, model="sfm")
        assert {run.ending for run in result.runs} in ({"empty"}, {"trapped"})
