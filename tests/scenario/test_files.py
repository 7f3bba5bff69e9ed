import pytest

from ca_evac import InputError
from ca_evac.scenario import load, to_toml

TEXT = """\
picture = "plans/Größe.png"
scale = 0.05
people = 20
exit_at = [[10, 20, 30.5, 20]]

[colors]
"#cdcdcd" = "wall"

[[exits]]
name = "Tür [1,\\n2]"
at = [1, 2]

[[exits]]
name = "Back"
width = 1.2

[[walls]]
polygon = [[0, 0], [1e-7, 5], [5, -5]]
units = "m"
"""


def saved(folder, text=TEXT, **how):
    (folder / "plan.toml").write_text(text, **{"encoding": "utf-8"} | how)
    return folder / "plan.toml"


def test_a_windows_file_reads_the_same(tmp_path):
    plain = load(saved(tmp_path))
    assert plain.picture == tmp_path / "plans" / "Größe.png"
    windows = TEXT.replace("plans/", "plans\\\\")
    assert load(saved(tmp_path, windows, encoding="utf-8-sig", newline="\r\n")) == plain


def test_a_written_scenario_reads_back(tmp_path):
    scenario = load(saved(tmp_path))
    text = to_toml(scenario, tmp_path)
    assert "[10, 20, 30.5, 20]" in text
    assert load(saved(tmp_path, text)) == scenario


def test_options_displace_the_keys_that_say_the_same(tmp_path):
    scenario = load(saved(tmp_path), density=1, width=30)
    assert (scenario.people, scenario.scale, scenario.density) == (None, None, 1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("people", "peeple", "line 3: peeple: unknown key; the nearest is 'people'"),
        ("0.05", "0,05", "line 2"),
        ("0.05", "-1", "line 2: scale: must be greater than 0"),
        ("width = 1.2", "width = 0.1", "line 15: exits #2 width"),
        ('units = "m"', "seed = 3", "line 19: .*belongs at the top"),
        ("plans/Größe", "plans\\test", "line 1: picture"),
    ],
)
def test_a_fault_is_reported_with_its_line(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        load(saved(tmp_path, TEXT.replace(old, new)))


def test_another_encoding_is_reported_with_its_line(tmp_path):
    with pytest.raises(InputError, match="line 1: not UTF-8"):
        load(saved(tmp_path, encoding="cp1252"))


def test_no_empty_table_is_written(tmp_path):
    scenario = load("a.png", floors=[{"name": "Up", "picture": "b.png"}])
    assert "colors" not in to_toml(scenario, tmp_path)


def test_a_mistyped_map_gets_the_list_of_maps():
    with pytest.raises(InputError, match=r"no such file or bundled map.*hall"):
        load("hal")


def test_an_accent_may_be_typed_either_way(tmp_path):
    path = tmp_path / "a.toml"
    path.write_text('picture = "e\u0301.png"\nfloor_name = "E\u0301tage"\n', "utf-8")
    scenario = load(path)
    assert (scenario.floor_name, scenario.picture.name) == ("\u00c9tage", "e\u0301.png")
