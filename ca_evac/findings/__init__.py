"""Everything wrong or doubtful about a scenario, found before it runs."""

from ca_evac.findings import exits, floor, people, picture
from ca_evac.findings.finding import Finding, RefusedError
from ca_evac.plan import Plan
from ca_evac.routing import Routes
from ca_evac.scenario import Scenario

__all__ = ["Finding", "RefusedError", "examine"]

# Causes come before their effects.
_EXAMINERS = (
    picture.about_inversion,
    picture.about_scale,
    exits.about_missing_exits,
    exits.about_widths,
    exits.about_two_sided_exits,
    floor.about_cut_off,
    floor.about_outdoors,
    people.about_starts,
    people.about_people,
    picture.about_colours,
    people.about_settings,
)


def examine(scenario: Scenario, plan: Plan, routes: Routes) -> tuple[Finding, ...]:
    """All findings, the gravest first."""
    found = [finding for about in _EXAMINERS for finding in about(scenario, plan)]
    found += floor.about_closed_off(plan, routes)
    return tuple(sorted(found, key=lambda f: ("error", "warning", "note").index(f.level)))
