"""Each behaviour, in both engines."""

import numpy as np
import pytest

import ca_evac
from ca_evac.analysis.trajectories import TrajectoryRecorder
from ca_evac.crowd.behaviour.nearby import Bins, around, sort_into
from ca_evac.engines import simulate
from ca_evac.errors import InputError
from ca_evac.routing.graph import RADIUS_M, nodes
from ca_evac.routing.signposts import signposts
from ca_evac.scenario.sketch import Sketch, room
from ca_evac.studies.compare import compare
from ca_evac.verification.measures import corridor
from tests.engines.paths import crosses_a_wall

both = pytest.mark.parametrize("model", ["ca", "sfm"])
EACH = [
    {"patience": 5},
    {"panic": 0.8},
    {"panic": "varying"},
    {"visibility": 2.5},
    {"small_groups": {"share": 1}},
    {"patience": 5, "panic": 0.3, "visibility": 4, "small_groups": {"share": 0.5}},
]
ROOMS = Sketch(
    ((0, 0, 6, 6), (6.05, 0, 12, 6), (5, 4, 7, 5)),
    ((8, -0.2, 9.2, 0),),
    blocks=((2, 2, 3, 4),),
    angle=25,
)


def at(sketch, *points, **more):
    positions = [sketch.place(*point) for point in points]
    return [{"name": "all", "positions": positions, "units": "m"} | more]


class Log:
    period = 5

    def __init__(self):
        self.speed, self.place = [], []

    def sample(self, time, people):
        self.speed.append(people.speed.copy())
        self.place.append(np.where(people.exit < 0, people.x + 1j * people.y, np.nan))


@pytest.mark.parametrize(
    ("model", "behaviour"),
    [(model, each) for model in ("ca", "sfm") for each in EACH] + [("sfm", {"route": "graph"})],
)
def test_all_get_out_through_no_wall_whoever_watches(draw, model, behaviour):
    settings = draw(ROOMS, 0.025) | {"people": 50, "runs": 2, "model": model}
    result = ca_evac.run(**settings, behaviour=behaviour, jobs=2)
    assert result.emptied
    assert not crosses_a_wall(result)
    watched = simulate(result.setup, 1, [TrajectoryRecorder(result.plan, 3)])
    np.testing.assert_array_equal(watched.exit_time, result.runs[1].exit_time)
    np.testing.assert_array_equal(watched.speed, ca_evac.run(**settings).runs[1].speed)


@both
def test_panic_raises_the_speed_by_its_degree(draw, model):
    sketch = corridor(40, 2)
    settings = draw(sketch) | {"groups": at(sketch, (1, 1)), "speed": 1, "runs": 8, "model": model}
    time = ca_evac.run(**settings, behaviour={"panic": 0.25, "max_speed": 5}).evacuation_time.mean
    assert time == pytest.approx(39 / 2, rel=0.1)


@both
@pytest.mark.parametrize("behaviour", [{"patience": 10}, {"panic": "varying"}])
def test_only_those_who_are_held_up_want_to_hurry(draw, model, behaviour):
    def wishes(people):
        settings = {"people": people, "speed": 1.2, "runs": 1, "pre_movement": 20, "model": model}
        setup = ca_evac.run(**draw(room(8, 8, 0.8)), **settings, behaviour=behaviour).setup
        simulate(setup, 0, [log := Log()])
        return np.array(log.speed)

    crowd = wishes(80)
    assert crowd[:40].max() == pytest.approx(1.2)
    assert 2.3 < crowd.max() <= 2.5
    assert wishes(1).max() < 1.4


@both
def test_an_exit_counts_once_it_is_seen_and_not_through_a_wall(draw, model):
    def time(blocks, **behaviour):
        sketch = Sketch(((0, 0, 14, 12),), ((6.5, -0.2, 7.5, 0),), blocks=blocks)
        settings = {"groups": at(sketch, (7, 5)), "speed": 1.3, "runs": 12, "model": model}
        return ca_evac.run(**draw(sketch), **settings, behaviour=behaviour).evacuation_time.mean

    screen = ((0, 2, 10, 2.1),)
    assert time((), visibility=6) == pytest.approx(time(()), rel=0.05)
    assert time((), visibility=2) > 2 * time(())
    assert time(screen, visibility=20) > 1.5 * time(screen)


@both
def test_people_in_smoke_find_the_stairs_and_keep_out_of_a_fire(draw, model):
    upper, lower = Sketch(((0, 0, 10, 8),)), Sketch(((0, 0, 12, 5),), ((9, -0.2, 11, 0),))
    top = {"floor": "Upper", "line": (2, 1, 3.5, 1), "units": "m"}
    bottom = {"floor": "Ground", "line": (2, 6, 3.5, 6), "units": "m"}
    fire = {"circle": (7, 5, 1), "units": "m"}
    result = ca_evac.run(
        **draw(lower),
        floors=[
            {"name": "Upper", "picture": draw(upper)["source"], "scale": 0.05, "hazards": [fire]}
        ],
        stairs=[{"name": "Main", "top": top, "bottom": bottom}],
        groups=[{"name": "all", "area": "Upper", "people": 20}],
        behaviour={"visibility": 2},
        runs=2,
        model=model,
    )
    assert result.emptied
    paths, [hazard] = result.trajectories(), result.plan.hazards
    assert result.plan.sheet_at(centre := hazard.seed.centroid.coords[0]).name == "Upper"
    assert np.hypot(paths.x - centre[0], paths.y - centre[1]).min() > 1.2


@both
def test_a_small_group_waits_for_its_last_member_and_leaves_together(draw, model):
    sketch = room(12, 30, 2)
    speeds = {"distribution": "uniform", "min": 0.6, "max": 2}
    delay = {"distribution": "uniform", "min": 0, "max": 30}
    groups = at(sketch, (2, 25), (6, 22), (9, 27), speed=speeds, pre_movement=delay)
    behaviour = {"small_groups": {"share": 1, "spread": 12}}
    result = ca_evac.run(**draw(sketch), groups=groups, behaviour=behaviour, runs=6, model=model)
    for run in result.runs:
        assert len(set(run.leader)) == 1
        assert np.ptp(run.exit_time) < 6
        assert run.exit_time.min() > run.start_time.max() + 20 / run.speed.min()


def test_a_node_lies_on_each_corners_bisector(draw):
    sketch = Sketch(((0, 0, 10, 10),), ((4, -0.2, 6, 0),), blocks=((3, 4, 7, 6),), angle=30)
    plan = ca_evac.run(**draw(sketch), people=1, runs=1).plan
    found = np.column_stack(nodes(plan, 3))[len(signposts(plan).x) :]
    out = 3 * RADIUS_M / np.sqrt(2)
    for x in (3 - out, 7 + out):
        for y in (4 - out, 6 + out):
            assert np.hypot(*(found - sketch.place(x, y)).T).min() < 0.25
    assert len(found) <= 8


def test_the_intolerant_walk_round_a_crowded_node(draw):
    sketch = Sketch(((0, 0, 30, 24),), ((13, -0.2, 15, 0),), blocks=((7, 8, 23, 9),))
    standing = [(x, y) for x in np.arange(3, 6.5, 0.7) for y in np.arange(6, 11, 0.7)]
    groups = at(sketch, (14, 20), speed=1.3) + at(sketch, *standing, pre_movement=60, name="rest")

    def eastmost(tolerance):
        behaviour = {"route": "graph", "crowding_tolerance": tolerance}
        result = ca_evac.run(
            **draw(sketch), groups=groups, behaviour=behaviour, model="sfm", runs=1
        )
        paths = result.trajectories()
        return paths.x[paths.person == 0].max()

    assert eastmost(1) < 17 < 24 < eastmost(0.2)


@pytest.mark.parametrize("asked", [{"route": "graph"}, {"pressure": True}, {"relaxation": 0.3}])
def test_what_the_automaton_lacks_is_refused_by_name(draw, asked):
    for study in (ca_evac.run, compare):
        with pytest.raises(InputError, match=f"behaviour.{next(iter(asked))}.*--model sfm"):
            study(**draw(room(5, 5, 1)), people=5, behaviour=asked)


@pytest.mark.parametrize("reach", [0.7, 3, 40])
def test_bins_find_exactly_those_in_reach(reach):
    x, y = (np.random.default_rng(1).random((2, 300)) * [[90], [60]]).astype("f")
    bins, chance = Bins.empty(300, reach, 90, 2000), np.ones(1, np.uint64)
    sort_into(bins, x, y, np.ones(300, np.int8), 0)
    for k in range(0, 300, 7):
        count, _ = around(bins, x, y, x[k], y[k], chance)
        near = np.flatnonzero(np.hypot(x - x[k], y - y[k]) < reach)
        assert sorted(bins.found[:count]) == near.tolist()
