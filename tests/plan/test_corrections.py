import math

import numpy as np
import pytest

from ca_evac import InputError
from ca_evac.plan import Ground
from ca_evac.scenario.sketch import Sketch, room

ROOM = (0, 0, 6, 4)
PAGES = pytest.mark.parametrize("wall_m", [None, 0.2])
ANGLES = pytest.mark.parametrize("angle", [0, 30])


def line(sketch, x0, y0, x1, y1, **more):
    return {"line": (*sketch.place(x0, y0), *sketch.place(x1, y1)), "units": "m", **more}


def assert_one_exit(plan, width, area=24, within=0.06):
    assert [exit_.width_m for exit_ in plan.exits] == [pytest.approx(width, abs=within)]
    assert plan.area_m2(Ground.SERVED) == pytest.approx(area, abs=1.2)
    assert plan.area_m2(Ground.CUT_OFF) == 0


@ANGLES
@pytest.mark.parametrize("y", [-0.1, 0.12, -0.3])
@pytest.mark.parametrize(("x0", "x1", "width"), [(2, 4, 2), (1.2, 4.9, 2), (2.5, 3.5, 1)])
def test_a_line_in_a_doorway_is_no_wider_than_the_gap(read, x0, x1, width, y, angle):
    walls = ((-0.2, -0.2, 2, 0), (4, -0.2, 6.2, 0), (-0.2, 4, 6.2, 4.2))
    walls += ((-0.2, 0, 0, 4), (6, 0, 6.2, 4))
    sketch = Sketch(((-1, -1, 7, 5),), blocks=walls, angle=angle)
    plan = read(sketch, wall_m=1e-4, exits=[line(sketch, x0, y, x1, y)])
    assert_one_exit(plan, width, within=0.08 if angle else 0.001)
    assert not plan.exits[0].cut_through


@ANGLES
@pytest.mark.parametrize("wall_m", [None, 0.05, 0.2, 0.7])
@pytest.mark.parametrize("y", [0.1, 0, -0.15])
def test_a_line_across_a_wall_cuts_through(read, y, wall_m, angle):
    sketch = Sketch((ROOM,), angle=angle)
    plan = read(sketch, wall_m=wall_m, clean=False, exits=[line(sketch, 2, y, 3.2, y)])
    assert_one_exit(plan, 1.2)
    assert plan.exits[0].cut_through


@pytest.mark.parametrize("angle", [0, 17, 30, 45, 200])
@pytest.mark.parametrize("y", [0.02, 0, -0.02])
def test_a_line_on_the_face_of_a_wall_does_not_reach_into_the_room(read, y, angle):
    sketch = Sketch((ROOM,), angle=angle)
    plan = read(sketch, clean=False, exits=[line(sketch, 2, y, 3.2, y)])
    assert plan.walkable[plan.pixel(*sketch.place(2.6, 0.2))]


@ANGLES
@pytest.mark.parametrize("y", [0, -0.15])
@pytest.mark.parametrize("x", [2, 2.7])
def test_a_cut_leaves_a_pier_that_stands_before_it(read, x, y, angle):
    sketch = Sketch((ROOM,), blocks=((x, 0, x + 0.7, 0.6),), angle=angle)
    plan = read(sketch, clean=False, exits=[line(sketch, 2, y, 4, y)])
    assert plan.clearance[plan.pixel(*sketch.place(x + 0.35, 0.3))] <= 0
    assert sum(exit_.width_m for exit_ in plan.exits) < 1.5


@pytest.mark.parametrize("y", [0, -0.25, -0.5])
def test_a_cut_through_a_hollow_wall_leaves_its_cavity_shut(read, y):
    sketch = Sketch((ROOM, (0, -0.45, 6, -0.05)))
    plan = read(sketch, wall_m=0.05, clean=False, exits=[line(sketch, 2, y, 3, y)])
    assert_one_exit(plan, 1)


def test_exit_at_is_in_pixels_and_displaces_painted_exits(read):
    at = ["40,20,70,20"]
    assert_one_exit(read(room(6, 4, 1), wall_m=0.2, exit_at=at), 1.5)
    both = read(room(6, 4, 1), wall_m=0.2, exit_at=at, exit_color="#00b03c")
    assert [exit_.width_m for exit_ in both.exits] == [1, 1.5]


@ANGLES
@PAGES
@pytest.mark.parametrize("paint", [(-0.2, 0), (-0.2, 0.4)])
@pytest.mark.parametrize("width", [0.6, 1.1, 2.4])
def test_an_exit_gets_the_width_asked_for(read, width, paint, wall_m, angle):
    sketch = Sketch((ROOM,), ((2.5, paint[0], 3.5, paint[1]),), angle=angle)
    plan = read(sketch, wall_m=wall_m, exits=[{"name": "E1", "width": width}])
    assert_one_exit(plan, width, within=0.04 if angle else 0.001)
    assert plan.exits[0].centre == pytest.approx(sketch.place(3, 0), abs=0.1)


def test_an_exit_is_no_wider_than_its_room(read):
    plan = read(room(3, 4, 1), wall_m=0.2, exits=[{"name": "E1", "width": 4}])
    assert_one_exit(plan, 3, area=12)


def test_exits_are_renamed_and_closed(read):
    changes = [{"at": (80, 102), "name": "Front"}, {"name": "Front", "closed": True}]
    (exit_,) = read(room(6, 4, 1), exits=changes).exits
    assert (exit_.name, exit_.closed) == ("Front", True)


@ANGLES
@pytest.mark.parametrize("length", [1, 5.5])
def test_an_opening_in_the_outer_wall_puts_nobody_outdoors(read, length, angle):
    sketch = room(6, 4, 1, angle)
    plan = read(sketch, wall_m=0.2, openings=[line(sketch, 0.2, 4.1, 0.2 + length, 4.1)])
    assert_one_exit(plan, 1, area=24 + 0.15 * length)


@ANGLES
def test_openings_join_rooms_and_thin_walls_part_them(read, angle):
    sketch = Sketch((ROOM, (0, 4.2, 6, 7)), ((1, -0.2, 2, 0),), angle=angle)
    door = [line(sketch, 2, 4.1, 2.9, 4.1)]
    assert read(sketch, openings=door).area_m2(Ground.CUT_OFF) == 0
    parted = read(sketch, openings=door, walls=[line(sketch, 0, 2, 6, 2, thickness=0.001)])
    assert parted.area_m2(Ground.SERVED) == pytest.approx(12, abs=0.4)


@pytest.mark.parametrize("radius", [0.005, 0.05, 0.13, 0.6])
def test_an_obstacle_has_its_true_size(read, radius):
    plan = read(room(6, 4, 1), obstacles=[{"circle": (4.01, 3.02, radius), "units": "m"}])
    row, column = plan.pixel(4.9, 3.02)
    away = math.dist(((column + 0.5) * 0.05, (row + 0.5) * 0.05), (4.01, 3.02))
    assert plan.clearance[row, column] == pytest.approx(away - radius, abs=0.025)


def test_pixels_and_metres_name_the_same_place_with_or_without_a_crop(read):
    in_pixels = {"starts": [{"rect": (40, 40, 80, 60), "name": "Stalls"}]}
    in_metres = {"starts": [{"polygon": [(2, 3.2), (4, 3.2), (4, 4.2), (2, 4.2)], "units": "m"}]}
    plans = [
        read(room(6, 4, 1), **starts, **crop)
        for starts in (in_pixels, in_metres)
        for crop in ({}, {"crop": (13, 7, 150, 115)})
    ]
    assert plans[0].starts == ("Stalls",)
    for plan in plans:
        places = np.argwhere(plan.start_at == 0)
        assert (*places.min(0), *places.max(0)) == (64, 40, 83, 79)
        assert plan.exits[0].centre == pytest.approx((4, 1.2))


def test_painted_start_areas_come_in_reading_order(read):
    sketch = Sketch((ROOM,), ((1, -0.2, 2, 0),), starts=((1, 0.5, 2, 1.5), (3, 2, 5, 3)))
    plan = read(sketch, crop=(10, 10, 150, 120))
    assert np.bincount(plan.start_at[plan.start_at >= 0]).tolist() == [800, 400]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"exit_at": ["900,900,950,900"]}, "off the picture"),
        ({"exit_at": ["40,20,40,20"]}, "too short"),
        ({"exit_at": ["-900000,20,900000,20"]}, "off the picture"),
        ({"walls": [{"rect": (500, 500, 600, 600)}]}, "walls #1"),
        ({"exits": [{"name": "Back", "closed": True}]}, "The exits are: E1"),
        ({"exits": [{"at": (30, 30), "closed": True}]}, "no exit at"),
        ({"exits": [{"name": "E1", "line": (40, 20, 70, 20)}]}, "two exits"),
    ],
)
def test_corrections_that_miss_are_refused(read, settings, words):
    with pytest.raises(InputError, match=words):
        read(room(6, 4, 1), **settings)


def test_a_line_across_a_wall_at_the_pictures_edge_cuts_through(read):
    sketch = Sketch((ROOM,))
    exits = [line(sketch, 2, -0.02, 3, -0.02)]
    assert_one_exit(read(sketch, 0.025, wall_m=0.1, crop=(0, 0, 320, 206), exits=exits), 1)
