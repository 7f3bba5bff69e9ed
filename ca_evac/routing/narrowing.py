"""What hazards leave of each gate and exit."""

import numpy as np

from ca_evac.arrays import Floats
from ca_evac.plan import Plan
from ca_evac.plan.slopes import gate_widths
from ca_evac.routing.routes import Routes

_NARROWEST_M = 0.5
_SAMPLES = 24


def open_widths(plan: Plan, routes: Routes) -> Floats:
    """By route: `gate_widths`, less the part of each that is closed."""

    def build() -> Floats:
        whole = gate_widths(plan)
        widths = np.tile(whole, (len(routes.each), 1))
        if not plan.hazards:
            return widths
        ends = np.reshape(plan.gates.ends, (-1, 2, 2))
        along = plan.pixel(*np.linspace(ends[:, 0], ends[:, 1], _SAMPLES).T)
        painted = plan.exit_pixels
        exit_ = plan.exit_at.flat[painted]
        all_of = np.append(plan.walkable[along].sum(1), np.bincount(exit_))
        for route, field, width in zip(routes.each, routes.distance, widths, strict=True):
            if route.threat:
                closed = np.append(
                    (plan.walkable[along] & np.isinf(field[along])).sum(1),
                    np.bincount(exit_, np.isinf(field.flat[painted])),
                )
                width *= 1 - closed / all_of.clip(1)
        return np.maximum(widths, whole.clip(max=_NARROWEST_M))

    return plan.memo((open_widths, routes.each), build)
