"""Patterns in Ding's crowds: lanes, flocks and small groups."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from ca_evac.analysis.statistics import half_width
from ca_evac.arrays import Floats, Mask
from ca_evac.crowd.profiles import USUAL_SPEED
from ca_evac.scenario.sketch import Sketch, room
from ca_evac.verification.cases import Case, Outcome, Plot, Series
from ca_evac.verification.lab import Lab
from ca_evac.verification.papers.tools import change, filmed, mean_text

_RUNS = 16
_FLOCK_M, _FLOCK_PEOPLE = 3.0, 5


def _in_lanes(places: Floats, eastward: Mask) -> float:
    """Of pairs in file in the corridor's middle: those who go the same way, less the others."""
    apart, middle = places[:, None] - places, abs(places.real - 31.2) < 8
    in_file = (abs(apart.imag) < 0.3) & (abs(apart.real) < 6) & (apart != 0) & middle[:, None]
    return float(2 * (eastward[:, None] == eastward)[in_file].mean() - 1)


def _lanes(lab: Lab) -> Outcome:
    sketch = Sketch(((0, 0, 60, 8),), ((-0.2, 0, 0, 8), (60, 0, 60.2, 8)))
    names = [
        exit_.name
        for exit_ in sorted(lab.prepare(sketch, people=1).plan.exits, key=lambda e: -e.centre[0])
    ]
    groups = [{"name": name, "people": 100, "exits": [name]} for name in names]
    lab.shown = setup = lab.prepare(sketch, groups=groups, calibration="paper", time_limit=16)
    eastward, orders = np.arange(200) < 100, {}
    for name in ("paper", "design"):
        varied = lab.vary(setup, calibration=name)
        films = (filmed(lab, varied, k, 20) for k in range(_RUNS))
        orders[name] = np.array([[_in_lanes(at, eastward) for at in film] for film in films])
    gain = orders["paper"][:, -1] - orders["paper"][:, 0]
    ours = [Series(name, 2.0 * np.arange(len(o.T)), o.mean(0)) for name, o in orders.items()]
    texts = [
        f"{name}: {mean_text(o[:, 0], 2)} to {mean_text(o[:, -1], 2)}" for name, o in orders.items()
    ]
    return Outcome(
        "; ".join(texts),
        gain.mean() - half_width(gain) > 0.2,
        [Plot("Time (s)", "Order of lanes", ours, [Series("Mixed at random", (0, 16), (0, 0))])],
    )


def _flocks_in(before: Floats, after: Floats) -> tuple[float, int]:
    """The share of people in flocks, and the number of flocks."""
    step = (after - before)[inside := np.isfinite(after)]
    near = abs(after[inside, None] - after[inside]) < _FLOCK_M
    alike = (step[:, None] * step.conj()).real > 0.9 * np.outer(abs(step), abs(step))
    sizes = np.bincount(connected_components(near & alike, directed=False)[1])
    flocks = sizes[sizes >= _FLOCK_PEOPLE]
    return 100 * flocks.sum() / len(step), len(flocks)


def _flocks(lab: Lab) -> Outcome:
    hidden = ((30, 14, 31.2, 14.6), (30.6, 14, 31.2, 22), (30.6, 21.4, 33, 22))
    sketch = Sketch(((0, 0, 30, 30), *hidden), ((33, 21.4, 33.2, 22),), ((0, 0, 30, 30),))
    setup, shares, splits = lab.prepare(sketch, people=60, speed=USUAL_SPEED, time_limit=90), {}, []
    for p in (0.0, 0.9):
        varied = lab.vary(setup, behaviour={"panic": p, "visibility": 5, "max_speed": USUAL_SPEED})
        films = [filmed(lab, varied, number, 20) for number in range(_RUNS // 2)]
        found = np.array([list(map(_flocks_in, film, film[1:])) for film in films])
        shares[p], late = found[..., 0], found[:, 10:]
        # One flock more while as many people are in flocks: one has split.
        splits = ((np.diff(late[..., 1]) > 0) & (np.diff(late[..., 0]) <= 0)).sum(1)
    alone, following = (each[:, 10:].mean(1) for each in shares.values())
    seconds = 2 + 2.0 * np.arange(shares[0.9].shape[1])
    ours = [Series(f"p = {p:g}", seconds, each.mean(0)) for p, each in shares.items()]
    return Outcome(
        f"{mean_text(following)}% are in flocks ({mean_text(alone)}% at p = 0), which split "
        f"{mean_text(np.array(splits, float), 1)} times a run",
        bool(following.mean() > 50 and (following > alone).all() and np.mean(splits) >= 1),
        [Plot("Time (s)", "People in flocks (%)", ours)],
    )


def _small_groups(lab: Lab) -> Outcome:
    behaviour = {"small_groups": {"share": 0.3, "size": 4}}
    setup = lab.prepare(room(20, 20, 2), people=100, behaviour=behaviour)
    seconds, out = np.arange(61.0), []
    for run in lab.runs(setup, 2 * _RUNS):
        assert run.leader is not None
        left = 100 * (run.exit_time[:, None] <= seconds)
        out.append([left[run.leader >= 0].mean(0), left[run.leader < 0].mean(0)])
    members, others = np.swapaxes(out, 0, 1)
    ours = [Series("members", seconds, members.mean(0)), Series("others", seconds, others.mean(0))]
    theirs = [Series("Ding's members", [30], [40]), Series("Ding's others", [30], [70])]
    return Outcome(
        f"{mean_text(members[:, 30])}% of members and {mean_text(others[:, 30])}% of the others",
        change(others[:, 30], members[:, 30]).high < 0,
        [Plot("Time (s)", "People out (%)", ours, theirs)],
    )


CASES = [
    Case(
        name="papers-lanes",
        title="Lanes in counterflow (Ding)",
        set_up="100 people walk each way in a corridor of 60 m by 8 m, mixed at the start. The "
        "order is 0 if those in file go either way by chance, and 1 if they all go the same way.",
        criterion="under paper, in 16 s the order rises by over 0.2, beyond noise",
        tolerance="ours",
        measure=_lanes,
        features="calibration paper, and design beside it",
    ),
    Case(
        name="papers-flocks",
        title="Flocks form and split (Ding)",
        set_up="60 people in 30 m by 30 m for 90 s. A plan needs an exit, so one is hidden at the "
        "end of a narrow passage. A flock is five or more, within 3 m and 25 degrees of the next.",
        criterion="after 20 s most people are in flocks, more than at p = 0, and flocks split",
        tolerance="ours",
        measure=_flocks,
        features="panic 0.9 at walking speed; visibility 5",
    ),
    Case(
        name="papers-small-groups",
        title="Small groups leave later (Ding)",
        set_up="100 people in 20 m by 20 m, with a door of 2 m; 30 are in groups of four. After "
        "30 s Ding has about 40% of members out, and 70% of the others.",
        criterion="after 30 s a smaller share of members than of the others is out, beyond noise",
        tolerance="paper",
        measure=_small_groups,
        features="small_groups",
    ),
]
