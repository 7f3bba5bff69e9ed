"""Everything wrong or doubtful about a scenario, found before it runs."""

from ca_evac.findings.exits import about_exits
from ca_evac.findings.finding import Finding, RefusedError
from ca_evac.findings.floor import about_cut_off
from ca_evac.findings.occupants import about_cohorts, about_names
from ca_evac.findings.stairs import about_empty_floors, about_stairs
from ca_evac.crowd import Population
from ca_evac.plan import Plan
from ca_evac.routing import Routes
from ca_evac.scenario import Scenario

__all__ = ["Finding", "RefusedError", "examine"]


def examine(
    scenario: Scenario, plan: Plan, routes: Routes, population: Population
) -> tuple[Finding, ...]:
    """All findings, the gravest first."""
    found = [
        finding
        for about in (about_exits, about_cut_off, about_names)
        for finding in about(scenario, plan)
    ]
    found += [
        *about_cohorts(plan, routes, population),
        *about_stairs(plan, routes),
        *about_empty_floors(plan, population),
    ]
    return tuple(sorted(found, key=lambda f: ("error", "warning", "note").index(f.level)))
