"""Floors and stairs, in both engines."""

import numpy as np
import pytest

import ca_evac
from ca_evac.engines.gauges import zone_names
from ca_evac.scenario.sketch import Sketch
from ca_evac.verification.measures import flow

pytestmark = pytest.mark.parametrize("model", ["ca", "sfm"])

UPPER = Sketch(((0, 0, 12, 10),))
LOWER = Sketch(((0, 0, 9, 4),), ((2, -0.2, 7, 0),))


def end(floor, sketch, *line):
    line = [*sketch.place(*line[:2]), *sketch.place(*line[2:])]
    return {"floor": floor, "line": line, "units": "m"}


@pytest.fixture
def house(draw):
    """Two floors at different scales and angles, with one stair."""

    def build(width, angle=0, **stair):
        upper = Sketch(UPPER.floor, angle=angle)
        top = end("Upper", upper, 5, 0, 5 + width, 0)
        bottom = end("Ground", LOWER, 1, 4, 1 + width, 4)
        if stair.get("kind") == "split":
            stair["branch"] = end("Ground", LOWER, 6, 4, 6 + width, 4)
        floor = {"name": "Upper", "picture": draw(upper, 0.025)["source"], "scale": 0.025}
        stairs = [{"name": "Main", "top": top, "bottom": bottom} | stair]
        return draw(LOWER) | {"floors": [floor], "stairs": stairs}

    return build


def upstairs(people, **more):
    return [{"name": "pupils", "area": "Upper", "people": people} | more]


@pytest.mark.parametrize("angle", [0, 30, 135])
def test_a_stair_takes_its_length_over_the_stair_speed(house, model, angle):
    def time(rise):
        plan = house(1.5, angle, kind="straight", rise=rise)
        groups = upstairs(1, speed=1.3, stair_speed=[0.5, 0.4])
        return ca_evac.run(**plan, groups=groups, runs=8, model=model).evacuation_time.mean

    assert time(7) - time(2) == pytest.approx(5 / np.sin(np.radians(32.5)) / 0.5, rel=0.05)


@pytest.mark.parametrize("kind", ["straight", "dog-leg"])
@pytest.mark.parametrize("width", [1.0, 1.2, 1.6, 2.2])
def test_a_stair_has_the_sfpe_capacity(request, house, model, kind, width):
    if (model, kind) == ("sfm", "dog-leg") and width > 1.5:
        request.applymarker(pytest.mark.xfail(reason="the turn takes a fifth off its capacity"))
    result = ca_evac.run(**house(width, kind=kind), groups=upstairs(150), runs=4, model=model)
    assert flow(result.runs, 0.1) == pytest.approx(1.01 * (width - 0.3), rel=0.15)


def test_a_split_stair_uses_both_of_its_flights(house, model):
    result = ca_evac.run(**house(1.6, kind="split"), groups=upstairs(120), runs=2, model=model)
    assert result.emptied
    paths = result.trajectories()
    ground = result.plan.sheets_at(paths.x, paths.y) == 0
    arrival = paths.x[ground][np.unique(paths.person[ground], return_index=True)[1]]
    assert 20 < np.sum(arrival < 5.5) < 100


def test_a_full_stair_backs_up_into_the_floor(house, model):
    def upper_cleared(**more):
        result = ca_evac.run(**house(1.5), groups=upstairs(220), runs=1, model=model, **more)
        return result.runs[0].readings.cleared_s[zone_names(result.plan).index("Upper")]

    small = [{"rect": [4.2, 0, 12, 6], "units": "m"}]
    choked = upper_cleared(exits=[{"name": "E1", "flow_limit": 0.3}], walls=small)
    assert choked > 1.25 * upper_cleared(walls=small)


def test_wheelchair_users_upstairs_are_stranded_and_hold_nobody_up(house, model):
    chairs = {"name": "chairs", "area": "Upper", "people": 3, "profile": "wheelchair"}
    result = ca_evac.run(**house(1.2), groups=[*upstairs(40), chairs], runs=3, model=model)
    assert any("stranded" in finding.text for finding in result.findings)
    for run in result.runs:
        assert run.ending == "trapped"
        assert np.array_equal(run.exit < 0, run.cohort == 1)


def test_a_closed_stair_traps_the_floor_above(house, model):
    result = ca_evac.run(**house(1.2, closed=True), groups=upstairs(5), runs=1, model=model)
    assert len(result.runs[0].stayed_at) == 5


@pytest.mark.parametrize(("down", "speed"), [([30, 2], 0.5), ([0, 2], 0.4)])
def test_a_flight_within_a_picture_clears_its_treads_and_takes_time(draw, model, down, speed):
    treads = tuple((x, 0, x + 0.05, 2) for x in np.arange(4.1, 11.9, 0.3))
    hall = Sketch(((0, 0, 16, 2),), ((16, 0, 16.2, 2),), ((0.7, 0.7, 1.3, 1.3),), treads)
    flight = {"rect": [5, 1, 13, 3], "down": down, "units": "m", "slope": 30}
    groups = [{"name": "one", "people": 1, "speed": 1, "stair_speed": [0.5, 0.4]}]
    result = ca_evac.run(**draw(hall), flights=[flight], groups=groups, runs=8, model=model)
    expected = 7 + 8 / np.cos(np.radians(30)) / speed
    assert result.evacuation_time.mean == pytest.approx(expected, rel=0.04)
