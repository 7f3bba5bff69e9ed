"""What each behaviour costs."""

from collections.abc import Iterator

from benchmarks.plans import Settings, hall
from benchmarks.table import Given, Row, benchmark
from benchmarks.timing import costs

_FIRE = {"circle": (16, 11, 0.3), "units": "m", "growth": 0.01}
_BOTH: dict[str, Settings] = {
    "a growing fire": {"hazards": [_FIRE]},
    "impatience": {"behaviour": {"patience": 20}},
    "panic of 0.3": {"behaviour": {"panic": 0.3}},
    "varying panic": {"behaviour": {"panic": "varying"}},
    "vision of 5 m": {"behaviour": {"visibility": 5}},
    "half in small groups": {"behaviour": {"small_groups": {"share": 0.5}}},
}
_EACH = {"ca": _BOTH, "sfm": _BOTH | {"the route graph": {"behaviour": {"route": "graph"}}}}


@benchmark
def behaviours(_: Given) -> Iterator[Row]:
    """Cost per person-second with each behaviour, and with ten times the crowd."""
    for model, each in _EACH.items():
        for name, settings in each.items():
            crowds = (hall(people) | settings for people in (1000, 10_000))
            plain, small, large = costs(model, hall(1000), *crowds)
            work, unit = f"{model.upper()}, {name}", "ns/person-s"
            yield Row(f"{work}, 1,000 people", small, unit, "without it", plain, at_most=3)
            yield Row(f"{work}, 10,000 people", large, unit, "1,000 people", small, at_most=1.5)
