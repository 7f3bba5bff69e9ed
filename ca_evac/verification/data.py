"""Measurements with real people, and the figures that engineers design with.

Most are reductions of experiments in the Juelich pedestrian data archive (doi:10.34735/ped.da).
"""

from typing import NamedTuple

import numpy as np

from ca_evac.arrays import Floats
from ca_evac.scenario.sketch import Sketch, passage

DESIGN_FLOW = (1.05, 1.33)  # persons/s for each metre of clear width
FRUIN_DOWN, FRUIN_UP = 0.76, 0.57  # m/s along the slope of a stair


def weidmann(density: Floats) -> Floats:
    """Walking speed in m/s at a density in persons/m2."""
    return (1.34 * (1 - np.exp(-1.913 * (1 / density - 1 / 5.4)))).clip(0)


class Bottlenecks(NamedTuple):
    """A series of widths. The waiting areas are assumed, as the sources do not all give them."""

    source: str
    people: int
    length_m: float
    waiting_m: tuple[float, float, float]  # width, depth, and distance from the opening
    flows: dict[float, float]  # persons/s from the first to the last, by width; repeats averaged

    def sketch(self, width_m: float) -> Sketch:
        return passage(width_m, self.length_m, *self.waiting_m)


BOTTLENECKS = (
    Bottlenecks(
        "Seyfried et al. 2009",
        people=60,
        length_m=2.8,
        waiting_m=(4, 4.6, 3),
        flows={0.8: 1.286, 0.9: 1.675, 1.0: 1.9, 1.1: 2.118, 1.2: 2.366},
    ),
    Bottlenecks(
        "Liao et al. 2014 (Hermes)",
        people=349,
        length_m=1.0,
        waiting_m=(15, 7.8, 0),
        flows={2.4: 5.803, 3.0: 6.7, 3.6: 8.435, 4.4: 9.534, 5.0: 11.576},
    ),
    Bottlenecks(
        "Kretz et al. 2006",
        people=90,
        length_m=0.4,
        waiting_m=(4, 8, 0),
        flows={0.5: 1.02, 0.6: 1.124, 0.7: 1.237, 0.8: 1.42, 0.9: 1.583, 1.0: 1.854, 1.2: 2.144},
    ),
)


class Corridor(NamedTuple):
    source: str
    width_m: float
    speeds: dict[float, float]  # m/s by persons/m2


# fmt: off
ONE_WAY = (
    Corridor("Hermes, one way, 1.8 m (Zhang et al. 2011)", 1.8, {
        0.153: 1.354, 0.414: 1.38, 0.633: 1.378, 0.888: 1.275, 1.166: 1.143, 1.389: 1.053,
        1.639: 0.998, 1.859: 0.803, 2.091: 0.628, 2.405: 0.449, 2.618: 0.39, 2.88: 0.328,
        3.089: 0.296, 3.387: 0.291,
    }),
    Corridor("Hermes, one way, 3.0 m (Zhang et al. 2011)", 3.0, {
        0.158: 1.428, 0.389: 1.493, 0.609: 1.431, 0.835: 1.378, 1.125: 1.218, 1.357: 1.187,
        1.62: 1.084, 1.842: 0.949, 2.138: 0.691, 2.408: 0.475, 2.605: 0.408, 2.851: 0.341,
        3.12: 0.249, 3.404: 0.182, 3.589: 0.164, 3.872: 0.135,
    }),
)
RING = Corridor("Hermes, closed ring, 1.8 m", 1.8, {
    0.194: 1.139, 0.37: 1.1, 0.631: 0.998, 0.887: 0.842, 1.113: 0.783, 1.369: 0.652, 1.629: 0.582,
    1.852: 0.524, 2.133: 0.453, 2.359: 0.391, 2.611: 0.367, 2.919: 0.307, 3.101: 0.252,
    3.38: 0.208, 3.616: 0.177, 3.85: 0.156, 4.102: 0.061, 4.325: 0.078, 4.543: 0.043,
})
TWO_WAY = Corridor("Hermes, two ways, 3.6 m (Zhang et al. 2012)", 3.6, {
    0.415: 1.499, 0.61: 1.393, 0.879: 1.216, 1.115: 1.138, 1.381: 0.912, 1.622: 0.849,
    1.873: 0.722, 2.113: 0.632, 2.367: 0.533, 2.643: 0.469, 2.877: 0.446, 3.122: 0.401,
    3.359: 0.393,
})
_FILE_M = 0.5  # a corridor in which nobody can pass; the data are per metre of its length
SINGLE_FILE = Corridor("Juelich single file", _FILE_M, {
    per_m / _FILE_M: speed for per_m, speed in {
        0.37: 1.13, 0.644: 0.929, 0.849: 0.858, 1.143: 0.541, 1.376: 0.353, 1.593: 0.252,
        1.898: 0.155, 2.122: 0.095, 2.357: 0.051,
    }.items()
})

# Liao et al. 2014, by the gap's width: seconds from the first of 348 people to each twelfth.
HERMES_CURVES = {
    3.0: (
        0.0, 3.3, 6.8, 10.6, 14.3, 18.6, 22.5, 26.5, 30.7, 34.9, 38.9, 43.8, 51.8,
    ),
    5.0: (
        0.0, 2.1, 3.9, 5.9, 8.1, 10.0, 11.8, 13.6, 15.7, 17.9, 20.3, 23.2, 29.9,
    ),
}
# fmt: on
