import numpy as np
import pytest
import shapely
from PIL import Image

from ca_evac.engines import simulate
from ca_evac.errors import InputError
from ca_evac.routing import hazard_outlines
from ca_evac.scenario import load
from ca_evac.scenario.sketch import Sketch, room
from ca_evac.studies.ensemble import run
from ca_evac.studies.preparation import inspect

# In the picture everything lies 1.2 m to the right of, and 1 m above, where it is sketched.
HALL = Sketch(((0, 0, 30, 6),), ((-0.2, 2, 0, 4), (30, 2, 30.2, 4)), starts=((10, 0, 14, 6),))
WEST = {"rect": (0, 0, 3, 8), "units": "m", "start": 2}
EAST = {"rect": (29, 0, 33, 8), "units": "m", "start": 2}
both = pytest.mark.parametrize("model", ["ca", "sfm"])


class Nearness:
    """How near each person came to a hazard."""

    period = 1

    def __init__(self, plan):
        self.plan, self.least = plan, np.inf

    def sample(self, time, people):
        for outline in hazard_outlines(self.plan, time).values():
            away = shapely.distance(outline, shapely.points(people.x, people.y))
            self.least = np.minimum(self.least, np.where(people.exit < 0, away, np.inf))


def nearness(result):
    simulate(result.setup, 0, [near := Nearness(result.plan)])
    return near.least


@both
def test_people_turn_back_when_their_way_closes_and_are_trapped_when_both_do(draw, model):
    settings = draw(HALL) | {"people": 20, "runs": 2, "model": model}
    assert run(**settings).exits[0].people == 20
    turned = run(**settings, hazards=[WEST])
    assert turned.emptied
    assert all((each.exit == 1).all() for each in turned.runs)
    trapped = run(**settings, hazards=[WEST, EAST])
    assert trapped.evacuation_time is None
    assert all(each.ending == "trapped" and len(each.stayed_at) == 20 for each in trapped.runs)


@both
def test_a_thin_blockage_is_not_leapt(draw, model):
    line = {"line": (5, 0, 8, 8), "units": "m", "safe_distance": 0}
    result = run(**draw(HALL), people=40, runs=8, model=model, speed=4, hazards=[line])
    assert all((each.exit == 1).all() for each in result.runs)


@pytest.mark.parametrize("calibration", ["design", "paper"])
def test_no_push_frees_someone_whom_a_blockage_has_cut_off(draw, calibration):
    hall = Sketch(((0, 0, 12, 4),), ((12, 1, 12.2, 3),), starts=((0, 0, 4, 4),))
    line = {"line": hall.span(3.9, -1, 3.9, 5), "units": "m", "safe_distance": 0, "start": 0.1}
    settings = {"runs": 2, "model": "sfm", "calibration": calibration}
    waiting = {"name": "late", "positions": [hall.place(10, 2)], "units": "m"}
    groups = [{"name": "cut off", "people": 70}, waiting | {"pre_movement": 30}]
    result = run(**draw(hall), **settings, groups=groups, hazards=[line])
    assert [(each.exit >= 0).sum() for each in result.runs] == [1, 1]


@both
def test_the_berth_follows_the_tolerance(draw, model):
    fire = {"circle": (6, 1.5, 0.5), "units": "m", "safe_distance": 3}
    settings = draw(HALL) | {"people": 10, "runs": 1, "model": model, "hazards": [fire]}
    wary, bold = (run(**settings, behaviour={"danger_tolerance": t}) for t in (0, 1))
    assert nearness(wary).min() > 2.5 > 1.5 > nearness(bold).min() > 0.2


@both
@pytest.mark.parametrize("spread", [{"growth": 0.3}, {"path": [(7, 1), (12, 2)], "speed": 2}])
def test_nobody_who_gets_out_has_been_in_the_fire(draw, model, spread):
    fire = {"circle": (4, 8, 1), "units": "m", "start": 2} | spread
    result = run(**draw(room(12, 10, 1)), people=80, runs=1, model=model, hazards=[fire])
    [only] = result.runs
    assert only.ending == "trapped"
    assert 0 < (only.exit >= 0).sum() < 80
    assert nearness(result)[only.exit >= 0].min() > 0


def test_a_hazard_after_the_end_changes_no_route(draw):
    settings = draw(HALL) | {"people": 20, "runs": 2, "model": "sfm"}
    plain, late = run(**settings), run(**settings, hazards=[WEST | {"start": 500}])
    assert late.evacuation_time.mean == pytest.approx(plain.evacuation_time.mean, rel=0.02)


def test_too_many_routes_are_refused_before_any_is_solved(draw):
    fires = [{"circle": (20, 4, 0.2), "units": "m", "start": k} for k in range(900)]
    with pytest.raises(InputError, match="limit is 2 GB"):
        inspect(load(**draw(HALL), people=5, hazards=fires))


def test_contact_forces_are_there_only_when_asked_for(draw):
    class Forces:
        period, most = 5, 0.0

        def __init__(self, forces):
            self.forces = forces

        def sample(self, time, people):
            self.most = max(self.most, people.contact_force.max(initial=0))

    settings = {"people": 60, "runs": 1, "model": "sfm", "calibration": "paper", "speed": 4}
    result = run(**draw(room(8, 8, 1.2)), **settings)
    for wanted in (False, True):
        again = simulate(result.setup, 0, [seen := Forces(wanted)])
        assert (seen.most > 2000) == wanted
        np.testing.assert_array_equal(again.exit_time, result.runs[0].exit_time)


@both
def test_an_exit_that_is_half_blocked_passes_no_more_than_a_narrow_one(draw, model):
    settings = {"people": 150, "runs": 3, "model": model}
    half = {"rect": (7, 0, 9.5, 1.3), "units": "m", "safe_distance": 0}
    blocked = run(**draw(room(12, 10, 3)), **settings, hazards=[half])
    narrow = run(**draw(room(12, 10, 1.5)), **settings)
    assert blocked.evacuation_time.mean > 0.95 * narrow.evacuation_time.mean


@both
def test_a_fire_that_is_in_nobodys_way_does_not_speed_up_a_door(draw, model):
    settings = draw(Sketch(((0, 0, 10, 16),), ((4.5, -0.2, 5.5, 0),), ((0, 0, 10, 8),)))
    settings |= {"people": 120, "runs": 6, "model": model}
    burning = run(**settings, hazards=[{"circle": (6, 16, 0.5), "units": "m"}])
    assert burning.evacuation_time.mean == pytest.approx(run(**settings).evacuation_time.mean, 0.02)


def test_a_hazard_off_the_floor_is_refused(draw):
    with pytest.raises(InputError, match="hazard 1 lies off the picture"):
        run(**draw(HALL), people=5, hazards=[{"circle": (5000, 40, 5)}])


@pytest.mark.parametrize("angle", [17, 40, 75])
def test_bodies_follow_a_route_along_the_edge_of_a_berth(draw, angle):
    settings = draw(Sketch(((0, 0, 5, 6),), ((5, 3.4, 5.2, 4.4),)), scale=0.02)
    with Image.open(settings["source"]) as picture:
        picture.rotate(angle, expand=True).save(settings["source"])
    fire = {"circle": (4.2, 5.5, 0.4), "units": "m", "safe_distance": 4.0}
    result = run(**settings, people=20, model="sfm", runs=12, hazards=[fire])
    assert "jammed" not in {each.ending for each in result.runs}
