import pytest

from ca_evac.plan import read_plan
from ca_evac.routing.routes import portal_pixels
from ca_evac.scenario import load


@pytest.mark.parametrize("line", [[2, 1, 3.2, 1], [2, 1, 2.9, 1.8], [2, 1, 4, 1.5]])
def test_a_step_between_sheets_is_no_short_cut_sideways(storeys, line):
    top = {"floor": "Level 1", "line": line, "units": "m"}
    plan = read_plan(load(**storeys(top=top)).building)
    across = {
        pixel: aside
        for portal in plan.portals
        for pixel, aside in zip(
            portal.pixels, portal.across(*plan.centres(portal.pixels)), strict=True
        )
    }
    shifts = [abs(across[here] + across[there]) for here, there in portal_pixels(plan)]
    assert len(shifts) > 40 and max(shifts) < 2 * plan.pitch
