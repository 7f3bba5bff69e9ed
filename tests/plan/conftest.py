import pytest

from ca_evac.plan import read_plan
from ca_evac.scenario import load


@pytest.fixture
def read(draw):
    """The plan of a sketch, with scenario keys on top."""

    def plan(sketch, scale=0.05, wall_m=None, **settings):
        return read_plan(load(**draw(sketch, scale, wall_m=wall_m), **settings).building)

    return plan
