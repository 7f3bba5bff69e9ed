"""A building of three storeys, and how its time depends on the people in it."""

from itertools import pairwise

import numpy as np

from ca_evac.scenario.sketch import Rect, Sketch
from ca_evac.verification.cases import Outcome, Plot, Series
from ca_evac.verification.lab import Lab
from ca_evac.verification.plans import Keys, stair_end, standing

_RUNS = 3
_FLOORS = ("Ground", "First", "Second")
_COLUMNS = [2.1 * k + 2.1 * (k > 4) for k in range(10)]  # a cross corridor parts the two wings
_ROWS = ((0, 3.0), (4.2, 4.1), (7.3, 10.3), (11.5, 11.4))  # y of the rooms, and of their doors
_CORRIDORS = ((0, 3.1, 23, 4.1), (0, 10.4, 23, 11.4), (10.5, 0, 12.5, 14.5))
_LOBBY, _ENTRANCE = (8.4, 11.4, 14.6, 14.5), (8.4, 0, 14.6, 3.1)  # each takes two rooms' place
_ARRIVING, _LEAVING = (9.4, 14.5, 11.4, 14.5), (11.6, 14.5, 13.6, 14.5)


def _storey(ground: bool) -> tuple[Sketch, list[tuple[float, float]]]:
    """With four places in each room."""
    halls = [_LOBBY, *[_ENTRANCE] * ground]
    floor: list[Rect] = [*_CORRIDORS, *halls]
    places = []
    for x in _COLUMNS:
        for y, door in _ROWS:
            if not any(
                left < x + 1 < right and low < y + 1 < top for left, low, right, top in halls
            ):
                floor += [(x, y, x + 2, y + 3), (x + 0.55, door - 0.1, x + 1.45, door + 0.2)]
                places += [(x + dx, y + dy) for dx in (0.5, 1.5) for dy in (1, 2)]
    return Sketch(tuple(floor), ((10.5, -0.2, 12.5, 0),) * ground), places


def parameters(lab: Lab) -> Outcome:
    storeys = {name: _storey(name == "Ground") for name in _FLOORS}
    sketches = {name: sketch for name, (sketch, _) in storeys.items()}

    def groups(**habits: object) -> list[Keys]:
        return [standing(name, s, at, floor=name, **habits) for name, (s, at) in storeys.items()]

    stairs = [
        {
            "name": f"Stair from {upper}",
            "top": stair_end(upper, sketches[upper], _LEAVING),
            "bottom": stair_end(lower, sketches[lower], _ARRIVING),
        }
        for lower, upper in pairwise(_FLOORS)
    ]
    floors = [lab.floor(name, sketches[name]) for name in _FLOORS[1:]]
    setup = lab.prepare(sketches["Ground"], floors=floors, stairs=stairs, groups=groups())

    def uniform(low: float, high: float) -> object:
        return {"distribution": "uniform", "min": low, "max": high} if low < high else low

    studies: dict[str, dict[float, list[Keys]]] = {
        "Speed (m/s)": {v: groups(speed=v) for v in (0.5, 0.75, 1.0, 1.25, 1.5)},
        "Spread of speeds around 1 m/s (± m/s)": {
            d: groups(speed=uniform(1 - d, 1 + d)) for d in (0, 0.25, 0.5)
        },
        "Longest delay (s)": {t: groups(pre_movement=uniform(0, t)) for t in (0, 120, 240, 360)},
    }
    plots = []
    for label, variants in studies.items():
        times = [lab.mean_time(lab.vary(setup, groups=each), _RUNS) for each in variants.values()]
        plots.append(Plot(label, "Total time (s)", [Series("", list(variants), times)]))
    by_speed = plots[0].ours[0].y
    return Outcome(
        ", ".join(f"{time:.0f}" for time in by_speed) + f" s for {setup.people} people",
        bool(np.all(np.diff(by_speed) < 0)),
        plots,
    )
