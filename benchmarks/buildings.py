"""What floors, stairs and the choice of exits cost."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from benchmarks.plans import Settings, hall
from benchmarks.rates import cost
from benchmarks.table import Given, Row, benchmark
from ca_evac.scenario.sketch import Sketch

_SCALE, _FLIGHT_M = 0.1, 1.4


@benchmark
def buildings(_: Given) -> Iterator[Row]:
    """Cost per person-second of a 20-storey tower, and of taking the quickest exit."""
    for model in ("ca", "sfm"):
        yield cost("20 storeys, 4,000 people", model, tower(20, 4000), at_most=2)
        yield cost("quickest exit", model, hall(1000) | {"exit_choice": "quickest"}, at_most=3)


@cache
def tower(storeys: int, people: int) -> Settings:
    """Open floors of 30 m by 20 m around a core, with a dog-leg stair in two corners."""
    room, core = ((0, 0, 30, 20),), ((11, 7, 19, 13),)
    doors = ((6, -0.2, 8, 0), (22, 20, 24, 20.2))
    sketches = {"ground": Sketch(room, doors, blocks=core), "floor": Sketch(room, blocks=core)}
    for name, sketch in sketches.items():
        sketch.image(_SCALE).save(f"tower-{name}.png")

    def end(level: int, x: float, y: float) -> Settings:
        sketch = sketches["floor" if level else "ground"]
        line = [*sketch.place(x, y), *sketch.place(x + _FLIGHT_M, y)]
        return {"floor": f"Level {level}", "line": line, "units": "m"}

    return {
        "source": "tower-ground.png",
        "scale": _SCALE,
        "people": people,
        "floor_name": "Level 0",
        "floors": [
            {"name": f"Level {level}", "picture": "tower-floor.png", "scale": _SCALE}
            for level in range(1, storeys)
        ],
        "stairs": [
            {"name": f"{side}{above}", "top": end(above, x, y), "bottom": end(below, x + 1.6, y)}
            for below, above in pairwise(range(storeys))
            for side, x, y in (("A", 1, 0), ("B", 26, 20))
        ],
    }
