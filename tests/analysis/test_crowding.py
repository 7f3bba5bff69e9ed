import numpy as np
import pytest

import ca_evac
from ca_evac.analysis.crowding import CrowdingRecorder, levels_of_service
from ca_evac.engines import People
from ca_evac.plan import read_plan
from ca_evac.plan.lattice import cells_at, lattice
from ca_evac.routing import nearest, solve
from ca_evac.scenario import load
from ca_evac.scenario.sketch import Sketch

TWO_ROOMS = Sketch(((0, 0, 10, 10), (10.1, 0, 20, 10)), ((4, -0.2, 5, 0), (14, -0.2, 15, 0)))


def record(plan, density, gain_m_s=0.0, start_time=0.0):
    """Ten seconds of people spread evenly over the left room, who can walk at 1 m/s."""
    count = round(100 * density)
    k = np.arange(count)
    x, y = np.float32([(k + 0.5) / count, (k * 0.6180339887 + 0.3) % 1]) * 10
    left, bottom = TWO_ROOMS.place(0, 0)
    ones, recorder = (
        np.ones(count, np.float32),
        CrowdingRecorder(plan, solve(plan, [nearest(plan)])),
    )
    for time in range(11):
        state = (
            ones,
            np.ones((count, 3)),
            start_time * ones,
            0 * k,
            0 * k - 1,
            np.nan * ones,
            x + left,
            y + bottom,
        )
        recorder.sample(time, People(*state, to_go=ones * (50 - gain_m_s * time)))
    return recorder.result()


@pytest.fixture
def plan(draw):
    return read_plan(ca_evac.load(**draw(TWO_ROOMS)).building)


@pytest.mark.parametrize("density", [1.5, 3, 5])
def test_a_known_density_is_measured_and_stays_behind_its_wall(plan, density):
    crowding, left = record(plan, density), lattice(plan).x < TWO_ROOMS.place(10.05, 0)[0]
    assert np.median(crowding.peak_density[left]) == pytest.approx(density, rel=0.05)
    assert not crowding.peak_density[~left].any()
    assert crowding.congested_m2(plan) == pytest.approx(100 * (density > 4), abs=5)


@pytest.mark.parametrize(
    ("gain", "start", "lost"), [(0, 0, 10), (0.5, 0, 5), (1, 0, 0), (0, 60, 0)]
)
def test_time_is_lost_by_walking_slowly_but_not_by_waiting_to_start(plan, gain, start, lost):
    assert record(plan, 1, gain, start).lost_s.sum() == pytest.approx(100 * lost, abs=1)


def test_fruins_levels_are_those_for_stairs_on_a_flight(draw):
    flight = {"rect": [3, 3, 6, 6], "down": [4.5, 0], "units": "m"}
    plan = read_plan(load(**draw(TWO_ROOMS), flights=[flight]).building)
    cells = lattice(plan)
    stair, level = cells_at(cells, *np.float32([[4.5, 9], [4.5, 9]]))
    densities = (0.3, 0.31, 0.5, 1, 2, 2.2)
    levels = np.array([levels_of_service(plan, np.full(len(cells.x), d)) for d in densities])
    assert levels[:, level].tolist() == [0, 1, 2, 3, 4, 5]
    assert levels[:, stair].tolist() == [0, 0, 0, 2, 4, 4]


def test_the_automaton_is_never_denser_than_its_grid(storeys):
    groups = [{"name": "Up", "area": "Level 1", "people": 150}]
    result = ca_evac.run(**storeys(width=0.9), groups=groups, runs=1, maps=True)
    assert result.crowding.peak_density.max() == pytest.approx(1 / 0.4**2)
