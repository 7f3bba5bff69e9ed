"""Random buildings and scenarios on both engines: `python -m tools.soak COUNT [FIRST]`.

Case k depends on k alone, so `python -m tools.soak 1 K` repeats one that failed.
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import ca_evac
from ca_evac.scenario.sketch import Sketch
from ca_evac.verification.data import DESIGN_FLOW
from tests.engines.paths import crosses_a_wall

Random = np.random.Generator


def building(random: Random) -> Sketch:
    """Rooms in a row, with doors, cracks, clutter and one or two exits, at any angle."""
    depth, left = random.uniform(3, 7), 0.0
    floor, starts, blocks = [], [], []
    for _ in range(random.integers(1, 4)):
        right = left + random.uniform(3, 6)
        floor.append((left, 0, right, depth))
        starts.append(floor[-1])
        for _ in range(random.integers(3)):
            x, y = random.uniform(left + 1, right - 1.5), random.uniform(0, depth - 1)
            blocks.append((x, y, x + random.uniform(0.1, 0.6), y + random.uniform(0.1, 1.2)))
        if left:
            door = random.uniform(0.1, 0.3) if random.random() < 0.1 else random.uniform(0.55, 1.8)
            y = random.uniform(0, depth - door)
            floor.append((left - 0.5, y, left, y + door))
        left = right + random.uniform(0.1, 0.4)
    exits = []
    for x in (-0.2, right)[: random.integers(1, 3)]:
        width = random.uniform(0.7, 2)
        y = random.uniform(0.1, depth - width - 0.1)
        exits.append((x, y, x + 0.2, y + width))
    angle = random.choice([0, 45, random.uniform(0, 360)])
    return Sketch(tuple(floor), tuple(exits), tuple(starts), tuple(blocks), angle)


def settings(random: Random, sketch: Sketch) -> dict[str, Any]:
    def sometimes(chance: float, value: Any) -> Any:
        return value if random.random() < chance else None

    closing = {"name": "E1", "closes_at": random.uniform(0, 20)}
    limited = {"name": "E1", "flow_limit": random.uniform(0.3, 2)}
    given = {
        "people": random.integers(1, 25 * len(sketch.starts)),
        "model": str(random.choice(["ca", "sfm"])),
        "calibration": str(random.choice(["design", "design", "lab"])),
        "speed": sometimes(0.3, random.uniform(0.4, 7)),
        "profile": sometimes(0.3, str(random.choice(["imo", "older", "child", "wheelchair"]))),
        "pre_movement": sometimes(0.2, {"distribution": "uniform", "min": 0, "max": 40}),
        "exit_choice": sometimes(0.3, "quickest"),
        "exits": sometimes(0.2, [closing if random.random() < 0.5 else limited]),
        "time_limit": sometimes(0.1, random.uniform(1, 20)),
        "seed": random.integers(1000),
    }
    return {key: value for key, value in given.items() if value is not None}


def faults(result: ca_evac.Result) -> Iterator[str]:
    scenario, plan, (run,) = result.scenario, result.plan, result.runs
    out, facts = run.exit >= 0, ca_evac.summary(result)
    if out.sum() + len(run.stayed_at) != scenario.people:
        yield "placed is not out plus inside"
    if (facts["evacuation_time_s"] is None) == out.all():
        yield "a time is given with people inside, or none without"
    if run.ending == "jammed":
        yield "a walking crowd jammed"
    if crosses_a_wall(result):
        yield "somebody crossed a wall"
    walk = result.setup.routes.distance[0][plan.pixel(run.start_x, run.start_y)]
    if run.ending == "trapped" and not scenario.exits and np.isfinite(walk[~out]).any():
        yield "somebody with a way out is called trapped"
    quickest = (walk[out] - 0.5) / (run.speed[out] + 0.5 * (scenario.model == "sfm"))
    if (
        run.exit_time[out] - run.start_time[out] < 0.9 * quickest
    ).any() and not scenario.pre_movement:
        yield "somebody was out sooner than they can walk there"
    if scenario.calibration == "design" and not scenario.speed:
        for k, exit_ in enumerate(plan.exits):
            times = run.exit_time[run.exit == k]
            if len(times) - 4 > 1.15 * DESIGN_FLOW[1] * exit_.width_m * times.max(initial=0):
                yield f"exit {exit_.name} passed more than the design flow"


def case(number: int, folder: Path) -> list[str]:
    random = np.random.default_rng(number)
    sketch, scale = building(random), float(random.choice([0.02, 0.035, 0.05]))
    picture = folder / f"{number}.png"
    sketch.image(scale).save(picture, compress_level=1)
    try:
        result = ca_evac.run(picture, scale=scale, runs=1, jobs=1, **settings(random, sketch))
        return list(faults(result))
    except ca_evac.InputError:
        return ["refused"]
    finally:
        picture.unlink()


def main(count: int, first: int = 0) -> int:
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for number in range(first, first + count):
            for fault in case(number, Path(folder)):
                tally[fault] += 1
                print(f"case {number}: {fault}", flush=True)
    refused = tally.pop("refused", 0)
    print(f"{count:,} cases, {refused} refused with a message, {tally.total()} faults")
    return bool(tally)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
