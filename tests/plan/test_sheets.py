"""Whole drawings, from the picture to the plan and its findings."""

import pytest

import ca_evac
from ca_evac.plan import Ground
from ca_evac.scenario import load
from ca_evac.scenario.sketch import room
from ca_evac.studies.preparation import inspect
from tests.plan.picture.sketch import Sketch, two_rooms

GREEN = "#00c800"


@pytest.fixture
def look(tmp_path):
    def inspected(sketch, *lines, **settings):
        sketch.canvas.reduce(sketch.fine).save(path := tmp_path / "sheet.png")
        exits = [{"line": sketch.metres(*line), "units": "m"} for line in lines]
        return inspect(load(path, scale=sketch.scale, exits=exits, **settings))

    return inspected


def said(read):
    return "\n".join(f"{finding.level}: {finding.text}" for finding in read.findings)


def house(sheet=20 + 16j, colour="black", thick=0.25, **look):
    """80 m2 with a doorway from x = 9 to 10 in the bottom wall, whose inner face is at y = 5."""
    sketch = Sketch(sheet, **{"scale": 0.05, "soft": False} | look)
    low, high = 5 + 5j - thick * (1 + 1j), 15 + 13j + thick * (1 + 1j)
    sketch.box(low, high, colour)
    sketch.box(5 + 5j, 15 + 13j, "white")
    sketch.box(complex(9, low.imag), 10 + 5j, "white")
    return sketch


DOOR = (9 + 4.9j, 10 + 4.9j)


@pytest.mark.parametrize("angle", [0, 33])
@pytest.mark.parametrize("style", ["solid", "hollow"])
@pytest.mark.parametrize("y", [-0.4, 0.1, 0.3])
@pytest.mark.parametrize(("x0", "x1", "width"), [(2.5, 3.4, 0.9), (1, 5, 0.9), (2.6, 3.2, 0.6)])
def test_a_line_over_an_entrance_opens_just_that_door(look, x0, x1, width, y, style, angle):
    sketch = two_rooms(front_gap=0.9, style=style, angle=angle, scale=0.04)
    sketch.door(2.5 + 0j, 3.4 + 0j, side=-1)
    plan = look(sketch, (complex(x0, y), complex(x1, y))).plan
    (exit_,) = plan.exits
    assert width - 0.12 <= exit_.width_m <= width + 0.04 and not exit_.cut_through
    assert plan.area_m2(Ground.SERVED) == pytest.approx(30, abs=1.5)


@pytest.mark.parametrize("extra", ["", "title block", "second line", "open door", "large sheet"])
def test_nobody_starts_inside_the_frame_of_a_sheet(look, extra):
    size = 40 + 30j if extra == "large sheet" else 20 + 16j
    sketch = house(size, weight=2)
    sketch.box(-1 - 1j, size + 1 + 1j)
    if extra == "title block":
        sketch.box(13 - 1j, 21 + 2j)
        sketch.line(17 - 1j, 17 + 2j)
    if extra == "second line":
        sketch.box(-1.7 - 1.7j, size + 1.7 + 1.7j)
    if extra == "open door":
        sketch.box(7 + 13j, 8 + 13.3j, "white")
    read = look(sketch, DOOR)
    assert read.plan.area_m2(Ground.SERVED) == pytest.approx(80, abs=2)
    assert read.plan.area_m2(Ground.CUT_OFF) == 0
    assert read.runnable and "sheet's frame" in said(read)


@pytest.mark.parametrize(
    ("lines", "settings"),
    [
        ([(2 - 1j, 4 - 1j)], {}),
        ([(2 - 1j, 4 - 1j), DOOR], {}),
        ([DOOR], {"starts": [{"rect": (2, 2, 5, 5), "units": "m"}]}),
    ],
    ids=["an exit in it", "and one inside", "a start area"],
)
def test_a_thin_outer_wall_is_no_frame(look, lines, settings):
    sketch = house()
    sketch.box(-1 - 1j, 21 + 17j)
    read = look(sketch, *lines, **settings)
    assert read.plan.area_m2(Ground.SERVED) > 300 and "sheet's frame" not in said(read)


@pytest.mark.parametrize("angle", [0, 25])
def test_nobody_starts_in_a_fenced_yard(look, angle):
    sketch = house(angle=angle, soft=True)
    sketch.line(5 + 4.8j, 5 + 0j, 15 + 0j, 15 + 4.8j)
    read = look(sketch, DOOR)
    assert read.plan.area_m2(Ground.SERVED) == pytest.approx(80, abs=2)
    assert read.runnable and "fenced yard" in said(read)


@pytest.mark.parametrize(("depth", "runnable"), [(0.9, True), (4.5, False)])
def test_much_walled_floor_behind_an_exit_is_refused(look, depth, runnable):
    sketch = house()
    sketch.box(complex(4.75, 4.5 - depth), 15.25 + 4.7j, "black")
    sketch.box(complex(5, 4.75 - depth), 15 + 4.7j, "white")
    read = look(sketch, DOOR)
    assert "both sides" in said(read) and read.runnable == runnable
    assert look(sketch, DOOR, starts=[{"rect": (8, 8, 16, 14), "units": "m"}]).runnable


@pytest.mark.parametrize(("colour", "thick"), [("red", 0.2), ("#ffa500", 0.05), ("#d0d0d0", 0.9)])
def test_a_colour_drawn_like_walls_is_a_warning(look, colour, thick):
    assert "warning: these colours are drawn" in said(look(house(colour=colour, thick=thick), DOOR))


def test_a_coloured_carpet_is_a_note(look):
    sketch = house()
    sketch.box(6 + 6j, 10 + 9j, "orange")
    assert [finding.level for finding in look(sketch, DOOR).findings] == ["note"]


@pytest.mark.parametrize("angle", [0, 30])
@pytest.mark.parametrize("crack", [0.05, 0.1, 0.18])
def test_thin_paint_just_before_a_wall_is_an_exit(look, crack, angle):
    sketch = house(angle=angle, scale=0.025)
    sketch.box(9 + 4.75j, 10 + 5j, "black")
    sketch.box(complex(7, 5 + crack), complex(8.2, 5.04 + crack), GREEN)
    assert [e.width_m for e in look(sketch).plan.exits] == [pytest.approx(1.2, abs=0.08)]


def test_jpeg_narrows_an_exit_by_a_pixel_at_most(tmp_path):
    for shift in range(8):
        image = room(10, 8, 1).image(0.05, wall_m=0.2)
        image.crop((shift, shift, *image.size)).save(path := tmp_path / f"{shift}.jpg")
        assert 0.95 <= inspect(load(path, scale=0.05)).plan.exits[0].width_m <= 1


def test_an_opening_to_the_outdoors_holds_a_crowd_like_a_wall(look):
    sketch = house()
    sketch.box(10.4 + 4.7j, 13 + 5j, "white")
    read = look(sketch, DOOR, model="sfm", people=200, runs=1)
    plan = read.plan
    ends = plan.walkable[1:] & ~plan.walkable[:-1] & (plan.exit_at[:-1] < 0)
    assert plan.clearance[1:][ends].max() < 0.3
    assert ca_evac.run(read.scenario).emptied
