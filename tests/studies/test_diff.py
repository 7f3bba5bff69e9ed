from dataclasses import replace

import pytest

from ca_evac import load
from ca_evac.scenario import Shape
from ca_evac.scenario.sketch import room
from ca_evac.studies.bench import Bench, Conduct
from ca_evac.studies.diff import diff
from ca_evac.studies.trials import Variant

ROOM = room(10, 8, 1)


def test_a_plan_against_itself(draw):
    a = load(**draw(ROOM), people=60)
    study = diff(a, a)
    assert vars(study.difference_s) == {"mean": 0, "low": 0, "high": 0}
    assert study.trials[0].verdict == "no detectable effect"
    assert not study.cautions


def test_a_second_exit_is_a_gain_and_moves_the_queue(draw):
    # It also makes the picture wider on the left, which shifts the whole room.
    two = replace(ROOM, exits=(*ROOM.exits, (-1.5, 6, 0, 7)))
    study = diff(load(**draw(ROOM)), load(**draw(two)), people=120, runs=16)
    assert study.difference_s.high < -20
    assert study.queues.shift_m == pytest.approx((-1.5, 0), abs=0.15)
    shrank, grew = study.queues.changes
    assert shrank.change.high < 0 < grew.change.low
    assert shrank.at == pytest.approx(ROOM.place(5, 0), abs=2)
    assert grew.at == pytest.approx(ROOM.place(0, 6.5), abs=2)


def test_equivalent_designs_on_independent_seeds_seldom_differ(draw):
    a = load(**draw(room(4, 3, 1)), people=8)
    pairs = [Variant("B", a.replace(seed=2 * k + 1), a.replace(seed=2 * k)) for k in range(100)]
    bench = Bench("diff", [a], Conduct(precision=5, jobs=1))
    with bench.working():
        trials = bench.compare(pairs, "verdict")
    assert len({trial.runs for trial in trials}) > 1
    assert 1 <= sum(trial.verdict != "no detectable effect" for trial in trials) <= 10


def test_other_causes_are_named(draw):
    a = load(**draw(ROOM), density=0.5, runs=4)
    b = a.replace(walls=[Shape(line=(0, 8, 12, 8), units="m")], speed=2)
    cautions = " ".join(diff(a, b).cautions)
    assert "A holds 40 people and B 3" in cautions
    assert "reach no exit" in cautions
    assert "settings: speed" in cautions


def test_a_time_limit_gives_no_difference(draw):
    a = load(**draw(ROOM), people=60, runs=4)
    study = diff(a, a.replace(time_limit=10))
    assert study.difference_s is None
    assert not study.emptied
