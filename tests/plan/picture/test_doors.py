import numpy as np
import pytest

from ca_evac.plan.picture import EXIT, WALL
from tests.plan.picture.sketch import LOWER, UPPER, Sketch, two_rooms

LOOKS = [
    {"scale": 0.05, "angle": 0, "soft": False},
    {"scale": 0.04, "angle": 33},
    {"scale": 0.025, "angle": 90},
    {"scale": 0.02, "angle": 200, "weight": 2},
]
every_look = pytest.mark.parametrize("look", LOOKS, ids=lambda look: f"{look['angle']}deg")
HINGE, LATCH = 2.5 + 3j, 3.4 + 3j


@every_look
@pytest.mark.parametrize("style", ["solid", "hollow", "hatched"])
@pytest.mark.parametrize("threshold", [False, True])
def test_a_drawn_door_is_open(tmp_path, look, style, threshold):
    sketch = two_rooms(style=style, **look)
    sketch.door(HINGE, LATCH)
    if threshold:
        sketch.line(HINGE, LATCH)
    drawing = sketch.read(tmp_path)
    assert sketch.joined(drawing, LOWER, UPPER, radius=0.3)
    assert not sketch.leaks(drawing, LOWER)


@every_look
def test_a_swing_without_a_leaf_opens_a_clear_doorway_but_no_window(tmp_path, look):
    sketch = two_rooms(**look)
    sketch.arc(HINGE, 0.9, 0, 90)
    assert sketch.joined(sketch.read(tmp_path), LOWER, UPPER, radius=0.35)
    sketch.line(HINGE, LATCH)
    assert not sketch.joined(sketch.read(tmp_path), LOWER, UPPER, radius=0)


def test_cleaning_can_be_turned_off(tmp_path):
    sketch = two_rooms()
    sketch.door(HINGE, LATCH)
    drawing = sketch.read(tmp_path, clean=False)
    assert not sketch.joined(drawing, LOWER, UPPER)
    assert not drawing.cleaned.any()


@every_look
def test_a_double_door_is_open_from_jamb_to_jamb(tmp_path, look):
    sketch = two_rooms(gap=1.8, **look)
    sketch.door(HINGE, LATCH)
    sketch.door(4.3 + 3j, LATCH, side=-1)
    assert sketch.joined(sketch.read(tmp_path), LOWER, UPPER, radius=0.7)


@pytest.mark.parametrize("symbol", [{"sweep": 60}, {"dashed": True}])
def test_half_open_and_dashed_swings(tmp_path, symbol):
    sketch = two_rooms(scale=0.02, angle=10)
    sketch.door(HINGE, LATCH, **symbol)
    assert sketch.joined(sketch.read(tmp_path), LOWER, UPPER, radius=0.3)


@every_look
@pytest.mark.parametrize("style", ["solid", "hollow", "hatched"])
def test_a_swing_does_not_open_an_unbroken_wall(tmp_path, look, style):
    sketch = two_rooms(gap=0, style=style, **look)
    sketch.door(HINGE, LATCH)
    assert not sketch.joined(sketch.read(tmp_path), LOWER, UPPER, radius=0)


@every_look
def test_a_window_stays_shut(tmp_path, look):
    sketch = two_rooms(**look)
    sketch.line(2.5 + 2.9j, 3.4 + 2.9j)
    drawing = sketch.read(tmp_path)
    assert not sketch.joined(drawing, LOWER, UPPER, radius=0)
    assert not drawing.cleaned.any()


@every_look
def test_curved_things_that_are_no_doors_stay(tmp_path, look):
    sketch = Sketch(8 + 6j, **look)
    sketch.box(0j, 8 + 6j)
    sketch.arc(0j, 0.9, 0, 90)  # a corner shower
    sketch.door(2 + 3j, 2.9 + 3j)  # a quarter-round table
    sketch.line(2 + 3j, 2.9 + 3j)
    sketch.arc(5 + 6j, 0.8, 180, 360)  # a half-round table against the wall
    sketch.arc(6 + 2j, 1, 90, 180)  # the rounded corner of a counter
    sketch.line(5 + 2j, 5 + 0j)
    sketch.line(6 + 3j, 8 + 3j)
    assert not sketch.read(tmp_path).cleaned.any()


@every_look
@pytest.mark.parametrize("inwards", [False, True])
def test_an_entrance_stays_shut_but_its_swing_goes(tmp_path, look, inwards):
    sketch = two_rooms(front_gap=0.9, **look)
    face = 0.2j if inwards else 0j
    sketch.door(2.5 + face, 3.4 + face, side=1 if inwards else -1)
    drawing = sketch.read(tmp_path)
    assert not sketch.leaks(drawing, LOWER)
    assert sketch.joined(drawing, LOWER, 2.9 + 0.55j)
    assert drawing.shut.any() and (drawing.roles[drawing.shut] == WALL).all()


def test_an_entrance_stays_shut_inside_a_sheet_frame(tmp_path):
    sketch = two_rooms(front_gap=0.9)
    sketch.box(-1.8 - 1.8j, 7.8 + 7.8j)
    sketch.door(2.5 + 0j, 3.4 + 0j, side=-1)
    drawing = sketch.read(tmp_path)
    assert drawing.cleaned.any() and not sketch.leaks(drawing, LOWER)


def test_an_open_entrance_does_not_shut_the_doors_behind_it(tmp_path):
    sketch = two_rooms(front_gap=1.5)
    sketch.door(HINGE, LATCH)
    drawing = sketch.read(tmp_path)
    assert sketch.joined(drawing, LOWER, UPPER) and not drawing.shut.any()


def test_an_entrance_with_a_painted_exit_is_open(tmp_path):
    sketch = two_rooms(front_gap=0.9)
    sketch.door(2.5 + 0.2j, 3.4 + 0.2j)
    sketch.box(2.5 + 0j, 3.4 + 0.1j, "#00c800")
    drawing = sketch.read(tmp_path)
    assert np.any(drawing.roles == EXIT)
    assert sketch.joined(drawing, LOWER, -1 - 1j, radius=0.3)


@pytest.mark.parametrize("scale", [0.02, 0.027, 0.04])
def test_the_bends_of_a_truss_are_no_swings(tmp_path, scale):
    sketch = Sketch(7 + 1j, scale=scale)
    sketch.box(0j, 7.04 + 0.86j)
    for x in 1.76 * np.arange(4):
        sketch.line(x + 0.86j, x, x + 0.88 + 0.86j, x + 1.76)
    assert not sketch.read(tmp_path).cleaned.any()
