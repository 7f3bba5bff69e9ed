"""Li's obstacles, supermarket and fires: by the route graph in the SFM, by the field in the CA."""

from typing import Any

import numpy as np
import shapely

from ca_evac.arrays import Floats
from ca_evac.engines import Setup
from ca_evac.routing import Route, solve
from ca_evac.scenario.sketch import Rect, Sketch
from ca_evac.verification.cases import Case, Outcome, Plot, Series
from ca_evac.verification.lab import Lab
from ca_evac.verification.papers.tools import bundled, filmed, mean_text

_RUNS = 12
_FEATURES = "in the SFM, the route graph"


def _graph(lab: Lab) -> dict[str, Any]:
    return {"behaviour": {"route": "graph" if lab.model == "sfm" else "field"}}


def _past(lab: Lab, blocks: tuple[Rect, ...]) -> Outcome:
    sketch = Sketch(((0, 0, 12, 14),), ((5.5, -0.2, 6.5, 0),), ((5.7, 8, 6.3, 9),), blocks)
    setup = lab.prepare(sketch, people=1, speed=1.3, **_graph(lab))
    runs, field = lab.runs(setup, _RUNS), setup.routes.distance[0]
    shortest = np.array([field[setup.plan.pixel(run.start_x, run.start_y)][0] for run in runs])
    ratio = np.array([run.exit_time[0] for run in runs]) * 1.3 / shortest
    path = filmed(lab, setup, 0, 3)[:-1, 0] - complex(*sketch.place(0, 0))
    outline = shapely.union_all([shapely.box(*block) for block in blocks]).exterior.xy
    return Outcome(
        f"{mean_text(ratio, 2)} times the time of the shortest walk",
        bool(ratio.max() < 1.3),
        [
            Plot(
                "x (m)", "y (m)", [Series("", path.real, path.imag)], [Series("Obstacle", *outline)]
            )
        ],
    )


def _wall(lab: Lab) -> Outcome:
    return _past(lab, ((3, 5, 9, 5.2),))


def _concave(lab: Lab) -> Outcome:
    return _past(lab, ((3, 5, 9, 5.2), (3, 5, 3.2, 10), (8.8, 5, 9, 10)))


def _supermarket(lab: Lab) -> Outcome:
    three = bundled(lab, "supermarket-three-exits", **_graph(lab))
    one = bundled(lab, "supermarket-one-exit", **_graph(lab))
    runs, plan = {1: lab.runs(one, _RUNS), 3: lab.runs(three, _RUNS)}, three.plan
    fields, nearest = solve(plan, [Route(frozenset([k])) for k in range(3)]).distance, []
    for run in runs[3]:
        walks = fields[:, *plan.pixel(run.start_x, run.start_y)]
        nearest.append(100 * np.mean(np.choose(run.exit, walks) < walks.min(0) + 1))
    times = {exits: np.array([r.exit_time.max() for r in each]) for exits, each in runs.items()}
    ours = Series("", list(times), [each.mean() for each in times.values()])
    return Outcome(
        f"all leave, in {mean_text(times[1])} s and {mean_text(times[3])} s; "
        f"{mean_text(np.array(nearest))}% take the nearest exit",
        bool(np.mean(nearest) >= 95),
        [Plot("Exits", "Time (s)", [ours])],
    )


def _nearness(lab: Lab, setup: Setup, place: shapely.Geometry) -> Floats:
    """By run and person: the least distance from a place on the way, if less than at the start."""
    least = []
    for number in range(_RUNS):
        paths = filmed(lab, setup, number, 2, whole=True)
        away, inside = np.full(paths.shape, np.inf), np.isfinite(paths)
        away[inside] = shapely.distance(
            place, shapely.points(paths[inside].real, paths[inside].imag)
        )
        least.append(np.where(away.min(0) < away[0] - 0.3, away.min(0), np.inf))
    return np.array(least)


def _avoided(lab: Lab, setup: Setup) -> Outcome:
    """Without the scenario's one hazard some pass its place, and with it nobody does."""
    place = setup.plan.hazards[0].seed
    free, shut = (_nearness(lab, each, place) for each in (lab.vary(setup, hazards=()), setup))
    metres = np.linspace(0, 4, 41)
    curves = [
        Series(label, metres, [100 * np.mean(least <= within) for within in metres])
        for label, least in (("with it", shut), ("without", free))
    ]
    return Outcome(
        f"all leave; {mean_text(100 * (free == 0).mean(1))}% pass there without it; with it "
        f"nobody comes within {np.floor(10 * shut.min()) / 10:g} m",
        bool((free == 0).any() and shut.min() > 0.3),
        [Plot("Distance from the hazard (m)", "People who come so near (%)", curves)],
    )


def _blocks(lab: Lab) -> Outcome:
    blocks = tuple((x, y, x + 4, y + 3) for x in (2.5, 9.5) for y in (5, 11))
    sketch = Sketch(((0, 0, 16, 18),), ((6, 18, 10, 18.2),), ((4, 0, 12, 3),), blocks)
    shut = {"rect": (*sketch.place(6.5, 12), *sketch.place(9.5, 12.6)), "units": "m"}
    return _avoided(lab, lab.prepare(sketch, people=20, hazards=[shut], **_graph(lab)))


def _mall(lab: Lab) -> Outcome:
    return _avoided(lab, bundled(lab, "mall-fire", **_graph(lab)))


_NO_STALL = "no stalling: every run takes under 1.3 times the shortest walk"
_ROUND_IT = "everybody gets out, and nobody passes the hazard, though some pass there without it"

CASES = [
    Case(
        name=f"papers-{name}",
        title=f"{title} (Li)",
        set_up=set_up,
        criterion=criterion,
        tolerance="ours",
        measure=measure,
        features=_FEATURES,
        quick=measure is _concave,
    )
    for name, title, set_up, criterion, measure in (
        (
            "wall",
            "A wall square to the path",
            "One person, behind a wall of 6 m.",
            _NO_STALL,
            _wall,
        ),
        ("concave", "A concave obstacle", "One person, inside a U of 6 m.", _NO_STALL, _concave),
        (
            "supermarket",
            "A supermarket",
            "The bundled supermarket-one-exit and supermarket-three-exits, with 50 people.",
            "everybody gets out, and 95% take an exit that is within 1 m of being their nearest",
            _supermarket,
        ),
        ("aisle", "An aisle shut", "20 people pass four blocks.", _ROUND_IT, _blocks),
        ("mall", "A fire in a mall", "The bundled mall-fire, with 70 people.", _ROUND_IT, _mall),
    )
]
