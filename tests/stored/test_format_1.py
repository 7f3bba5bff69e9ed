"""Files that the first release wrote or read. They stay as they are, and must keep opening."""

from pathlib import Path

import numpy as np
import pytest

import ca_evac

HERE = Path(__file__).parent
SCENARIOS = [HERE / "scenario.toml", HERE / "results" / "scenario.toml"]


@pytest.mark.parametrize("path", SCENARIOS, ids=["by hand", "saved"])
def test_a_scenario_opens_whole(path):
    s = ca_evac.load(path)
    assert (s.title, s.scale, s.runs, s.seed) == ("Two floors", 0.1, 2, 5)
    assert (s.detection, s.aset, s.time_limit, s.pre_movement.max) == (30, 240, 600, 5)
    assert list(dict(s.colors).values()) == ["wall"]
    assert [(e.name, e.flow_limit) for e in s.exits] == [("=Main, east", None), ("Back", 0.9)]
    assert (s.obstacles[0].circle, s.obstacles[0].units) == ((8, 5, 0.3), "m")
    assert (s.walls[0].line, s.walls[0].units) == ((70, 10, 70, 25), "px")
    assert (s.areas[0].polygon[2], s.lines[0].name) == ((11, 4), "Desk")
    (upper,), (stair,), (staff, guest) = s.floors, s.stairs, s.groups
    assert upper.picture.samefile(HERE / "upper.png")
    assert (upper.width, upper.starts[0].rect) == (12, (60, 15, 105, 65))
    assert (stair.top.floor, stair.bottom.line, stair.rise) == ("Étage", (3.4, 1, 4.6, 1), 3)
    assert (staff.area, staff.people, staff.exits) == ("Office", 3, ("=Main, east",))
    assert (guest.positions, guest.speed, guest.pre_movement) == (((9, 2),), 0.8, 10)


def test_the_scenario_still_means_the_same_building():
    read = ca_evac.check_summary(ca_evac.check(SCENARIOS[0]))
    assert (read["runnable"], read["people"]) == (True, 4)
    widths = {each["name"]: each["width_m"] for each in read["exits"]}
    assert widths == pytest.approx({"=Main, east": 2, "Back": 1}, abs=0.1)
    assert [sheet["name"] for sheet in read["sheets"]] == ["Ground", "Étage", "South"]


def test_results_open_whole():
    stored = ca_evac.load_results(HERE / "results")
    people, summary = stored.people, stored.summary
    assert people.shape == (2, 4)
    assert people[1, 3].tolist()[:8] == ((1, 3, 9, 2, 0.8, 10, "=Main, east", 13.116))
    assert people["group"].tolist() == [["Staff", "Staff", "Staff", "+Guest"]] * 2
    assert people["floor"].tolist() == [["Étage", "Étage", "Étage", "Ground"]] * 2
    last = people["exit_time_s"].max(1)
    assert last.tolist() == [30.881, 20.298]
    assert summary["evacuation_time_s"]["mean"] == pytest.approx(np.mean(last), abs=1e-3)
    assert summary["assessment"]["rset_s"] == pytest.approx(30 + last.max(), abs=1e-3)
    assert [zone["name"] for zone in summary["zones"]] == ["Ground", "Étage", "South", "Lobby"]
    assert [group["people"] for group in summary["groups"]] == [3, 1]
