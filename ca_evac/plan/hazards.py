"""Fires and blocked areas on the plan, and how far they have spread at a time."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
import shapely
from PIL import Image, ImageDraw

from ca_evac.arrays import Floats
from ca_evac.plan.ink import in_metres, moved, outline_of
from ca_evac.plan.picture import Frame
from ca_evac.scenario import Hazard as Settings

_THINNEST_M = 0.01  # so that a shape without area is still somewhere


@dataclass(frozen=True, eq=False)
class Hazard:
    """It spreads as the crow flies, through walls, and keeps to its own floor."""

    name: str
    seed: shapely.Geometry  # its outline when it starts
    floor: shapely.Geometry
    start: float
    growth: float
    path: Floats  # shifts of the seed, from none onward
    speed: float
    safe_distance: float

    @classmethod
    def placed(
        cls, given: Settings, name: str, frame: Frame, box_m: tuple[float, float, float, float]
    ) -> "Hazard":
        own = outline_of(given, frame).buffer(_THINNEST_M, quad_segs=1)
        centre = np.array(own.centroid.coords[0])
        path = np.vstack([centre, *(in_metres(p, given.units, frame) for p in given.path)])
        return cls(
            name=given.name or name,
            seed=moved(own, box_m[:2]),
            floor=shapely.box(*box_m),
            start=given.start,
            growth=given.growth,
            path=path - centre,
            speed=given.speed or 0.0,
            safe_distance=given.safe_distance,
        )

    @property
    def _along_m(self) -> Floats:
        return np.append(0, np.hypot(*np.diff(self.path, axis=0).T).cumsum())

    def outline(self, time: float, margin_m: float = 0.0) -> shapely.Geometry:
        """All that it has reached, and `margin_m` more. Empty before it starts."""
        if time < self.start:
            return shapely.Polygon()
        age, reached = time - self.start, self.seed
        if self.speed and age:
            along = self._along_m
            now = [np.interp(self.speed * age, along, axis) for axis in self.path.T]
            reached = _swept(self.seed, np.vstack([self.path[along < self.speed * age], now]))
        return reached.buffer(self.growth * age + margin_m).intersection(self.floor)

    def milestones(self, least_m: float, part: float, until: float) -> list[float]:
        """From its start to its end: times between which its front advances by `least_m`, or by
        `part` of its way so far if that is more."""
        travel = self._along_m[-1] / self.speed if self.speed else 0.0
        corners = shapely.points(shapely.get_coordinates(self.floor))
        filling = shapely.distance(self.seed, corners).max() / self.growth if self.growth else 0.0
        end, ages, way = min(filling or travel, max(until - self.start, 0)), [0.0], 0.0
        while ages[-1] < end:
            step, moving = max(least_m, part * way), ages[-1] < travel
            age = ages[-1] + step / (self.growth + self.speed * moving)
            ages.append(min(age, travel if moving else math.inf, end))
            way += step
        return [self.start + age for age in ages]


def _swept(seed: shapely.Geometry, shifts: Floats) -> shapely.Geometry:
    """What a shape's convex hull passes over."""
    points = shapely.get_coordinates(seed.convex_hull)
    legs = [np.vstack([points + a, points + b]) for a, b in itertools.pairwise(shifts)]
    return shapely.union_all(shapely.convex_hull(shapely.multipoints(np.array(legs))))


def paint(raster: np.ndarray, pitch: float, outline: shapely.Geometry, value: float) -> None:
    """Set the pixels that an outline covers."""
    for part in shapely.get_parts(outline):
        if not part.area:
            continue
        low, high = (np.reshape(part.bounds, (2, 2)) / pitch).astype(int).clip(0)
        window = raster[low[1] : high[1] + 1, low[0] : high[0] + 1]
        mask = Image.new("1", window.shape[::-1])
        for k, ring in enumerate(shapely.get_rings(part)):
            points = shapely.get_coordinates(ring) / pitch - low
            ImageDraw.Draw(mask).polygon(points.ravel().tolist(), fill=int(k == 0))
        window[np.asarray(mask)] = value
