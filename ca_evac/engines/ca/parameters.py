"""The automaton's three calibrations. `tools/fit.py` finds the fitted numbers."""

from typing import NamedTuple

from ca_evac.crowd.profiles import USUAL_SPEED


class Parameters(NamedTuple):
    attraction: float  # k_S, per metre
    hardness: float  # a between people, s/m
    wall_hardness: float
    friction: float  # theta between people, s/m
    wall_friction: float
    time_gap: float  # seconds before a vacated cell can be entered, beyond the leaver's own step
    lane: float  # metres of a gate that carry one file of people; 0 for no gates
    edge: float = 0.0  # metres of a gate that go unused when it is wider than one lane
    tick: float = 0.25  # of the fastest walker's step; all who are due in one move in parallel
    conflict_cost: float = 0.3  # of a passage through a gate, for a conflict that nobody wins
    funnel: float = 1.6  # metres around a throat in which people close up
    funnel_gap: float = 0.1  # the part of the time gap that they keep there
    passage: float = 1.0  # the part of a door's lanes that a passage of its width has
    wide_turns: bool = False  # where the way is broad
    squeeze: float = 0.6  # seconds that it takes to change places with someone


_WALKING = Parameters(20.0, 0.2, 0.05, 0.02, 0.01, time_gap=0.0, lane=0.0, wide_turns=True)

CALIBRATIONS = {
    "design": _WALKING._replace(time_gap=0.833, lane=0.66, passage=0.96),
    "lab": _WALKING._replace(time_gap=0.52, lane=0.423, edge=0.26, funnel=2.4, squeeze=1.0),
    # The published values are for 1 m/s. These give the same chances at the usual speed.
    "paper": Parameters(
        attraction=20.0,
        hardness=1 / USUAL_SPEED,
        wall_hardness=1.5 / USUAL_SPEED,
        friction=0.1 / USUAL_SPEED,
        wall_friction=0.3 / USUAL_SPEED,
        time_gap=0.0,
        lane=0.0,
        tick=1.0,
    ),
}
