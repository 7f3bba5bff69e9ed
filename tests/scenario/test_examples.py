import runpy
from pathlib import Path

import pytest
from PIL import Image

from ca_evac import InputError
from ca_evac.scenario import copy_examples, examples, load


def test_the_maps_are_what_the_script_draws(tmp_path):
    maps = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "draw_maps.py"))["MAPS"]
    assert {draw.__name__ for draw in maps} <= set(examples())
    for draw in maps:
        draw().save(tmp_path / draw.__name__)
        drawn, bundled = tmp_path / f"{draw.__name__}.toml", examples()[draw.__name__]
        assert drawn.read_text() == bundled.read_text()
        with Image.open(load(drawn).picture) as new, Image.open(load(bundled).picture) as old:
            assert (new.tobytes(), new.text) == (old.tobytes(), old.text)


def test_copies_stand_on_their_own_and_overwrite_nothing(tmp_path):
    (copy,) = copy_examples(tmp_path, ["room"])
    assert load(copy).picture == tmp_path / "room.png"
    assert copy_examples(tmp_path, ["room"]) == [copy]
    copy.write_text("mine")
    with pytest.raises(InputError, match="nothing was copied"):
        copy_examples(tmp_path)
    assert (copy.read_text(), len(list(tmp_path.iterdir()))) == ("mine", 2)
