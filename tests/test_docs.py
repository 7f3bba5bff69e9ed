"""Every example in the README and the docs works as it is written, on fewer runs."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

import ca_evac
from ca_evac.cli.application import application
from ca_evac.scenario.sketch import room
from ca_evac.studies import budget, ensemble

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These serve until they are stopped, or take minutes. They have tests of their own.
ONLY_PARSED = re.compile(r"^(edit|verify)|--scheduler")


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A folder with the files that the examples speak of."""
    monkeypatch.chdir(tmp_path)
    for file in ca_evac.examples()["hall"].parent.iterdir():
        shutil.copy(file, tmp_path)
    room(12, 10, 1).image(0.05).save("before.png")
    room(12, 10, 1.5).image(0.05).save("after.png")
    monkeypatch.setattr(ensemble, "_DEFAULT_RUNS", dict.fromkeys(("ca", "sfm"), (2, 1)))
    limits = {key: (2, 2, 1) if key[0] == "screen" else (4, 4, 1) for key in budget._LIMITS}
    monkeypatch.setattr(budget, "_LIMITS", limits)


def commands(block):
    for line in block.replace("\\\n", " ").splitlines():
        for command in line.split("&&"):
            words = shlex.split(command, comments=True)
            if words and words[0].endswith("ca-evac"):
                yield words[1:]


def run_command(words):
    if ONLY_PARSED.search(" ".join(words)):
        typer.main.get_command(application()).commands[words[0]].make_context(words[0], words[1:])
        return
    done = CliRunner().invoke(application(), words, catch_exceptions=False)
    assert done.exit_code == 0, (words, done.output)


def read_scenario(text):
    """A fragment gets a picture of its own."""
    whole = re.match(r"(?s)(?:(?!^\[).)*^picture", text, re.MULTILINE)
    Path("example.toml").write_text(text if whole else f'picture = "hall.png"\n{text}', "utf-8")
    ca_evac.load("example.toml")


@pytest.mark.usefixtures("desk")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_work(page):
    names = {}
    for language, block in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text("utf-8")):
        if language == "toml":
            read_scenario(block)
        elif language == "python" and "@benchmark" not in block:
            exec(block, names)
        elif language != "python":
            for words in commands(block):
                run_command(words)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.is_file(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
