"""The queues, each put down to the door, passage, stair or exit that causes it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ca_evac.analysis.crowding import Crowding, levels_of_service
from ca_evac.analysis.hand import walking_speeds
from ca_evac.analysis.traffic import Place, Traffic, downhill, stairs_at, traffic
from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.engines import Run, Setup
from ca_evac.jit import lean_kernel
from ca_evac.plan import Plan
from ca_evac.plan.crossings import Crossings, crossings
from ca_evac.plan.lattice import lattice, smoothed
from ca_evac.routing.descent import descent

QUEUE_PER_M2 = 1.08  # where Fruin's level E for walkways begins
_LEAST_LOST_S, _LEAST_SHARE = 10.0, 0.01  # of a queue that is worth naming
_REACH_M = 2.0  # before a place, within which lost time is its doing however thin the crowd
_TIE = 0.95  # of two places with about the same load, the first holds people up
_STAIR_SHARE = 0.7  # about what a stair carries, against a door of its width
_STREAM_ROUNDS = 12  # of smoothing, by which a route claims the floor beside its shortest ways
_OPEN_RADIUS_M, _MOST_OPEN = 6.0, 5


@dataclass(frozen=True)
class Queue:
    place: Place
    lost_s: float  # person-seconds in one run
    share: float  # of all the time lost
    peak_density: float  # persons/m2
    level: str  # the worst level of service in it
    area_m2: float  # above QUEUE_PER_M2 at some time


def find_queues(setup: Setup, runs: Sequence[Run], crowding: Crowding) -> list[Queue]:
    """The worst first. A queue belongs to the most loaded place that its crowd reaches up to."""
    plan, flows = setup.plan, traffic(setup, runs, walking_speeds(setup, runs))
    cells, levels = lattice(plan), levels_of_service(plan, crowding.peak_density)
    dense = crowding.peak_density >= QUEUE_PER_M2
    cause = _causes(setup, flows, dense)
    total = float(crowding.lost_s.sum(dtype=float))
    least = max(_LEAST_LOST_S, _LEAST_SHARE * total)
    lost = np.bincount(cause + 1, crowding.lost_s)[1:]
    parts = [(flows.place(int(k)), cause == k) for k in np.flatnonzero(lost >= least)]
    parts += _in_the_open(plan, crowding, dense & (cause < 0))
    queues = [
        Queue(
            place=place,
            lost_s=(seconds := float(crowding.lost_s[part].sum(dtype=float))),
            share=seconds / max(total, least),
            peak_density=float(crowding.peak_density[part].max()),
            level="ABCDEF"[levels[part].max()],
            area_m2=float(cells.area_m2[part & dense].sum()),
        )
        for place, part in parts
    ]
    return sorted((q for q in queues if q.area_m2 and q.lost_s >= least), key=lambda q: -q.lost_s)


def _causes(setup: Setup, flows: Traffic, dense: Mask) -> Ints:
    """For each cell a place or -1, along the route that most people take there."""
    plan, cells, down = setup.plan, lattice(setup.plan), descent(setup.plan, setup.routes)
    stairs, route = stairs_at(plan), np.zeros(len(dense), int)
    if len(flows.trodden) > 1:
        route = np.argmax([smoothed(cells, each, _STREAM_ROUNDS) for each in flows.trodden], 0)
    on_stair = np.array([stair is not None for stair in stairs])
    load = flows.people / np.where(on_stair, _STAIR_SHARE * flows.width_m, flows.width_m)
    causes = down.leave.astype(np.int32)
    for r in np.unique(route).tolist():
        way = cells.links, down.steepest[r], down.distance[r], downhill(setup, r)
        since = down.distance[r].copy()  # the distance at which each cell's cause lies
        _blame(*way, crossings(plan), len(plan.exits), load, dense, causes[r], since)
    first_of: dict[Place, int] = {}
    merged = [first_of.setdefault(stair, k) if stair else k for k, stair in enumerate(stairs)]
    return np.array([*merged, -1])[causes[route, np.arange(len(route))]]


def _in_the_open(plan: Plan, crowding: Crowding, left: Mask) -> Iterator[tuple[Place, Mask]]:
    """Crowds that no narrow place explains, as at a bend or where streams meet."""
    cells = lattice(plan)
    for _ in range(_MOST_OPEN):
        if not left.any():
            return
        worst = np.where(left, crowding.lost_s, -1).argmax()
        at = float(cells.x[worst]), float(cells.y[worst])
        part = left & (np.hypot(cells.x - at[0], cells.y - at[1]) < _OPEN_RADIUS_M)
        left = left & ~part
        yield Place("floor", at, None, f"the crowded floor near {plan.describe(at)}"), part


@lean_kernel
def _blame(
    links: Ints,
    steepest: Ints,
    distance: Floats,
    order: Ints,
    crossed: Crossings,
    exits: int,
    load: Floats,
    dense: Mask,
    cause: Ints,
    since: Floats,
) -> None:
    """Carry each place's number uphill, for as long as the crowd before it is unbroken."""
    for position in range(len(order) - 1, -1, -1):
        cell = order[position]
        k = steepest[cell]
        if k < 0:
            continue
        below = links[cell, k]
        if dense[below] or distance[below] - since[below] < _REACH_M:
            cause[cell], since[cell] = cause[below], since[below]
        link = crossed.first[cell, k]
        while link >= 0:
            place, link = exits + crossed.gate[link], crossed.following[link]
            if cause[cell] < 0 or load[place] > _TIE * load[cause[cell]]:
                cause[cell], since[cell] = place, distance[cell]
