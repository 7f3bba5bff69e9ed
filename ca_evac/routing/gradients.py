"""Whether a route climbs or descends at each cell."""

from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.plan import Plan
from ca_evac.plan.lattice import STEP_X, STEP_Y, lattice
from ca_evac.plan.slopes import flights_under
from ca_evac.routing.descent import descent
from ca_evac.routing.routes import Routes

LEVEL, DOWN, UP = range(3)  # the columns of a person's gait


class Gradients(NamedTuple):
    gait: Ints  # by route and cell: LEVEL, DOWN or UP
    run: Floats  # by cell: metres on the plan for each metre walked


def gradients(plan: Plan, routes: Routes, placement: int = 0) -> Gradients:
    def build() -> Gradients:
        cells, steepest = lattice(plan, placement), descent(plan, routes, placement).steepest
        flight = flights_under(plan, cells.x, cells.y)
        run = np.array([*(each.run for each in plan.flights), 1], np.float32)[flight]
        gait, on = np.zeros(steepest.shape, np.uint8), np.flatnonzero(flight >= 0)
        for k in np.unique(flight[on]):
            # The whole flight is taken one way, whatever single steps across it may do.
            own, (dx, dy) = on[flight[on] == k], plan.flights[k].down
            link = steepest[:, own]
            along = (np.take(STEP_X, link) * dx + np.take(STEP_Y, link) * dy) * (link >= 0)
            mostly = along.mean(1, keepdims=True)
            gait[:, own] = np.where(np.where(abs(along) > 0.5, along, mostly) >= 0, DOWN, UP)
        return Gradients(gait, run)

    return plan.memo((gradients, routes.each, placement), build)
