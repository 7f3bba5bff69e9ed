"""The player that the editor shares with the reports, in a report opened as a file."""

import base64
import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import ca_evac
from ca_evac.plan import Ground

PLACES = """async (times) => {
    const { unpack } = await import("player/tracks.js");
    const data = JSON.parse(document.getElementById("replay-data").textContent);
    const tracks = await unpack(data.takes[0]);
    return times.flatMap((time) => {
        tracks.seek(time);
        return Array.from({ length: tracks.inside }, (_, i) => [tracks.x[i], tracks.y[i]]);
    });
}"""
PIXELS = """async (canvas) => {
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return canvas.toDataURL();
}"""


def show(page, folder):
    page.goto((folder / "report.html").as_uri())
    expect(page.locator(".tally").first).to_contain_text("out")


def scrub(page, time):
    page.get_by_label("Time", exact=True).fill(f"{time:g}")
    expect(page.locator(".clock")).to_have_text(f"{time:.1f} s")


def canvas(page):
    """Its own pixels as a PNG, which, unlike a screenshot, do not depend on where it lies."""
    address = page.locator("#replay canvas").first.evaluate(PIXELS)
    return base64.b64decode(address.partition(",")[2])


def test_a_report_plays_its_typical_run(page, small, tmp_path):
    result = ca_evac.run(**small, pre_movement="office", name="</script><b>")
    run, paths = result.typical_run, result.trajectories()
    show(page, ca_evac.save(result, tmp_path / "out"))
    time = round(float(np.median(run.start_time)))
    scrub(page, time)
    out, waiting = (run.exit_time <= time).sum(), (run.start_time > time).sum()
    expect(page.locator(".tally")).to_contain_text(f"{out} of 40 out · {waiting} waiting")

    now = (paths.frame == 10 * time) & (run.exit_time[paths.person] > time)
    order = np.argsort(-run.exit_time[paths.person[now]])
    simulated = np.column_stack([paths.x[now], paths.y[now]])[order]
    assert np.array(page.evaluate(PLACES, [time])) == pytest.approx(simulated, abs=0.013)

    whole = canvas(page)
    page.get_by_label("Zoom in").click()
    assert canvas(page) != whole
    page.get_by_label("Speed").select_option("100")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".tally")).to_contain_text("40 of 40 out")
    expect(page.locator(".clock")).to_have_text(f"{run.exit_time.max():.1f} s")
    page.get_by_label("Speed").select_option("0.5")
    page.get_by_role("button", name="Play").click()
    page.get_by_role("button", name="Pause").click()
    assert page.locator(".tally").inner_text().startswith("0 of 40 out")


def test_nobody_is_drawn_on_the_way_between_sheets(page, two_floors, tmp_path):
    result = ca_evac.run(**two_floors)
    show(page, ca_evac.save(result, tmp_path / "out"))
    x, y = np.transpose(page.evaluate(PLACES, np.arange(0.1, 40, 0.2).tolist()))
    assert set(result.plan.sheets_at(x, y)) == {0, 1, 2}
    assert np.isin(result.plan.ground[result.plan.pixel(x, y)], (Ground.SERVED, Ground.EXIT)).all()


def test_a_fire_appears_at_its_start_and_grows(page, small, tmp_path):
    fire = {"circle": (40, 40, 5), "start": 2, "growth": 0.05}
    show(page, ca_evac.save(ca_evac.run(**small, hazards=[fire]), tmp_path / "out"))
    areas = []
    for time in (1, 10, 20):
        scrub(page, time)
        pixels = np.asarray(Image.open(io.BytesIO(canvas(page))).convert("RGB"), int)
        areas.append((abs(pixels - (255, 172, 143)) < 3).all(-1).sum())
    assert areas[0] < 20 and areas[2] / areas[1] == pytest.approx((1.15 / 0.65) ** 2, rel=0.3)


def test_a_comparison_plays_both_models_on_one_clock(page, small, tmp_path):
    found = ca_evac.compare(**small | {"runs": 2})
    show(page, ca_evac.save_comparison(found, tmp_path / "out"))
    scrub(page, 15)
    number = found.ca.typical_run.number
    outs = [(result.runs[number].exit_time <= 15).sum() for result in found.results.values()]
    expect(page.locator(".tally")).to_contain_text([f"{out} of 40 out" for out in outs])
    automaton = canvas(page)
    page.get_by_label("Colour by").select_option("force")
    expect(page.locator("#replay .key")).to_contain_text("3000 N")
    assert canvas(page) == automaton


def test_a_run_that_did_not_empty_ends_with_its_people_inside(page, small, tmp_path):
    result = ca_evac.run(**small, time_limit=5)
    show(page, ca_evac.save(result, tmp_path / "out"))
    scrub(page, 5)
    left = len(result.typical_run.stayed_at)
    expect(page.locator(".tally")).to_contain_text(f"{left} still inside: out of time")
