"""Where the flights of stairs are, and what they do to the width of a gate."""

import numpy as np
import shapely

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.plan.model import Plan

STAIR_EDGES_M = 0.3  # of a stair's width go unused (SFPE: 0.15 m on each side)


def flight_at(plan: Plan) -> Ints:
    """For each pixel the index into `plan.flights`, or -1. One pixel, if there are no flights."""

    def build() -> Ints:
        index = np.full(plan.ground.shape if plan.flights else (1, 1), -1, np.int16)
        for k, flight in enumerate(plan.flights):
            window, inside = pixels_in(plan, flight.outline)
            index[window][inside] = k
        return index

    return plan.memo(flight_at, build)


def on_stairs(plan: Plan) -> Mask:
    """The pixels of flights, and of the landings between floors. One, if there are no flights."""

    def build() -> Mask:
        inside = flight_at(plan) >= 0
        for sheet in plan.sheets:
            if sheet.stair:
                inside[plan.window(sheet)] = True
        return inside

    return plan.memo(on_stairs, build)


def pixels_in(plan: Plan, outline: shapely.Geometry) -> tuple[tuple[slice, slice], np.ndarray]:
    """A window of the raster, and which of its pixels have their centres in the outline."""
    (r0, r1), (c0, c1) = plan.pixel(*np.reshape(outline.bounds, (2, 2)).T)
    y, x = (np.mgrid[r0 : r1 + 1, c0 : c1 + 1] + 0.5) * plan.pitch
    return np.s_[r0 : r1 + 1, c0 : c1 + 1], shapely.contains_xy(outline, x, y)


def flights_under(plan: Plan, x: Floats, y: Floats) -> Ints:
    return flight_at(plan)[plan.pixel(x, y)] if plan.flights else np.full(len(x), -1, np.int16)


def gate_widths(plan: Plan) -> Floats:
    """The width that carries people, of each gate and then of each exit."""
    on_stair = flights_under(plan, *plan.gates.middles.T) >= 0
    gates = np.maximum(plan.gates.width_m - STAIR_EDGES_M * on_stair, 0.35)
    return np.append(gates, [exit_.width_m for exit_ in plan.exits])
