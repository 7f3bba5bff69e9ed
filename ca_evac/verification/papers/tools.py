"""What the papers' cases share."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ca_evac.analysis.statistics import CONFIDENCE, Difference, difference, half_width
from ca_evac.arrays import Floats
from ca_evac.engines import People, Setup
from ca_evac.scenario import load
from ca_evac.studies.preparation import inspect, set_up
from ca_evac.verification.lab import Lab, UnmeasurableError

_HELBINGS_SIZE = 0.3 / 0.27  # his bodies are 0.6 m across on average
_STUCK_S = 100.0  # without anybody leaving


def published(people: int) -> dict[str, Any]:
    """The scenario keys for the published rules and Helbing's bodies."""
    group = {"name": "crowd", "people": people, "size": _HELBINGS_SIZE}
    return {"calibration": "paper", "groups": [group]}


def bundled(lab: Lab, name: str, **settings: Any) -> Setup:
    setup = set_up(inspect(load(name, model=lab.model, **settings)))
    lab.shown = lab.shown or setup
    return setup


class _OverError(Exception):
    pass


class _Turnstile:
    """Ends a run once enough people are out, or when an arch has closed the door for good."""

    period = 20

    def __init__(self, wanted: int, patience_s: float) -> None:
        self.wanted, self.patience_s = wanted, patience_s

    def sample(self, time: float, people: People) -> None:
        self.times = people.exit_time
        out = self.times[self.times <= time]
        if len(out) >= self.wanted or time > out.max(initial=0) + self.patience_s:
            raise _OverError


def times_for(
    lab: Lab, setup: Setup, people: int, runs: int, patience_s: float = _STUCK_S
) -> Floats:
    """When so many people had left, in each run; NaN if they never did."""
    times = []
    for number in range(runs):
        turnstile = _Turnstile(people, patience_s)
        with suppress(_OverError):
            lab.run(setup, number, [turnstile], whole=False)
        times.append(np.sort(turnstile.times)[people - 1])
    if np.isfinite(times).sum() < runs / 2:
        raise UnmeasurableError(f"in most runs fewer than {people} people got out")
    return np.array(times)


def mean_text(values: Floats, decimals: int = 0) -> str:
    values = values[np.isfinite(values)]
    return f"{values.mean():.{decimals}f} ± {half_width(values):.{decimals}f}"


def listed(levels: Sequence[float], samples: Sequence[Floats], unit: str = "") -> str:
    """Each level with its mean time, and the runs that were left out."""
    pairs = zip(levels, samples, strict=True)
    text = ", ".join(f"{level:g}{unit}: {mean_text(times)} s" for level, times in pairs)
    return text + left_out(samples)


def left_out(samples: Sequence[Floats]) -> str:
    count = sum(int(np.isnan(times).sum()) for times in samples)
    return f" ({count} of {sum(map(len, samples))} runs stalled and are left out)" * bool(count)


def change(before: Floats, after: Floats, among: int = 1) -> Difference:
    """After minus before, in per cent. The interval allows for `among` such comparisons."""
    both = np.isfinite(before + after)
    scale = 100 / before[both].mean()
    return difference(scale * before[both], scale * after[both], 1 - (1 - CONFIDENCE) / among)


def change_text(found: Difference) -> str:
    return f"{found.mean:+.0f} ± {found.high - found.mean:.0f}%"


class Snapshots:
    """A recorder of the places of those inside, as x + iy; NaN for those who have left."""

    def __init__(self, period: int) -> None:
        self.period = period
        self.frames: list[Floats] = []

    def sample(self, time: float, people: People) -> None:
        self.frames.append(np.where(people.exit_time <= time, np.nan, people.x + 1j * people.y))


def filmed(lab: Lab, setup: Setup, number: int, period: int = 10, whole: bool = False) -> Any:
    """Places as x + iy, by sample and person."""
    lab.run(setup, number, [snapshots := Snapshots(period)], whole)
    return np.array(snapshots.frames)
