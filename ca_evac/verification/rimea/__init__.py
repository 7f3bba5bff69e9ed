"""RiMEA's tests."""

from functools import partial

from ca_evac.crowd.profiles import USUAL_SPEED
from ca_evac.verification import data
from ca_evac.verification.cases import Case, Suite
from ca_evac.verification.corridors import against_people
from ca_evac.verification.rimea import crowds, routes, storeys, walking

_QUEUE = "a queue (over 2.15 persons/m² in the 2 m square before an opening)"
DOORS_FITTED = (
    "Indirectly: the design calibration was fitted to 1.19 persons/(m s) at doors and passages."
)

_CASES = (
    Case(
        name="rimea-1",
        title="Speed in a corridor",
        set_up="One person walks 40 m of a corridor 2 m wide at 1.33 m/s. 8 runs.",
        criterion="26 to 34 s, also with the plan turned by 45°",
        tolerance="guideline",
        measure=partial(walking.corridor, speed=1.33, least_s=26, most_s=34),
        quick=True,
    ),
    *(
        Case(
            name=f"rimea-{number}",
            title=f"Speed {way} a stair",
            set_up=f"One person goes {way} a stair 2 m wide and 10 m along the slope. At "
            f"{USUAL_SPEED} m/s on the level, they should have Fruin's {speed} m/s there. "
            "Mean of 8 runs.",
            criterion="Length over stair speed, within 5%",
            tolerance="ours",
            measure=partial(
                walking.stair, rising=way == "up", expected_m_s=speed, speed=USUAL_SPEED
            ),
            quick=True,
        )
        for number, way, speed in ((2, "up", data.FRUIN_UP), (3, "down", data.FRUIN_DOWN))
    ),
    Case(
        name="rimea-4",
        title="Speed against density",
        set_up="A corridor of 1,000 m by 10 m is filled to 0.5, 1, 2, 3, 4, 5 and 6 persons/m². "
        "Speed is measured in three squares of 2 m near its middle, for 60 s after the first 10.",
        criterion="Within 0.15 m/s of Weidmann's curve at every density",
        tolerance="ours",
        measure=crowds.fundamental_diagram,
        fitted="Weidmann's curve, in a corridor of 70 m by 7 m.",
        cost_s=60,
    ),
    Case(
        name="rimea-5",
        title="Pre-movement time",
        set_up="Ten people in a room of 8 m by 5 m with an exit of 1 m wait for 10 to 100 s, "
        "evenly spread. The starts are read from their paths. 8 runs.",
        criterion="Each starts within 0.5 s of their time",
        tolerance="ours",
        measure=walking.delays,
        quick=True,
    ),
    Case(
        name="rimea-6",
        title="Round a corner",
        set_up="Twenty people start in the first 6 m of a corridor 2 m wide with a left turn and "
        "legs of 10 m. Their paths are laid over the drawing. 8 runs.",
        criterion="Nobody crosses a wall",
        tolerance="guideline",
        measure=walking.corner,
        quick=True,
    ),
    Case(
        name="rimea-7",
        title="Speeds from a table",
        set_up="Fifty adults, ten each of ages 20, 30, 40, 50 and 60, have RiMEA's speeds. They "
        "cross a hall side by side and are timed over 20 m. 8 runs.",
        criterion="Walked speeds fit the table (Kolmogorov-Smirnov, p at least 0.01)",
        tolerance="ours",
        measure=walking.speeds_by_age,
        features="Groups with distributions of speed",
    ),
    Case(
        name="rimea-8",
        title="Parameters in a building of three storeys",
        set_up="Storeys of 23 m by 14.5 m have 112 rooms of 2 m by 3 m with four people each, "
        "corridors of 1 m and one dog-leg stair of 2 m. Speed, its spread and the delay are "
        "varied in turn. Means of 3 runs.",
        criterion="The time falls at each step from 0.5 to 1.5 m/s",
        tolerance="ours",
        measure=storeys.parameters,
        cost_s=15,
    ),
    Case(
        name="rimea-9",
        title="Half the doors shut",
        set_up="1,000 people leave a hall of 30 m by 20 m by four doors of 1 m, then by the two "
        "in one wall. Means of 4 runs.",
        criterion="The time grows 1.8 to 2.2 times",
        tolerance="ours",
        measure=crowds.half_the_doors,
        cost_s=4,
    ),
    Case(
        name="rimea-10",
        title="Assigned exits",
        set_up="23 people are in twelve rooms of 3 m by 5 m with doors of 0.9 m, on a corridor of "
        "1 m. Rooms 1 to 4 and 7 to 10 are assigned to the main exit, though 4 and 10 are nearer "
        "to the second. 4 runs.",
        criterion="15 use the main exit and 8 the second, each their own",
        tolerance="guideline",
        measure=routes.assigned_exits,
        features="Groups with assigned exits",
        quick=True,
    ),
    Case(
        name="rimea-11",
        title="Choice of exit",
        set_up="1,000 people stand at 4 persons/m² at one end of a hall of 30 m by 20 m. Two "
        "exits of 1 m lie 21 m and 27 m along a side wall. 4 runs.",
        criterion="In each run most take the nearer exit, and some the farther",
        tolerance="ours",
        measure=routes.exit_choice,
        features="Quickest-exit routing",
        cost_s=4,
    ),
    Case(
        name="rimea-12",
        title="Two bottlenecks in a row",
        set_up="150 people go from a room of 10 m by 10 m along a corridor of 5 m by 1 m into a "
        "second such room, which has an exit of 1 m. Densities are means over 5 s. 8 runs.",
        criterion=f"In the first room, {_QUEUE} for at least 10% of the time; in the second, a "
        "crowd (over 1.08) for less",
        tolerance="ours",
        measure=crowds.two_bottlenecks,
        cost_s=2,
    ),
    Case(
        name="rimea-12d",
        title="Flow against width",
        set_up="150 people go through a passage 5 m long. 8 runs for each width.",
        criterion="The flow rises from 0.8 to 1.0 to 1.2 m",
        tolerance="ours",
        measure=crowds.passage_widths,
        quick=True,
        fitted=DOORS_FITTED,
        cost_s=2,
    ),
    Case(
        name="rimea-13",
        title="Queue at a stair",
        set_up="150 people go from a room of 8 m by 5 m along a corridor of 12 m by 2 m and up a "
        "stair of 3 m by 2 m. Densities are means over 5 s. 8 runs.",
        criterion=f"At the room's door and at the stair's foot, {_QUEUE} for at least 10% of the "
        "time",
        tolerance="ours",
        measure=crowds.queue_at_a_stair,
        quick=True,
        fitted="Indirectly: the SFM's time gap on stairs was fitted to the SFPE's stair capacity.",
    ),
    Case(
        name="rimea-14",
        title="Choice of route",
        set_up="Ten people and their exit are upstairs. The way by the floor below is about 27 m, "
        "the way on the level about 50 m. 4 runs of each setting.",
        criterion="The choice is reported and can be set: all take the short way, or all the level",
        tolerance="ours",
        measure=routes.route_choice,
        features="avoid_stairs, in the second setting",
        quick=True,
    ),
    Case(
        name="rimea-15",
        title="A crowd round a corner",
        set_up="500 people start in the first 6 m of corridors 20 m wide: straight ones of 44 m "
        "and 75.4 m, and one with 34 m to a corner and 10 m beyond. Means of 8 runs.",
        criterion="The corner's time lies between the two others",
        tolerance="ours",
        measure=crowds.wide_corner,
        cost_s=4,
    ),
    Case(
        name="rimea-16",
        title="Single file",
        set_up="A corridor of 120 m by 0.5 m is filled to each density of the Jülich single-file "
        "runs, up to 2.36 persons/m. Speed is measured over 20 m, for 20 s after the first 10.",
        criterion="Mean error at most 0.15 m/s",
        tolerance="ours",
        measure=partial(against_people, measured=data.SINGLE_FILE, calibration="design"),
    ),
)

SUITE = Suite(
    "RiMEA",
    "Tests 1 to 15 of RiMEA 3.0, with 12d and 16 of version 4.1.1, under the default calibration. "
    "The set-ups follow other projects' reproductions, not the guideline's own text.",
    _CASES,
    rank=1,
)
