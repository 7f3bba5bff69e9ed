"""Preparing a plan: a large picture, and the walking distance."""

import json
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import skfmm
from PIL import Image

import ca_evac
from benchmarks.plans import a1_sheet, stadium
from benchmarks.table import Given, Row, benchmark
from benchmarks.timing import python, timed
from ca_evac.plan import read_plan
from ca_evac.routing.eikonal import walking_distance

_PREPARE = """
import json, sys, time, ca_evac
ca_evac.run("room", runs=1)
began = time.process_time()
ca_evac.run(**json.loads(sys.argv[1]), runs=1, time_limit=0.1)
print(time.process_time() - began)
"""


@benchmark
def sheet(_: Given) -> Iterator[Row]:
    """An A1 sheet of 70 megapixels, read and prepared."""
    settings = a1_sheet()
    done = python("-c", _PREPARE, json.dumps(settings))
    with Image.open(settings["source"]) as image:
        pillow, _ = timed(image.load, time.process_time)
    work = "A1 sheet of 70 megapixels, read and prepared"
    yield Row(work, float(done.output), "CPU s", "Pillow's decoding", pillow, at_most=10)
    yield Row(f"{work}, peak memory", done.peak_gb, "GB", "limit", 2, at_most=1)


@benchmark
def eikonal(given: Given) -> Iterator[Row]:
    """The walking distance to the exits, against scikit-fmm."""
    for settings in (given.plan, stadium(20_000)):
        plan = read_plan(ca_evac.load(**settings).building)
        goals = plan.exit_at >= 0
        level = np.ma.array(1.0 - 2 * goals, mask=~(plan.walkable | goals))
        ours, theirs = (
            min(timed(solve, time.process_time)[0] for _ in range(3))
            for solve in (
                partial(walking_distance, plan.walkable, np.flatnonzero(goals), plan.pitch),
                partial(skfmm.distance, level, dx=plan.pitch),
            )
        )
        work = f"Walking distance, {Path(settings['source']).stem}, {goals.size:,} pixels"
        yield Row(work, 1e3 * ours, "CPU ms", "scikit-fmm", 1e3 * theirs)
