import re
from dataclasses import replace

import pytest
from PIL import Image, ImageDraw

from ca_evac.plan.picture import UnusedColour
from ca_evac.scenario import examples, load
from ca_evac.scenario.sketch import Sketch, room
from ca_evac.studies.preparation import inspect

ROOM, OTHER, EXIT = (0, 0, 6, 4), (6.2, 0, 10, 4), (2, -0.2, 3, 0)
PLAIN, SEALED = room(6, 4, 1), Sketch((ROOM, OTHER), (EXIT,))
TWO_EXITS = Sketch((ROOM, OTHER), (EXIT, (7, -0.2, 8, 0)))
CRACKED = Sketch((ROOM, OTHER, (6, 2, 6.2, 2.3)), (EXIT,))
CLOSED = {"exits": [{"name": "E1", "closed": True}]}


def start(*rect):
    return {"starts": [{"rect": rect, "units": "m", "name": "Stalls"}]}


def said(source, **settings):
    return "\n".join(f"{f.level}: {f.text}" for f in inspect(load(source, **settings)).findings)


CASES = [
    (Sketch((ROOM,)), {}, "error: there is no usable exit.*--exit-color.*--exit-at"),
    (PLAIN, CLOSED, "error: every exit is closed"),
    (TWO_EXITS, CLOSED, "warning: people who start here reach only closed exits"),
    (SEALED, {}, r"error: 15.2 m2 \(39%\).*near pixel.*--ignore-cut-off"),
    (SEALED, {"ignore_cut_off": True}, "note: 15.2 m2"),
    (CRACKED, {}, r"behind a gap of only 0.30 m at pixel \(14\d, 57\)"),
    (SEALED, start(8, 2, 10, 4), "warning: people in these start areas cannot.*Stalls near"),
    (PLAIN, start(0, 0, 0.4, 0.4), "error: nobody starts outdoors.*Stalls"),
    (PLAIN, start(0.85, 2, 1, 3), "error: nobody starts in these start areas"),
    (PLAIN, {"start_color": "red"}, "error: no start area has the colour red"),
    (PLAIN, {"people": 5000}, "error: 5,000 people do not fit"),
    (PLAIN, {"exits": [{"name": "E1", "width": 7}]}, r"\(6.00 m\).*did not get the 7 m"),
    (PLAIN, {"exit_at": ["40,18,70,18"]}, "(?s)cuts through.*painted exits do not count"),
    (PLAIN, {"openings": [{"line": (40, 18, 70, 18)}]}, "note: openings to the outdoors"),
    (PLAIN, {"scale": 0.025}, "warning: .*narrower than any real door"),
    (PLAIN, {"scale": 0.4}, "warning: .*8.00 m wide.*Check the scale"),
    (PLAIN, {"scale": 0.8}, "error: .*16.00 m wide.*Check the scale"),
    (PLAIN, {"model": "sfm", "hardness": 1}, "note: hardness"),
    (Sketch((ROOM, OTHER), ((6, 1, 6.2, 2),)), {}, "error: people would start on both sides"),
]


@pytest.mark.parametrize(("sketch", "settings", "pattern"), CASES)
def test_a_fault_is_named_with_its_level(draw, sketch, settings, pattern):
    assert re.search(pattern, said(**draw(sketch, wall_m=0.2) | settings))


@pytest.mark.parametrize("name", examples())
def test_the_bundled_maps_have_no_findings(name):
    assert said(name) == ""


def test_an_inverted_plan_is_recognised(tmp_path):
    image = Image.new("RGB", (240, 200), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((10, 10, 230, 190), "black")
    for x in (60, 120, 180):
        pen.rectangle((x, 10, x + 3, 150), "white")
    image.save(path := tmp_path / "negative.png")
    assert "Give --invert" in said(path, scale=0.05)
    assert "inverted" not in said(path, scale=0.05, invert=True)


def test_an_exit_in_another_colour_is_pointed_out_with_the_open_page(tmp_path):
    image = Image.new("RGB", (200, 200), "white")
    ImageDraw.Draw(image).rectangle((80, 80, 119, 99), "red")
    image.save(path := tmp_path / "red.png")
    assert "--exit-color" in said(path, scale=0.05)
    assert "runs to the picture's edge" in said(path, scale=0.05, exit_color="red")


def test_a_colour_without_a_meaning_is_listed_with_its_area(draw):
    read = inspect(load(**draw(PLAIN)))
    (sheet,) = read.plan.sheets
    drawing = replace(sheet.drawing, unused_colours=(UnusedColour("#ff0000", 2.0, (2.0, 3.2)),))
    plan = replace(read.plan, sheets=(replace(sheet, drawing=drawing),))
    (finding,) = inspect(read.scenario, plan).findings
    assert "#ff0000 (2.0 m2, near pixel (40, 60))" in finding.text
