"""RiMEA's tests."""

import numpy as np

from ca_evac.scenario.sketch import Sketch
from ca_evac.verification.cases import Case, Outcome, Plot, Series, Suite
from ca_evac.verification.lab import Lab


def _corridor(lab: Lab) -> Outcome:
    angles, times = (0, 45), []
    for angle in angles:
        sketch = Sketch(((-1, 0, 40, 2),), ((40, 0, 40.2, 2),), ((-0.3, 0.7, 0.3, 1.3),), (), angle)
        setup = lab.prepare(sketch, people=1, speed=1.33)
        times.append(float(np.mean([run.exit_time for run in lab.runs(setup, 10)])))
    ours, exact = Series("", angles, times), Series("40 m at 1.33 m/s", angles, [40 / 1.33] * 2)
    return Outcome(
        f"{times[0]:.1f} s; turned, {times[1]:.1f} s",
        all(26 <= time <= 34 for time in times),
        [Plot("Angle (degrees)", "Time (s)", [ours], [exact])],
    )


SUITE = Suite(
    "RiMEA",
    "The tests of RiMEA 3.0.",
    [
        Case(
            name="rimea-1",
            title="Walking speed in a corridor",
            set_up="One person walks 40 m of a corridor 2 m wide at 1.33 m/s.",
            criterion="26 to 34 s, also with the plan turned by 45 degrees",
            tolerance="guideline",
            measure=_corridor,
            quick=True,
        )
    ],
    rank=1,
)
