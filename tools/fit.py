"""Fit one engine's calibration to the reference data, and print the numbers with their errors.

    python tools/fit.py ca|sfm design|lab [PARAMETER ...]

Each engine is fitted to the data alone, never to the other engine. The numbers go into
ca_evac/engines/ENGINE/parameters.py.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from ca_evac.engines import Setup, simulate
from ca_evac.scenario.sketch import Sketch, passage, room
from ca_evac.studies.preparation import inspect, set_up
from ca_evac.verification import data, measures

FITTED = {
    ("ca", "design"): ("time_gap", "lane"),
    ("ca", "lab"): ("time_gap", "lane", "edge"),
    ("sfm", "design"): ("time_gap", "lane"),
    ("sfm", "lab"): ("time_gap", "lane", "funnel_gap"),
}
RUNS = {"ca": 12, "sfm": 3}
FLOW_TOLERANCE, SPEED_TOLERANCE = 0.06, 0.15  # a part of the flow; m/s


class Target(NamedTuple):
    label: str
    setup: Setup
    measure: Callable[[Setup], float]
    value: float
    tolerance: float


def targets(model: str, calibration: str, folder: Path) -> Iterator[Target]:
    runs = RUNS[model]

    def prepared(sketch, **settings) -> Setup:
        settings |= {"model": model, "calibration": calibration}
        return set_up(inspect(measures.scenario_of(sketch, folder, **settings)))

    def door(label, sketch, people, value, trim) -> Target:
        def measure(setup: Setup) -> float:
            return np.nan_to_num(measures.flow([simulate(setup, k) for k in range(runs)], trim))

        setup = prepared(sketch, people=people, time_limit=400)
        return Target(label, setup, measure, value, FLOW_TOLERANCE * value)

    def lane(width, density, speed) -> Target:
        def measure(setup: Setup) -> float:
            return measures.mean_speed(setup, max(runs, round(8 / width / density)), 40, 55, 10)

        setup = prepared(measures.corridor(70, width), density=density, time_limit=25)
        return Target(f"{width} m at {density:.2f}/m2", setup, measure, speed, SPEED_TOLERANCE)

    if calibration == "design":
        per_metre = np.mean(data.DESIGN_FLOW)
        for width in (0.8, 1.0, 1.2, 1.6, 2.4):
            yield door(f"exit {width} m", room(10, 10, width), 120, per_metre * width, 0.1)
            for length in (0.1, 5):
                sketch, label = passage(width, length, 10, 10), f"{width} m, {length} m long"
                yield door(label, sketch, 120, per_metre * width, 0.1)
        for width in (1.2, 2.4):
            sketch = Sketch(((0, 0, 24, 4),), ((24 - width, -0.2, 24, 0),), ((0, 0, 16, 4),))
            yield door(f"side exit {width} m", sketch, 150, per_metre * width, 0.1)
        for density in np.array([0.5, 1, 1.5, 2, 3, 4, 5]):
            yield lane(7, density, data.weidmann(density))
    else:
        for series in data.BOTTLENECKS:
            for width, value in series.flows.items():
                label = f"{series.source}, {width} m"
                yield door(label, series.sketch(width), series.people, value, 0)
        for corridor in (*data.ONE_WAY, data.SINGLE_FILE):
            for density, speed in list(corridor.speeds.items())[1::2]:
                yield lane(corridor.width_m, density, speed)


def main(model: str, calibration: str, *names: str) -> None:
    names = names or FITTED[model, calibration]
    with tempfile.TemporaryDirectory() as folder:
        wanted = list(targets(model, calibration, Path(folder)))
    start = wanted[0].setup.engine.parameters

    def numbers(logs) -> dict[str, float]:
        return {n: float(getattr(start, n) * np.exp(x)) for n, x in zip(names, logs, strict=True)}

    def measured(logs) -> np.ndarray:
        parameters = start._replace(**numbers(logs))
        engines = (replace(target.setup.engine, parameters=parameters) for target in wanted)
        pairs = zip(wanted, engines, strict=True)
        return np.array([t.measure(replace(t.setup, engine=engine)) for t, engine in pairs])

    values, tolerances = np.array([(target.value, target.tolerance) for target in wanted]).T

    def errors(logs) -> np.ndarray:
        return (measured(logs) - values) / tolerances

    def slopes(logs, step=0.1) -> np.ndarray:
        """Over a step long enough to stand above the noise of the runs."""
        here = errors(logs)
        return np.array([errors(logs + step * unit) - here for unit in np.eye(len(logs))]).T / step

    best = least_squares(errors, np.zeros(len(names)), slopes, bounds=(-1, 1), max_nfev=5).x
    for target, value in zip(wanted, measured(best), strict=True):
        print(f"{target.label:36} {value:6.2f} against {target.value:6.2f}")
    print({name: round(value, 3) for name, value in numbers(best).items()})


if __name__ == "__main__":
    main(*sys.argv[1:])
