"""The SFPE's hydraulic method and Togawa's formula, on the routes that people set out on.

Both give T = (the first person's free time to the outside) + people / capacity at the place where
that is greatest, and never less than the last person's free time to the outside.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ca_evac.analysis.traffic import Place, Traffic, stairs_at, traffic
from ca_evac.arrays import Floats
from ca_evac.crowd import draw_crowd
from ca_evac.engines import Run, Setup

SFPE_SPEED = 1.40 * (1 - 0.266 * 0.54)  # m/s, on the level and unhindered
SFPE_FLOW, TOGAWA_FLOW = 1.30, 1.3  # persons/(m s), of effective and of clear width
SFPE_STAIR_SPEED, SFPE_STAIR_FLOW = 1.08 * (1 - 0.266 * 0.54), 1.01  # 178 mm by 279 mm steps
DOOR_LAYER_M, CORRIDOR_LAYER_M = 0.15, 0.20  # unused on each side
_LEAST_EFFECTIVE_M = 0.2
_NARROW_M = 0.6
_FEW, _CLOSE = 5, 0.85


@dataclass(frozen=True)
class Estimate:
    """One method's result, with the terms of its slowest queue."""

    time_s: float
    controlled_by: str  # "queue", or "walk" if the last person needs longer than any queue
    place: Place
    people: float
    capacity_per_s: float
    first_s: float


@dataclass(frozen=True)
class HandCalculation:
    """The estimates are None if someone has no way out."""

    sfpe: Estimate | None
    togawa: Estimate | None
    speed_m_s: float
    last_walk_m: float
    last_walk_s: float  # with that person's wait before starting
    beyond: tuple[str, ...]  # where this scenario is beyond the methods


def walking_speeds(setup: Setup, runs: Sequence[Run]) -> Floats:
    """On the level, down and up: the SFPE's, or the crowd's mean if that is slower."""
    speed = runs[0].speed[:, None].astype(float)
    if setup.plan.flights:
        speed = (
            speed * draw_crowd(setup.scenario, setup.plan, setup.population, runs[0].number).gait
        )
    return np.minimum((SFPE_SPEED, SFPE_STAIR_SPEED, SFPE_STAIR_SPEED), speed.mean(0))


def hand_calculation(setup: Setup, runs: Sequence[Run]) -> HandCalculation:
    """For the crowds that started these runs. Nothing that was simulated is used."""
    plan, speeds = setup.plan, walking_speeds(setup, runs)
    flows = traffic(setup, runs, speeds)
    walk = float(speeds[0]), flows.farthest_m, flows.last_s
    leaving = flows.people[: len(setup.plan.exits)].sum()
    if leaving < setup.people - 1e-6 or any(run.ending == "trapped" for run in runs):
        return HandCalculation(None, None, *walk, ("Some people have no way out.",))
    door = np.append(np.ones(len(setup.plan.exits), bool), setup.plan.gates.throat)
    stair = np.array([place is not None for place in stairs_at(plan)])
    layers = 2 * flows.ways * np.where(door | stair, DOOR_LAYER_M, CORRIDOR_LAYER_M)
    effective = np.maximum(flows.width_m - layers, _LEAST_EFFECTIVE_M * flows.ways)
    limit = np.full(len(door), np.inf)
    limit[: len(plan.exits)] = [exit_.flow_limit or np.inf for exit_ in plan.exits]
    sfpe, togawa = (
        _estimate(flows, np.minimum(np.where(stair, SFPE_STAIR_FLOW, flow) * width, limit))
        for flow, width in ((SFPE_FLOW, effective), (TOGAWA_FLOW, flows.width_m))
    )
    return HandCalculation(sfpe, togawa, *walk, tuple(_beyond(setup, runs[0], sfpe, flows)))


def _estimate(flows: Traffic, capacity: Floats) -> Estimate:
    times = flows.first_s + flows.people / capacity
    queues = flows.people > 1
    k = int(np.where(queues, times, 0).argmax() if queues.any() else flows.people.argmax())
    queue_s = float(times[k] * queues[k])
    return Estimate(
        time_s=max(queue_s, flows.last_s),
        controlled_by="queue" if queue_s > flows.last_s else "walk",
        place=flows.place(k),
        people=float(flows.people[k]),
        capacity_per_s=float(capacity[k]),
        first_s=float(flows.first_s[k]),
    )


def _beyond(setup: Setup, run: Run, sfpe: Estimate, flows: Traffic) -> Iterator[str]:
    queue_s = sfpe.first_s + sfpe.people / sfpe.capacity_per_s
    if any(cohort.quickest for cohort in setup.population.cohorts):
        yield "People may change their exit on the way, and the methods keep them to their first."
    if any(exit_.closes_at for exit_ in setup.plan.exits):
        yield "An exit closes on the way, and the methods leave it open, which is too quick."
    if any(floor.hazards for floor in setup.scenario.storeys.values()):
        yield "The methods do not see a hazard that appears, grows or moves, which is too quick."
    if setup.scenario.behaviour.thinks:
        yield "The methods know nothing of the behaviours that are switched on."
    if np.ptp(run.start_time) > 0:
        yield "People start at different times, and the methods see only the first and the last."
    elif sfpe.people > _FEW and min(both := (queue_s, flows.last_s)) > _CLOSE * max(both):
        yield "The queue and the longest walk take about as long; together they can take longer."
    if run.speed.mean() > 1.5 * SFPE_SPEED:
        yield "These people run, and the methods are for people who walk."
    if sfpe.controlled_by == "queue" and sfpe.place.kind == "gaps":
        yield "Obstacles divide the controlling way, and its gaps are taken to be used evenly."
    elif sfpe.controlled_by == "queue" and (sfpe.place.width_m or np.inf) < _NARROW_M:
        yield f"Under {_NARROW_M} m, as at {sfpe.place.text}, flow does not follow width."
