from dataclasses import replace

import numpy as np
import pytest

import ca_evac
from ca_evac import InputError, load
from ca_evac.plan import Ground, read_plan
from ca_evac.scenario.sketch import Sketch, room
from ca_evac.studies.layout import Layout
from ca_evac.studies.obstacle import (
    Condition,
    Disagreement,
    Obstacle,
    Panel,
    _disagreements,
    obstacle,
)
from ca_evac.studies.trials import Sample, Trial, Variant

ONE = {"model": "ca", "calibration": "design", "speed": 1.34, "people": 30, "runs": 8}
# A room with a corridor of 1.6 m to its exit.
CORRIDOR = Sketch(((0, 0, 8, 6), (3.2, -4, 4.8, 0)), ((3.2, -4.2, 4.8, -4),))


@pytest.mark.parametrize("angle", [0, 37, 200])
def test_an_obstacle_stands_where_asked_at_its_true_size(draw, angle):
    sketch = room(8, 6, 1, angle)
    study = obstacle(**draw(sketch), sizes=[0.3], distances=[1], offsets=[0.5], **ONE)
    before, after = study.record.plan, read_plan(study.trials[0].variant.scenario.building)
    rows, columns = np.nonzero((after.clearance == 0) & (before.clearance > 0.3))
    centre = (np.array([columns.mean(), rows.mean()]) + 0.5) * after.pitch
    assert centre == pytest.approx(sketch.place(3.5, 1.15), abs=0.08)
    assert len(rows) * after.pitch**2 == pytest.approx(np.pi * 0.15**2, rel=0.35)


def test_a_thin_barrier_counts_wherever_the_grid_falls(draw):
    distances = [0.6, 0.7, 0.8, 0.9]
    grid = {"shapes": ["barrier"], "sizes": [6], "distances": distances, "offsets": [0]}
    study = obstacle(**draw(room(8, 6, 3)), **grid, **ONE)
    assert {trial.verdict for trial in study.trials} == {"slower"}


def test_the_default_conditions(draw):
    grid = {"sizes": [0.5], "distances": [1.5], "offsets": [0]}
    study = obstacle(**draw(room(5, 5, 1.5)), **grid, people=10, runs=2)
    assert {panel.condition for panel in study.panels} == {
        Condition(calibration, speed, model)
        for calibration in ("design", "paper")
        for speed in (None, 4)
        for model in ("ca", "sfm")
    }


@pytest.mark.parametrize("second_exit", [(), ((0, 6, 1, 6.2),)])
def test_a_sealed_exit_fails_alone(draw, second_exit):
    sketch = replace(CORRIDOR, exits=CORRIDOR.exits + second_exit)
    grid = {"sizes": [0.3, 1.4], "distances": [1], "offsets": [0, 3]}
    study = obstacle(**draw(sketch), exit=f"E{len(sketch.exits)}", **grid, **ONE)
    small, in_wall, sealing, _ = study.trials
    assert small.difference_s
    assert "in a wall" in in_wall.failure
    assert "seals exit" in sealing.failure


def test_floor_that_is_cut_off_is_no_gain(draw):
    grid = {"shapes": ["barrier"], "sizes": [8], "distances": [19], "offsets": [0]}
    (trial,) = obstacle(**draw(room(6, 21, 1)), **grid, **ONE).trials
    assert "seals off 11." in trial.failure


def test_the_head_count_holds_under_a_density(draw):
    grid = {"sizes": [3], "distances": [2], "offsets": [0]}
    study = obstacle(**draw(room(8, 6, 1)), **grid, **ONE | {"people": None, "density": 1})
    assert study.trials[0].after.layout.people == study.record.people == 48
    assert study.trials[0].after.layout.served_m2 < study.record.plan.area_m2(Ground.SERVED) - 6


def test_the_best_is_run_again_on_fresh_seeds(draw):
    study = obstacle(**draw(room(8, 6, 1)), sizes=[0.2, 0.3], distances=[3, 4, 5], **ONE)
    best = min(study.trials, key=lambda trial: trial.percent.mean)
    (again,) = study.confirmations
    assert again.variant.label == best.variant.label
    assert again.variant.scenario.seed != best.variant.scenario.seed
    assert not set(again.after.mean_exit_time_s) & set(best.after.mean_exit_time_s)
    assert again.verdict == "no detectable effect"


@pytest.mark.parametrize(("effect", "count"), [(0.0, 0), (0.5, 0), (10.0, 1)])
def test_models_disagree_only_beyond_noise(effect, count):
    chance, scenario = np.random.default_rng(2), load("a.png")
    layout, pillar = Layout(1, 1, 0, {}, [], []), Obstacle("pillar", 1, 1, 0)

    def panel(model, shift):
        times = 100 + chance.normal(size=(2, 16)) + [[0], [shift]]
        samples = (Sample(layout, np.column_stack([t, t, 0 * t])) for t in times)
        trial = Trial(Variant("", scenario, scenario), *samples)
        return Panel(Condition("design", None, model), {pillar: trial}, None)

    assert len(list(_disagreements([panel("ca", 0), panel("sfm", effect)]))) == count


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"exit": "Back"}, "The exits are: E1"),
        ({"sizes": [-1]}, "sizes"),
        ({"shapes": ["cube"]}, "pillar"),
        ({"speeds": [2]}, "only one"),
    ],
)
def test_refusals(draw, given, message):
    with pytest.raises(InputError, match=message):
        obstacle(**draw(room(5, 5, 1)), **given, **ONE)


@pytest.mark.parametrize("model", ["ca", "sfm"])
def test_an_obstacle_that_nobody_meets_changes_nothing(draw, model):
    sketch = replace(room(6, 14, 1), starts=((0, 0, 6, 4),))
    grid = {"sizes": [0.3], "distances": [12], "offsets": [0]}
    (trial,) = obstacle(**draw(sketch), **grid, **ONE | {"model": model}).trials
    assert trial.after.time_s == pytest.approx(trial.before.time_s)


@pytest.mark.parametrize(("jams", "blamed"), [(1, False), (6, True)])
def test_one_jam_in_eight_is_not_blamed_on_the_obstacle(jams, blamed):
    layout, scenario = Layout(1, 1, 0, {}, [], []), load("a.png")
    rows = np.array([[100.0, 50, 0]] * (8 - jams) + [[np.nan, np.nan, 2]] * jams)
    trial = Trial(
        Variant("", scenario, scenario), Sample(layout, rows[[0] * 8]), Sample(layout, rows)
    )
    assert trial.verdict == "not everyone gets out"
    assert trial.strands_people == blamed


def test_only_the_scenarios_own_calibration_decides_whether_it_emptied(draw):
    grid = {"sizes": [0.3], "distances": [2], "offsets": [0], "people": 10, "runs": 2}
    study = obstacle(**draw(room(5, 5, 1)), **grid, model="ca", speed=1.3)
    own, paper = (next(iter(panel.trials.values())) for panel in study.panels)
    paper.after.rows[0, :3] = np.nan, np.nan, 2  # a jam
    vars(paper).pop("difference_s")
    assert study.emptied_as_asked and not study.emptied
    summary = ca_evac.study_summary(study)
    assert "have no time, under: CA, paper" in summary["answer"]
    assert summary["variants"][1]["time_s"] is None
    own.after.rows[0, :3] = np.nan, np.nan, 2
    assert not study.emptied_as_asked


def test_a_gain_that_the_other_model_denies_is_marked(draw):
    grid = {"sizes": [0.3], "distances": [2], "offsets": [0], "people": 10, "runs": 4}
    study = obstacle(**draw(room(5, 5, 1)), **grid, calibration="design", speed=1.3)
    ((pillar, ca),), ((_, sfm),) = (panel.trials.items() for panel in study.panels)
    gain = replace(sfm, after=replace(sfm.before, rows=sfm.before.rows / 2))
    study = replace(study, panels=[study.panels[0], replace(study.panels[1], confirmation=gain)])
    for found, marked in (([], False), ([Disagreement(pillar, ca, sfm)], True)):
        answer = ca_evac.study_summary(replace(study, disagreements=found))["answer"]
        assert ("do not plan on it" in answer) == marked
