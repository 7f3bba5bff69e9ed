"""A stair between floors, drawn as a picture of its own with the flights laid flat."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from ca_evac.arrays import Floats
from ca_evac.plan.ink import Ink, moved
from ca_evac.plan.levels import Flight
from ca_evac.plan.parts import Gates
from ca_evac.plan.picture import FLOOR, WALL, Drawing, Frame
from ca_evac.scenario import Stair
from ca_evac.scenario.stairs import SLOPE_DEGREES

_PIXEL_M = 0.025
_RIM_M = 0.4
_WELL_M = 0.2  # between the flights of a dog-leg


@dataclass(frozen=True, eq=False)
class Stairwell:
    drawing: Drawing
    flights: list[Flight]
    mouths: list[Floats]  # a line for each end of the stair, with the first point on one's left

    def gates(self, found: Gates) -> Gates:
        """One across each flight, which sets its capacity, and those `found` that are narrower."""
        ends = []
        for flight in self.flights:
            middle = flight.outline.centroid.coords[0]
            across = np.array(flight.down)[::-1] * [-1, 1]
            width = np.ptp(shapely.get_coordinates(flight.outline) @ across)
            ends.append((middle + np.outer([-0.5, 0.5], across) * width).ravel())
        least = min(math.dist(chord[:2], chord[2:]) for chord in ends)
        chords = np.vstack([*ends, found.ends[found.width_m < least - 0.1]]).astype(np.float32)
        return Gates(
            chords, np.hypot(*(chords[:, 2:] - chords[:, :2]).T), np.ones(len(chords), bool)
        )


def draw_stairwell(stair: Stair, openings: Sequence[float]) -> Stairwell:
    """`openings` are the clear widths of the stair's ends on their floors."""
    widths = openings if stair.kind == "split" else [stair.width or min(openings)] * 2
    mouths = np.minimum(openings, widths)
    half = stair.rise / math.sin(math.radians(SLOPE_DEGREES)) / 2
    w = widths[0]
    depth = stair.landing if stair.landing is not None else w * (stair.kind != "straight")
    # Flights run from the landing to an end: each is given by the end's middle and the way there.
    if stair.kind == "straight":
        landing = (0.0, 0.0, w, depth)
        arms = [((w / 2, depth + half), (0, 1)), ((w / 2, -half), (0, -1))]
    elif stair.kind == "dog-leg":
        landing = (0, -max(depth, 0.6), 2 * w + _WELL_M, 0)
        arms = [((w / 2, half), (0, 1)), ((1.5 * w + _WELL_M, half), (0, 1))]
    else:
        assert stair.branch
        trunk = int(stair.branch.floor == stair.top.floor)
        w, depth = widths[trunk], max(stair.landing or 0, widths[1 - trunk], widths[2])
        landing = (0, -depth, w, 0)
        arms = [((-half, -depth / 2), (-1, 0)), ((w + half, -depth / 2), (1, 0))]
        arms.insert(trunk, ((w / 2, half), (0, 1)))
    ends, ways = np.array(arms, float).transpose(1, 0, 2)
    lefts = ways[:, ::-1] * [-1, 1]
    boxes = [
        shapely.LineString([end, end - way * half]).buffer(width / 2, cap_style="flat")
        for end, way, width in zip(ends, ways, widths, strict=True)
    ]
    floor = shapely.union_all([shapely.box(*landing), *boxes])
    shift = _RIM_M - np.array(floor.bounds[:2])
    return Stairwell(
        drawing=_drawn(moved(floor, shift)),
        flights=[
            Flight(stair.name, moved(box, shift), tuple(way * (-1 if rising else 1)), run=1.0)
            for box, way, rising in zip(boxes, ways, stair.descends, strict=True)
        ],
        mouths=[
            end + 0.05 * way + shift + np.outer([0.5, -0.5], left) * mouth
            for end, way, left, mouth in zip(ends, ways, lefts, mouths, strict=True)
        ],
    )


@lru_cache(maxsize=16)
def _drawn(floor: shapely.Geometry) -> Drawing:
    columns, rows = (round((side + _RIM_M) / _PIXEL_M) for side in floor.bounds[2:])
    ink = Ink(np.full((rows, columns), WALL, np.uint8), _PIXEL_M, (0.0, 0.0), _PIXEL_M)
    ink.roles[ink.pixels_in(floor)] = FLOOR
    roles = ink.roles.astype(np.uint8)
    shade = np.where(roles == WALL, 0, 255).astype(np.uint8)
    return Drawing(
        frame=Frame(_PIXEL_M, *roles.shape[::-1]),
        roles=roles,
        cleaned=np.zeros(roles.shape, bool),
        pixel_m=_PIXEL_M,
        origin_m=(0.0, 0.0),
        preview=np.dstack([shade] * 3),
        unused_colours=(),
        sha256="",
    )
