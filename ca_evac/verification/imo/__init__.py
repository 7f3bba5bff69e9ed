"""The tests of IMO MSC.1/Circ.1533. Those that RiMEA has too are taken from there."""

from dataclasses import replace
from functools import partial
from typing import Any

from ca_evac.verification import rimea
from ca_evac.verification.cases import Case, Suite
from ca_evac.verification.imo import measuring
from ca_evac.verification.rimea import walking

_RIMEA = {case.name: case for case in rimea.SUITE.cases}


def _like_rimea(theirs: int, ours: int, **changes: Any) -> Case:
    return replace(_RIMEA[f"rimea-{theirs}"], name=f"imo-{ours}", **changes)


_CASES = (
    _like_rimea(
        1,
        1,
        set_up="One person walks 40 m of a corridor 2 m wide at 1 m/s. 8 runs.",
        criterion="40 s within 5%, also with the plan turned by 45°",
        tolerance="ours",
        measure=partial(walking.corridor, speed=1, least_s=38, most_s=42),
        quick=False,
    ),
    *(
        _like_rimea(
            number,
            number,
            set_up=f"One person goes {way} a stair 2 m wide and 10 m along the slope, at 1 m/s "
            "there and on the level. Mean of 8 runs.",
            measure=partial(
                walking.stair, rising=way == "up", expected_m_s=1, speed=1, stair_speed=(1, 1)
            ),
            features="A group with its own stair speed",
            quick=False,
        )
        for number, way in ((2, "up"), (3, "down"))
    ),
    Case(
        name="imo-4",
        title="Flow through an exit",
        set_up="100 people leave a room of 8 m by 5 m by an exit of 1 m. 50 runs.",
        criterion="At most 1.33 persons/s over the whole period, in every run",
        tolerance="guideline",
        measure=measuring.exit_flow,
        fitted=rimea.DOORS_FITTED,
        quick=True,
    ),
    _like_rimea(5, 5),
    _like_rimea(6, 6),
    _like_rimea(
        7,
        7,
        set_up="Fifty passengers are drawn from the IMO's ten groups. They cross a hall side by "
        "side and are timed over 20 m. 8 runs.",
        measure=measuring.passenger_speeds,
        features="The imo profile",
    ),
    Case(
        name="imo-8",
        title="Counterflow",
        set_up="100 people cross from one room of 10 m by 10 m to another along a corridor of "
        "10 m by 2 m, against 0, 10, 50 and 100. Means of 8 runs.",
        criterion="The last arrives later each time",
        tolerance="guideline",
        measure=measuring.counterflow,
        features="Groups with assigned exits",
        quick=True,
        cost_s=3,
    ),
    _like_rimea(9, 9),
    _like_rimea(10, 10),
    _like_rimea(13, 11),
    Case(
        name="imo-12",
        title="Flow against density",
        set_up="A corridor of 120 m by 2 m is filled to 0.5 to 5 persons/m². Flow is measured "
        "over 20 m, for 20 s after the first 10.",
        criterion="Less flow at 5 persons/m² than at 2",
        tolerance="ours",
        measure=measuring.flow_against_density,
        fitted="Weidmann's curve, in a corridor 7 m wide.",
        quick=True,
    ),
)

SUITE = Suite(
    "IMO",
    "Tests 1 to 12 of IMO MSC.1/Circ.1533, under the default calibration. The set-ups follow "
    "other projects' reproductions, not the circular's own text.",
    _CASES,
    rank=2,
)
