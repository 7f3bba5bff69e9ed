from typing import Any

from ca_evac.scenario import Floor, Scenario


def floors_of(scenario: Scenario) -> list[Floor]:
    return [scenario]


def with_floor(scenario: Scenario, number: int, /, **changes: Any) -> Scenario:
    return scenario.replace(**changes)
