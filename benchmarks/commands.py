"""How long a user waits, through the command and through Python."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import ca_evac
from benchmarks import editor, studies
from benchmarks.peers import jupedsim_seconds
from benchmarks.plans import Settings, hall
from benchmarks.table import Given, Row, benchmark
from benchmarks.timing import as_words, command, python, quickest, timed
from ca_evac.output.inspection import check, save_check


@benchmark
def report(_: Given) -> Iterator[Row]:
    """The whole process for 100 CA runs of 1,000 people, with the report."""
    ours = quickest(lambda: command(f"run {as_words(hall(1000))} --runs 100 --out report"))
    theirs = jupedsim_seconds(8, **hall(1000))
    work = "100 CA runs of 1,000 people with the report, whole process"
    yield Row(work, ours, "s", "JuPedSim, 8 s of one run", theirs, at_most=1)


@benchmark
def start(_: Given) -> Iterator[Row]:
    """--help, two refusals, and the shortest run."""
    for words, status, target in (
        ("--help", 0, 2),
        ("run room --peple 9", 2, 2),
        ("run room --people 0", 2, 2),
        ("run room --runs 1 --json", 0, None),
    ):
        in_turn = [(command(words, status), python("-c", "import numpy")) for _ in range(9)]
        ours, numpy = (min(each.wall_s for each in side) for side in zip(*in_turn, strict=True))
        yield Row(f"`ca-evac {words}`", ours, "s", "`import numpy`", numpy, at_most=target)


@benchmark
def compiling(_: Given) -> Iterator[Row]:
    """The first run of each engine, with nothing in the cache."""
    for model in ("ca", "sfm"):
        words, empty = f"run room --model {model} --out first", mkdtemp(dir=".")
        first, second = (command(words, CA_EVAC_CACHE=empty).wall_s for _ in range(2))
        yield Row(
            f"First {model.upper()} run with the report, empty cache", first, "s", "next", second
        )


@benchmark
def commands(_: Given) -> Iterator[Row]:
    """check, compare and the exports, as commands and from Python, at three sizes."""
    jobs: dict[str, Callable[[Settings], object]] = {
        "check": lambda plan: save_check(check(ca_evac.load(**plan)), Path(mkdtemp(dir="."))),
        "compare": lambda plan: ca_evac.save_comparison(ca_evac.compare(**plan), mkdtemp(dir=".")),
        "run --trajectories --no-report": lambda plan: ca_evac.save(
            ca_evac.run(**plan), mkdtemp(dir="."), report=False, trajectories=True
        ),
    }
    for words, job in jobs.items():
        job(hall(30))  # pays for the imports
        for people in (20, 1000, 10_000):
            whole = command(f"{words} {as_words(hall(people))} --out {mkdtemp(dir='.')}").wall_s
            inside, _ = timed(partial(job, hall(people)))
            yield Row(f"`{words}`, {people:,} people", whole, "s", "from Python", inside)


@benchmark
def study(_: Given) -> Iterator[Row]:
    """A study of 100 obstacle variants x 100 runs of 200 people."""
    times = studies.study_times()
    one, two = times["one_core_s"], times["two_cores_s"]
    five = 5 * jupedsim_seconds(600, source="room", speed=1.34)
    work = "100 obstacles x 100 CA runs of 200 people, whole process"
    yield Row(f"{work}, two cores", two, "s", "five JuPedSim runs", five, at_most=1)
    yield Row(f"{work}, one core", one, "s", "two cores", two, at_least=1.8)


@benchmark
def edit(_: Given) -> Iterator[Row]:
    """From an edit in the editor to the first refreshed answer."""
    ours, theirs = editor.first_answer_seconds(), jupedsim_seconds(1, source="conference")
    work = "Editor, conference hall, from an edit to an answer"
    yield Row(work, ours, "s", "JuPedSim, 1 s of that crowd", theirs, at_most=1)
