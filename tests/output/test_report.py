import csv
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from PIL import Image

import ca_evac
from ca_evac.output.figures.plan import paint_cells, plan_as_read
from ca_evac.output.figures.style import to_png
from ca_evac.output.figures.views import panels
from ca_evac.output.saving import file_names
from ca_evac.output.terminal import run_text
from ca_evac.plan.lattice import lattice
from ca_evac.scenario.sketch import Sketch, room
from ca_evac.store import load_results
from ca_evac.studies.preparation import inspect

SEALED = Sketch(((0, 0, 5, 5), (6, 0, 9, 5)), ((2, -0.2, 3, 0),), ((6, 0, 9, 5),))


def page(result, folder):
    return (ca_evac.save(result, folder) / "report.html").read_text("utf-8")


def test_the_report_is_one_file_with_the_answer(draw, tmp_path):
    result = ca_evac.run(**draw(room(8, 5, 1)), people=60, runs=5)
    html = page(result, tmp_path / "out")
    assert f"Movement time: {result.evacuation_time.mean:.1f} s" in html
    assert "The worst queue is at exit E1" in html
    assert html.count("does not certify") == 1
    assert re.findall(r'(?:src|href)="(.{14})', html) == ["data:image/png"] * 4
    names = file_names(result.scenario, True, False)
    assert {path.name for path in (tmp_path / "out").glob("[a-z]*")} == set(names)


def test_one_person_in_one_run(draw, tmp_path):
    result = ca_evac.run(**draw(room(3, 3, 1)), people=1, runs=1, pre_movement=10)
    html = page(result, tmp_path / "out")
    assert re.search(r"Evacuation time: 1\d\.\d s, in a single run", html)
    assert "No queue forms" in html


@pytest.mark.parametrize(
    ("sketch", "limit", "why"), [(SEALED, 100, "trapped"), (room(8, 5, 1), 5, "out of time")]
)
def test_no_time_is_given_if_someone_stays_inside(draw, tmp_path, sketch, limit, why):
    result = ca_evac.run(**draw(sketch), people=30, runs=2, time_limit=limit)
    for text in (page(result, tmp_path / "out"), " ".join(run_text(result).split())):
        assert re.search(rf"\d+ people near pixel \(\d+, \d+\) \(run \d, id .*?\), {why}", text)
        assert not re.search("Movement time|95th|SFPE", re.sub('base64,[^"]*', "", text))


@pytest.mark.parametrize("name", ['=1+1,"<i>$\\x$ [b]出口', "@a\x1b[2J\nb"])
def test_names_stay_text(draw, tmp_path, name):
    exits = [{"name": name, "at": (80, 122)}]
    result = ca_evac.run(**draw(room(6, 5, 1)), people=40, runs=2, name=name, exits=exits)
    folder = tmp_path / "out"
    assert "<i>" not in page(result, folder)
    with (folder / "people.csv").open(encoding="utf-8", newline="") as file:
        assert {row["exit"] for row in csv.DictReader(file)} == {f"'{name}"}
    assert set(load_results(folder).people["exit"].flat) == {name}
    assert name.replace("\x1b", " ").replace("\n", " ") in run_text(result)


def test_a_cells_value_is_painted_at_its_place(draw):
    plan = inspect(ca_evac.load(**draw(room(8, 8, 1)))).plan
    cells, (figure, [(ax, sheet)]) = lattice(plan), panels(plan)
    values = np.where(cells.y > 5, cells.x > 5, np.nan)
    paint_cells(ax, plan, values, ScalarMappable(Normalize(0, 1), "bwr"), sheet)
    image = np.array(Image.open(io.BytesIO(to_png(figure))))[::-1]
    places = ax.transData.transform([(3, 7), (7, 7), (3, 3)]).astype(int)
    seen = [image[row, column].tolist() for column, row in places]
    assert seen == [[0, 0, 255], [255, 0, 0], [255, 255, 255]]


def test_each_sheet_has_a_panel_with_its_own_pixels(draw):
    whole = inspect(ca_evac.load(**draw(room(18, 5, 1))))
    half = inspect(ca_evac.load(**draw(room(8, 5, 1)))).plan.sheets[0]
    plan = replace(whole.plan, sheets=(half, replace(half, name="upstairs", offset_m=(10.0, 0.0))))
    _, upstairs = plan_as_read(plan, (), whole.routes).axes
    assert (upstairs.get_title("left"), upstairs.get_xlim()) == (
        "upstairs",
        pytest.approx((10, 20)),
    )
    assert (upstairs.get_xticks()[0], upstairs.get_xticklabels()[0].get_text()) == (10, "0 px")
