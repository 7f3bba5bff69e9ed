"""Experiments with real people."""

from functools import partial

from ca_evac.verification import data
from ca_evac.verification.cases import Case, Suite
from ca_evac.verification.corridors import Corridor, against_people, against_weidmann
from ca_evac.verification.experiments import bottlenecks

_LAB = "The lab calibration"
_MEAN_SPEED = "Mean error at most 0.15 m/s"
_MEASURED = "Speed is measured over 20 m, for 20 s after the first 10."
_TWO_WAY = Corridor(160, data.TWO_WAY.width_m, [(70, 0, 90, data.TWO_WAY.width_m)], 20, 40, True)

_CASES = (
    *(
        Case(
            name=f"experiments-{name}",
            title=f"Flow against width, {series.source}",
            set_up=f"{series.people} people go through an opening {series.length_m:g} m long and "
            f"{min(series.flows)} to {max(series.flows)} m wide. The flow runs from the first to "
            f"the last. {assumed} 8 runs for each width.",
            criterion="Mean error at most 12%",
            tolerance="ours",
            measure=partial(bottlenecks.flows, series=series),
            features=_LAB,
            fitted="All of these flows.",
            quick=name == "seyfried",
            cost_s=3,
        )
        for series, (name, assumed) in zip(
            data.BOTTLENECKS,
            {
                "seyfried": "The waiting area's width and place are assumed.",
                "hermes": "They wait in a rectangle, at the experiment's 3 persons/m².",
                "kretz": "The head count and the geometry are assumed. The series' 0.4 m is left "
                "out, being narrower than the 0.5 m that a plan is sure to keep open.",
            }.items(),
            strict=True,
        )
    ),
    *(
        Case(
            name=f"experiments-curve-{width:g}m",
            title=f"Evacuation curve, Hermes, {width:g} m",
            set_up=f"348 people wait in a half disc at 3 persons/m² before a gap of {width:g} m in "
            "a wall 1 m thick. Times count from the first to pass its middle. Means of 8 runs.",
            criterion="The times for 25, 50, 75 and 100% of the crowd, each within 15%",
            tolerance="ours",
            measure=partial(bottlenecks.curve, width_m=width),
            features=_LAB,
            fitted="This run's mean flow, and the SFM's behaviour near a wide gap.",
        )
        for width in data.HERMES_CURVES
    ),
    *(
        Case(
            name=f"experiments-one-way-{each.width_m:g}m",
            title=f"Speed against density, {each.source}",
            set_up=f"A corridor of 120 m by {each.width_m:g} m is filled to each measured density. "
            f"{_MEASURED}" + " The closed ring is shown and not judged." * bool(ring),
            criterion=_MEAN_SPEED,
            tolerance="ours",
            measure=partial(against_people, measured=each, beside=ring),
            features=_LAB,
            fitted="Every second point.",
            quick=bool(ring),
            cost_s=2,
        )
        for each, ring in zip(data.ONE_WAY, ([data.RING], []), strict=True)
    ),
    Case(
        name="experiments-two-way",
        title=f"Speed against density, {data.TWO_WAY.source}",
        set_up="A corridor of 160 m by 3.6 m is filled to each measured density with two equal "
        "streams, mixed at random. Speed is measured over 20 m, for 20 s after the first 20.",
        criterion=_MEAN_SPEED,
        tolerance="ours",
        measure=partial(against_people, measured=data.TWO_WAY, corridor=_TWO_WAY),
        features=f"{_LAB}; groups with assigned exits",
        fitted="The time that the CA takes to squeeze past.",
        cost_s=5,
    ),
    Case(
        name="experiments-single-file",
        title=f"Speed against density, {data.SINGLE_FILE.source}",
        set_up="A corridor of 120 m by 0.5 m is filled to each measured density. The two above "
        f"2.5 persons/m, where people all but stand, cannot be placed. {_MEASURED}",
        criterion=_MEAN_SPEED,
        tolerance="ours",
        measure=partial(against_people, measured=data.SINGLE_FILE),
        features=_LAB,
        fitted="Every second point.",
    ),
    Case(
        name="experiments-weidmann",
        title="Speed against density, Weidmann's curve",
        set_up=f"A corridor of 120 m by 5 m is filled to 0.5 to 5 persons/m². {_MEASURED}",
        criterion="Within 0.15 m/s at every density",
        tolerance="ours",
        measure=partial(
            against_weidmann,
            corridor=Corridor.one_way(5),
            densities=[k / 2 for k in range(1, 11)],
        ),
        fitted="The curve, in a corridor 7 m wide.",
        quick=True,
        cost_s=2,
    ),
)

SUITE = Suite(
    "Experiments",
    "Measurements with real people, most from the Jülich pedestrian data archive "
    "(doi:10.34735/ped.da) by way of other projects' reductions. A case whose data the parameters "
    "were fitted to shows the quality of the fit, and is no independent test.",
    _CASES,
    rank=3,
)
