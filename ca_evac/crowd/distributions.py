"""Pre-movement times and other quantities that vary, as functions of a uniform draw."""

import numpy as np
from scipy.special import ndtr, ndtri

from ca_evac.arrays import Floats
from ca_evac.scenario import Distribution

TAIL_CUT = 2.326  # standard deviations: the 99th percentile, for a distribution without a `max`

# Log-normal delays. The medians are typical values from practice; the spread is assumed.
PRESETS = {
    name: Distribution(distribution="log-normal", median=median, sigma=0.5)
    for name, median in {"office": 60, "hospital": 120, "dwelling-night": 180}.items()
}


def cut_normal(u: Floats, low: float, high: float) -> Floats:
    """A standard normal value, truncated to `low`..`high`."""
    below = ndtr(low)
    return ndtri(below + u * (ndtr(high) - below))


def sample(u: Floats, quantity: float | str | Distribution | None) -> Floats:
    """The quantiles `u` of a number, a preset or a distribution. None is 0."""
    d = PRESETS[quantity] if isinstance(quantity, str) else quantity
    if not isinstance(d, Distribution):
        return np.full(len(u), d or 0.0, float)
    low = d.min or 0.0
    if d.mean is not None and d.sd:
        high = TAIL_CUT if d.max is None else (d.max - d.mean) / d.sd
        return d.mean + d.sd * cut_normal(u, (low - d.mean) / d.sd, high)
    if d.median and d.sigma:
        high = TAIL_CUT if d.max is None else np.log(d.max / d.median) / d.sigma
        low = np.log(low / d.median) / d.sigma if low else -np.inf
        return d.median * np.exp(d.sigma * cut_normal(u, low, high))
    return low + u * ((d.max or 0.0) - low)
