import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ca_evac.plan import Ground, read_plan
from ca_evac.plan.building import COARSE_PITCH_M
from ca_evac.plan.reading import drawings_of, read_floor
from ca_evac.scenario import load
from ca_evac.scenario.sketch import Sketch

ROOM, EXIT = (0, 0, 8, 6), (3.5, -0.2, 4.5, 0)
ANGLES, OFFSETS = st.floats(0, 90), st.floats(0, 0.1)


def two_rooms(gap, wall, angle, offset):
    left, right = (0, 0, 2 + offset, 3), (2 + offset + wall, 0, 5, 3)
    door = (1, 1 + offset, 3, 1 + offset + gap)
    return Sketch((left, right, door) if gap else (left, right), ((3, -0.2, 4, 0),), angle=angle)


def outline(left, bottom, right, top, line=0.05):
    return (
        (left, bottom, right, bottom + line),
        (left, top - line, right, top),
        (left, bottom, left + line, top),
        (right - line, bottom, right, top),
    )


@settings(max_examples=60)
@given(ANGLES, OFFSETS, st.sampled_from([0.08, 0.2, 0.8]), st.sampled_from([0.02, 0.05]))
def test_half_a_metre_passes_and_a_third_does_not(read, angle, offset, wall, scale):
    assert read(two_rooms(0.5, wall, angle, offset), scale).area_m2(Ground.CUT_OFF) == 0
    assert read(two_rooms(0.34, wall, angle, offset), scale).area_m2(Ground.CUT_OFF) > 5


@settings(max_examples=60)
@given(ANGLES, OFFSETS, st.sampled_from([0.08, 0.2, 0.8]), st.sampled_from([0.02, 0.05]))
def test_on_the_raster_of_a_large_plan_a_narrow_door_passes(draw, angle, offset, wall, scale):
    def cut_off(gap):
        (floor,) = load(
            **draw(two_rooms(gap, wall, angle, offset), scale)
        ).building.storeys.values()
        return read_floor(drawings_of([floor])[0], floor, COARSE_PITCH_M).area_m2(Ground.CUT_OFF)

    assert cut_off(0.6) == 0
    assert cut_off(0.34) > 5


@given(ANGLES, OFFSETS, st.sampled_from([0.025, 0.05, 0.076, 0.1, 0.2]))
def test_a_wall_of_one_pixel_never_leaks(read, angle, offset, scale):
    assert read(two_rooms(0, scale, angle, offset), scale).area_m2(Ground.CUT_OFF) > 5


@pytest.mark.parametrize("angle", [0, 25])
def test_the_page_around_a_building_is_outdoors(read, angle):
    plan = read(Sketch((ROOM,), (EXIT,), angle=angle), wall_m=0.2)
    assert plan.area_m2(Ground.SERVED) == pytest.approx(48, abs=0.5)
    assert plan.area_m2(Ground.CUT_OFF) == 0
    assert not plan.walkable[plan.ground == Ground.OUTDOORS].any()


def on_a_page(*exits, doors, angle=0):
    """ROOM with walls of 0.2 m, and doorways of 1 m from each x of `doors` in its bottom wall."""
    edges = [-0.2, *(x + side for x in doors for side in (0, 1)), 8.2]
    bottom = [(a, -0.2, b, 0) for a, b in zip(edges[::2], edges[1::2], strict=True)]
    walls = (*outline(-0.2, -0.2, 8.2, 6.2, 0.2)[1:], *bottom)
    return Sketch(((-2, -4, 10, 8),), exits, blocks=walls, angle=angle)


@pytest.mark.parametrize("angle", [0, 33])
@pytest.mark.parametrize(
    ("exits", "doors", "widths"),
    [
        ([(3, -1.8, 5, -1.5)], [3.5], [1]),
        ([(3.5, -0.7, 4.5, -0.5)], [3.5], [1]),
        ([(1, -0.2, 2, 0), (5.5, -2.3, 7.5, -2)], [1, 6], [1, 1]),
        ([(1, -0.2, 2, 0)], [1, 6], [1]),
        ([(3.75, -0.2, 4.25, 0)], [3.5], [0.5]),
    ],
    ids=["steps beyond", "just beyond", "one of each", "another door open", "narrow paint"],
)
def test_a_building_that_its_exits_leave_open_still_has_an_outdoors(
    read, exits, doors, widths, angle
):
    sketch = on_a_page(*exits, doors=doors, angle=angle)
    plan = read(sketch, wall_m=1e-4)
    assert [exit_.width_m for exit_ in plan.exits] == pytest.approx(widths, abs=0.07)
    assert plan.area_m2(Ground.SERVED) == pytest.approx(48, abs=1)
    assert np.count_nonzero(plan.ground == Ground.SERVED) * plan.pitch**2 < 49
    assert plan.area_m2(Ground.CUT_OFF) == 0


def test_a_hall_whose_wall_is_the_edge_stays_indoors_around_an_inner_room(read):
    plan = read(on_a_page((0, -4, 1, -3.7), doors=[6]), wall_m=1e-4)
    assert plan.area_m2(Ground.OUTDOORS) == 0
    assert plan.area_m2(Ground.SERVED) > 150


def test_furniture_and_ducts_are_no_rooms_but_a_sealed_room_is(read):
    table, duct, store = outline(1, 1, 3.4, 2.4), outline(7, 0, 8, 1), outline(5, 3, 8, 6)
    sketch = Sketch((ROOM,), (EXIT,), blocks=table + duct + store)
    plan = read(sketch, clean=False)
    grounds = [plan.ground[plan.pixel(*sketch.place(*at))] for at in ((2, 2), (7.5, 0.5), (6, 4))]
    assert grounds == [Ground.VOID, Ground.VOID, Ground.CUT_OFF]
    assert plan.area_m2(Ground.CUT_OFF) == pytest.approx(2.9**2, abs=0.1)


def test_nobody_starts_in_the_hollow_wall_that_an_exit_crosses(read):
    sketch = Sketch((ROOM, (0, -0.6, 8, -0.1)), ((3.5, -0.7, 4.5, 0),))
    plan = read(sketch)
    assert plan.area_m2(Ground.SERVED) == pytest.approx(48, abs=0.1)
    assert plan.exits[0].width_m == 1


def test_an_exit_that_serves_only_a_pocket_is_blocked(read):
    plan = read(Sketch((ROOM, (0, -1.2, 1, -0.2)), (EXIT, (0, -1.4, 1, -1.2))))
    assert (len(plan.exits), len(plan.blocked_exits)) == (1, 1)
    assert plan.area_m2(Ground.SERVED) == pytest.approx(48, abs=0.1)


def test_a_narrow_corridor_alone_is_served(read):
    plan = read(Sketch(((0, 0, 8, 0.6),), ((8, 0, 8.2, 0.6),)))
    assert plan.area_m2(Ground.SERVED) == pytest.approx(4.8, abs=0.1)


def test_variants_share_the_pictures_of_many_floors(storeys):
    scenario = load(**storeys(levels=range(6)))
    first, second = (drawings_of(scenario.storeys.values()) for _ in range(2))
    assert len(set(first)) == 6 and first == second


def test_each_point_finds_its_sheet(storeys):
    plan = read_plan(load(**storeys(levels=range(5))).building)
    boxes = np.array([sheet.box_m for sheet in plan.sheets])
    for x, y in (boxes[:, :2].T, boxes[:, 2:].T):
        assert plan.sheets_at(x, y).tolist() == list(range(9))


@pytest.mark.parametrize("angle", [0, 30])
def test_a_crack_is_too_narrow_to_pass_and_the_jamb_of_an_exit_is_not(read, angle):
    exits, pier = ((2, -0.3, 4, 0),), ((0.3, 2, 1, 3),)
    sketch = Sketch(((0, 0, 6, 4),), exits, blocks=pier, angle=angle)
    middles = read(sketch, wall_m=0.3).gaps.middles
    crack, door = (np.hypot(*(middles - sketch.place(*at)).T) for at in ((0.15, 2.5), (3, 0)))
    assert crack.min() < 0.7 and door.min() > 2
