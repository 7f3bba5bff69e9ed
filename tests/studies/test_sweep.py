import pytest

from ca_evac import InputError
from ca_evac.output.studies.terminal import study_text
from ca_evac.scenario.sketch import Sketch, room
from ca_evac.studies.sweep import sweep

WIDE_AND_NARROW = Sketch(((0, 0, 10, 8),), ((4, 8, 7, 8.2), (4, -0.2, 5, 0)))


def test_every_combination_is_run(draw):
    vary = {"people": [30, 60], "exits.E1.width": [1.0, 2.0]}
    study = sweep(**draw(room(8, 6, 1)), vary=vary, runs=8)
    few, few_wide, many, many_wide = (trial.after.mean_s for trial in study.trials)
    assert few_wide < few < many
    assert many_wide == pytest.approx(many / 2, rel=0.2)
    assert study.confirmations[0].variant.factors == {"people": 30, "exits.E1.width": 2.0}


def test_the_wide_exit_is_the_worst_loss(draw):
    study = sweep(**draw(WIDE_AND_NARROW), close_each=True, people=100, runs=8)
    assert [trial.variant.label for trial in study.closures] == ["E1 shut", "E2 shut"]
    assert study.closures[0].verdict == "slower"


def test_a_loss_that_traps_people_is_the_worst_and_has_no_time(draw):
    apart = Sketch(
        ((0, 0, 5, 5), (6, 0, 14, 5)), ((1, 5, 2, 5.2), (7, -0.2, 9, 0), (11, -0.2, 12, 0))
    )
    study = sweep(**draw(apart), close_each=True, people=60, runs=4)
    worst = study.closures[0]
    assert (worst.variant.label, worst.verdict) == ("E1 shut", "not everyone gets out")
    assert worst.difference_s is None
    assert not study.emptied


def test_a_variant_that_cannot_run_leaves_the_others(draw):
    fits, crammed = sweep(**draw(room(5, 5, 1)), vary={"people": [10, 900]}, runs=2).trials
    assert fits.after.emptied
    assert "do not fit" in crammed.failure


def test_a_path_reaches_into_any_table(draw):
    wall = {"name": "Screen", "line": (2, 3, 5, 3), "units": "m"}
    vary = {"walls.Screen.thickness": [0.2, 1.0]}
    thin, thick = sweep(**draw(room(6, 6, 1)), vary=vary, walls=[wall], people=9, runs=2).trials
    assert thin.after.layout.served_m2 - thick.after.layout.served_m2 == pytest.approx(2.4, abs=0.3)


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({}, "Nothing to sweep"),
        ({"sped": [1]}, "nearest is 'speed'"),
        ({"speed": [1, 99]}, "got 99"),
        ({"speed": []}, "one or more"),
        ({"exits.Back.width": [1]}, "The exits are: E1"),
        ({"exits.E1.width": [0.1]}, "exits.E1: width"),
        ({"walls.1.thickness": [1]}, "no '1'"),
        ({"seed": range(200), "people": range(1, 200)}, "past the limit"),
    ],
)
def test_refusals(draw, vary, message):
    with pytest.raises(InputError, match=message):
        sweep(**draw(room(5, 5, 1)), vary=vary, people=10)


def test_a_value_given_twice_is_run_once(draw):
    assert len(sweep(**draw(room(4, 3, 1)), vary={"people": [2, 2]}, runs=1).trials) == 1


def test_a_groups_own_delay_is_no_movement_time(draw):
    groups = [{"name": "Late", "people": 2, "pre_movement": 5}]
    study = sweep(**draw(room(4, 3, 1)), vary={"speed": [1]}, groups=groups, runs=1)
    assert "movement times" not in study_text(study)
