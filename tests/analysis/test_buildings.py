"""Results for buildings with stairs and groups."""

import numpy as np
import pytest

import ca_evac
from ca_evac.analysis.queues import find_queues
from ca_evac.scenario.sketch import Sketch
from ca_evac.verification.measures import flow


def crowd(people, area="Level 1", **more):
    return {"name": f"on {area}", "area": area, "people": people} | more


def test_zones_lines_and_groups(storeys):
    lines = [{"name": "Across", "line": [8, 1, 8, 7], "units": "m"}]
    areas = [{"name": "Corner", "rect": [1, 5, 3, 7], "units": "m"}]
    groups = [crowd(30), crowd(3, "Corner", pre_movement=5)]
    result = ca_evac.run(**storeys(), groups=groups, lines=lines, areas=areas, runs=4)
    ground, upper, stair, corner = result.zones
    assert [z.people for z in (ground, upper, stair)] == [33, 30, 30]
    assert 5 < corner.cleared_s < upper.cleared_s < stair.cleared_s < ground.cleared_s
    assert ground.cleared_s == pytest.approx(result.evacuation_time.mean)
    (line,) = result.lines
    assert line.left_to_right - line.right_to_left == 33
    assert [group.people for group in result.groups] == [30, 3]
    assert result.groups[0].last_out_s == pytest.approx(result.evacuation_time.mean)
    assert result.groups[1].mean_start_time_s == 5


def test_a_stair_sets_the_hand_calculation_and_names_its_queue(storeys):
    result = ca_evac.run(**storeys(), groups=[crowd(100)], runs=3)
    sfpe = result.hand_calculation.sfpe
    assert (sfpe.place.text, sfpe.people) == ("stair Stair 1", 100)
    assert sfpe.capacity_per_s == pytest.approx(1.01 * 0.9, rel=0.02)
    assert sfpe.time_s == pytest.approx(result.evacuation_time.mean, rel=0.1)
    assert find_queues(result.setup, result.runs, result.crowding)[0].place == sfpe.place


@pytest.mark.parametrize(("levels", "area", "speed"), [((0, 1), 1, 0.5), ((-1, 0), -1, 0.25)])
def test_a_free_walk_on_stairs_loses_no_time(storeys, levels, area, speed):
    one = [crowd(1, f"Level {area}", speed=1, stair_speed=[0.5, 0.25])]
    result = ca_evac.run(**storeys(levels, rise=10, kind="straight"), groups=one, runs=4)
    on_stair = 10 / np.sin(np.radians(32.5)) / speed
    assert on_stair < result.evacuation_time.mean < on_stair + 20
    assert result.crowding.lost_s.sum() < 0.15 * on_stair
    assert result.hand_calculation.sfpe.time_s == pytest.approx(result.evacuation_time.mean, abs=3)


def test_the_hand_calculation_follows_assigned_exits_and_flow_limits(draw):
    hall = draw(Sketch(((0, 0, 12, 6),), ((-0.2, 2, 0, 4), (12, 2, 12.2, 3))))
    names = [{"name": "Narrow", "at": [13.3, 3.5], "units": "m", "flow_limit": 0.5}]
    groups = [{"name": "all", "people": 60, "exits": ["Narrow"]}]
    result = ca_evac.run(**hall, exits=names, groups=groups, runs=2)
    sfpe = result.hand_calculation.sfpe
    assert (sfpe.place.text, sfpe.people, sfpe.capacity_per_s) == ("exit Narrow", 60, 0.5)
    assert find_queues(result.setup, result.runs, result.crowding)[0].place == sfpe.place


def test_exits_on_two_floors_leave_the_stair_idle(storeys):
    result = ca_evac.run(**storeys(exits=(0, 1)), people=40, runs=2)
    assert [use.name for use in result.exits] == ["E1", "Level 1 E1"]
    assert min(use.people for use in result.exits) > 10
    assert (result.zones[2].people, result.zones[2].cleared_s) == (0, None)


@pytest.mark.parametrize("width", [1.2, 1.4, 1.6])
def test_stairs_that_meet_on_a_landing_keep_their_capacity(storeys, width):
    result = ca_evac.run(**storeys((0, 1, 2), width=width), groups=[crowd(150, "Level 2")], runs=8)
    assert flow(result.runs, 0.1) == pytest.approx(1.01 * (width - 0.3), rel=0.1)


def test_a_wheelchair_user_upstairs_is_reported_as_that(storeys):
    chair = {"name": "Visitor", "area": "Level 1", "people": 1, "profile": "wheelchair"}
    result = ca_evac.run(**storeys(), groups=[crowd(5), chair], runs=2)
    summary = ca_evac.summary(result)
    (left,) = summary["stayed_inside"]["worst_run"]
    assert (left["why"], left["groups"], left["wheelchair_users"]) == ("stranded", ("Visitor",), 1)
    assert [group["stayed_inside"] for group in summary["groups"]] == [0, 1]
    assert [zone["cleared_s"] is None for zone in summary["zones"]] == [False, True, False]
