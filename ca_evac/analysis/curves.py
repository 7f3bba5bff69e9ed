"""Evacuation curves: how many people are out by each time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ca_evac.arrays import Floats
from ca_evac.engines import Run

_POINTS = 400


@dataclass(frozen=True, eq=False)
class Curve:
    """People out: the median of the runs, and the band that holds 90% of them."""

    time_s: Floats
    low: Floats
    median: Floats
    high: Floats


@dataclass(frozen=True)
class CurveDistance:
    """Between two mean curves, taken as the time at which the first, second, ... person is out."""

    largest_gap_s: float  # B minus A
    at_people_out: int
    relative: float  # |B - A| / |A|, with Euclidean norms


def curve(runs: Sequence[Run]) -> Curve:
    end = max(np.nanmax(run.exit_time, initial=1.0) for run in runs)
    time = np.linspace(0, 1.03 * end, _POINTS)
    out = [np.searchsorted(np.sort(run.exit_time), time, "right") for run in runs]
    return Curve(time, *np.quantile(out, (0.05, 0.5, 0.95), axis=0))


def curve_distance(a: Sequence[Run], b: Sequence[Run]) -> CurveDistance:
    """For runs that all emptied."""
    one, other = (sum(np.sort(run.exit_time) for run in runs) / len(runs) for runs in (a, b))
    gap = np.subtract(other, one)
    worst = int(np.abs(gap).argmax())
    relative = np.linalg.norm(gap) / max(float(np.linalg.norm(one)), 1e-9)
    return CurveDistance(float(gap[worst]), worst + 1, float(relative))
