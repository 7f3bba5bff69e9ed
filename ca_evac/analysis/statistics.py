"""What many runs say together, and how sure that is."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, stdtrit

from ca_evac.arrays import Floats

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Spread:
    """One quantity over runs. An end of an interval is None where there are too few runs."""

    mean: float
    sd: float
    min: float
    p95: float
    max: float
    mean_low: float | None
    mean_high: float | None
    p95_low: float | None
    p95_high: float | None


@dataclass(frozen=True)
class Difference:
    """A mean difference with its interval, which is infinite for a single run."""

    mean: float
    low: float
    high: float

    @property
    def detectable(self) -> bool:
        return self.low > 0 or self.high < 0


def difference(a: Floats, b: Floats, confidence: float = CONFIDENCE) -> Difference:
    """B minus A, run by run. Right for runs that share their crowds, and for those that do not."""
    mean, half = float(np.mean(b - a)), half_width(b - a, confidence)
    return Difference(mean, mean - half, mean + half)


def half_width(values: Floats, confidence: float = CONFIDENCE) -> float:
    """Of Student's interval for the mean; infinite for a single value."""
    if len(values) < 2:
        return np.inf
    t = stdtrit(len(values) - 1, (1 + confidence) / 2)
    return float(t * np.std(values, ddof=1) / np.sqrt(len(values)))


def spread(values: Floats) -> Spread:
    """The 95th percentile is rounded up to a run; its interval comes from order statistics."""
    values, n = np.sort(values), len(values)
    mean, half = float(values.mean()), half_width(values)
    at_most = bdtr(np.arange(n + 1), n, 0.95)  # chance that so many runs lie below the percentile
    low = np.searchsorted(at_most, (1 - CONFIDENCE) / 2) - 1
    high = np.searchsorted(at_most, (1 + CONFIDENCE) / 2)
    return Spread(
        mean=mean,
        sd=float(values.std(ddof=1)) if n > 1 else 0.0,
        min=float(values[0]),
        p95=float(np.quantile(values, 0.95, method="higher")),
        max=float(values[-1]),
        mean_low=mean - half if n > 1 else None,
        mean_high=mean + half if n > 1 else None,
        p95_low=float(values[low]) if low >= 0 else None,
        p95_high=float(values[high]) if high < n else None,
    )
