"""Everything wrong or doubtful about a scenario, found before it runs."""

from ca_evac.crowd import Population
from ca_evac.findings import behaviour, colours, exits, floor, occupants, people, picture, stairs
from ca_evac.findings.finding import Finding, RefusedError
from ca_evac.plan import Plan
from ca_evac.routing import Routes
from ca_evac.scenario import Scenario

__all__ = ["Finding", "RefusedError", "examine"]

# Causes come before their effects.
_EXAMINERS = (
    picture.about_inversion,
    colours.about_coloured_walls,
    picture.about_scale,
    exits.about_missing_exits,
    exits.about_widths,
    exits.about_two_sided_exits,
    floor.about_cut_off,
    floor.about_outdoors,
    people.about_starts,
    occupants.about_names,
    occupants.about_places,
    occupants.about_overrides,
    occupants.about_head_count,
    colours.about_unused_colours,
    people.about_settings,
    behaviour.about_behaviour,
    behaviour.about_hazards,
)


def examine(
    scenario: Scenario, plan: Plan, routes: Routes, population: Population
) -> tuple[Finding, ...]:
    """All findings, the gravest first."""
    found = [finding for about in _EXAMINERS for finding in about(scenario, plan)]
    found += stairs.about_stairs(plan, routes)
    found += floor.about_closed_off(plan, routes)
    found += occupants.about_cohorts(plan, routes, population)
    found += stairs.about_empty_floors(plan, population)
    return tuple(sorted(found, key=lambda f: ("error", "warning", "note").index(f.level)))
