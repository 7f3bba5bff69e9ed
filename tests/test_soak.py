"""The soak runs, and notices what it is meant to."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import ca_evac
from ca_evac.scenario.sketch import Sketch
from tools.soak.__main__ import faults
from tools.soak.paths import path_faults

TWO_ROOMS = Sketch(
    ((0, 0, 4, 4), (4.1, 0, 8, 4), (4, 3, 4.1, 4)), ((-0.2, 1, 0, 2),), ((5, 0, 8, 4),)
)
FIRE_AT_A_STAIRS_FOOT, STAIR_HALF_BLOCKED = 3376, 4273


@pytest.mark.parametrize("number", [*range(4), FIRE_AT_A_STAIRS_FOOT, STAIR_HALF_BLOCKED])
def test_these_cases_break_no_rule(tmp_path, number):
    tally = Counter()
    assert list(faults(number, tmp_path, tally)) == []
    assert "refused with a message" not in tally


@pytest.mark.parametrize(
    ("step", "found"),
    [((4.3, 1, 3.8, 1), ["somebody crossed a wall"]), ((4.2, 2.9, 3.9, 3.06), [])],
)
def test_a_step_through_a_wall_is_told_from_one_round_a_corner(draw, monkeypatch, step, found):
    result = ca_evac.run(**draw(TWO_ROOMS), people=1, runs=1)
    x, y = np.reshape(TWO_ROOMS.span(*step), (2, 2)).T
    paths = replace(result.trajectories(), person=np.zeros(2, int), frame=np.arange(2), x=x, y=y)
    monkeypatch.setattr(result, "trajectories", lambda: paths)
    assert list(path_faults(result)) == found
