"""Kinds of people: their speeds on the level and on stairs, and their size."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats
from ca_evac.crowd.distributions import cut_normal

USUAL_SPEED = 1.34  # m/s, after Weidmann
# Mean and standard deviation in m/s: his, and those of fit adults in the laboratory.
FREE_SPEEDS = {"design": (USUAL_SPEED, 0.26), "lab": (1.45, 0.2), "paper": (USUAL_SPEED, 0.26)}
SPEED_CUT = 2.5  # standard deviations, on both sides
FRUIN_GAIT = (1.0, 0.76 / USUAL_SPEED, 0.57 / USUAL_SPEED)  # parts of it: level, down and up

# IMO MSC.1/Circ.1533: the share, then the range of speeds on the level, downstairs and upstairs.
IMO_PASSENGERS = {
    "women under 30": (7, 0.93, 1.55, 0.56, 0.94, 0.47, 0.79),
    "women 30-50": (7, 0.71, 1.19, 0.49, 0.81, 0.44, 0.74),
    "women over 50": (16, 0.56, 0.94, 0.45, 0.75, 0.37, 0.61),
    "women, impaired 1": (10, 0.43, 0.71, 0.34, 0.56, 0.28, 0.46),
    "women, impaired 2": (10, 0.37, 0.61, 0.29, 0.49, 0.23, 0.39),
    "men under 30": (7, 1.11, 1.85, 0.76, 1.26, 0.50, 0.84),
    "men 30-50": (7, 0.97, 1.62, 0.64, 1.07, 0.47, 0.79),
    "men over 50": (16, 0.84, 1.40, 0.50, 0.84, 0.38, 0.64),
    "men, impaired 1": (10, 0.64, 1.06, 0.38, 0.64, 0.29, 0.49),
    "men, impaired 2": (10, 0.55, 0.91, 0.33, 0.55, 0.25, 0.41),
}
RIMEA_SPEEDS = {10: 1.18, 20: 1.62, 30: 1.54, 40: 1.48, 50: 1.41, 60: 1.27, 70: 1.07, 80: 0.68}
RIMEA_SPREAD = 0.19  # the standard deviation as a part of the mean

# From two uniform draws and the calibration: speeds by person and by level, down and up.
Speeds = Callable[[Floats, Floats, str], Floats]


class Profile(NamedTuple):
    speeds: Speeds
    size: float = 1.0  # times an adult's breadth
    stairs: bool = True


def _adult(u: Floats, _: Floats, calibration: str) -> Floats:
    mean, sd = FREE_SPEEDS[calibration]
    return (mean + sd * cut_normal(u, -SPEED_CUT, SPEED_CUT))[:, None] * FRUIN_GAIT


def _aged(youngest: float, oldest: float) -> Speeds:
    def speeds(u: Floats, kind: Floats, _: str) -> Floats:
        age = youngest + kind * (oldest - youngest)
        mean = np.interp(age, list(RIMEA_SPEEDS), list(RIMEA_SPEEDS.values()))
        spread = 1 + RIMEA_SPREAD * cut_normal(u, -SPEED_CUT, SPEED_CUT)
        return (mean * spread)[:, None] * FRUIN_GAIT

    return speeds


def _imo(word: str) -> Speeds:
    table = np.array([row for name, row in IMO_PASSENGERS.items() if word in name])

    def speeds(u: Floats, kind: Floats, _: str) -> Floats:
        rows = table[np.searchsorted(table[:, 0].cumsum(), kind * table[:, 0].sum())]
        return rows[:, 1::2] + u[:, None] * (rows[:, 2::2] - rows[:, 1::2])

    return speeds


PROFILES = {
    "adult": Profile(_adult),
    "older": Profile(_aged(65, 80)),
    "child": Profile(_aged(10, 10), size=0.8),
    "impaired": Profile(_imo("impaired"), size=1.2),
    "wheelchair": Profile(_imo("impaired"), size=1.8, stairs=False),
    "imo": Profile(_imo("")),
    "rimea": Profile(_aged(10, 80)),
}
