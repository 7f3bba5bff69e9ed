"""Walls in green or blue ink must not pass for exits or start areas without a word."""

import pytest
from PIL import Image, ImageDraw

import ca_evac
from ca_evac.scenario.sketch import Sketch, passage, room

GREEN, BLUE, PALE_BLUE = "#00b050", "#0070c0", "#78aaff"
OUTER = ((3, 3, 19, 3), (3, 13, 19, 13), (3, 3, 3, 13), (19, 3, 19, 13))
PARTITION = (9, 3.4, 9, 10)


@pytest.fixture
def house(tmp_path):
    def drawn(outer="black", inner="black", thick=0.3, angle=0, start=None):
        image = Image.new("RGB", (440, 320), "white")

        def box(colour, x0, y0, x1, y1, more=0):
            corners = [20 * x0, 20 * y0, 20 * (x1 + more) - 1, 20 * (y1 + more) - 1]
            ImageDraw.Draw(image).rectangle([round(value) for value in corners], colour)

        if start:
            box(PALE_BLUE, *start)
        box(inner, *PARTITION, thick)
        for wall in OUTER:
            box(outer, *wall, thick)
        box("#00ff00", 3, 7, 3 + thick, 8.2)
        image = image.rotate(angle, Image.Resampling.BICUBIC, True, fillcolor="white")
        image.save(path := tmp_path / "house.png")
        return {"source": path, "scale": 0.05}

    return drawn


def levels(**settings):
    return [f.level for f in ca_evac.check(**settings).findings if "drawn like walls" in f.text]


@pytest.mark.parametrize("angle", [0, 30])
@pytest.mark.parametrize(("colour", "thick"), [(GREEN, 0.05), (GREEN, 0.3), (BLUE, 0.4)])
def test_a_drawing_in_green_or_blue_is_refused(house, colour, thick, angle):
    assert levels(**house(colour, colour, thick, angle)) == ["error"]


@pytest.mark.parametrize("angle", [0, 30])
@pytest.mark.parametrize("thick", [0.1, 0.4])
@pytest.mark.parametrize("colour", [GREEN, BLUE])
def test_a_partition_in_green_or_blue_is_a_warning(house, colour, thick, angle):
    assert levels(**house(inner=colour, thick=thick, angle=angle)) == ["warning"]


def test_a_green_partition_that_becomes_floor_is_a_warning(house):
    assert levels(**house(inner=GREEN), exit_at=["63,140,63,164"]) == ["warning"]


def test_a_blue_partition_is_found_where_it_touches_a_start_area(house):
    assert levels(**house(inner=PALE_BLUE, thick=0.1, start=(8, 9, 15, 12))) == ["warning"]


@pytest.mark.parametrize(("colour", "key"), [(GREEN, "exit_color"), (BLUE, "start_color")])
def test_a_colour_that_is_given_is_believed(house, colour, key):
    assert not levels(**house(colour, colour, 0.4), **{key: colour})


def test_the_remedy_gives_the_plan_in_black(house):
    black = ca_evac.check(**house()).plan
    blue = ca_evac.check(**house(BLUE, BLUE), colors={BLUE: "wall"})
    assert not blue.findings and (blue.plan.ground == black.ground).all()


BEND = ((0, 0, 12, 1), (11, 0, 12, 9))


@pytest.mark.parametrize("wall_m", [None, 0.2])
@pytest.mark.parametrize(
    "sketch",
    [
        room(14, 8, 8, angle=20),
        passage(1, 1, 8, 1.5, back=2),
        Sketch(BEND, ((11, 9, 12, 9.2),), starts=BEND, angle=35),
    ],
    ids=["a wide exit", "a row of people", "a full corridor"],
)
def test_narrow_exits_and_start_areas_are_no_walls(draw, sketch, wall_m):
    assert not levels(**draw(sketch, wall_m=wall_m))
