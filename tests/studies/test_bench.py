import gc

import numpy as np
import pytest

from ca_evac import InputError, run
from ca_evac.plan import Plan
from ca_evac.scenario.sketch import room
from ca_evac.studies import bench
from ca_evac.studies.sweep import sweep

SPEEDS = {"speed": [1.0, 1.2, 1.4, 1.6]}


@pytest.fixture
def small(draw):
    return draw(room(6, 5, 1)) | {"people": 20, "runs": 8}


def times(study):
    return [trial.after.time_s.tolist() for trial in (*study.trials, *study.confirmations)]


def interrupt(small, after=24):
    def progress(done, _):
        if done >= after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sweep(vary=SPEEDS, progress=progress, **small)


def test_a_study_keeps_the_figures_of_the_plain_runs(small):
    sample = sweep(vary={"speed": [1.0]}, **small).trials[0].after
    result = run(speed=1.0, **small)
    assert sample.time_s.tolist() == [each.exit_time.max() for each in result.runs]
    assert sample.mean_exit_time_s == pytest.approx([e.exit_time.mean() for e in result.runs])
    assert sample.flow_per_s("E1").mean() == pytest.approx(result.exits[0].flow_per_s, rel=0.02)


def test_threads_change_nothing(small):
    small["runs"] = None
    one, three = (times(sweep(vary=SPEEDS, jobs=jobs, max_runs=40, **small)) for jobs in (1, 3))
    assert one == three


def test_runs_are_added_until_the_interval_is_tight(small):
    small["runs"] = None
    coarse, fine = (sweep(vary={"speed": [1.0]}, precision=p, **small).trials[0] for p in (20, 1.5))
    assert coarse.runs < fine.runs < 400
    assert fine.percent.high - fine.percent.mean <= 1.5


def test_an_interrupted_study_resumes(small, journals):
    whole = sweep(vary=SPEEDS, **small)
    assert not list(journals.iterdir())
    interrupt(small)
    with next(journals.iterdir()).open("a") as file:
        file.write('0123 ["half a li')
    resumed = sweep(vary=SPEEDS, **small)
    assert resumed.record.runs_resumed >= 24
    assert resumed.record.runs_made + resumed.record.runs_resumed == whole.record.runs_made
    assert times(resumed) == times(whole)


@pytest.mark.parametrize("changed", ["picture", "setting", "code"])
def test_nothing_is_resumed_from_other_inputs(small, monkeypatch, changed):
    interrupt(small)
    if changed == "picture":
        room(6, 5, 1.5).image(0.05).save(small["source"])
    elif changed == "setting":
        small["hardness"] = 0.3
    else:
        monkeypatch.setattr(bench, "code_digest", lambda: "another")
    assert sweep(vary=SPEEDS, **small).record.runs_resumed == 0


def test_a_picture_that_changes_in_mid_study_stops_it(small):
    def progress(*_):
        room(6, 5, 1.5).image(0.05).save(small["source"])

    with pytest.raises(InputError, match="changed during the study"):
        sweep(vary={"exits.E1.width": [2.0]}, progress=progress, **small)


def test_a_cache_that_cannot_be_written_costs_no_results(small, journals):
    journals.write_text("a file in the folder's place")
    study = sweep(vary=SPEEDS, **small)
    assert study.record.journal.trouble
    assert not study.failures


def test_finished_variants_are_dropped(small):
    def plans():
        return sum(isinstance(each, Plan) for each in gc.get_objects())

    def progress(done, total):
        if done == total == 25:
            gc.collect()
            alive.append(plans())

    gc.collect()
    before, alive = plans(), []
    widths = np.linspace(1.1, 3, 24)
    sweep(vary={"exits.E1.width": widths}, progress=progress, jobs=1, **small | {"runs": 1})
    assert alive[0] - before <= 4


def test_variants_with_one_geometry_share_its_plan(small, monkeypatch):
    monkeypatch.setattr(bench, "read_plan", lambda _: pytest.fail("the plan was read again"))
    assert len(sweep(vary=SPEEDS, **small).trials) == 4


def test_a_second_round_reads_no_plan_again(small, monkeypatch):
    read, read_plan = [], bench.read_plan
    monkeypatch.setattr(bench, "read_plan", lambda floor: read.append(floor) or read_plan(floor))
    monkeypatch.setattr(bench, "_HELD_M2", 150)  # two plans at a time
    vary, small["runs"] = {"exits.E1.width": [0.6, 0.7, 0.8, 0.9]}, None
    study = sweep(vary=vary, precision=0.01, max_runs=40, jobs=1, **small)
    assert [trial.runs for trial in study.trials] == [40] * 4
    assert not study.confirmations
    assert len(read) == len(set(read)) >= 4
