import json

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

import ca_evac
from ca_evac.output.replay import recording, video
from ca_evac.output.replay.density import local_density
from ca_evac.output.replay.page import side_by_side
from ca_evac.output.replay.recording import record
from ca_evac.plan import read_plan
from ca_evac.scenario.sketch import Sketch, room


def crowd(left, right, bottom, top):
    """At 4 persons/m2."""
    x, y = np.mgrid[left + 0.25 : right : 0.5, bottom + 0.25 : top : 0.5].astype(np.float32)
    return x.ravel(), y.ravel()


def test_an_even_crowd_has_its_density_in_the_open_and_in_corners(draw):
    plan = read_plan(ca_evac.load(**draw(room(10, 10, 1))).building)
    assert local_density(plan, *crowd(1, 11, 1.2, 11.2)) == pytest.approx(4, rel=0.15)


def test_an_empty_room_behind_a_wall_does_not_thin_a_corridor(draw):
    floor = ((0, 0, 12, 1.5), (0, 1.7, 12, 6), (11, 1.5, 12, 1.7))
    plan = read_plan(ca_evac.load(**draw(Sketch(floor, ((-0.2, 0, 0, 1.5),)))).building)
    x, y = crowd(1.2, 13.2, 1, 2.5)
    assert local_density(plan, x, y)[x < 9] == pytest.approx(4, rel=0.15)


def test_a_large_run_gets_fewer_frames(draw):
    result = ca_evac.run(**draw(room(8, 5, 1)), people=60, runs=1)
    fine, coarse = (record(result.setup, result.runs[0], rows) for rows in (10**6, 1000))
    assert fine.step_s == 0.2 < coarse.step_s
    assert sum(len(frame.x) for frame in coarse.frames) <= 1000 + 2 * 60
    assert coarse.end_s == fine.end_s == result.evacuation_time.max


def test_a_pushing_crowd_bears_force(draw):
    settings = {"people": 80, "runs": 1, "model": "sfm", "calibration": "paper", "speed": 3}
    result = ca_evac.run(**draw(room(8, 5, 1)), **settings, time_limit=6)
    assert record(result.setup, result.runs[0]).frames[-1].force.max() >= 3


def test_five_minutes_of_a_thousand_people_take_little_room(draw):
    result = ca_evac.run(**draw(room(30, 20, 2)), people=1000, runs=1)
    assert result.evacuation_time.max > 300
    assert len(json.dumps(side_by_side({"": result}))) < 4e6


def test_films(draw, tmp_path):
    result = ca_evac.run(**draw(room(4, 3, 1)), people=3, runs=1, hazards=[{"circle": (25, 25, 2)}])
    with Image.open(
        ca_evac.save(result, tmp_path / "a", report=False, video="gif") / "replay.gif"
    ) as gif:
        frames = gif.n_frames
    assert frames == pytest.approx(5 * result.evacuation_time.max, abs=3)
    mp4 = ca_evac.save(result, tmp_path / "b", report=False, video="mp4") / "replay.mp4"
    assert imageio_ffmpeg.count_frames_and_secs(str(mp4))[0] >= frames
    with pytest.raises(ca_evac.InputError, match="gif or mp4"):
        ca_evac.save(result, tmp_path / "c", video="avi")


def test_a_film_that_is_cut_short_replaces_nothing(draw, tmp_path, monkeypatch):
    result = ca_evac.run(**draw(room(4, 3, 1)), people=2, runs=1)
    film = ca_evac.save(result, tmp_path / "out", report=False, video="mp4") / "replay.mp4"
    before = film.read_bytes()
    monkeypatch.setattr(video, "_H264", "-c:v unknown")
    with pytest.raises(ca_evac.InputError, match="Earlier results are kept"):
        ca_evac.save(result, tmp_path / "out", report=False, video="mp4")
    assert film.read_bytes() == before


def test_stairs_are_graded_as_stairs(draw, monkeypatch):
    monkeypatch.setattr(recording, "local_density", lambda _, x, y: np.full(len(x), 0.5))
    flight = {"rect": [1, 4, 9, 6], "down": [5, 0], "units": "m"}
    groups = [{"name": "Two", "positions": [[5, 5], [5, 3]], "units": "m"}]
    result = ca_evac.run(**draw(room(8, 5, 1)), flights=[flight], groups=groups, runs=1)
    assert record(result.setup, result.runs[0]).frames[0].level.tolist() == [0, 2]
    assert "stairs under 0.54" in side_by_side({"": result})["keys"]["density"][0][0]
