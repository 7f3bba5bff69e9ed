"""A scenario's people as cohorts with their head counts, and the routes that they may need."""

import math
from dataclasses import dataclass

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.crowd.profiles import PROFILES
from ca_evac.crowd.spots import area_names, spots, start_area_m2
from ca_evac.crowd.stages import stages_of
from ca_evac.plan import Plan
from ca_evac.plan.ink import in_metres
from ca_evac.plan.lattice import placements
from ca_evac.routing import Route, nearest
from ca_evac.routing.routes import NOWHERE, open_exits
from ca_evac.scenario import Group, Scenario


@dataclass(frozen=True, eq=False)
class Cohort:
    """A group, with the scenario's defaults filled in. Unknown names have been left out."""

    group: Group
    people: int
    points: Floats | None  # given positions, on the plan
    aims: Ints  # indices into `Population.aims`: where its members may be heading
    shares: Floats | None  # how they are dealt out among those; None for the first, or the quickest
    last_resort: int  # the aim of a member whose own exits cannot be reached

    @property
    def quickest(self) -> bool:
        return self.group.exit_choice == "quickest" and len(self.aims) > 1


@dataclass(frozen=True, eq=False)
class Population:
    cohorts: tuple[Cohort, ...]
    aims: tuple[Route, ...]  # as they would be with every exit open
    stages: tuple[
        float, ...
    ]  # the times from which other routes hold; the first is 0, without hazards
    routes: tuple[Route, ...]
    route_of: Ints  # by stage, and by class of tolerance and aim: an index into `routes`

    @property
    def classes(self) -> int:
        """Of the tolerance of danger."""
        return self.route_of.shape[1] // max(len(self.aims), 1)

    @property
    def people(self) -> int:
        return sum(cohort.people for cohort in self.cohorts)

    def placing_order(self, plan: Plan) -> list[int]:
        """Given positions first, then the smaller areas, so that each cohort finds room."""

        def room(k: int) -> float:
            cohort = self.cohorts[k]
            return -1 if cohort.points is not None else start_area_m2(plan, cohort.group.area)

        return sorted(range(len(self.cohorts)), key=room)


def populate(scenario: Scenario, plan: Plan) -> Population:
    names = {exit_.name: k for k, exit_ in enumerate(plan.exits)}
    everything = frozenset(names.values())
    changing = bool(plan.hazards) or open_exits(plan, math.inf) != everything
    aims: dict[Route, int] = {}

    def aim(exits: frozenset[int], stairs: bool) -> int:
        return aims.setdefault(Route(exits, stairs or not plan.flights), len(aims))

    cohorts = []
    groups = groups_of(scenario, plan)
    for group, people in zip(groups, _head_counts(scenario, plan, groups), strict=True):
        stairs = PROFILES[group.profile or "adult"].stairs and not group.avoid_stairs
        shares = {names[name]: share for name, share in group.shares if name in names and share}
        known = frozenset(names[name] for name in group.exits if name in names) or everything
        single = list(shares) or sorted(known) * (group.exit_choice == "quickest")
        own = [aim(frozenset([k]), stairs) for k in single] or [aim(known, stairs)]
        cohorts.append(
            Cohort(
                group=group,
                people=people,
                points=_points(scenario, plan, group),
                aims=np.array(own),
                shares=np.array(list(shares.values())) if shares else None,
                last_resort=aim(everything, stairs) if changing else own[0],
            )
        )
    routes, stages = {nearest(plan): 0}, stages_of(scenario, plan, len(aims))
    route_of = [
        [
            routes.setdefault(
                Route(each.exits & open_exits(plan, time), each.stairs, threat), len(routes)
            )
            for threat in threats
            for each in aims
        ]
        for time, threats in stages
    ]
    if plan.hazards:
        routes.setdefault(NOWHERE, len(routes))
    times = tuple(time for time, _ in stages)
    return Population(tuple(cohorts), tuple(aims), times, tuple(routes), np.array(route_of, "i2"))


def groups_of(scenario: Scenario, plan: Plan) -> list[Group]:
    """The scenario's groups whose places exist, or else everybody as one."""
    floors, areas = scenario.storeys, area_names(plan)
    groups = []
    for group in scenario.groups or (Group.model_construct(name="everybody"),):
        if group.area not in (None, *areas) or group.floor not in (None, *floors):
            continue
        changes: dict[str, object] = {
            key: getattr(scenario, key)
            for key in ("profile", "pre_movement")
            if getattr(group, key) is None
        }
        if not (group.exit_choice or group.shares):
            shares = () if group.exits else scenario.shares
            changes |= {"exit_choice": scenario.exit_choice, "shares": shares}
        if scenario.speed:
            changes["speed"] = scenario.speed
        groups.append(group.model_copy(update=changes))
    return groups


def _head_counts(scenario: Scenario, plan: Plan, groups: list[Group]) -> list[int]:
    """A scenario's `density` replaces its groups' own; its `people` scales them to that sum."""
    counts = np.zeros(len(groups), np.int64)
    for k, group in enumerate(groups):
        density = not group.positions and (scenario.density or group.density)
        counts[k] = len(group.positions) or group.people or 0
        if density:
            counts[k] = max(1, round(density * start_area_m2(plan, group.area)))
    free = np.array([not group.positions for group in groups], bool)
    if scenario.people and free.any():
        counts[free] = deal(max(scenario.people - counts[~free].sum(), 0), counts[free].clip(1))
    return counts.tolist()


def deal(total: int, weights: Floats | Ints) -> Ints:
    """Whole numbers in proportion to `weights` that add up to `total`."""
    return np.diff(np.round(total * np.cumsum(weights) / np.sum(weights)), prepend=0).astype(int)


def _points(scenario: Scenario, plan: Plan, group: Group) -> Floats | None:
    if not group.positions:
        return None
    sheet = plan.sheets[list(scenario.storeys).index(group.floor or scenario.floor_name)]
    points = in_metres(group.positions, group.units, sheet.drawing.frame) + sheet.offset_m
    return points.astype(np.float32)


def head_count(scenario: Scenario, plan: Plan) -> int:
    """0 if the scenario does not say."""
    return sum(_head_counts(scenario, plan, groups_of(scenario, plan)))


def room_for(plan: Plan, population: Population) -> list[int]:
    """How many of each cohort are sure to fit, wherever the grid falls and the others stand."""
    fit = [cohort.people for cohort in population.cohorts]
    for placement in range(placements(plan)):
        placed: list[tuple[Ints | None, int]] = []
        for k in population.placing_order(plan):
            cohort, cells = population.cohorts[k], None
            if cohort.points is None:
                cells = spots(plan, placement, cohort.group.area).cell
                taken = sum(
                    count if other is None else min(count, np.isin(other, cells).sum())
                    for other, count in placed
                )
                fit[k] = max(0, min(fit[k], int(len(cells) - taken)))
            placed.append((cells, fit[k]))
    return fit
