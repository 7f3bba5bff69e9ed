import numpy as np
from hypothesis import given

from ca_evac import load
from ca_evac.plan.lattice import lattice, placements
from ca_evac.routing.descent import descent
from ca_evac.routing.eikonal import walking_distance
from ca_evac.studies.preparation import inspect
from tests.engines.random_plans import buildings


def open_floor(size):
    return np.pad(np.ones((size - 2, size - 2), bool), 1)


def test_distance_on_open_floor_is_euclidean_in_every_direction():
    distance = walking_distance(open_floor(401), np.array([200 * 401 + 200]), 0.05)
    straight = np.hypot(*np.mgrid[-200:201, -200:201]) * 0.05
    far = (straight > 5) & open_floor(401)
    assert np.allclose(distance[far], straight[far], rtol=0.01)


def test_distance_goes_round_a_wall_and_not_through_a_diagonal_one():
    floor = open_floor(201)
    floor[:150, 100] = False
    distance = walking_distance(floor, np.array([50 * 201 + 50]), 1.0)
    assert np.isclose(distance[50, 150], 2 * np.hypot(100, 50), rtol=0.015)
    floor = open_floor(50) & ~np.eye(50, dtype=bool)
    assert np.isinf(np.tril(walking_distance(floor, np.array([10 * 50 + 30]), 1.0))).sum() == 1275


@given(sketch=buildings())
def test_from_every_cell_with_a_way_out_the_steepest_links_lead_there(draw, sketch):
    found = inspect(load(**draw(sketch)))
    for placement in range(placements(found.plan)):
        cells, down = lattice(found.plan, placement), descent(found.plan, found.routes, placement)
        on_raster = found.routes.distance[0][cells.row, cells.column]
        assert np.allclose(down.distance[0, :-1], on_raster, atol=0.8)
        at = np.flatnonzero(np.isfinite(on_raster))
        for _ in range(300):
            at = at[down.leave[0, at] < 0]
            at = cells.links[at, down.steepest[0, at]]
        assert not len(at)
