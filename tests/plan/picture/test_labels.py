import numpy as np
import pytest

from ca_evac.plan.picture import EXIT, START, WALL
from tests.plan.picture.sketch import Sketch

every_look = pytest.mark.parametrize(
    "look",
    [
        {"scale": 0.04, "soft": False},
        {"scale": 0.03, "angle": 27},
        {"scale": 0.02, "angle": 90, "weight": 2},
    ],
    ids=lambda look: f"{look['scale']}m",
)


@every_look
@pytest.mark.parametrize("words", ["KITCHEN", "Office 2.14", "Meeting room", "Store", "Hall 305"])
def test_a_label_is_removed(tmp_path, look, words):
    sketch = Sketch(3 + 1j, **look)
    sketch.text(1.5 + 0.5j, words, height=0.4)
    drawing = sketch.read(tmp_path)
    assert drawing.cleaned.any() and not np.any(drawing.roles == WALL)


def test_a_label_leaves_no_hole_in_a_start_area(tmp_path):
    sketch = Sketch(4 + 2j)
    sketch.box(0j, 4 + 2j, "#508cff")
    sketch.text(2 + 1j, "STAGE")
    drawing = sketch.read(tmp_path)
    assert drawing.cleaned.any() and (drawing.roles[drawing.cleaned] == START).all()


def test_green_lettering_is_no_exit(tmp_path):
    sketch = Sketch(4 + 2j)
    sketch.text(2 + 1j, "EXIT", height=0.6, colour="#00c800")
    assert not np.any(sketch.read(tmp_path).roles == EXIT)


@pytest.mark.parametrize(("scale", "angle", "soft"), [(0.04, 45, True), (0.07, 17, False)])
def test_chairs_that_look_like_a_letter_stay(tmp_path, scale, angle, soft):
    sketch = Sketch(9 + 3j, scale=scale, angle=angle, soft=soft)
    seat = 0.22 * np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
    turns = np.exp(2j * np.pi * np.arange(10) / 10)
    for centre, turn in [*((0.57 * k, 1j) for k in range(9)), *((8 + 1.12 * t, t) for t in turns)]:
        sketch.line(*(centre + seat * turn))
        sketch.line(centre - 0.22j * turn, centre + 0.22j * turn)
    assert not sketch.read(tmp_path).cleaned.any()


def banquet_hall(**look) -> Sketch:
    sketch = Sketch(14 + 10j, **look)
    sketch.box(0j, 14 + 10j)
    seat = 0.22 * np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j])
    for centre, radius, corners in ((2 + 2j, 0.9, 5), (6 + 2j, 0.75, 4), (10 + 2j, 0.6, 5)):
        sketch.arc(centre, radius)
        for turn in np.exp(2j * np.pi * np.arange(8) / 8):
            sketch.line(*(centre + (radius + 0.3 + seat[:corners]) * turn))
    for x in 1 + 0.56 * np.arange(9):
        sketch.line(*(x + 5j + seat))
        sketch.line(*(x + 6j + seat[:4] * -1j))  # open at the front
        sketch.line(*(x + 7j + seat * 0.8))
        sketch.arc(x + 7j, 0.27, 40, 140)  # a separate back
        sketch.box(x + 8j, x + 0.15 + 8.15j, "black")  # bollards
        sketch.line(x + 9j, x + 0.35 + 9j)  # a dashed barrier
    sketch.box(8 + 5j, 8.3 + 5.3j, "black")
    sketch.arc(9.5 + 5j, 0.2)
    sketch.line(8 + 7j, 13 + 7j, 13 + 9j)
    return sketch


@every_look
def test_a_banquet_hall_loses_its_label_and_keeps_its_furniture(tmp_path, look):
    sketch = banquet_hall(**look)
    furnished = sketch.read(tmp_path, clean=False)
    sketch.text(10.5 + 8.3j, "BANQUET HALL", height=0.35)
    drawing = sketch.read(tmp_path)
    assert drawing.cleaned.any()
    assert np.array_equal(drawing.roles, furnished.roles)
