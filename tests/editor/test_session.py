import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

import ca_evac
from ca_evac.analysis.flows import last_out
from ca_evac.analysis.statistics import difference
from ca_evac.editor.document import Document
from ca_evac.scenario import to_toml

PILLAR = {"key": "obstacles", "shape": {"circle": [60, 60, 6]}}
WEST_DOOR = {"key": "exits", "shape": {"line": [18, 50, 18, 80]}}


def scenario_file(small, **settings):
    path = Path("plan.toml").absolute()
    path.write_text(to_toml(ca_evac.load(**small | settings), path.parent))
    return path


def test_the_answer_and_the_difference_are_those_of_the_python_api(editor, small):
    editor.open(**small)
    work = editor.edit("shape", **WEST_DOOR)
    before, after = map(ca_evac.run, editor.session.document.history)
    found = difference(last_out(before.runs), last_out(after.runs))
    assert work["previous"]["time"] == f"{before.evacuation_time.mean:.1f} s"
    assert work["answer"]["time"] == f"{after.evacuation_time.mean:.1f} s"
    assert work["difference"]["title"] == f"{-found.mean:.1f} s quicker"
    assert f"{found.low:+.1f} to {found.high:+.1f} s" in work["difference"]["text"]


def test_the_cross_check_is_that_of_compare(editor, small):
    editor.open(**small | {"runs": 3})
    verdict, found = editor.edit("check")["check"]["verdict"], ca_evac.compare(editor.scenario)
    assert f"{found.difference.low:+.1f} to {found.difference.high:+.1f} s" in verdict["text"]
    assert len(editor.http.get("replay").json()["takes"]) == 2


def test_an_edit_stops_the_earlier_work(editor, small):
    editor.session.open(Document(ca_evac.load(**small | {"runs": 100_000})))
    old = editor.session.answering
    assert editor.edit("setting", key="people", value=None)["needs"] == "people"
    assert old.cancel.is_set() and old.view["done"] < 100_000


def test_a_previous_answer_that_was_cut_short_is_finished(editor, small):
    editor.open(**small)
    del editor.session.answering.result.runs[4:]
    assert "over 12 runs" in editor.edit("shape", **PILLAR)["difference"]["text"]


def test_cutting_floor_off_is_not_passed_off_as_a_gain(editor, small):
    editor.open(**small)
    work = editor.edit("shape", key="walls", shape={"line": [18, 60, 182, 60]})
    assert "answer" not in work and "Leave cut-off floor empty" in work["findings"][0]["text"]
    work = editor.edit("setting", key="ignore_cut_off", value=True)
    assert "more are cut off" in work["difference"]["text"]


def test_no_time_and_no_difference_if_someone_stays_inside(editor, small):
    editor.open(**small, time_limit=10)
    work = editor.edit("shape", **PILLAR)
    assert (work["answer"]["time"], work["difference"]) == ("No time", None)
    assert "stayed inside" in work["answer"]["alarms"][0]


def test_a_painted_exit_is_widened_moved_and_opened_again(editor, small):
    def change(**changes):
        item = editor.work()["floors"][0]["items"][0]
        [floor] = editor.edit("shape", **item | {"shape": changes})["floors"]
        return [(e["name"], round(e["widthM"], 1), e["closed"]) for e in floor["exits"]]

    editor.open(**small)
    assert change(name="Front", width=2) == [("Front", 2, False)]
    assert change(line=[130, 122, 160, 122]) == [("Front", 2, True), ("A", 1.5, False)]
    assert change(closed=False) == [("Front", 2, False), ("A", 1.5, False)]
    assert len(editor.scenario.exits) == 2


def test_shapes_in_metres_are_shown_in_pixels(editor, small):
    fire = {"circle": (3, 5, 0.5), "path": [(4, 5)], "speed": 0.1, "units": "m"}
    editor.open(**small, hazards=[fire])
    [item] = editor.http.get("state").json()["document"]["floors"][0]["items"]
    editor.edit("shape", **item)
    in_pixels = fire | {"circle": (60, 44, 10), "path": [(80, 44)], "units": "px"}
    assert editor.scenario == ca_evac.load(**small, hazards=[in_pixels])


def test_a_bad_edit_is_explained_and_changes_nothing(editor, small):
    editor.open(**small)
    for path, body, said in (
        ("setting", {"key": "people", "value": -3}, "people: must be"),
        ("setting", {"key": "page", "value": 2}, "no page 2"),
        ("shape", {"key": "walls", "shape": {"line": [1, 2]}}, "too few numbers"),
        ("shape", {"key": "walls", "index": 4}, "no walls #5"),
        ("shape", PILLAR | {"floor": 1}, "no floor 2"),
        ("shape", PILLAR | {"revision": 0}, "another window"),
    ):
        assert said in editor.post(path, **body).json()["error"]
    error = editor.http.put("picture?name=notes.txt", content=b"words").json()["error"]
    assert error.startswith("notes.txt: this is no picture")
    assert editor.session.document.history == [ca_evac.load(**small)]


def test_saving_keeps_what_the_editor_does_not_show(editor, two_floors):
    walls, areas = (
        [{"line": (2, 2, 3, 2), "units": "m"}],
        [{"name": "Bar", "rect": (20, 20, 60, 60)}],
    )
    groups = [{"name": "Staff", "people": 5}]
    path = scenario_file(
        two_floors, model="sfm", people=None, walls=walls, areas=areas, groups=groups
    )
    before = ca_evac.load(path)
    editor.open(path)
    editor.edit("shape", **PILLAR)
    assert editor.post("save", name="plan").json()["command"].endswith("plan.toml --model ca")
    assert ca_evac.load(path) == before.replace(obstacles=[PILLAR["shape"]])


def test_saving_overwrites_only_what_was_opened_and_is_unchanged(editor, small):
    editor.open(path := scenario_file(small))
    for file in (path, Path("other.toml")):
        file.write_text("mine")
        assert "is kept" in editor.post("save", name=file.name).json()["error"]
        assert file.read_text() == "mine"
    for name in ("../up.toml", "a/b", "", ".."):
        assert "not a file name" in editor.post("save", name=name).json()["error"]
    assert [editor.post("save", name="new").status_code for _ in range(2)] == [200, 200]


def test_a_file_with_comments_is_offered_a_new_name(editor, small):
    path = scenario_file(small)
    path.write_text("# surveyed in May\n" + path.read_text())
    editor.open(path)
    assert editor.session.document.name == "plan-2.toml"


def test_a_bundled_map_is_saved_with_a_copy_of_its_picture(editor):
    Path("room.png").write_text("mine")
    editor.edit("example", name="room")
    for _ in range(2):
        editor.post("save", name="room.toml").raise_for_status()
    assert sorted(path.name for path in Path().iterdir()) == ["room-2.png", "room.png", "room.toml"]
    assert Path("room.png").read_text() == "mine"
    assert ca_evac.load("room.toml").picture.name == "room-2.png"


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_the_command_prints_its_address_and_guards_unsaved_edits():
    command = [sys.executable, "-c", "from ca_evac.cli import main; main()", "edit", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "room", "--runs", "2"], **pipes) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            url = address.replace("?token=", "") + "/api/shape"
            httpx.post(
                url, json=PILLAR | {"revision": 1}, trust_env=False, timeout=60
            ).raise_for_status()
            process.send_signal(signal.SIGINT)
            assert any("unsaved edits" in line for line in process.stderr)
            process.send_signal(signal.SIGINT)
            assert process.wait() == 0
        finally:
            process.kill()


def test_converge_gives_the_runs_of_the_command(editor, small):
    small |= {"people": 5, "converge": True}
    work, result = editor.open(**small), ca_evac.run(**small)
    assert work["total"] == len(editor.session.answering.result.runs) == len(result.runs) > 75
    assert work["answer"]["time"] == f"{result.evacuation_time.mean:.1f} s"
