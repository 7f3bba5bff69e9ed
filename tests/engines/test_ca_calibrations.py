import numpy as np
import pytest

import ca_evac
from ca_evac.scenario.sketch import Sketch, room
from ca_evac.verification.measures import flow


def test_harder_people_pass_a_door_more_slowly(draw):
    plan = draw(room(8, 8, 1.2))
    flows = [flow(ca_evac.run(**plan, people=100, runs=16, hardness=a).runs) for a in (0, 0.3, 1)]
    assert flows[0] > 1.1 * flows[1] > 1.4 * flows[2]


@pytest.mark.parametrize("calibration", ["design", "lab", "paper"])
@pytest.mark.parametrize("speed", [0.3, 3, 7])
def test_a_room_empties_at_any_speed(draw, calibration, speed):
    plan = draw(room(6, 6, 0.7))
    assert ca_evac.run(**plan, people=80, speed=speed, calibration=calibration, runs=8).emptied


def test_the_literal_attraction_stalls_in_a_trap_and_says_so(draw):
    cup = ((3, 2, 7, 2.2), (3, 2, 3.2, 6), (6.8, 2, 7, 6))
    plan = draw(Sketch(((0, 0, 10, 10),), ((4.5, -0.2, 5.5, 0),), ((4, 7, 6, 9),), cup))
    settings = {"people": 3, "runs": 2, "calibration": "paper"}
    assert ca_evac.run(**plan, **settings).emptied
    literal = ca_evac.run(**plan, **settings, attraction="literal")
    assert {run.ending for run in literal.runs} == {"jammed"}
    assert literal.evacuation_time is None


def test_the_literal_attraction_empties_an_open_room(draw):
    result = ca_evac.run(
        **draw(room(8, 8, 1.2)), people=60, runs=4, calibration="paper", attraction="literal"
    )
    assert np.isfinite(result.evacuation_time.max)
