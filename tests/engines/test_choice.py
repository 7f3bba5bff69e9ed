"""Exit choice, closing exits, flow limits and counterflow, in both engines."""

import numpy as np
import pytest

import ca_evac
from ca_evac.engines import simulate
from ca_evac.scenario.sketch import Sketch, room

pytestmark = pytest.mark.parametrize("model", ["ca", "sfm"])

# West is E1 and east is E2. People start in the west.
HALL = Sketch(((0, 0, 24, 10),), ((-0.2, 4.5, 0, 5.5), (24, 4.5, 24.2, 5.5)), ((0, 0, 10, 10),))


def use(result):
    return [each.people for each in result.exits]


class Routes:
    """Counts each person's changes of route."""

    period, last, changes = 10, None, 0

    def sample(self, time, people):
        self.changes += 0 if self.last is None else people.route != self.last
        self.last = people.route.copy()


def test_assigned_exits_are_used_exactly(draw, model):
    groups = [{"name": name, "people": 10, "exits": [name]} for name in ("E1", "E2")]
    assert use(ca_evac.run(**draw(HALL), groups=groups, runs=4, model=model)) == [10, 10]


def test_shares_are_kept_exactly(draw, model):
    result = ca_evac.run(**draw(HALL), people=40, shares={"E1": 1, "E2": 3}, runs=4, model=model)
    assert use(result) == [10, 30]


def test_the_quickest_exit_shortens_a_long_queue_without_dithering(draw, model):
    plan = draw(HALL) | {"people": 200, "runs": 3, "model": model}
    nearest, quickest = ca_evac.run(**plan), ca_evac.run(**plan, exit_choice="quickest")
    assert use(nearest) == [200, 0]
    assert 60 < use(quickest)[1] < 100
    assert quickest.evacuation_time.mean < 0.65 * nearest.evacuation_time.mean
    simulate(quickest.setup, 0, [routes := Routes()])
    assert routes.changes.max() <= 2
    assert routes.changes.mean() < 0.2


def test_without_a_queue_the_quickest_exit_is_the_nearest(draw, model):
    result = ca_evac.run(**draw(HALL), people=5, exit_choice="quickest", runs=3, model=model)
    assert use(result) == [5, 0]


def test_people_turn_round_when_their_exit_closes(draw, model):
    exits = [{"name": "E1", "closes_at": 10}]
    groups = [{"name": "guests", "people": 60, "exits": ["E1"]}]
    result = ca_evac.run(**draw(HALL), groups=groups, exits=exits, runs=3, model=model)
    assert result.emptied
    assert 5 < use(result)[0] < 15
    assert all(run.exit_time[run.exit == 0].max() < 10.7 for run in result.runs)


def test_with_every_exit_closed_the_rest_are_trapped(draw, model):
    exits = [{"name": name, "closes_at": 10} for name in ("E1", "E2")]
    result = ca_evac.run(**draw(HALL), people=60, exits=exits, runs=2, model=model)
    assert result.evacuation_time is None
    assert [run.ending for run in result.runs] == ["trapped"] * 2


@pytest.mark.parametrize("calibration", ["design", "paper"])
def test_a_flow_limit_holds(draw, model, calibration):
    plan = draw(room(10, 8, 2)) | {"people": 100, "runs": 1, "calibration": calibration}
    result = ca_evac.run(**plan, exits=[{"name": "E1", "flow_limit": 1.0}], model=model)
    assert 99 <= result.evacuation_time.mean < 108


@pytest.mark.parametrize(("each", "width", "longest_s"), [(1, 0.6, 32), (1, 2, 30), (100, 2, 220)])
def test_opposing_streams_pass_each_other(draw, model, each, width, longest_s):
    low, high = 5 - width / 2, 5 + width / 2
    rooms = Sketch(
        floor=((0, 0, 10, 10), (10, low, 20, high), (20, 0, 30, 10)),
        exits=((-0.2, 0, 0, 10), (30, 0, 30.2, 10)),
        starts=((3, 0, 10, 10), (20, 0, 27, 10)),
    )
    groups = [
        {"name": area, "area": area, "people": each, "exits": [exit_]}
        for area, exit_ in (("S1", "E2"), ("S2", "E1"))
    ]
    result = ca_evac.run(**draw(rooms), groups=groups, speed=1.2, runs=6, model=model)
    assert result.evacuation_time.max < longest_s


def test_crossing_streams_do_not_lock(draw, model):
    arms = ((-12, -1, 12, 1), (-1, -12, 1, 12))
    ends = ((-1, 12, 1, 12.2), (-12.2, -1, -12, 1), (12, -1, 12.2, 1), (-1, -12.2, 1, -12))
    shares = dict.fromkeys(("E1", "E2", "E3", "E4"), 1)
    result = ca_evac.run(**draw(Sketch(arms, ends)), people=280, shares=shares, runs=4, model=model)
    assert result.emptied


def test_counting_lines_and_areas_agree_with_the_exit(draw, model):
    lines = [{"name": "middle", "line": [16, 0, 16, 12], "units": "m"}]
    areas = [{"name": "west", "rect": [0, 0, 12, 12], "units": "m"}]
    result = ca_evac.run(
        **draw(HALL), people=30, shares={"E2": 1}, lines=lines, areas=areas, runs=1, model=model
    )
    readings, last = result.runs[0].readings, result.evacuation_time.max
    assert abs(readings.crossings[:, 2].sum()) == 30
    assert readings.visitors.tolist() == [30, 30]
    assert 5 < readings.cleared_s[1] < readings.crossings[:, 1].max() < last
    assert np.isclose(readings.cleared_s[0], last)
