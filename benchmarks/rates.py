"""Simulated person-seconds per CPU second."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.peers import floor_field_rate, jupedsim_rate
from benchmarks.plans import Settings, hall
from benchmarks.table import Given, Row, benchmark
from benchmarks.timing import RATE, best_in_turn, costs, rate


@benchmark
def halls(_: Given) -> Iterator[Row]:
    """Rate per core of both engines, with 200, 1,000 and 10,000 people."""
    for people in (200, 1000, 10_000):
        yield from _beside_peers(f"hall, {people:,} people", hall(people))


@benchmark
def plan(given: Given) -> Iterator[Row]:
    """Rate per core of both engines on --plan (default: the bundled office)."""
    yield from _beside_peers(Path(given.plan["source"]).stem, given.plan)


@benchmark
def growth(_: Given) -> Iterator[Row]:
    """Cost per person-second with ten times the people and the floor."""
    for model in ("ca", "sfm"):
        yield cost("10,000 people on ten times the floor", model, hall(10_000), at_most=1.5)


def cost(work: str, model: str, settings: Settings, at_most: float) -> Row:
    """The cost of a person-second, against that in the plain hall of 1,000 people."""
    ours, plain = costs(model, settings, hall(1000))
    work = f"{model.upper()}, {work}"
    return Row(work, ours, "ns/person-s", "hall of 1,000", plain, at_most=at_most)


def _beside_peers(name: str, settings: Settings) -> Iterator[Row]:
    ca, floor_field, sfm, jupedsim = best_in_turn(
        rate("ca", **settings),
        partial(floor_field_rate, **settings),
        rate("sfm", **settings),
        partial(jupedsim_rate, **settings),
    )
    yield Row(f"CA, {name}", ca, RATE, "JuPedSim", jupedsim, at_least=3000)
    yield Row(f"CA, {name}", ca, RATE, "FloorFieldModel", floor_field, at_least=300)
    yield Row(f"SFM, {name}", sfm, RATE, "JuPedSim", jupedsim, at_least=150)
