import json

import pytest
from PIL import Image
from typer.testing import CliRunner

from ca_evac.cli.application import application
from ca_evac.scenario.sketch import Sketch


def test_check_gives_widths_areas_and_the_longest_walk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    facts = json.loads(CliRunner().invoke(application(), ["check", "room", "--json"]).stdout)
    assert [(e["name"], e["width_m"]) for e in facts["exits"]] == [("Door", 1)]
    assert facts["served_area_m2"] == pytest.approx(225, abs=0.1)
    assert facts["longest_walk_m"] == pytest.approx(16.4, abs=0.4)
    assert not list(tmp_path.iterdir())


def test_a_plan_with_errors_still_gets_its_picture(draw, tmp_path):
    source = str(draw(Sketch(((0, 0, 6, 4),)))["source"])
    outcome = CliRunner().invoke(
        application(), ["check", source, "--scale", "0.05", "--out", str(tmp_path)]
    )
    assert outcome.exit_code == 2
    assert "1. Error: there is no usable exit" in outcome.stdout
    with Image.open(tmp_path / "check.png") as picture:
        assert picture.width > 500
