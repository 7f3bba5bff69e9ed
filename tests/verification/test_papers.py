import runpy
from pathlib import Path

from PIL import Image

from ca_evac.scenario import examples, load
from ca_evac.verification.running import verify


def test_the_quick_cases_reproduce():
    found = verify("papers", quick=True, pictures=False)
    assert len(found.verdicts) == 6
    assert not found.failures


def test_faster_is_slower_in_the_automaton():
    assert verify("papers", cases=["faster-is-slower"], model="ca", pictures=False).passed


def test_the_emergency_maps_are_what_the_script_draws(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tools := Path(__file__).parents[2] / "tools")
    for name, draw in runpy.run_path(str(tools / "draw_emergencies.py"))["MAPS"].items():
        draw().save(tmp_path / name)
        drawn, bundled = tmp_path / f"{name}.toml", examples()[name]
        assert drawn.read_text() == bundled.read_text()
        with Image.open(load(drawn).picture) as new, Image.open(load(bundled).picture) as old:
            assert new.tobytes() == old.tobytes()
