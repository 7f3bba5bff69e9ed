"""What both engines must get right, one known fault of simulators at a time."""

from dataclasses import replace

import numpy as np
import pytest

import ca_evac
from ca_evac.engines import People
from ca_evac.plan.lattice import cells_at, lattice
from ca_evac.scenario.sketch import Sketch, passage, room
from ca_evac.studies.preparation import inspect, set_up
from ca_evac.verification.data import DESIGN_FLOW
from ca_evac.verification.measures import flow
from tests.engines.paths import crosses_a_wall, crowd_of

pytestmark = pytest.mark.parametrize("model", ["ca", "sfm"])

BEND = Sketch(((0, 0, 12, 2), (10, 0, 12, 12)), ((10, 12, 12, 12.2),), ((0.5, 0.7, 1.1, 1.3),))
CUP = Sketch(
    floor=((0, 0, 12, 14),),
    exits=((5, -0.2, 7, 0),),
    starts=((6.2, 5.7, 6.8, 6.3),),
    blocks=((3, 4.8, 9, 5), (3, 5, 3.2, 10), (8.8, 5, 9, 10)),
)


def mirrored(sketch):
    def flip(rects):
        return tuple((-right, bottom, -left, top) for left, bottom, right, top in rects)

    return Sketch(*map(flip, (sketch.floor, sketch.exits, sketch.starts, sketch.blocks)))


@pytest.mark.parametrize("angle", [0, 17, 45])
def test_a_walk_takes_distance_over_speed(draw, model, angle):
    hall = Sketch(((-1, 0, 30, 2),), ((30, 0, 30.2, 2),), ((-0.3, 0.7, 0.3, 1.3),), angle=angle)
    result = ca_evac.run(**draw(hall), people=1, speed=1, runs=8, model=model)
    assert 29.8 < result.evacuation_time.mean < 31.2


@pytest.mark.parametrize("sketch", [BEND, mirrored(BEND), CUP, mirrored(CUP)])
def test_nobody_sticks_at_a_corner_or_in_a_trap(draw, model, sketch):
    for angle in (0, 90, 180, 270):
        plan = draw(replace(sketch, angle=angle), 0.1)
        result = ca_evac.run(**plan, people=1, speed=1, runs=3, model=model)
        for run in result.runs:
            distance = result.setup.routes.distance[0][result.plan.pixel(run.start_x, run.start_y)]
            assert 0.98 * distance <= run.exit_time <= 1.1 * distance


def test_a_crowd_uses_the_outer_half_of_a_bend(draw, model):
    bend = Sketch(((0, 0, 16, 4), (12, 0, 16, 14)), ((12, 14, 16, 14.2),), ((0, 0, 10, 4),))
    paths = ca_evac.run(**draw(bend), people=100, runs=1, model=model).trajectories()
    x, y = np.array([paths.x, paths.y]) - np.array(bend.place(12, 4))[:, None]
    outer = (x > 0) & (y < 0) & (np.hypot(x, y) > 2)
    assert len(np.unique(paths.person[outer])) >= 8


@pytest.mark.parametrize("width", [0.6, 0.7, 0.8, 1.1, 2.0])
def test_doors_pass_the_design_flow(draw, model, width):
    for sketch in (room(9, 9, width), passage(width, 0.1, 9, 9, angle=30)):
        result = ca_evac.run(**draw(sketch, 0.025), people=130, runs=6, model=model)
        assert DESIGN_FLOW[0] <= flow(result.runs, 0.1) / width <= DESIGN_FLOW[1]


@pytest.mark.parametrize("calibration", ["design", "lab"])
@pytest.mark.parametrize("width", [0.5, 0.8, 1.2])
def test_no_door_locks(draw, model, calibration, width):
    plan = draw(passage(width, 0.2, 6, 6, angle=width * 20), 0.025)
    assert ca_evac.run(**plan, people=100, runs=12, model=model, calibration=calibration).emptied


@pytest.mark.parametrize("calibration", ["design", "paper"])
@pytest.mark.parametrize("angle", [0, 45])
def test_a_running_crowd_is_not_pushed_through_a_thin_wall(draw, model, calibration, angle):
    plan = draw(passage(1.2, 0.05, 8, 7, angle=angle))
    result = ca_evac.run(**plan, people=100, speed=5, runs=1, model=model, calibration=calibration)
    assert result.emptied
    assert not crosses_a_wall(result)


def evacuate_from(setup, points):
    x, y = np.array(points, np.float32).T.copy()
    crowd = crowd_of(setup, len(x), 0)
    cell = cells_at(lattice(setup.plan, crowd.placement), x, y)
    people = People.of(crowd := replace(crowd, x=x, y=y, cell=cell), crowd.aim)
    setup.engine.start(crowd, people).advance(300)
    return people.exit_time


def test_two_people_in_perfect_symmetry_both_get_out(draw, model):
    sketch = room(6, 6, 0.6)
    setup = set_up(inspect(ca_evac.load(**draw(sketch), people=2, speed=1.34, model=model)))
    assert evacuate_from(setup, [sketch.place(2, 0.5), sketch.place(4, 0.5)]).max() < 6


def test_someone_on_a_watershed_picks_one_exit(draw, model):
    hall = Sketch(((0, 0, 20.05, 2),), ((-0.2, 0, 0, 2), (20.05, 0, 20.25, 2)))
    setup = set_up(inspect(ca_evac.load(**draw(hall), people=1, speed=1, model=model)))
    assert evacuate_from(setup, [hall.place(10.025, 1)]) < 11


def test_an_exit_behind_a_wall_is_not_the_nearest(draw, model):
    hall = Sketch(
        floor=((0, 0, 6, 14),),
        exits=((0.5, -0.2, 1.5, 0), (6, 6, 6.2, 7)),
        starts=((2.5, 0.3, 3.5, 1.3),),
        blocks=((2, 0, 2.1, 12),),
    )
    result = ca_evac.run(**draw(hall), people=2, runs=4, model=model)
    assert [use.people for use in result.exits] == [2, 0]


def test_people_who_wait_do_not_hold_a_corridor(draw, model):
    lane = Sketch(((0, 0, 20, 0.6),), ((20, 0, 20.2, 0.6),))
    result = ca_evac.run(**draw(lane), people=12, pre_movement="hospital", runs=3, model=model)
    for run in result.runs:
        assert (run.exit_time > run.start_time).all()
        assert (run.exit_time - run.start_time).max() < 60


def test_a_pillar_well_before_a_door_is_no_gain(draw, model):
    sketch = room(10, 10, 1)
    plan = draw(sketch, 0.025) | {"people": 100, "runs": 12, "model": model}
    pillar = {"circle": [*sketch.place(5, 1.7), 0.3], "units": "m"}
    plain, behind = ca_evac.run(**plan), ca_evac.run(**plan, obstacles=[pillar])
    assert flow(behind.runs, 0.1) < 1.04 * flow(plain.runs, 0.1)
