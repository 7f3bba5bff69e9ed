"""From a scenario to something that can run."""

from dataclasses import dataclass

from ca_evac.crowd import Population, populate
from ca_evac.engines import Setup, prepare_engine
from ca_evac.findings import Finding, RefusedError, examine
from ca_evac.plan import Plan, read_plan
from ca_evac.routing import Routes, solve
from ca_evac.scenario import Scenario


@dataclass(frozen=True, eq=False)
class Inspection:
    """How a scenario's plan was read, and all that is wrong or doubtful about it."""

    scenario: Scenario
    plan: Plan
    routes: Routes
    population: Population
    findings: tuple[Finding, ...]

    @property
    def runnable(self) -> bool:
        return not any(finding.level == "error" for finding in self.findings)


def inspect(scenario: Scenario, plan: Plan | None = None) -> Inspection:
    """Give `plan` if it has been read for a scenario with the same geometry."""
    plan = plan or read_plan(scenario.building)
    population = populate(scenario, plan)
    routes = solve(plan, population.routes)
    findings = examine(scenario, plan, routes, population)
    return Inspection(scenario, plan, routes, population, findings)


def set_up(inspection: Inspection) -> Setup:
    """Raises RefusedError, with every error at once, for a scenario that cannot run."""
    scenario, plan, routes = inspection.scenario, inspection.plan, inspection.routes
    findings = inspection.findings
    if not (people := inspection.population.people):
        findings += (Finding("error", "how many people are there? Give --people or --density."),)
    if not (people and inspection.runnable):
        raise RefusedError(scenario.picture.name, findings)
    return Setup(
        scenario, plan, routes, inspection.population, prepare_engine(scenario, plan, routes)
    )
