import os
import shutil

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from ca_evac.editor.document import Document
from ca_evac.editor.server import serving
from ca_evac.editor.session import Session
from ca_evac.scenario import load
from ca_evac.scenario.sketch import Sketch, room

PATIENCE_S = 180  # the first test may have to compile both engines


class Editor:
    """A running server, called as the page calls it."""

    def __init__(self, session, address):
        self.session, self.address = session, address
        self.http = httpx.Client(
            base_url=address.replace("?token=", "") + "/api", timeout=PATIENCE_S, trust_env=False
        )

    @property
    def scenario(self):
        return self.session.document.scenario

    def open(self, source, **settings):
        file = source if source.suffix == ".toml" else None
        self.session.open(Document(load(source, **settings), file))
        return self.work()

    def post(self, path, **body):
        return self.http.post(path, json={"revision": self.session.revision} | body)

    def edit(self, path, **body):
        self.post(path, **body).raise_for_status()
        return self.work()

    def work(self):
        """Once nothing more is to come."""
        state = self.http.get("state").json()
        while state["work"]["busy"] or (state["work"]["check"] or {}).get("busy"):
            state = self.http.get("state", params={"after": state["version"]}).json()
        return state["work"]


@pytest.fixture
def editor(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    with serving(session := Session()) as address:
        editor = Editor(session, address)
        with editor.http:
            yield editor


@pytest.fixture
def small(draw):
    """An 8 x 5 m room in 200 x 144 pixels, with a painted exit about pixel (100, 122)."""
    return draw(room(8, 5, 1), wall_m=0.2) | {"people": 40, "runs": 12}


@pytest.fixture
def two_floors(small, draw):
    """The small room, and one above it without an exit."""
    upper = draw(Sketch(((0, 0, 8, 5),)), wall_m=0.2)
    ends = (
        {"floor": "Upper", "line": (150, 18, 174, 18)},
        {"floor": "Ground", "line": (150, 18, 174, 18)},
    )
    return small | {
        "floors": [{"name": "Upper", "picture": upper["source"], "scale": upper["scale"]}],
        "stairs": [{"name": "North", "top": ends[0], "bottom": ends[1]}],
        "runs": 2,
    }


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    expect.set_options(timeout=1000 * PATIENCE_S)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """Fails a test in which a script failed, or the page turned to another host."""
    page, faults = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.set_default_timeout(1000 * PATIENCE_S)
    own = ("http://127.0.0.1:", "file:", "data:", "blob:")
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []
