import pytest

import ca_evac
from ca_evac.analysis.pressure import pressure
from ca_evac.output.pages import write_run_report
from ca_evac.output.summary import summary, to_json
from ca_evac.scenario import load, to_toml
from ca_evac.scenario.sketch import room


def test_the_report_shows_hazards_behaviours_and_pressure(draw, tmp_path):
    fire = {"name": "<b>bin</b>", "circle": (2, 8, 0.3), "units": "m", "growth": 0.01}
    behaviour = {"route": "graph", "pressure": True, "patience": 9, "small_groups": {"share": 0.2}}
    settings = {"people": 60, "runs": 1, "model": "sfm", "calibration": "paper", "speed": 3}
    result = ca_evac.run(**draw(room(8, 8, 1.2)), **settings, hazards=[fire], behaviour=behaviour)
    write_run_report(tmp_path, result)
    page = (tmp_path / "report.html").read_text()
    for words in ("&lt;b&gt;bin", "Impatience", "Small groups", "Route graph", "contact force"):
        assert words in page
    assert {"paths-sfm.png", "pressure.png"} <= {path.name for path in tmp_path.iterdir()}
    found = pressure(result.setup, 1)
    assert found.peak_at == pytest.approx(result.plan.exits[0].centre, abs=1.5)
    assert f'"peak_contact_force_n": {found.peak_n}' in to_json(summary(result))
    assert any("impatience" in reason for reason in result.assessment.withheld)
    (tmp_path / "again.toml").write_text(to_toml(result.scenario, tmp_path))
    again = load(tmp_path / "again.toml")
    assert (again.behaviour, again.hazards) == (result.scenario.behaviour, result.scenario.hazards)


def test_a_plain_report_has_no_such_section(draw, tmp_path):
    write_run_report(tmp_path, ca_evac.run(**draw(room(5, 5, 1)), people=5, runs=1))
    assert "Hazards and behaviour" not in (tmp_path / "report.html").read_text()
