"""Walking speeds and pre-movement times, as functions of a uniform draw."""

import numpy as np
from scipy.special import ndtr, ndtri

from ca_evac.arrays import Floats

# Mean and standard deviation in m/s: Weidmann's, and those of fit adults in the laboratory.
FREE_SPEEDS = {"design": (1.34, 0.26), "lab": (1.45, 0.2), "paper": (1.34, 0.26)}
SPEED_CUT = 2.5  # standard deviations, on both sides

# Log-normal delays. The medians are typical values from practice; the rest is assumed.
PRESET_MEDIAN_S = {"office": 60.0, "hospital": 120.0, "dwelling-night": 180.0}
PRESET_SIGMA = 0.5
PRESET_CUT = 2.326  # standard deviations: the 99th percentile


def cut_normal(u: Floats, low: float, high: float) -> Floats:
    """A standard normal value, truncated to `low`..`high`."""
    return ndtri(ndtr(low) + u * (ndtr(high) - ndtr(low)))


def free_speeds(u: Floats, speed: float | None, calibration: str) -> Floats:
    if speed is not None:
        return np.full(len(u), speed, float)
    mean, sd = FREE_SPEEDS[calibration]
    return mean + sd * cut_normal(u, -SPEED_CUT, SPEED_CUT)


def delays(u: Floats, pre_movement: float | str | None) -> Floats:
    if isinstance(pre_movement, str):
        spread = np.exp(PRESET_SIGMA * cut_normal(u, -np.inf, PRESET_CUT))
        return PRESET_MEDIAN_S[pre_movement] * spread
    return np.full(len(u), pre_movement or 0.0, float)
