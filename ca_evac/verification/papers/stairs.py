"""Four kinds of stair between the same two floors (Li R. et al. 2019)."""

from typing import Any

import numpy as np

from ca_evac.scenario.sketch import Sketch
from ca_evac.verification.cases import Case, Outcome, Plot, Series
from ca_evac.verification.lab import Lab
from ca_evac.verification.papers.tools import change, change_text

_UPPER, _LOWER = Sketch(((0, 0, 12, 10),)), Sketch(((0, 0, 12, 3),), ((0.5, -0.2, 11.5, 0),))
_CROWDS = (10, 100, 250)
_RUNS = {"ca": 32, "sfm": 16}


def _end(floor: str, left: float, right: float) -> dict[str, Any]:
    sketch, y = (_UPPER, 0) if floor == "Upper" else (_LOWER, 3)
    return {"floor": floor, "line": (*sketch.place(left, y), *sketch.place(right, y)), "units": "m"}


def _kinds() -> dict[str, dict[str, Any]]:
    whole = {"name": "Stair", "top": _end("Upper", 5, 7), "bottom": _end("Ground", 5, 7)}
    parted = {"bottom": _end("Ground", 2, 3.3), "branch": _end("Ground", 8.7, 10)}
    return {
        "straight": whole | {"kind": "straight"},
        "with a landing": whole | {"kind": "straight", "landing": 2},
        "dog-leg": whole | {"kind": "dog-leg"},
        "split": whole | parted | {"kind": "split"},
    }


def _stairs(lab: Lab) -> Outcome:
    upper = lab.floor("Upper", _UPPER)
    group, times = {"name": "all", "area": "Upper", "people": 1}, {}
    for name, stair in _kinds().items():
        setup = lab.prepare(_LOWER, floors=[upper], stairs=[stair], groups=[group])
        each = [lab.runs(lab.vary(setup, people=n), _RUNS[lab.model]) for n in _CROWDS]
        times[name] = np.array([[run.exit_time.max() for run in runs] for runs in each])
    others = [name for name in times if name != "straight"]
    gains = [[change(times["straight"][k], times[name][k]) for name in others] for k in range(3)]
    texts = [
        f"{n} people: {', '.join(map(change_text, row))}"
        for n, row in zip(_CROWDS, gains, strict=True)
    ]
    straight_wins = all(each.mean > 0 for each in gains[0])
    split_wins = all(
        row[-1].high < 0 and row[-1].mean == min(c.mean for c in row) for row in gains[1:]
    )
    plain = times["straight"].mean(1)
    ours = [Series(name, _CROWDS, 100 * each.mean(1) / plain - 100) for name, each in times.items()]
    return Outcome(
        f"against the straight flight ({', '.join(others)}), {'; '.join(texts)}",
        straight_wins and split_wins,
        [Plot("People", "Time against the straight flight (%)", ours)],
    )


CASES = [
    Case(
        name="papers-stairs",
        title="Four kinds of stair (Li R. et al.)",
        set_up="10, 100 or 250 people on 120 m² go down 3.5 m by a stair that is 2 m wide at the "
        "top: straight, straight with a landing, a dog-leg, or split into two flights of 1.3 m. "
        "Only the paper's abstract is at hand, so these sizes are ours.",
        criterion="the straight flight is quickest for the few, "
        "and the split stair for the others, beyond noise",
        tolerance="paper",
        measure=_stairs,
        cost_s=6,
    )
]
