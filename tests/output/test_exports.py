import pedpy
import pytest

import ca_evac
from ca_evac.output import limits
from ca_evac.scenario.sketch import Sketch, room
from ca_evac.studies.preparation import inspect


@pytest.mark.parametrize(("model", "angle"), [("ca", 0), ("ca", 45), ("sfm", 0), ("sfm", 45)])
@pytest.mark.parametrize("seed", [1, 2])
def test_pedpy_counts_the_same_people_and_flow(draw, tmp_path, model, angle, seed):
    result = ca_evac.run(**draw(room(6, 5, 1, angle)), people=40, runs=1, model=model, seed=seed)
    folder = ca_evac.save(result, tmp_path / "out", report=False, trajectories=True)
    (use,), database = ca_evac.summary(result)["exits"], folder / "trajectories.sqlite"
    text = pedpy.load_trajectory_from_txt(trajectory_file=folder / "trajectories.txt")
    sqlite = pedpy.load_trajectory_from_jupedsim_sqlite(trajectory_file=database)
    for paths in (text, sqlite):
        line = pedpy.MeasurementLine(result.plan.exits[0].line)
        _, crossed = pedpy.compute_n_t(traj_data=paths, measurement_line=line)
        busy_s = (crossed.frame.max() - crossed.frame.min()) / paths.frame_rate
        assert crossed.id.nunique() == use["people"] == 40
        assert 39 / busy_s == pytest.approx(use["flow_per_s"], rel=0.02)
    assert len(text.data) == len(sqlite.data) == pytest.approx(limits.rows(result), rel=0.03)
    area = pedpy.load_walkable_area_from_jupedsim_sqlite(trajectory_file=database)
    assert area.area == pytest.approx(30, rel=0.03)
    assert pedpy.is_trajectory_valid(traj_data=sqlite, walkable_area=area)


def test_separate_rooms_and_a_pillar_make_one_walkable_area(draw, tmp_path):
    floor = (0, 0, 5, 5), (7, 0, 12, 5)
    sketch = Sketch(floor, ((2, -0.2, 3, 0), (9, -0.2, 10, 0)), blocks=((2, 2, 3, 3),))
    result = ca_evac.run(**draw(sketch), people=20, runs=1)
    folder = ca_evac.save(result, tmp_path / "out", report=False, trajectories=True)
    database = folder / "trajectories.sqlite"
    area = pedpy.load_walkable_area_from_jupedsim_sqlite(trajectory_file=database)
    assert area.area == pytest.approx(49, rel=0.03)


def test_the_size_is_foreseen_and_limited(draw, tmp_path, monkeypatch):
    scenario = ca_evac.load(**draw(room(8, 5, 1)), people=100, runs=1)
    result = ca_evac.run(scenario)
    assert 0.8 < limits.expected_rows(inspect(scenario)) / limits.rows(result) < 1.05
    monkeypatch.setattr(limits, "MOST_ROWS", 1000)
    with pytest.raises(ca_evac.InputError, match="the limit is 1,000"):
        ca_evac.save(result, tmp_path / "out", trajectories=True)
    assert not (tmp_path / "out").exists()
