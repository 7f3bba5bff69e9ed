from dataclasses import replace

import numpy as np
import pytest
import shapely

from ca_evac import load
from ca_evac.plan import read_plan
from ca_evac.scenario.sketch import Sketch, room
from ca_evac.studies.advise import advise
from ca_evac.studies.changes import with_new_exit, with_outlines
from ca_evac.studies.sites import door_widenings, exit_sites

# Two rooms, joined by a door of 0.8 m. The far one holds the people and a large pillar.
SUITE = Sketch(
    floor=((0, 0, 12, 8),),
    exits=((1, -0.2, 4, 0),),
    starts=((6, 0, 12, 8),),
    blocks=((5, 0, 5.2, 3.6), (5, 4.4, 5.2, 8), (8, 3, 10, 5)),
)
DRAWINGS = pytest.mark.parametrize(
    ("angle", "wall_m"), [(0, None), (0, 0.2), (30, None), (30, 0.3)]
)


def width_at(plan, ends):
    middles = plan.gates.ends.reshape(-1, 2, 2).mean(1)
    return plan.gates.width_m[np.hypot(*(middles - ends.mean(0)).T) < 0.7].min()


@DRAWINGS
def test_exits_are_proposed_on_all_outer_walls_and_nowhere_else(draw, angle, wall_m):
    sketch = replace(SUITE, angle=angle)
    scenario = load(**draw(sketch, wall_m=wall_m))
    plan = read_plan(scenario.building)
    corners = [sketch.place(*corner) for corner in ((0, 0), (12, 0), (12, 8), (0, 8), (0, 0))]
    walls = shapely.linestrings(np.stack([corners[:-1], corners[1:]], 1))
    sites = exit_sites(plan, 1.2)
    away = shapely.distance(shapely.points([ends.mean(0) for ends in sites])[:, None], walls)
    assert away.min(1).max() < 0.1
    assert set(away.argmin(1)) == {0, 1, 2, 3}
    for ends in sites[:: len(sites) // 4]:
        opened = read_plan(with_new_exit(scenario, plan, "New", ends).building)
        assert opened.exits[-1].width_m == pytest.approx(1.2, abs=0.08)


@DRAWINGS
def test_an_inner_door_is_widened_by_what_was_asked(draw, angle, wall_m):
    scenario = load(**draw(replace(SUITE, angle=angle), wall_m=wall_m))
    plan = read_plan(scenario.building)
    ((ends, cuts),) = door_widenings(plan, 0.6)
    wider = read_plan(with_outlines(scenario, plan, "openings", cuts).building)
    assert width_at(wider, ends) == pytest.approx(1.4, abs=0.1)


def test_a_door_in_a_corner_is_widened_away_from_the_outer_wall(draw):
    scenario = load(**draw(replace(SUITE, blocks=((5, 0, 5.2, 7.2),)), wall_m=0.2))
    plan = read_plan(scenario.building)
    ((ends, cuts),) = door_widenings(plan, 0.6)
    wider = read_plan(with_outlines(scenario, plan, "openings", cuts).building)
    assert len(cuts) == 1
    assert width_at(wider, ends) == pytest.approx(1.4, abs=0.1)


def test_the_advice_goes_to_the_bottleneck(draw):
    advice = advise(**draw(SUITE, wall_m=0.2), people=60, runs=6, candidates=8)
    by_action = {p.candidate.action: p for p in reversed(advice.proposals)}
    assert by_action["widen door"].confirmed
    assert by_action["add exit"].confirmed
    assert by_action["add exit"].candidate.at[0] > SUITE.place(5, 0)[0]
    assert "widen exit" not in {p.candidate.action for p in advice.proposals if p.confirmed}
    savings = [p.saves_s for p in advice.proposals if p.confirmed]
    assert savings == sorted(savings, reverse=True)
    for proposal in advice.proposals:
        assert proposal.sfm.variant.scenario.model == "sfm"
        assert proposal.sfm.variant.scenario.seed != advice.record.scenario.seed


def test_of_many_doors_the_busiest_is_tried(draw):
    advice = advise(**draw(SUITE), people=40, runs=2, candidates=1, exit_width=15)
    assert [candidate.action for candidate in advice.candidates] == ["widen door"]


def test_nothing_is_claimed_where_nothing_can_be_done(draw):
    assert not advise(**draw(room(2, 6, 2)), people=4, runs=4, exit_width=8).proposals
