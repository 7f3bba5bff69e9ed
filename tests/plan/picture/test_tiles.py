import numpy as np
import pytest

from ca_evac.plan.picture import WALL
from tests.plan.picture.sketch import LOWER, UPPER, Sketch, two_rooms
from tests.plan.picture.test_doors import HINGE, LATCH, every_look


def tile(sketch, low, high, pitch):
    for x in np.arange(low.real + pitch, high.real, pitch):
        sketch.line(complex(x, low.imag), complex(x, high.imag))
    for y in np.arange(low.imag + pitch, high.imag, pitch):
        sketch.line(complex(low.real, y), complex(high.real, y))


@every_look
@pytest.mark.parametrize("pitch", [0.33, 0.6])
def test_people_cross_a_tiled_floor_and_leave_by_its_door(tmp_path, look, pitch):
    sketch = two_rooms(**look)
    tile(sketch, 0.2 + 3j, 5.8 + 5.8j, pitch)
    sketch.door(HINGE - 0.2j, LATCH - 0.2j, side=-1)
    drawing = sketch.read(tmp_path)
    assert sketch.joined(drawing, LOWER, UPPER)
    assert not sketch.leaks(drawing, UPPER)


@every_look
@pytest.mark.parametrize("style", ["solid", "hollow", "hatched"])
def test_the_wall_between_two_tiled_floors_stays(tmp_path, look, style):
    sketch = two_rooms(gap=0, style=style, **look)
    tile(sketch, 0.2 + 3j, 5.8 + 5.8j, 0.4)
    tile(sketch, 0.2 + 0.2j, 5.8 + 2.8j, 0.4)
    drawing = sketch.read(tmp_path)
    assert drawing.cleaned.any()
    assert not sketch.joined(drawing, 1.2 + 1.2j, 1.2 + 4.4j, radius=0)
    assert not sketch.leaks(drawing, 1.2 + 4.4j)


@every_look
def test_a_block_of_square_seats_keeps_its_outline(tmp_path, look):
    sketch = Sketch(4 + 3j, **look)
    sketch.box(0j, 4 + 3j)
    tile(sketch, 0j, 4 + 3j, 0.5)
    drawing = sketch.read(tmp_path)
    assert np.any(drawing.roles == WALL) and not sketch.leaks(drawing, 1.25 + 1.25j)
