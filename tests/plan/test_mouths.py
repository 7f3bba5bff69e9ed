import numpy as np
import pytest

from ca_evac.plan import Ground
from ca_evac.scenario.sketch import Sketch, room

ROOM, REVEAL = (0, 0, 6, 4), (2.5, -0.4, 3.5, 0)
PAINTED = {
    "on the threshold": Sketch((ROOM,), ((2.5, -0.2, 3.5, 0),)),
    "deep in a reveal": Sketch((ROOM, REVEAL), ((2.5, -0.6, 3.5, -0.4),)),
    "wider, behind a reveal": Sketch((ROOM, REVEAL), ((2, -0.7, 4, -0.4),)),
    "sticking into the room": Sketch((ROOM,), ((2.5, -0.2, 3.5, 0.5),)),
    "spread before the door": Sketch((ROOM,), ((2.5, -0.2, 3.5, 0), (2.1, 0, 3.9, 0.4))),
    "on the floor by the wall": Sketch((ROOM,), ((2.5, 0, 3.5, 0.3),)),
    "in the open": Sketch((ROOM,), ((2.5, 2, 3.5, 2.4),)),
}


@pytest.mark.parametrize("scale", [0.02, 0.05, 0.1])
def test_slanting_doors_have_their_width_without_bias(read, scale):
    errors = [
        read(room(4, 3, door, angle), scale).exits[0].width_m - door
        for door in (0.9, 1.5)
        for angle in (7, 19, 30, 45, 62, 81, 140, 250)
    ]
    assert np.abs(errors).max() <= 0.8 * max(scale, 0.03)
    assert -0.3 * scale <= np.mean(errors) <= 0.05 * scale


@pytest.mark.parametrize("wall_m", [None, 0.2])
@pytest.mark.parametrize("angle", [0, 30])
@pytest.mark.parametrize("how", PAINTED)
def test_width_does_not_depend_on_how_the_exit_is_painted(read, how, angle, wall_m):
    sketch = PAINTED[how]
    plan = read(Sketch(sketch.floor, sketch.exits, angle=angle), wall_m=wall_m)
    assert [exit_.width_m for exit_ in plan.exits] == [pytest.approx(1, abs=0.04 if angle else 0)]
    assert plan.area_m2(Ground.SERVED) == pytest.approx(24, abs=1)


def test_exit_faces_outward(read):
    (exit_,) = read(room(6, 4, 1, angle=90)).exits
    assert exit_.outward == pytest.approx((1, 0), abs=1e-6)
    assert exit_.centre == pytest.approx(room(6, 4, 1, angle=90).place(3, 0))


def test_an_obstacle_elsewhere_leaves_a_slanting_width_alone(read):
    sketch = room(6, 4, 1, angle=30)
    pillar = {"circle": (*sketch.place(1, 3), 0.2), "units": "m"}
    plain, other = read(sketch), read(sketch, obstacles=[pillar])
    assert other.exits[0].width_m == pytest.approx(plain.exits[0].width_m, abs=0.01)


def test_an_exit_in_solid_wall_is_blocked(read):
    plan = read(Sketch((ROOM,), ((1, -0.2, 2, 0), (4, -0.9, 5, -0.5))))
    assert (len(plan.exits), len(plan.blocked_exits)) == (1, 1)
    assert plan.exit_at.max() == 0
