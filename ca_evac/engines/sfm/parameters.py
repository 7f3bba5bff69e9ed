"""The social force model's three calibrations. `tools/fit.py` finds the fitted numbers."""

from typing import NamedTuple

MASS = 80.0  # kg


class Parameters(NamedTuple):
    """The defaults are the published values (Helbing, Farkas and Vicsek 2000)."""

    radius: float = 0.27  # metres
    radius_spread: float = 0.1  # radii are uniform within this part of `radius`
    relaxation: float = 0.5  # tau, seconds
    strength: float = 2000.0  # A between people, N
    wall_strength: float = 2000.0
    falloff: float = 0.08  # B, metres
    stiffness: float = 1.2e5  # k, kg/s2
    sliding: float = 2.4e5  # kappa, kg/(m s)
    reach: float = 7.0  # of the social force, in falloffs beyond touching
    blend: float = 1.0  # a step moves by this part of the new velocity, the rest of the old
    time_step: float = 0.005  # the longest, in seconds

    # What a walking crowd adds. Without a time gap, none of it acts.
    time_gap: float = 0.0  # T, seconds kept to the person ahead
    funnel: float = 2.4  # metres around a throat, where the time gap differs
    funnel_gap: float = 1.0  # the part of it that they keep near a door
    stair_gap: float = 1.0  # on a stair of 1.2 m or less
    landing_gap: float = 1.0  # on landings
    one_file: float = 0.0  # metres: before a narrower door, the time gap grows
    headroom: float = 0.36  # metres, centre to centre, at which one stops behind them
    lane: float = 1.0  # metres to the side within which they count
    relief: float = 2.4  # m/s more that is allowed when they are at the lane's edge
    from_behind: float = 1.0  # the part of the social force that is felt from someone behind
    footing: float = 0.0  # the part of a backward push that one stands up to
    creep: float = 0.3  # m/s, when squeezing past someone who waits or comes the other way


_WALKING = Parameters(
    radius=0.18,
    radius_spread=0.0,
    relaxation=0.25,
    strength=260.0,
    wall_strength=200.0,
    stiffness=2000.0,
    sliding=3000.0,
    reach=3.0,
    stair_gap=1.8,
    landing_gap=0.5,
    footing=0.7,
    blend=0.75,
    time_step=0.1,
)

CALIBRATIONS = {
    "design": _WALKING._replace(time_gap=0.65, lane=1.1, from_behind=0.47, one_file=0.77),
    "lab": _WALKING._replace(
        time_gap=0.68,
        funnel_gap=0.27,
        lane=0.45,
        from_behind=0.36,
        headroom=0.445,
        wall_strength=900.0,
        funnel=4.0,
    ),
    "paper": Parameters(),
}
