"""How many people pass each door, passage and exit on the routes that they set out on.

The places are numbered: first the plan's exits, then its gates.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ca_evac.arrays import XY, Floats, Ints
from ca_evac.crowd import draw_crowd
from ca_evac.crowd.choice import Chooser
from ca_evac.engines import Run, Setup
from ca_evac.jit import lean_kernel, rule
from ca_evac.plan import Exit, Plan
from ca_evac.plan.crossings import Crossings, crossings
from ca_evac.plan.gates import WIDEST_M
from ca_evac.plan.lattice import cells_at, lattice
from ca_evac.plan.slopes import flights_under
from ca_evac.routing.descent import descent, walked
from ca_evac.routing.gradients import LEVEL, gradients

_RUNS, _PEOPLE = 20, 50_000  # the most crowds that are averaged, and the most people in them
_DETOUR_STEPS = 14  # round a pillar or a table, but not round a room
_MOST_WAYS = 6
_WIDEST_DOOR_M = 2.5


@dataclass(frozen=True)
class Place:
    """Somewhere that can hold a crowd up."""

    kind: Literal["exit", "doorway", "passage", "gaps", "stair", "floor"]
    at: XY
    width_m: float | None  # of all the gaps together, where obstacles divide the way
    text: str  # as a user can find it: "exit E2", "the 0.90 m doorway near pixel (212, 40)"


@dataclass(frozen=True, eq=False)
class Traffic:
    """Means over some runs. The arrays have an entry for each place."""

    plan: Plan
    people: Floats
    width_m: Floats
    ways: Ints  # side by side, which share the people and add up to the width
    first_s: Floats  # when the first of those people would be outside, walking freely
    trodden: Floats  # by route and cell: how many walk over it, in all those runs
    last_s: float  # the same for the last of all people
    farthest_m: float  # that person's walk

    def place(self, number: int) -> Place:
        plan, width = self.plan, float(self.width_m[number])
        if number < len(plan.exits):
            return exit_place(plan.exits[number])
        if stair := stairs_at(plan)[number]:
            return stair
        gate = number - len(plan.exits)
        x, y = plan.gates.ends[gate].reshape(2, 2).mean(0).tolist()
        near = f"near {plan.describe((x, y))}"
        if self.ways[number] > 1:
            return Place("gaps", (x, y), width, f"the gaps between obstacles {near}")
        if plan.gates.throat[gate] and width <= _WIDEST_DOOR_M:
            return Place("doorway", (x, y), width, f"the {width:.2f} m doorway {near}")
        return Place("passage", (x, y), width, f"the {width:.2f} m passage {near}")


class _Search(NamedTuple):
    """Room for the search for detours. All is -1 at first."""

    shut_for: Ints  # by gate: the gate whose detours may not use it
    seen: Ints  # by cell: the last search that came there
    queue: Ints
    steps: Ints
    tightest: Ints  # by cell: the narrowest gate on the way there


def exit_place(exit_: Exit) -> Place:
    return Place("exit", exit_.centre, exit_.width_m, f"exit {exit_.name}")


def stairs_at(plan: Plan) -> list[Place | None]:
    """For each place, the stair or flight that it belongs to."""

    def build() -> list[Place | None]:
        x, y = plan.gates.middles.T
        inner = len(x) - len(plan.portals) // 2
        sheet, flight = plan.sheets_at(x, y), flights_under(plan, x, y)
        sheet[inner:] = [plan.sheets_at(*portal.centre) for portal in plan.portals[1::2]]
        between = {s.sheet: Place("stair", s.ends[0], None, f"stair {s.name}") for s in plan.stairs}
        within = [
            Place("stair", f.outline.centroid.coords[0], None, f"the steps of {f.name}")
            for f in plan.flights
        ]
        gates = zip(sheet.tolist(), flight.tolist(), strict=True)
        found = [between.get(s) or (within[f] if f >= 0 else None) for s, f in gates]
        return [*[None] * len(plan.exits), *found]

    return plan.memo(stairs_at, build)


def downhill(setup: Setup, route: int) -> Ints:
    """The cells that have a way out, each before the one that it leads to."""

    def build() -> Ints:
        distance = descent(setup.plan, setup.routes).distance[route]
        reached = np.flatnonzero(np.isfinite(distance))
        return reached[np.argsort(-distance[reached])].astype(np.int32)

    return setup.plan.memo((downhill, setup.routes.each, route), build)


def traffic(setup: Setup, runs: Sequence[Run], speeds: Floats) -> Traffic:
    """Of the people in these runs who have a way out. `speeds` are by LEVEL, DOWN and UP."""
    plan, exits = setup.plan, len(setup.plan.exits)
    cells, down, crossed = lattice(plan), descent(plan, setup.routes), crossings(plan)
    runs = runs[: min(_RUNS, max(1, _PEOPLE // setup.people))]
    width = np.append([exit_.width_m for exit_ in plan.exits], plan.gates.width_m)
    people, first = np.zeros((len(runs), len(width))), np.full((len(runs), len(width)), np.inf)
    entry, last = np.full((len(width) - exits, 2), -1, np.int32), np.zeros((len(runs), 2))
    walk_s, trodden = _walking_times(setup, speeds), np.zeros(down.leave.shape, np.float32)
    for k, run in enumerate(runs):
        cell, route = cells_at(cells, run.start_x, run.start_y), _first_routes(setup, run)
        walk = walked(plan, setup.routes)[route, cell]
        out_at = run.start_time + walk_s[route, cell]
        free = np.isfinite(walk)
        for r in np.unique(route[free]).tolist():
            own, soonest = free & (route == r), np.full(len(cells.x), np.inf)
            heads = np.bincount(cell[own], minlength=len(cells.x)).astype(float)
            np.minimum.at(soonest, cell[own], out_at[own])
            gates = people[k, exits:], first[k, exits:], entry
            _flow(
                cells.links, down.steepest[r], downhill(setup, r), crossed, heads, soonest, *gates
            )
            doorstep = np.flatnonzero(down.leave[r] >= 0)
            np.add.at(people[k], down.leave[r, doorstep], heads[doorstep])
            np.minimum.at(first[k], down.leave[r, doorstep], soonest[doorstep])
            trodden[r] += heads
        if free.any():
            last[k] = out_at[free].max(), walk[free][out_at[free].argmax()]
    first_s = np.where(people > 0, first, 0).sum(0) / np.count_nonzero(people, 0).clip(1)
    passing, ways = people.mean(0), np.ones(len(width), np.int32)
    totals = passing[exits:], width[exits:], ways[exits:]
    own_people, own_width = passing[exits:].copy(), width[exits:].copy()
    search = _Search._make(np.full((5, max(len(cells.x) + 1, len(entry))), -1, np.int32))
    _share_with_neighbours(cells.links, crossed, entry, search, own_people, own_width, *totals)
    return Traffic(plan, passing, width, ways, first_s, trodden, *last.mean(0).tolist())


def _first_routes(setup: Setup, run: Run) -> Ints:
    """The route on which each person sets out."""
    if len(setup.routes.each) == 1:
        return np.zeros(setup.people, np.int16)
    crowd = draw_crowd(setup.scenario, setup.plan, setup.population, run.number)
    chooser = Chooser(setup.plan, setup.routes, setup.population, crowd)
    return chooser.choose(0, crowd.x, crowd.y, run.speed, np.ones(setup.people, bool))


def _walking_times(setup: Setup, speeds: Floats) -> Floats:
    """Seconds to the outside, by route and cell."""
    down, links = descent(setup.plan, setup.routes), lattice(setup.plan).links
    metres = walked(setup.plan, setup.routes)
    times = metres / speeds[LEVEL]
    if setup.plan.flights:
        slopes = gradients(setup.plan, setup.routes)
        for r, speed in enumerate(speeds[slopes.gait] * slopes.run):
            _add_up(links, down.steepest[r], downhill(setup, r), metres[r], speed, times[r])
    return times


@lean_kernel
def _add_up(
    links: Ints, steepest: Ints, order: Ints, distance: Floats, speed: Floats, times: Floats
) -> None:
    for position in range(len(order) - 1, -1, -1):
        cell = order[position]
        if steepest[cell] >= 0:
            below = links[cell, steepest[cell]]
            times[cell] = times[below] + (distance[cell] - distance[below]) / speed[cell]


@lean_kernel
def _flow(
    links: Ints,
    steepest: Ints,
    order: Ints,
    crossed: Crossings,
    heads: Floats,
    soonest: Floats,
    people: Floats,
    first: Floats,
    entry: Ints,
) -> None:
    """Pass each cell's `heads` and `soonest` downhill, and note them at the gates on the way."""
    for cell in order:
        k = steepest[cell]
        if k < 0 or heads[cell] == 0:
            continue
        below = links[cell, k]
        heads[below] += heads[cell]
        soonest[below] = min(soonest[below], soonest[cell])
        link = crossed.first[cell, k]
        while link >= 0:
            gate, link = crossed.gate[link], crossed.following[link]
            people[gate] += heads[cell]
            first[gate] = min(first[gate], soonest[cell])
            entry[gate, 0], entry[gate, 1] = cell, below


@rule
def _narrowest(
    crossed: Crossings, link: int, so_far: int, width: Floats, shut_for: Ints, gate: int
) -> int:
    """The narrowest of `so_far` and the gates on a link; -1 for none, -2 if one is shut."""
    while link >= 0:
        other, link = crossed.gate[link], crossed.following[link]
        if shut_for[other] == gate:
            return -2
        if so_far < 0 or width[other] < width[so_far]:
            so_far = other
    return so_far


@lean_kernel
def _share_with_neighbours(
    links: Ints,
    crossed: Crossings,
    entry: Ints,
    scratch: _Search,
    own_people: Floats,
    own_width: Floats,
    people: Floats,
    width: Floats,
    ways: Ints,
) -> None:
    """Add to each gate those on a short detour round it: a crowd takes both sides of a pillar."""
    shut_for, seen, queue, steps, tightest = scratch
    search, n = 0, len(links)
    for gate in range(len(entry)):
        start, goal, other = entry[gate, 0], entry[gate, 1], gate
        while start >= 0 and other >= 0 and ways[gate] < _MOST_WAYS:
            shut_for[other] = gate
            search += 1
            seen[start], seen[n], queue[0], steps[start] = search, search, start, 0
            tightest[start], head, tail = -1, 0, 1
            while head < tail and seen[goal] != search and steps[queue[head]] < _DETOUR_STEPS:
                a, head = queue[head], head + 1
                for k in range(8):
                    b, link = links[a, k], crossed.first[a, k]
                    other = _narrowest(crossed, link, tightest[a], own_width, shut_for, gate)
                    if seen[b] != search and other != -2:
                        seen[b], steps[b], tightest[b] = search, steps[a] + 1, other
                        queue[tail], tail = b, tail + 1
            if seen[goal] != search:
                break
            other = tightest[goal]
            ways[gate] += 1
            width[gate] += own_width[other] if other >= 0 else WIDEST_M
            people[gate] += own_people[other] if other >= 0 else 0.0
