"""`python -m tools.soak COUNT [FIRST]`.

Case k depends on k alone. `python -m tools.soak 1 K FOLDER` repeats one that failed, and leaves
its pictures and scenario.toml in that folder.
"""

import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import ca_evac
from ca_evac.scenario import to_toml
from tools.soak import rules
from tools.soak.buildings import building
from tools.soak.occupants import occupants

# The checks that cost many runs take turns: one case in so many has each.
_REDRAWN, _COMPARED, _REPORTED = 20, 50, 100


def faults(number: int, folder: Path, tally: Counter[str]) -> Iterator[str]:
    random = np.random.default_rng(number)
    house = building(random)
    crowd = occupants(random, house) | {"runs": 1}

    def drawn(place: Path, beyond_m: float = 0.0) -> ca_evac.Scenario:
        place.mkdir(parents=True, exist_ok=True)
        scenario = ca_evac.Scenario(**house.drawn(place, random, beyond_m), **crowd)
        (place / "scenario.toml").write_text(to_toml(scenario, place), "utf-8")
        return scenario

    scenario = drawn(folder)
    try:
        result = ca_evac.run(scenario, jobs=1)
    except ca_evac.InputError:
        tally["refused with a message"] += 1
        return
    tally[result.typical_run.ending] += 1
    yield from rules.nobody_is_lost(result)
    yield from rules.a_limit_is_no_time(result)
    yield from rules.defaults_are_slow(result)
    brief = result.typical_run.ending != "jammed" and not scenario.behaviour.visibility
    if number % _REDRAWN == 0 and brief:
        redrawn = drawn(folder / "redrawn", random.choice([0, 0.3]))
        yield from rules.the_drawing_does_not_matter(scenario, redrawn)
    if number % _COMPARED == 1 and brief:
        yield from rules.noise_is_called_noise(scenario)
    if number % _REPORTED == 2:
        yield from rules.the_report_is_a_draft(result, folder / "results")


def main(count: str, first: str = "0", keep: str | None = None) -> int:
    tally, failed = Counter[str](), 0
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(int(first), int(first) + int(count)):
            try:
                found = list(faults(number, Path(keep or scratch), tally))
            except Exception:
                found = [traceback.format_exc(-2)]
            for fault in dict.fromkeys(found):
                print(f"case {number}: {fault}", flush=True)
            failed += bool(found)
    endings = ", ".join(f"{cases:,} {ending}" for ending, cases in tally.most_common())
    print(f"{int(count):,} cases in {time.process_time():,.0f} CPU s: {endings}; {failed} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
