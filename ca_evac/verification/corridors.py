"""Speed against density, in corridors so long that their ends are not felt where it is measured."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats
from ca_evac.scenario import Calibration
from ca_evac.scenario.sketch import Rect, Sketch
from ca_evac.verification import data
from ca_evac.verification.cases import Outcome, Plot, Series
from ca_evac.verification.lab import Lab
from ca_evac.verification.observing import Patches, area_of
from ca_evac.verification.plans import named_exit

TOLERANCE_M_S = 0.15
DENSITY, SPEED = "Density (persons/m²)", "Speed (m/s)"
_LEAST_PERSON_S, _MOST_RUNS = 3000, 8  # thin crowds are run again until as much has been seen


class Corridor(NamedTuple):
    length_m: float
    width_m: float
    patches: Sequence[Rect]  # where it is measured
    from_s: float = 10
    until_s: float = 30
    two_way: bool = False

    @classmethod
    def one_way(cls, width_m: float) -> "Corridor":
        return cls(120, width_m, [(60, 0, 80, width_m)])

    def measure(
        self, lab: Lab, densities: Iterable[float], calibration: Calibration = "design"
    ) -> tuple[Floats, Floats]:
        """The density and the speed that are found when it is filled evenly to each density."""
        length, width = self.length_m, self.width_m
        ends = {"east": (length, 0, length + 0.2, width)}
        ends |= {"west": (-0.2, 0, 0, width)} if self.two_way else {}
        sketch = Sketch(((0, 0, length, width),), tuple(ends.values()))
        exits = [named_exit(name, sketch, rect) for name, rect in ends.items()]
        rects, found, setup = [sketch.span(*rect) for rect in self.patches], [], None
        for density in densities:
            each = round(density * length * width / len(ends))
            groups = [{"name": name, "people": each, "exits": [name]} for name in ends]
            if setup:
                setup = lab.vary(setup, groups=groups)
            else:
                setup = lab.prepare(
                    sketch,
                    groups=groups,
                    exits=exits,
                    calibration=calibration,
                    time_limit=self.until_s,
                )
            patches = Patches(rects, self.from_s, np.repeat([1.0, -1.0], each))
            seen = density * sum(map(area_of, rects)) * (self.until_s - self.from_s)
            for number in range(min(_MOST_RUNS, int(np.ceil(_LEAST_PERSON_S / seen)))):
                lab.run(setup, number, [patches], whole=False)
            found.append((patches.density, patches.speed))
        density_found, speed = np.array(found).T
        return density_found, speed


def against_weidmann(lab: Lab, corridor: Corridor, densities: Sequence[float]) -> Outcome:
    _, speeds = corridor.measure(lab, densities)
    errors = speeds - data.weidmann(np.array(densities))
    worst, smooth = int(np.abs(errors).argmax()), np.linspace(0.1, max(densities), 60)
    curve = Series("Weidmann", smooth, data.weidmann(smooth))
    return Outcome(
        f"at worst {errors[worst]:+.2f} m/s, at {densities[worst]:g} persons/m²",
        abs(errors[worst]) <= TOLERANCE_M_S,
        [Plot(DENSITY, SPEED, [Series("", densities, speeds)], [curve])],
    )


def against_people(
    lab: Lab,
    measured: data.Corridor,
    calibration: Calibration = "lab",
    corridor: Corridor | None = None,
    beside: Sequence[data.Corridor] = (),
) -> Outcome:
    """`beside` is shown and not judged."""
    corridor = corridor or Corridor.one_way(measured.width_m)
    densities = np.array(list(measured.speeds))
    _, speeds = corridor.measure(lab, densities, calibration)
    errors = speeds - list(measured.speeds.values())
    mean, worst = np.abs(errors).mean(), errors[np.abs(errors).argmax()]
    label, per = DENSITY, 1.0
    if measured is data.SINGLE_FILE:
        label, per = "Density (persons/m)", measured.width_m
    reference = [
        Series(each.source, per * np.array(list(each.speeds)), list(each.speeds.values()))
        for each in (measured, *beside)
    ]
    return Outcome(
        f"mean error {mean:.2f} m/s, at worst {worst:+.2f}",
        mean <= TOLERANCE_M_S,
        [Plot(label, SPEED, [Series("", per * densities, speeds)], reference)],
    )
