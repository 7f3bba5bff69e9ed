"""The longest walk to an exit."""

from dataclasses import dataclass

import numpy as np

from ca_evac.arrays import Floats
from ca_evac.plan import Plan
from ca_evac.plan.lattice import lattice
from ca_evac.routing import Routes
from ca_evac.routing.descent import descent


@dataclass(frozen=True, eq=False)
class Walk:
    length_m: float
    x: Floats  # the way, from its start to the exit
    y: Floats


def longest_walk(plan: Plan, routes: Routes) -> Walk | None:
    """From the floor that is farthest from its nearest exit; None if no floor reaches one."""
    if not plan.exits:
        return None
    cells, down = lattice(plan), descent(plan, routes)
    distance = np.nan_to_num(down.distance[0], posinf=-1)
    way = [int(distance.argmax())]
    if distance[way[0]] < 0:
        return None
    while (link := down.steepest[0, way[-1]]) >= 0:
        way.append(cells.links[way[-1], link])
    return Walk(float(distance[way[0]]), cells.x[way], cells.y[way])
