"""The social force model's three calibrations. `tools/fit.py` finds the fitted numbers."""

from typing import NamedTuple

MASS = 80.0  # kg


class Parameters(NamedTuple):
    radius: float  # metres
    radius_spread: float  # radii are uniform within this part of `radius`
    strength: float  # A between people, N
    wall_strength: float
    stiffness: float  # k, kg/s2
    sliding: float  # kappa, kg/(m s)
    time_step: float  # the longest, in seconds
    time_gap: float  # T, seconds kept to the person ahead; 0 for none
    lane: float = 0.0  # metres to the side within which someone ahead is in the way
    headroom: float = 0.0  # metres, centre to centre, at which one stops behind them
    from_behind: float = 1.0
    relief: float = 2.0
    relaxation: float = 0.5  # tau, seconds
    falloff: float = 0.08  # B, metres
    reach: float = 3.5  # of the social force, in falloffs beyond touching
    creep: float = 0.3  # m/s, when squeezing past someone who waits or comes the other way


_SOFT = Parameters(
    0.18, 0.0, 130.0, 100.0, 1500.0, 3000.0, time_step=0.1, time_gap=1.0, from_behind=0.5
)

CALIBRATIONS = {
    "design": _SOFT._replace(time_gap=1.0, lane=0.55, headroom=0.36),
    "lab": _SOFT._replace(time_gap=0.45, lane=0.5, headroom=0.36),
    "paper": Parameters(0.27, 0.1, 2000.0, 2000.0, 1.2e5, 2.4e5, 0.005, time_gap=0.0, reach=7.0),
}
