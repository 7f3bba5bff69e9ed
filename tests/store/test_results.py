import json

import numpy as np
import pytest

import ca_evac
from ca_evac.scenario.sketch import room
from ca_evac.store import load_results


@pytest.fixture
def saved(draw, tmp_path):
    result = ca_evac.run(**draw(room(6, 4, 1)), people=20, runs=3, seed=7, time_limit=10)
    return result, ca_evac.save(result, tmp_path / "out", report=False)


def test_people_come_back_by_run_and_id(saved):
    result, folder = saved
    stored = load_results(folder)
    times = np.array([run.exit_time for run in result.runs])
    assert 0 < np.isnan(times).mean() < 1
    np.testing.assert_allclose(stored.people["exit_time_s"], times, atol=5.1e-4)
    assert (stored.people["exit"] == np.where(np.isnan(times), "", "E1")).all()
    assert stored.summary["evacuation_time_s"] is None


def test_the_saved_scenario_repeats_the_run(saved, tmp_path):
    _, folder = saved
    again = ca_evac.save(ca_evac.run(folder / "scenario.toml"), tmp_path / "again", report=False)
    assert (again / "people.csv").read_bytes() == (folder / "people.csv").read_bytes()


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("summary.json", lambda text: json.dumps(json.loads(text) | {"format": 2}), "format 2"),
        ("summary.json", lambda text: text[:50], "summary.json is damaged"),
        ("summary.json", lambda text: "[]", "summary.json is damaged"),
        ("people.csv", lambda text: text[:500], "people.csv is damaged"),
        ("people.csv", lambda text: text.replace("E1", "E9"), "people.csv is damaged"),
    ],
)
def test_other_formats_and_damaged_files_are_refused(saved, name, edit, message):
    path = saved[1] / name
    path.write_text(edit(path.read_text()))
    with pytest.raises(ca_evac.InputError, match=message):
        load_results(path.parent)


def test_a_folder_without_results_is_refused(tmp_path):
    with pytest.raises(ca_evac.InputError, match="folder that `run` wrote"):
        load_results(tmp_path)


def test_a_crowd_without_groups_comes_back_with_its_group_and_floor(saved):
    people = load_results(saved[1]).people
    assert set(people[["group", "floor"]].ravel().tolist()) == {("everybody", "Ground")}
