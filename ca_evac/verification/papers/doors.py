"""A crowd at one door: arches, faster is slower, obstacles and panic."""

import numpy as np

from ca_evac.arrays import Floats
from ca_evac.crowd.profiles import USUAL_SPEED
from ca_evac.engines import Setup
from ca_evac.scenario.sketch import room
from ca_evac.verification.cases import Case, Outcome, Plot, Series
from ca_evac.verification.lab import Lab
from ca_evac.verification.papers.tools import (
    change,
    change_text,
    filmed,
    left_out,
    listed,
    mean_text,
    published,
    times_for,
)

_ROOM = room(15, 15, 1.0)
_DOOR = complex(*_ROOM.place(7.5, 0))
_SET_UP = "200 people leave a room of 15 m by 15 m by a door of 1 m."
_TIMED = "The time is that of the 190th, since the published forces can hold the last few back."
_PUBLISHED = "calibration paper; bodies 0.6 m across"
_RUNS = {"ca": 96, "sfm": 12}


def _helbings_room(lab: Lab, **settings: object) -> Setup:
    return lab.prepare(_ROOM, 0.05, **published(200), **settings)


def _queue(lab: Lab, setup: Setup, number: int) -> Floats:
    """Where people stand after 20 s, from the middle of the door."""
    places = filmed(lab, setup, number, 200)[1] - _DOOR
    return places[np.isfinite(places)]


def _arch(lab: Lab) -> Outcome:
    setup, sectors, rims = _helbings_room(lab, speed=2, time_limit=20), 6, []
    for number in range(16):
        places = _queue(lab, setup, number)
        sector = (np.angle(places).clip(0, 3.14) / np.pi * sectors).astype(int)
        rims.append(np.sqrt(np.bincount(sector, minlength=sectors) * sectors / len(places)))
    rim, angles = np.mean(rims, 0), (np.arange(sectors) + 0.5) * 180 / sectors
    half_disc = Series("A half disc", angles, np.ones(sectors))
    return Outcome(
        f"its radius is {rim.min():.2f} to {rim.max():.2f} of a half disc's",
        bool(abs(rim - 1).max() < 0.25),
        [
            Plot(
                "Bearing from the door (degrees)",
                "Relative radius",
                [Series("", angles, rim)],
                [half_disc],
            )
        ],
    )


def _faster_is_slower(lab: Lab) -> Outcome:
    speeds, setup = (1, 1.5, 2, 3, 5), _helbings_room(lab)
    times = [times_for(lab, lab.vary(setup, speed=v), 190, _RUNS[lab.model]) for v in speeds]
    means = np.nanmean(times, 1)
    best = int(means.argmin())
    slower = change(times[best], times[-1])
    ours, theirs = (
        Series("", speeds, means / means[best]),
        Series("Helbing", (1.5, 2, 5), (1, 1, 1.6)),
    )
    return Outcome(
        f"least at {speeds[best]:g} m/s, and {change_text(slower)} at 5 m/s. "
        + listed(speeds, times, " m/s"),
        1.5 <= speeds[best] <= 2 and slower.low > 0,
        [Plot("Desired speed (m/s)", "Time over the least time", [ours], [theirs])],
    )


def _obstacle(lab: Lab) -> Outcome:
    gaps, setup, runs = (0.8, 1.2, 2.0), _helbings_room(lab, speed=1.5), _RUNS[lab.model]
    bare, samples = times_for(lab, setup, 190, runs), []
    for gap in gaps:
        x, y = _DOOR.real, _DOOR.imag + gap
        lab.shown = lab.vary(setup, obstacles=[{"rect": (x - 1, y, x + 1, y + 0.4), "units": "m"}])
        samples.append(times_for(lab, lab.shown, 190, runs))
    changes = [change(bare, times, len(gaps)) for times in samples]
    ours = Series("", gaps, [each.mean for each in changes])
    return Outcome(
        ", ".join(f"{gap:g} m: {change_text(c)}" for gap, c in zip(gaps, changes, strict=True))
        + left_out([bare, *samples]),
        any(each.detectable for each in changes),
        [
            Plot(
                "Gap to the wall (m)", "Change in time (%)", [ours], [Series("None", gaps, [0] * 3)]
            )
        ],
    )


def _column(lab: Lab) -> Outcome:
    speeds, setup, runs = (1.5, 3, 5), _helbings_room(lab), _RUNS[lab.model]
    samples = [times_for(lab, lab.vary(setup, speed=v), 190, runs) for v in speeds]
    changes = {}
    for before in (2.0, 1.5):
        column = {"circle": (_DOOR.real + 0.5, _DOOR.imag + before, 0.5), "units": "m"}
        lab.shown = built = lab.vary(setup, obstacles=[column])
        samples += [times_for(lab, lab.vary(built, speed=v), 190, runs) for v in speeds]
        changes[before] = list(map(change, samples[:3], samples[-3:]))
    texts = [f"{m:g} m out: {', '.join(map(change_text, each))}" for m, each in changes.items()]
    ours = [Series(f"{m:g} m out", speeds, [c.mean for c in each]) for m, each in changes.items()]
    return Outcome(
        f"time at 1.5, 3 and 5 m/s, {'; '.join(reversed(texts))}{left_out(samples)}",
        changes[1.5][0].low > 0 > changes[1.5][-1].high,
        [
            Plot(
                "Desired speed (m/s)",
                "Change in time (%)",
                ours,
                [Series("Published turn", [3], [0])],
            )
        ],
    )


def _panic(lab: Lab) -> Outcome:
    degrees, setup = (
        (0.05, 0.15, 0.3, 0.5, 0.7, 0.9),
        lab.prepare(room(20, 20, 1), **published(225)),
    )
    setups = (lab.vary(setup, behaviour={"panic": p, "max_speed": 15}) for p in degrees)
    times = [times_for(lab, each, 160, _RUNS[lab.model] // 2) for each in setups]
    means = np.nanmean(times, 1)
    worst = int(means.argmax())
    ours, theirs = Series("", degrees, means / means[worst]), Series("Ding's peak", [0.3], [1])
    return Outcome(
        f"longest at p = {degrees[worst]:g}. {listed(degrees, times)}",
        0.15 <= degrees[worst] <= 0.5
        and change(times[0], times[worst]).low > 0
        and change(times[-1], times[worst]).low > 0,
        [Plot("Panic degree", "Time over the longest time", [ours], [theirs])],
    )


def _relaxation(lab: Lab) -> Outcome:
    taus, setup, densities = (0.2, 0.5, 1.0), _helbings_room(lab, speed=1.5, time_limit=20), []
    for tau in taus:
        varied = lab.vary(setup, behaviour={"relaxation": tau})
        near = [(abs(_queue(lab, varied, number)) < 3).sum() for number in range(8)]
        densities.append(np.array(near) / (np.pi * 3**2 / 2))
    pairs = zip(taus, densities, strict=True)
    return Outcome(
        ", ".join(f"{tau:g} s: {mean_text(each, 2)}" for tau, each in pairs) + " persons/m²",
        all(each.high < 0 for each in map(change, densities, densities[1:])),
        [Plot("Tau (s)", "Persons/m² at the door", [Series("", taus, np.mean(densities, 1))])],
    )


CASES = [
    Case(
        name="papers-arch",
        title="An arch forms (Helbing; Song)",
        set_up=f"{_SET_UP} They want 2 m/s, and are counted by their bearing after 20 s.",
        criterion="the crowd's radius is within 25% of a half disc's in six sectors",
        tolerance="ours",
        measure=_arch,
        features=_PUBLISHED,
        quick=True,
    ),
    Case(
        name="papers-faster-is-slower",
        title="Faster is slower (Helbing; Song)",
        set_up=f"{_SET_UP} {_TIMED} Helbing's is about 60% longer at 5 m/s.",
        criterion="the time is least at 1.5 to 2 m/s, and longer at 5 m/s beyond noise",
        tolerance="paper",
        measure=_faster_is_slower,
        features=_PUBLISHED,
        fitted="With this case in view, the automaton's values were rescaled from 1 to "
        f"{USUAL_SPEED} m/s.",
        cost_s=12,
    ),
    Case(
        name="papers-obstacle",
        title="An obstacle before the exit (Jiang and Ji)",
        set_up=f"{_SET_UP} A block of 2 m by 0.4 m stands before it. The copy of the paper has "
        f"neither its set-up nor its figures, so this one is ours. {_TIMED}",
        criterion="at some distance it changes the time beyond noise",
        tolerance="ours",
        measure=_obstacle,
        features=_PUBLISHED,
        cost_s=8,
    ),
    Case(
        name="papers-column",
        title="A column before the exit (Helbing)",
        set_up=f"{_SET_UP} A column of 1 m stands 0.5 m aside, its centre 1.5 m or 2 m from the "
        f"wall. {_TIMED} With real people the findings are mixed.",
        criterion="1.5 m out, it hinders at 1.5 m/s and helps at 5 m/s, both beyond noise",
        tolerance="paper",
        measure=_column,
        features=_PUBLISHED,
        cost_s=25,
    ),
    Case(
        name="papers-panic",
        title="Slower, then faster, with panic (Ding)",
        set_up="225 people in 20 m by 20 m, with a door of 1 m. The time is that of the 160th.",
        criterion="the time is longest at a panic degree near 0.3 (0.15 to 0.5), beyond noise",
        tolerance="paper",
        measure=_panic,
        features=f"{_PUBLISHED}; panic, max_speed 15",
        cost_s=12,
    ),
    Case(
        name="papers-relaxation",
        title="A denser arch with a smaller tau (Ding)",
        set_up=f"{_SET_UP} The density is taken within 3 m of it after 20 s.",
        criterion="the density falls with each rise of tau, beyond noise",
        tolerance="paper",
        measure=_relaxation,
        models=("sfm",),
        features=f"{_PUBLISHED}; relaxation",
    ),
]
