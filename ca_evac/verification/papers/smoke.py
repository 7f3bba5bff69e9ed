"""Ding's room with two exits, with Helbing's panic and with vision."""

from typing import Any

import numpy as np

from ca_evac.arrays import Floats
from ca_evac.crowd.profiles import USUAL_SPEED
from ca_evac.engines import Setup
from ca_evac.verification.cases import Case, Outcome, Plot, Series
from ca_evac.verification.lab import Lab
from ca_evac.verification.papers.tools import (
    bundled,
    change,
    change_text,
    listed,
    mean_text,
    times_for,
)

_RUNS = {"ca": 96, "sfm": 24}
_ROOM = "The bundled smoky-room: 15 m by 15 m, 80 people, and two opposite exits of 1.2 m."
_FEATURES = "calibration paper; panic, max_speed 5"
_UNEVEN = "the busier exit has under 60% at p = 0.1, and clearly more at 0.9"


def _room(lab: Lab, setup: Setup | None = None, **behaviour: Any) -> Setup:
    behaviour.setdefault("max_speed", 5)
    if setup:
        return lab.vary(setup, behaviour=behaviour)
    return bundled(lab, "smoky-room", calibration="paper", time_limit=600, behaviour=behaviour)


def _times(lab: Lab, setup: Setup) -> Floats:
    return times_for(lab, setup, 76, _RUNS[lab.model], patience_s=600)


def _exit_use(lab: Lab, key: str, ranges: tuple[float, ...]) -> Outcome:
    """The first of the `ranges` decides."""
    degrees, setup, shares = (0.1, 0.9), _room(lab, panic=0.1), {}
    for metres in ranges:
        varied = [_room(lab, setup, panic=p, **{key: metres}) for p in degrees]
        shares[metres] = [_busier_share(lab, each) for each in varied]
    calm, wild = shares[ranges[0]]
    ours = [Series(f"{m:g} m", degrees, np.mean(each, 1)) for m, each in shares.items()]
    even = Series("Even use", degrees, (50, 50))
    return Outcome(
        "; ".join(f"{m:g} m: {mean_text(a)}% and {mean_text(b)}%" for m, (a, b) in shares.items()),
        calm.mean() < 60 and change(calm, wild).low > 5,
        [Plot("Panic degree", "The busier exit's share (%)", ours, [even])],
    )


def _busier_share(lab: Lab, setup: Setup) -> Floats:
    runs = [lab.run(setup, number, whole=False) for number in range(_RUNS[lab.model])]
    counts = np.array([np.bincount(run.exit + 1, minlength=3)[1:] for run in runs])
    return 100 * counts.max(1) / counts.sum(1)


def _exit_use_herding(lab: Lab) -> Outcome:
    return _exit_use(lab, "herding_range", (2.5, 5, 10) if lab.model == "sfm" else (2.5,))


def _exit_use_seeing(lab: Lab) -> Outcome:
    return _exit_use(lab, "visibility", (3,))


def _best_degree(lab: Lab) -> Outcome:
    degrees, setup = (0.1, 0.25, 0.4, 0.6, 0.9), _room(lab, panic=0.4, visibility=3)
    texts, ours, passed = [], [], {}
    for top in (5, 15):
        setups = (_room(lab, setup, panic=p, visibility=3, max_speed=top) for p in degrees)
        times = [_times(lab, each) for each in setups]
        means = np.nanmean(times, 1)
        best = int(means.argmin())
        texts.append(f"up to {top} m/s, least at p = {degrees[best]:g} ({listed(degrees, times)})")
        ours.append(Series(f"up to {top} m/s", degrees, means / means[best]))
        passed[top] = all(change(times[best], times[k]).low > 0 for k in (0, -1))
    theirs = Series("Ding's least", [0.4], [1])
    plot = Plot("Panic degree", "Time over the least time", ours, [theirs])
    return Outcome("; ".join(texts), passed[5], [plot])


def _visibility(lab: Lab) -> Outcome:
    ranges, setup = (2, 3, 5, 8), _room(lab, panic=0.4, visibility=3)
    seeing, control = (
        [_times(lab, _room(lab, setup, panic=0.4, **{key: metres})) for metres in ranges]
        for key in ("visibility", "herding_range")
    )
    means = np.nanmean([seeing, control], 2)
    climb, felt = change(seeing[2], seeing[0]), change(control[2], control[0])
    ours = [Series("vision", ranges, means[0]), Series("herding", ranges, means[1])]
    return Outcome(
        f"from 5 m to 2 m, {change_text(climb)} with vision and {change_text(felt)} with herding. "
        + listed(ranges, seeing, " m"),
        climb.low > 25
        and means[0, 0] - means[0, 2] > 2 * abs(means[0, 2] - means[0, 3])
        and abs(felt.mean) < 15,
        [Plot("Visibility or range (m)", "Time (s)", ours)],
    )


def _alone(lab: Lab) -> Outcome:
    one = {"groups": [{"name": "one", "positions": [(9, 14)], "units": "m"}], "people": 1}
    setup = lab.vary(_room(lab, panic=0.6), speed=USUAL_SPEED, time_limit=3600, **one)
    straight, lost = (
        np.array([run.exit_time[0] for run in lab.runs(each, _RUNS[lab.model])])
        for each in (setup, _room(lab, setup, panic=0.6, visibility=3))
    )
    share = np.arange(1, len(lost) + 1) * 100 / len(lost)
    ours = [Series("vision", np.sort(lost), share), Series("herding", np.sort(straight), share)]
    return Outcome(
        f"{mean_text(lost, 1)} s with vision, {mean_text(straight, 1)} s without",
        change(straight, lost).low > 50,
        [Plot("Time (s)", "Runs ended (%)", ours)],
    )


CASES = [
    Case(
        name="papers-two-exits-herding",
        title="Herding crowds one of two exits (Ding)",
        set_up=f"{_ROOM} Everybody knows the nearer exit. The paper's range is 2.5 m; the "
        "automaton follows traces, which have none.",
        criterion=_UNEVEN,
        tolerance="ours",
        measure=_exit_use_herding,
        features=_FEATURES,
        cost_s=5,
    ),
    Case(
        name="papers-two-exits-vision",
        title="Following crowds one of two exits (Ding)",
        set_up=f"{_ROOM} People see 3 m.",
        criterion=_UNEVEN,
        tolerance="ours",
        measure=_exit_use_seeing,
        features=f"{_FEATURES}; visibility",
        cost_s=3,
    ),
    Case(
        name="papers-some-panic",
        title="Some panic helps in smoke (Ding)",
        set_up=f"{_ROOM} People see 3 m, and the time is that of the 76th.",
        criterion="with up to 5 m/s, the time is least near p = 0.4 (0.25 to 0.6), beyond noise",
        tolerance="paper",
        measure=_best_degree,
        features=f"{_FEATURES}; visibility",
        cost_s=10,
    ),
    Case(
        name="papers-visibility",
        title="Visibility under 5 m (Ding)",
        set_up=f"{_ROOM} p is 0.4, and the time is that of the 76th. The automaton's herding has "
        "no range.",
        criterion="from 5 m to 2 m the time rises by over 25%, and twice as much as from 8 m to "
        "5 m; with herding it moves by under 15%",
        tolerance="ours",
        measure=_visibility,
        features=f"{_FEATURES}; visibility or herding_range",
        cost_s=8,
    ),
    Case(
        name="papers-alone",
        title="Someone alone wanders (Ding)",
        set_up="One person in the smoky room, with p = 0.6 and 3 m of visibility.",
        criterion="over 50% longer than walking straight to the exit, beyond noise",
        tolerance="ours",
        measure=_alone,
        features=f"{_FEATURES}; visibility",
        quick=True,
    ),
]
