"""The files and reports of a building."""

import csv
import re
import runpy
from pathlib import Path

import pytest
from PIL import Image

import ca_evac
from ca_evac.output.inspection import check
from ca_evac.scenario import copy_examples
from ca_evac.studies.sweep import sweep


def test_the_school_is_what_its_script_draws_and_is_copied_whole(tmp_path, monkeypatch):
    tools = Path(__file__).parents[2] / "tools"
    monkeypatch.syspath_prepend(tools)
    runpy.run_path(str(tools / "draw_school.py"))["draw_school"](tmp_path)
    (copy,) = copy_examples(tmp_path / "copy", ["school"])
    assert copy.read_text() == (tmp_path / "school.toml").read_text()
    for floor in ca_evac.load(copy).storeys.values():
        with Image.open(floor.picture) as old, Image.open(tmp_path / floor.picture.name) as new:
            assert old.tobytes() == new.tobytes()
    assert not check(copy).findings


def test_the_files_of_a_building(storeys, tmp_path):
    groups = [
        {"name": "=<b>up</b>", "positions": [[5, 4]], "floor": "Level 1", "units": "m"},
        {"name": "chairs", "area": "Ground", "people": 1, "profile": "wheelchair"},
    ]
    result = ca_evac.run(**storeys(), groups=groups, runs=2, detection=0, aset=60)
    folder = ca_evac.save(result, tmp_path / "out", trajectories=True)
    with (folder / "people.csv").open() as file:
        row = next(csv.DictReader(file))
    assert (row["group"], row["floor"]) == ("'=<b>up</b>", "Level 1")
    assert (float(row["start_x_m"]), float(row["start_y_m"])) == pytest.approx((5, 4))
    sheets = ca_evac.load_results(folder).summary["sheets"]
    assert [bool(sheet["picture_sha256"]) for sheet in sheets] == [True, True, False]
    assert "# sheet 2, a stair" in (folder / "trajectories.txt").read_text()
    page = re.sub(r"\s+", " ", (folder / "report.html").read_text())
    assert "<b>up" not in page
    for words in ("No verdict", "Floors, stairs and areas", "cannot show a size", "any gap"):
        assert words in page


def test_a_sweep_shuts_each_stair(storeys):
    study = sweep(**storeys(), people=10, runs=2, close_each=True)
    worst = study.closures[0]
    assert worst.variant.label == "stair Stair 1 shut"
    assert worst.after.stayed.all()
