"""What `check` says of floors, stairs and groups."""

import numpy as np
import pytest

import ca_evac
from ca_evac.output.inspection import check
from ca_evac.scenario.sketch import Sketch


def texts(inspection, level="error"):
    return "\n".join(finding.text for finding in inspection.findings if finding.level == level)


@pytest.mark.parametrize("x", [-30, 17])  # off the picture; where the next floor is laid out
def test_every_mistake_is_reported_at_once(storeys, x):
    box, metres = [x, 2, x + 2, 4], {"units": "m"}
    building = storeys()
    foot = {"floor": "Ground", "line": [x, 3, x + 1, 3]} | metres
    building["stairs"].append(building["stairs"][0] | {"name": "Lost", "bottom": foot})
    building["stairs"][1]["top"] = {"floor": "Level 1", "line": [7, 1, 8, 1]} | metres
    found = check(
        **building,
        areas=[{"name": "Nook", "rect": box} | metres],
        flights=[{"name": "Steps", "rect": box, "down": [x, 0]} | metres],
        lines=[{"name": "Tape", "line": box} | metres],
        phases=[{"area": "Attic", "time": 5}],
        groups=[
            {"name": "a", "positions": [[x, 3]]} | metres,
            {"name": "b", "people": 2, "area": "Cellar"},
            {"name": "c", "people": 2, "exits": ["Back"]},
        ],
    )
    named = ("stair Lost leads nowhere", "area Nook", "flight Steps", "counting line Tape")
    for words in (*named, "'Attic'", "group a: 1 of its positions", "'Cellar'", "'Back'"):
        assert words in texts(found)


def test_a_stair_to_a_floor_without_a_way_out(storeys):
    building = storeys((0, 1, 2))
    del building["stairs"][0]
    assert "stair Stair 2 leads nowhere" in texts(check(**building, people=5))


def test_a_group_that_cannot_reach_its_exit(storeys):
    building = storeys(exits=(0, 1)) | {"stairs": []}
    groups = [{"name": "g", "area": "Level 1", "people": 3, "exits": ["E1"]}]
    assert "group g cannot reach E1" in texts(check(**building, groups=groups))


def test_an_option_that_groups_override_gets_a_note(storeys):
    groups = [{"name": "staff", "people": 3, "pre_movement": 5}, {"name": "guests", "people": 3}]
    assert "their own: staff." in texts(check(**storeys(), groups=groups, pre_movement=60), "note")
    assert not check(**storeys(), groups=groups).findings


@pytest.mark.parametrize("model", ["ca", "sfm"])
@pytest.mark.parametrize("treads", [False, True])
def test_a_stair_in_a_doorway_or_before_its_drawn_treads(draw, storeys, model, treads):
    steps = tuple((10, y, 14, y + 0.05) for y in np.arange(1.5, 3.8, 0.28)) * treads
    way = (11, 3.8, 12.2, 4) if not treads else (11, 3.7, 12.2, 4)
    upper = Sketch(((0, 4, 14, 9), (10, 0, 14, 3.8), way), blocks=steps)
    building = storeys()
    building["floors"][0]["picture"] = draw(upper)["source"]
    building["stairs"][0]["top"]["line"] = [12, 4.9, 13.2, 4.9]
    groups = [{"name": "g", "area": "Level 1", "people": 20}]
    result = ca_evac.run(**building, groups=groups, runs=1, model=model)
    assert result.emptied
    assert "reaches no exit" not in " ".join(finding.text for finding in result.findings)
    assert result.plan.portals[0].width_m == pytest.approx(1.2, abs=0.06)
    assert result.zones[2].people == 20


def test_a_shut_stair_beside_an_open_one_is_no_cause_for_a_warning(storeys):
    building = storeys(closed=True)
    ends = {"top": "Level 1", "bottom": "Ground"}
    other = {end: {"floor": on, "line": [7, 1, 8.2, 1], "units": "m"} for end, on in ends.items()}
    building["stairs"].append({"name": "Other"} | other)
    result = ca_evac.run(**building, people=20, runs=1)
    assert result.emptied
    assert not result.findings
