"""The tests that RiMEA does not have."""

import numpy as np
from scipy import stats

from ca_evac.arrays import Floats
from ca_evac.crowd.profiles import IMO_PASSENGERS
from ca_evac.scenario.sketch import Sketch, room
from ca_evac.verification import data
from ca_evac.verification.cases import Outcome, Plot, Series
from ca_evac.verification.corridors import DENSITY, Corridor
from ca_evac.verification.lab import Lab
from ca_evac.verification.observing import passing_times
from ca_evac.verification.plans import Keys, named_exit
from ca_evac.verification.rimea.walking import speeds

_MOST_FLOW = 1.33  # persons/s
_FDS_EVAC_S = {0: 50, 10: 75, 50: 107, 100: 136}  # by the number who come the other way


def exit_flow(lab: Lab) -> Outcome:
    runs = lab.runs(lab.prepare(room(8, 5, 1), people=100), 50)
    flows = np.array([100 / run.exit_time.max() for run in runs])
    return Outcome(
        f"{flows.mean():.2f} persons/s, at most {flows.max():.2f}", flows.max() <= _MOST_FLOW
    )


def passenger_speeds(lab: Lab) -> Outcome:
    share, low, high = np.array(list(IMO_PASSENGERS.values())).T[:3]

    def share_slower(speed: Floats) -> Floats:
        return stats.uniform.cdf(speed[:, None], low, high - low) @ share / share.sum()

    return speeds(lab, [{"profile": "imo"}], share_slower, "IMO")


def counterflow(lab: Lab) -> Outcome:
    ends = {"east": (30, 0, 30.2, 10), "west": (-0.2, 0, 0, 10)}
    starts = {"east": (0, 0, 3, 10), "west": (27, 0, 30, 10)}  # by where they are bound
    sketch = Sketch(((0, 0, 10, 10), (10, 4, 20, 6), (20, 0, 30, 10)), tuple(ends.values()))
    plan: Keys = {
        "exits": [named_exit(name, sketch, rect) for name, rect in ends.items()],
        "areas": [{"name": k, "rect": sketch.span(*v), "units": "m"} for k, v in starts.items()],
    }
    door, times = sketch.place(20, 5)[0], []
    for against in _FDS_EVAC_S:
        groups = [
            {"name": name, "area": name, "people": people, "exits": [name]}
            for name, people in (("east", 100), ("west", against))
            if people
        ]
        lab.shown = setup = lab.prepare(sketch, groups=groups, **plan)
        last = [passing_times(at.real[:, :100], door).max() for _, at in lab.paths(setup, 8)]
        times.append(float(np.mean(last)))
    counts = list(_FDS_EVAC_S)
    ours, theirs = Series("", counts, times), Series("FDS+Evac", counts, [*_FDS_EVAC_S.values()])
    return Outcome(
        ", ".join(f"{time:.0f}" for time in times) + " s",
        bool(np.all(np.diff(times) > 0)),
        [Plot("People coming the other way", "Last arrival (s)", [ours], [theirs])],
    )


def flow_against_density(lab: Lab) -> Outcome:
    densities, smooth = [0.5, 1, 2, 3, 4, 5], np.linspace(0.1, 5, 50)
    flows = np.prod(Corridor.one_way(2).measure(lab, densities), axis=0)
    moderate, high = flows[densities.index(2)], flows[-1]
    curve = Series("Weidmann", smooth, smooth * data.weidmann(smooth))
    return Outcome(
        f"{moderate:.2f}, then {high:.2f} persons/(m s)",
        high < moderate,
        [Plot(DENSITY, "Flow (persons/(m s))", [Series("", densities, flows)], [curve])],
    )
