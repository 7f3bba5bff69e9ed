"""The editor in a real browser, by mouse and by keys."""

import json
import re
import shlex
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect
from typer.testing import CliRunner

from ca_evac.cli.application import application
from ca_evac.scenario.sketch import Sketch

# Two rooms with a wall between them and no way out, in 280 x 160 pixels.
SHUT_ROOMS = Sketch(((0, 0, 6, 6), (6.3, 0, 12, 6)))
DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


class User:
    def __init__(self, page, editor):
        self.page, self.editor = page, editor
        page.goto(editor.address)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def on_screen(self, x, y):
        """Of a pixel of the picture, while the whole picture is in view."""
        box = self.page.locator("#board").bounding_box()
        floors = self.editor.session.state()["document"]["floors"]
        floor = floors[int(self.page.locator("#floor").input_value())]
        zoom = 0.94 * min(box["width"] / floor["columns"], box["height"] / floor["rows"])
        return (
            box["x"] + box["width"] / 2 + (x - floor["columns"] / 2) * zoom,
            box["y"] + box["height"] / 2 + (y - floor["rows"] / 2) * zoom,
        )

    def click(self, *at):
        self.page.mouse.click(*self.on_screen(*at))

    def drag(self, x1, y1, x2, y2):
        start, end = self.on_screen(x1, y1), self.on_screen(x2, y2)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end)
        self.page.mouse.up()

    def edit(self, action, *arguments):
        """Returns the scenario once the page has had the server's reply to the action."""
        with self.page.expect_response(re.compile("/(shape|setting|undo|redo)$")):
            action(*arguments)
        expect(self.page.locator("body")).not_to_have_class(re.compile("busy"))
        return self.editor.scenario

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def final_time(self):
        expect(self.page.locator("#report")).to_be_enabled()
        time = self.editor.work()["answer"]["time"]
        self.sees(".pair > :first-child", time)
        return time


def test_from_a_bare_picture_to_a_report(page, editor, draw):
    picture = draw(SHUT_ROOMS, wall_m=0.3)["source"]
    original, user = picture.read_bytes(), User(page, editor)
    user.sees("#examples", "A conference hall")
    page.evaluate(DROP, ["my plan.png", list(original)])
    user.sees("#hint", "Click two points")
    user.click(20, 140)
    user.click(260, 140)
    page.get_by_label("Real distance").fill("12")
    assert user.edit(user.press, "Set scale").ruler.line == pytest.approx(
        (20, 140, 260, 140), abs=1
    )

    user.sees("#hint", "across the way out")
    user.drag(17, 70, 17, 92)
    user.sees("#findings", "of the indoor floor reaches no exit")
    user.sees("#key", "Reaches no exit")
    user.press("Opening")
    user.drag(143, 60, 143, 90)
    user.press("30 people")
    one_exit = user.final_time()
    user.sees("#key", "Highest density")

    user.press("Exit")
    user.edit(user.drag, 263, 70, 263, 92)
    two_exits = user.final_time()
    user.sees(".pair > :last-child", one_exit)
    user.sees(".note.quicker", "95% interval")
    user.press("Replay")
    page.get_by_label("Speed").select_option("100")
    user.sees("#replay", "30 of 30 out")

    page.reload()
    assert user.final_time() == two_exits
    user.edit(user.press, "Undo")
    assert user.final_time() == one_exit
    user.edit(user.press, "Redo")
    user.final_time()

    user.press("Cross-check with the social force model")
    user.sees("#verdict", "The social force model gives")
    user.press("Watch both")
    expect(page.locator("#replay canvas")).to_have_count(2)

    user.press("Save scenario…")
    user.press("Save")
    user.sees("#command", "ca-evac run")
    words = shlex.split(page.locator("#command").inner_text())
    summary = json.loads(CliRunner().invoke(application(), [*words[1:], "--json"]).stdout)
    assert f"{summary['evacuation_time_s']['mean']:.1f} s" == two_exits
    assert Path("my plan.png").read_bytes() == picture.read_bytes() == original
    user.press("Close")
    with page.expect_download() as download:
        user.press("Download report")
    assert download.value.suggested_filename == "my plan-report.html"
    assert f"Movement time: {two_exits} on average" in download.value.path().read_text("utf-8")


def test_each_kind_of_shape_is_drawn_moved_and_deleted(page, editor, small):
    editor.open(**small | {"runs": 2})
    user = User(page, editor)
    for tool, key, form, drawn, held in (
        ("Exit", "exits", "line", (18, 40, 18, 70), (18, 55)),
        ("Opening", "openings", "line", (60, 18, 90, 18), (75, 18)),
        ("Wall", "walls", "line", (60, 50, 120, 50), (90, 50)),
        ("Pillar", "obstacles", "circle", (60, 60, 70, 60), (60, 60)),
        ("Start area", "starts", "rect", (40, 30, 150, 90), (90, 70)),
        ("Stairs", "flights", "rect", (60, 30, 90, 90), (70, 50)),
        ("Fire", "hazards", "circle", (60, 60, 70, 60), (60, 60)),
    ):
        user.press(tool)
        [shape] = getattr(user.edit(user.drag, *drawn), key)
        assert getattr(shape, form)[:2] == pytest.approx(drawn[:2], abs=0.5)
        user.press("Select")
        [shape] = getattr(user.edit(user.drag, *held, held[0], held[1] + 10), key)
        assert getattr(shape, form)[1] == pytest.approx(drawn[1] + 10, abs=0.5)
        assert getattr(user.edit(user.press, "Delete"), key) == ()


def test_the_keys_alone_draw_move_delete_and_undo(page, editor, small):
    editor.open(**small | {"runs": 2})
    user, key = User(page, editor), page.keyboard.press
    user.final_time()
    for name in ("w", "Enter", "Shift+ArrowRight", "Shift+ArrowRight"):
        key(name)
    [wall] = user.edit(key, "Enter").walls
    assert wall.line[:2] == (100, 72) and wall.line[2] > 110
    key("Escape")
    [lower] = user.edit(key, "Shift+ArrowDown").walls
    assert lower.line[1] > 74
    assert user.edit(key, "Delete").walls == ()
    assert user.edit(key, "Control+z").walls == (lower,)


def test_a_reply_does_not_disturb_what_is_being_typed(page, editor, small):
    editor.open(**small | {"runs": 2}, hazards=[{"circle": (40, 40, 5)}])
    user = User(page, editor)
    user.final_time()
    user.click(40, 40)
    page.get_by_label("Starts at").fill("5")
    page.keyboard.press("Tab")
    page.keyboard.type("0.")
    user.sees("#saved", "Not saved")
    page.keyboard.type("05")
    [fire] = user.edit(user.click, 150, 60).hazards
    assert (fire.start, fire.growth) == (5, 0.05)


def test_a_painted_exit_is_widened_and_moved_by_dragging(page, editor, small):
    editor.open(**small | {"runs": 2})
    user = User(page, editor)
    user.final_time()
    user.click(100, 120)
    assert user.edit(user.drag, 110, 120, 115, 120).exits[0].width == pytest.approx(1.5, abs=0.05)
    user.final_time()
    old, new = user.edit(user.drag, 100, 120, 150, 120).exits
    assert old.closed and sorted(new.line[::2]) == pytest.approx([135, 165], abs=2)


def test_another_floor_is_edited_and_watched(page, editor, two_floors):
    editor.open(**two_floors)
    user = User(page, editor)
    page.get_by_label("Floor to edit").select_option(label="Upper")
    user.press("Pillar")
    scenario = user.edit(user.click, 60, 60)
    assert (len(scenario.obstacles), len(scenario.floors[0].obstacles)) == (0, 1)
    user.final_time()
    user.press("Replay")
    user.press("Pause")
    page.get_by_label("Time", exact=True).fill("0")
    counts = []
    for name in ("Ground", "Upper", "Stair North"):
        page.get_by_label("Floor", exact=True).select_option(label=name)
        page.evaluate("new Promise(requestAnimationFrame)")
        counts.append(int(re.search(r"(\d+) here", page.locator(".tally").inner_text())[1]))
    assert sum(counts) == 40 and min(counts[:2]) > 10


def test_a_cross_check_shows_progress_and_is_cancelled(page, editor, small):
    editor.open(**small | {"runs": 1000})
    user = User(page, editor)
    user.press("Cross-check with the social force model")
    user.sees("#check-progress", "of 1,000 runs")
    check = editor.session.check
    user.press("Cancel")
    expect(page.locator("#check")).to_be_visible()
    assert check.cancel.is_set() and check.comparison is None


def test_a_pdf_opens_and_errors_and_names_are_shown_as_text(page, editor, small, tmp_path):
    Image.open(small["source"]).save(pdf := tmp_path / "plan.pdf", resolution=300)
    user = User(page, editor)
    user.sees("#examples", "A conference hall")
    page.set_input_files("#file", {"name": "a.png", "mimeType": "image/png", "buffer": b"words"})
    user.sees("#open-error", "a.png: this is no picture")
    page.set_input_files("#file", pdf)

    def enter(label, text):
        page.get_by_label(label, exact=True).fill(text)
        user.edit(page.keyboard.press, "Enter")

    enter("Page", "3")
    user.sees("#edit-error", "there is no page 3")
    expect(page.get_by_label("Page", exact=True)).to_have_value("1")
    enter("Metres per pixel", "0.05")
    page.get_by_label("On the plan", exact=True).select_option(label="Exit E1")
    enter("Name", "<b>x</b>")
    enter("People", "40")
    user.sees("#answer", "exit <b>x</b>")
