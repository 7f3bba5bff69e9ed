"""Very large crowds, and more than one core."""

import json
from collections.abc import Iterator
from functools import partial

import numpy as np

import ca_evac
from benchmarks.plans import hall, stadium
from benchmarks.table import Given, Row, benchmark
from benchmarks.timing import as_words, command, timed


@benchmark
def crowds(_: Given) -> Iterator[Row]:
    """1,000,000 people in the CA and 100,000 in the SFM, preparation included."""
    for model, people in (("ca", 1_000_000), ("sfm", 100_000)):
        done = command(f"run {as_words(stadium(people))} --model {model} --runs 1 --json")
        real_s = json.loads(done.output)["evacuation_time_s"]["mean"]
        work = f"{model.upper()}, stadium, {people:,} people"
        yield Row(f"{work}, simulated time", real_s, "s", "whole process", done.wall_s, at_least=1)
        yield Row(f"{work}, peak memory", done.peak_gb, "GB", "limit", 4, at_most=1)


@benchmark
def cores(_: Given) -> Iterator[Row]:
    """An ensemble, and one large SFM run, on one core and on two; the best of three tries."""
    for work, settings, target in (
        ("400 CA runs of 1,000 people", hall(1000) | {"runs": 400}, 1.8),
        ("One SFM run of 20,000 people", stadium(20_000) | {"model": "sfm", "runs": 1}, 1.5),
    ):
        ca_evac.run(**settings | {"runs": 1, "time_limit": 1})
        tries = [timed(partial(ca_evac.run, **settings, jobs=jobs)) for jobs in (1, 2) * 3]
        (one_s, one), (two_s, two) = (min(tries[k::2], key=lambda each: each[0]) for k in (0, 1))
        np.testing.assert_array_equal(*([run.exit_time for run in r.runs] for r in (one, two)))
        yield Row(f"{work}, one core", one_s, "s", "two cores", two_s, at_least=target)
