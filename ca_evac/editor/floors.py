"""A scenario's floors by number, the main one first, as a plan's first sheets are."""

from typing import Any

from ca_evac.scenario import Floor, Scenario
from ca_evac.scenario.model import override


def floors_of(scenario: Scenario) -> list[Floor]:
    return list(scenario.storeys.values())


def with_floor(scenario: Scenario, number: int, /, **changes: Any) -> Scenario:
    if number == 0:
        return scenario.replace(**changes)
    floors: list[Any] = list(scenario.floors)
    floors[number - 1] = override(dict(floors[number - 1]), changes)
    return scenario.replace(floors=floors)
