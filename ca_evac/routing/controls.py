"""The narrowest place on the way out from each cell, which is where its people will queue."""

from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats, Ints
from ca_evac.jit import lean_kernel
from ca_evac.plan import Plan
from ca_evac.plan.crossings import Crossings, crossings
from ca_evac.plan.lattice import lattice
from ca_evac.plan.slopes import gate_widths
from ca_evac.routing.descent import Descent, descent
from ca_evac.routing.routes import Routes

USUAL_FLOW = 1.2  # persons/(m s), as people judge a queue
_CLEARLY_NARROWER = 0.9


class Controls(NamedTuple):
    gate: Ints  # by route and cell: an index into `flow`
    beyond_m: Floats  # likewise: from that gate to the exit
    flow: Floats  # persons/s


def controls(plan: Plan, routes: Routes, placement: int) -> Controls:
    def build() -> Controls:
        down, flow = descent(plan, routes, placement), USUAL_FLOW * gate_widths(plan)
        exits = flow[len(plan.gates.width_m) :]
        np.minimum(exits, [exit_.flow_limit or np.inf for exit_ in plan.exits], out=exits)
        shape = down.leave.shape
        found = Controls(np.zeros(shape, np.int32), np.zeros(shape, np.float32), flow)
        links, order = lattice(plan, placement).links, np.argsort(down.distance[:, :-1])
        _trace(links, down, crossings(plan, placement), order, len(flow) - len(exits), found)
        used, gate = np.unique(found.gate, return_inverse=True)
        return Controls(gate.reshape(found.gate.shape).astype(np.int32), found.beyond_m, flow[used])

    return plan.memo((controls, routes.each, placement), build)


def narrowest_ahead(plan: Plan, routes: Routes, placement: int) -> Floats:
    """By route and cell: the width in metres of the narrowest place on the way out."""
    found = controls(plan, routes, placement)
    return found.flow[found.gate] / USUAL_FLOW


@lean_kernel
def _trace(
    links: Ints, down: Descent, crossed: Crossings, order: Ints, first_exit: int, found: Controls
) -> None:
    """From the exits back: a cell has the gate of the next, unless it passes a narrower one."""
    for route in range(len(order)):
        for cell in order[route]:
            link = down.steepest[route, cell]
            if link < 0:
                found.gate[route, cell] = first_exit + max(down.leave[route, cell], 0)
                continue
            following = links[cell, link]
            gate, beyond = found.gate[route, following], found.beyond_m[route, following]
            chain = crossed.first[cell, link]
            while chain >= 0:
                if found.flow[crossed.gate[chain]] < _CLEARLY_NARROWER * found.flow[gate]:
                    gate, beyond = crossed.gate[chain], down.distance[route, following]
                chain = crossed.following[chain]
            found.gate[route, cell], found.beyond_m[route, cell] = gate, beyond
