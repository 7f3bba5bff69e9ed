"""How many runs a comparison gets.

Runs stop on the width of the interval, never on whether it leaves out zero. Looking again and
again for a verdict would find one in noise far more often than the interval's 5%.
"""

import math
from dataclasses import dataclass
from typing import Literal

from ca_evac.analysis.statistics import Difference
from ca_evac.errors import InputError
from ca_evac.scenario import Scenario

Stage = Literal["screen", "verdict"]

PRECISION_PERCENT = 0.5
MOST_RUNS = 100_000

# By stage and model: the first runs, the most runs, and the most people x runs.
_LIMITS = {
    ("screen", "ca"): (24, 96, 200_000),
    ("screen", "sfm"): (8, 8, 4_000),
    ("verdict", "ca"): (32, 400, 2_000_000),
    ("verdict", "sfm"): (24, 32, 16_000),
}
_FEWEST = 4
_ROUND = 8  # runs take turns among this many ways of laying the grid
_SCREENED = 0.1  # of a change: a large one need not be known finely to be ranked
_MARGIN = 1.2  # so that a further round is seldom needed


@dataclass(frozen=True)
class Budget:
    precision: float = PRECISION_PERCENT  # the interval's half width, in % of the baseline's time
    max_runs: int | None = None  # for each variant

    def __post_init__(self) -> None:
        if not 0 < self.precision <= 100:
            raise InputError(f"--precision is {self.precision}; give a percentage, above 0 to 100.")
        if self.max_runs is not None and not 2 <= self.max_runs <= MOST_RUNS:
            raise InputError(f"--max-runs is {self.max_runs}; give 2 to {MOST_RUNS:,}.")

    def limits(self, scenario: Scenario, people: int, stage: Stage) -> tuple[int, int]:
        """The first and the most runs. A scenario that states its runs gets just those."""
        if scenario.runs:
            return scenario.runs, scenario.runs
        first, most, person_runs = _LIMITS[stage, scenario.model]
        affordable = max(_FEWEST, person_runs // people // _ROUND * _ROUND)
        most = self.max_runs or min(most, affordable)
        return min(first, most), most

    def looseness(self, change: Difference, baseline_s: float, stage: Stage) -> float:
        """The interval's width over the width wanted: tight enough up to 1."""
        target = self.precision / 100 * baseline_s
        if stage == "screen":
            target = max(target, _SCREENED * abs(change.mean))
        return (change.high - change.mean) / target if target else 0.0


def runs_wanted(count: int, looseness: float, most: int) -> int:
    """After `count` runs: just those, if they are enough."""
    if looseness <= 1:
        return count
    wanted = count * min(_MARGIN * looseness * looseness, most)
    return min(most, math.ceil(wanted / _ROUND) * _ROUND)
