"""Which way people go."""

import numpy as np

from ca_evac.engines import Setup
from ca_evac.engines.gauges import zone_names
from ca_evac.scenario.sketch import Sketch
from ca_evac.verification.cases import Outcome
from ca_evac.verification.lab import Lab
from ca_evac.verification.plans import named_exit, stair_end, standing

_RUNS = 4


def _exits_taken(lab: Lab, setup: Setup) -> np.ndarray:
    """Their names, by run and person."""
    names = np.array([exit_.name for exit_ in setup.plan.exits])
    return names[np.array([run.exit for run in lab.runs(setup, _RUNS)])]


def _count(counts: np.ndarray) -> str:
    return f"{counts.min()}" + f" to {counts.max()}" * bool(np.ptp(counts))


def assigned_exits(lab: Lab) -> Outcome:
    """Rooms 4 and 10 lie nearer to the exit that is not theirs."""
    corners = [(3.1 * column, y) for y in (1.1, -5.1) for column in range(6)]
    rooms = [(x, y, x + 3, y + 5) for x, y in corners]
    doors = [(x + 1.05, -0.1, x + 1.95, 1.1) for x, _ in corners]
    ends = {"main": (-0.2, 0, 0, 1), "second": (18.5, 0, 18.7, 1)}
    sketch = Sketch(((0, 0, 18.5, 1), *rooms, *doors), tuple(ends.values()))
    points: dict[str, list[tuple[float, float]]] = {name: [] for name in ends}
    for number, (x, y) in enumerate(corners, 1):
        name = "second" if number in (5, 6, 11, 12) else "main"
        points[name] += [(x + 1, y + 2.5), (x + 2, y + 2.5)][: 1 if number == 3 else 2]
    setup = lab.prepare(
        sketch,
        exits=[named_exit(name, sketch, rect) for name, rect in ends.items()],
        groups=[standing(name, sketch, points[name], exits=[name]) for name in ends],
    )
    taken = _exits_taken(lab, setup)
    main, second = (_count(np.sum(taken == name, axis=1)) for name in ends)
    return Outcome(f"{main} and {second}", bool(np.all(taken == ["main"] * 15 + ["second"] * 8)))


def exit_choice(lab: Lab) -> Outcome:
    doors = {"nearer": (21, 20, 22, 20.2), "farther": (27, 20, 28, 20.2)}
    sketch = Sketch(((0, 0, 30, 20),), tuple(doors.values()), ((0, 0, 12.5, 20),))
    exits = [named_exit(name, sketch, rect) for name, rect in doors.items()]
    taken = _exits_taken(lab, lab.prepare(sketch, people=1000, exits=exits, exit_choice="quickest"))
    nearer, farther = (np.sum(taken == name, axis=1) for name in doors)
    return Outcome(
        f"{_count(nearer)} take the nearer, {_count(farther)} the farther",
        bool(np.all((nearer > farther) & (farther > 0))),
    )


def route_choice(lab: Lab) -> Outcome:
    upper = Sketch(
        floor=((0, 0, 4, 4), (1, 0, 3, 24), (1, 22, 13, 24), (11, 0, 13, 24), (10, 0, 14, 4)),
        exits=((14, 1, 14.2, 3),),
        starts=((0, 0, 4, 4),),
    )
    lower = Sketch(((0, 0, 14, 4),))
    stairs = [
        {
            "name": name,
            "top": stair_end("Upper", upper, (x, 0, x + 2, 0)),
            "bottom": stair_end("Lower", lower, (x, 0, x + 2, 0)),
            "kind": "straight",
        }
        for name, x in (("West stair", 1), ("East stair", 11))
    ]
    group = {"name": "walkers", "area": "Upper", "people": 10}
    floors = [lab.floor("Lower", lower)]
    free = lab.prepare(upper, floor_name="Upper", floors=floors, stairs=stairs, groups=[group])
    level = lab.vary(free, groups=[group | {"avoid_stairs": True}])
    below = zone_names(free.plan).index("Lower")
    chosen, told = (
        np.array([run.readings.visitors[below] for run in lab.runs(setup, _RUNS) if run.readings])
        for setup in (free, level)
    )
    return Outcome(
        f"{_count(chosen)} of 10 go by the floor below; told to avoid stairs, {_count(told)}",
        chosen.min() == 10 and told.max() == 0,
    )
