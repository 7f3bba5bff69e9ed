"""Crowds at doors, stairs and corners."""

from collections.abc import Mapping

import numpy as np
from scipy.ndimage import uniform_filter1d

from ca_evac.analysis.crowding import FRUIN_WALKWAY, WINDOW_S
from ca_evac.arrays import Floats
from ca_evac.engines import FRAME_S, Setup
from ca_evac.scenario.sketch import Rect, Sketch, passage
from ca_evac.verification.cases import Outcome, Plot, Series
from ca_evac.verification.corridors import Corridor, against_weidmann
from ca_evac.verification.lab import Lab
from ca_evac.verification.measures import flow
from ca_evac.verification.observing import area_of, within
from ca_evac.verification.plans import flight, named_exit

_RUNS = 8
_CROWDED, _QUEUE = FRUIN_WALKWAY[-2:]  # persons/m2 at which levels E and F begin
_LASTING = 0.1  # of a run


def fundamental_diagram(lab: Lab) -> Outcome:
    squares = [(499, 4, 501, 6), (449, 4, 451, 6), (499, 2, 501, 4)]
    corridor = Corridor(1000, 10, squares, from_s=10, until_s=70)
    return against_weidmann(lab, corridor, (0.5, 1, 2, 3, 4, 5, 6))


def half_the_doors(lab: Lab) -> Outcome:
    doors = {
        f"{side} {x}": (x, y, x + 1, y + 0.2)
        for side, y in (("south", -0.2), ("north", 20))
        for x in (4, 25)
    }
    sketch, times = Sketch(((0, 0, 30, 20),), tuple(doors.values())), []
    for shut in (False, True):
        exits = [
            named_exit(name, sketch, rect, closed=shut and "north" in name)
            for name, rect in doors.items()
        ]
        times.append(lab.mean_time(lab.prepare(sketch, people=1000, exits=exits), 4))
    ratio = times[1] / times[0]
    return Outcome(
        f"{times[0]:.0f} s, then {times[1]:.0f} s: {ratio:.2f} times", 1.8 <= ratio <= 2.2
    )


def two_bottlenecks(lab: Lab) -> Outcome:
    rooms = ((0, 0, 10, 10), (10, 4.5, 15, 5.5), (15, 0, 25, 10))
    sketch = Sketch(rooms, ((25, 4.5, 25.2, 5.5),), rooms[:1])
    squares = {"first room": sketch.span(8, 4, 10, 6), "second room": sketch.span(23, 4, 25, 6)}
    (first, second), plot = _densities(lab, lab.prepare(sketch, people=150), squares)
    queue, crowd = np.mean(first > _QUEUE), np.mean(second > _CROWDED)
    return Outcome(
        f"a queue in the first room for {queue:.0%} of the time, "
        f"a crowd in the second for {crowd:.0%}",
        queue >= _LASTING > crowd,
        [plot],
    )


def queue_at_a_stair(lab: Lab) -> Outcome:
    sketch = Sketch(((0, 0, 8, 5), (8, 1.5, 25, 3.5)), ((25, 1.5, 25.2, 3.5),), ((0, 0, 8, 5),))
    setup = lab.prepare(sketch, people=150, flights=[flight(sketch, (20, 1.5, 23, 3.5), True)])
    squares = {"door": sketch.span(6, 1.5, 8, 3.5), "stair": sketch.span(18, 1.5, 20, 3.5)}
    densities, plot = _densities(lab, setup, squares)
    door, foot = np.mean(densities > _QUEUE, axis=1)
    return Outcome(
        f"a queue at the door for {door:.0%} of the time, at the stair for {foot:.0%}",
        min(door, foot) >= _LASTING,
        [plot],
    )


def _densities(lab: Lab, setup: Setup, squares: Mapping[str, Rect]) -> tuple[Floats, Plot]:
    """By square and frame, one run after another; and the first run's as a plot."""
    runs = []
    for run, places in lab.paths(setup, _RUNS):
        inside = np.arange(len(places))[:, None] * FRAME_S < run.exit_time
        heads = [
            (within(places, rect) & inside).sum(1) / area_of(rect) for rect in squares.values()
        ]
        runs.append(uniform_filter1d(np.array(heads), round(WINDOW_S / FRAME_S), axis=1))
    seconds = runs[0][:, :: round(1 / FRAME_S)]
    ours = [Series(name, range(len(y)), y) for name, y in zip(squares, seconds, strict=True)]
    return np.hstack(runs), Plot("Time (s)", "Density (persons/m²)", ours)


def passage_widths(lab: Lab) -> Outcome:
    widths = (0.8, 1.0, 1.2)
    setups = (lab.prepare(passage(width, 5, 10, 10), people=150) for width in widths)
    flows = [flow(lab.runs(setup, _RUNS)) for setup in setups]
    return Outcome(
        ", ".join(f"{each:.2f}" for each in flows) + " persons/s",
        flows[0] < flows[1] < flows[2],
        [Plot("Width (m)", "Flow (persons/s)", [Series("", widths, flows)])],
    )


def wide_corner(lab: Lab) -> Outcome:
    start = ((0, 0, 20, 6),)
    sketches = [
        Sketch(((0, 0, 20, 54), (0, 34, 30, 54)), ((30, 34, 30.2, 54),), start),
        *(Sketch(((0, 0, 20, end),), ((0, end, 20, end + 0.2),), start) for end in (44, 75.4)),
    ]
    corner, short, long = (lab.mean_time(lab.prepare(s, people=500), _RUNS) for s in sketches)
    return Outcome(
        f"short {short:.0f} s, corner {corner:.0f} s, long {long:.0f} s", short < corner < long
    )
