"""The quick cases pass, and fail once the model is broken."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import binary_dilation

from ca_evac.crowd import drawing
from ca_evac.engines import ca, sfm
from ca_evac.plan import reading
from ca_evac.plan.picture import FLOOR, WALL
from ca_evac.verification.running import select, verify

MODELS = ("ca", "sfm")


def verdicts(name):
    return [each.outcome for each in verify(cases=[name], pictures=False).verdicts]


def test_the_quick_subset_passes():
    found = verify("rimea", "imo", "experiments", quick=True, pictures=False)
    assert len(found.suites) == 3
    assert [(each.case.name, each.model, each.outcome.measured) for each in found.failures] == []


def test_every_test_of_the_guidelines_is_there_for_both_models():
    rimea, imo = select("rimea", "imo")
    assert {case.name for case in rimea.cases} == {f"rimea-{k}" for k in (*range(1, 17), "12d")}
    assert [case.name for case in imo.cases] == [f"imo-{k}" for k in range(1, 13)]
    assert {case.models for case in (*rimea.cases, *imo.cases)} == {MODELS}


def test_a_short_time_gap_fails_the_exit_flow(monkeypatch):
    for table in (ca.CALIBRATIONS, sfm.CALIBRATIONS):
        design = table["design"]
        monkeypatch.setitem(table, "design", design._replace(time_gap=0.6 * design.time_gap))
    assert [(o.passed, "persons/s" in o.measured) for o in verdicts("imo-4")] == [(False, True)] * 2


@pytest.mark.parametrize(("name", "gait"), [("rimea-2", 2), ("rimea-3", 1)])
def test_a_wrong_stair_speed_fails_its_stair(monkeypatch, name, gait):
    faster = np.array(drawing.FRUIN_GAIT)
    faster[gait] *= 1.15
    monkeypatch.setattr(drawing, "FRUIN_GAIT", faster)
    assert [(o.passed, "against" in o.measured) for o in verdicts(name)] == [(False, True)] * 2


def test_a_wall_that_is_noticed_late_fails_the_corner(monkeypatch):
    real = reading.nearest_walls

    def late(ink, pitch):
        skin = binary_dilation(ink.roles != WALL, iterations=round(0.4 / ink.pixel_m))
        roles = ink.roles.copy()
        roles[skin & (roles == WALL)] = FLOOR
        return real(replace(ink, roles=roles), pitch)

    monkeypatch.setattr(reading, "nearest_walls", late)
    assert [(o.passed, "a wall" in o.measured) for o in verdicts("rimea-6")] == [(False, True)] * 2
