"""A drawing as a surface that corrections are painted on, and their shapes in metres."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import shapely

from ca_evac.arrays import XY, Floats, Ints, Mask
from ca_evac.plan.picture import WALL, Drawing, Frame
from ca_evac.scenario import Shape

Pixels = tuple[Ints, Ints]  # rows, columns


@dataclass(eq=False)
class Ink:
    """Roles at a resolution fine enough to paint on. Row 0 is the bottom row."""

    roles: Ints
    pixel_m: float
    origin_m: XY
    grain_m: float  # the drawing's own pixel

    @classmethod
    def of(cls, drawing: Drawing, coarsest_m: float) -> "Ink":
        times = math.ceil(drawing.pixel_m / coarsest_m - 1e-6)
        roles = (
            drawing.roles.repeat(times, 1).repeat(times, 0) if times > 1 else drawing.roles.copy()
        )
        return cls(roles, drawing.pixel_m / times, drawing.origin_m, drawing.pixel_m)

    def refined(self, pixels: Pixels) -> Pixels:
        """The pixels that some of the drawing's have been divided into."""
        times = round(self.grain_m / self.pixel_m)
        up, right = np.divmod(np.arange(times**2), times)
        rows, columns = np.add.outer(pixels[0] * times, up), np.add.outer(pixels[1] * times, right)
        return rows.ravel(), columns.ravel()

    def on_raster(self, pixels: Pixels, shape: tuple[int, ...], pitch: float) -> Pixels:
        """The pixels of the plan's raster on which some pixels fall."""
        rows, columns = (
            (((index + 0.5) * self.pixel_m + origin) // pitch).astype(int).clip(0, most - 1)
            for index, origin, most in zip(pixels, self.origin_m[::-1], shape, strict=True)
        )
        return rows, columns

    def centres(self, pixels: Pixels) -> Floats:
        """The pixels' centres in metres, one a row."""
        return (np.column_stack(pixels[::-1]) + 0.5) * self.pixel_m + self.origin_m

    def roles_at(self, points: Floats) -> Ints:
        """The role under each point (last axis x, y); off the picture is wall."""
        index = np.floor((points - self.origin_m) / self.pixel_m).astype(np.int64)
        return self.roles_of((index[..., 1], index[..., 0]))

    def roles_of(self, pixels: Pixels) -> Ints:
        (row, column), (rows, columns) = pixels, self.roles.shape
        inside: Mask = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
        return np.where(inside, self.roles[row * inside, column * inside], WALL)

    def pixels_in(self, outline: shapely.Geometry) -> Pixels:
        """The pixels whose centres lie in an outline."""
        low, high = (np.reshape(outline.bounds, (2, 2)) - self.origin_m) / self.pixel_m
        c0, r0 = np.clip(np.floor(low), 0, self.roles.shape[::-1]).astype(int)
        c1, r1 = np.clip(np.ceil(high), 0, self.roles.shape[::-1]).astype(int)
        # The nudge settles centres that lie on the outline: one side has them, the other not.
        x = (np.arange(c0, c1) + 0.5001) * self.pixel_m + self.origin_m[0]
        y = (np.arange(r0, r1) + 0.5002) * self.pixel_m + self.origin_m[1]
        shapely.prepare(outline)
        rows, columns = np.nonzero(shapely.contains_xy(outline, x[None, :], y[:, None]))
        return rows + r0, columns + c0

    def pixels_under(self, outline: shapely.Geometry) -> Pixels:
        """As `pixels_in`, with every pixel on the rim of an outline too thin to hold a centre."""
        inside = self.pixels_in(outline)
        fat = outline.buffer(-0.75 * self.pixel_m).buffer(2 * self.pixel_m, join_style="mitre")
        thin = outline.difference(fat)
        if thin.is_empty:
            return inside
        return merged([inside, self.pixels_in(thin.buffer(0.75 * self.pixel_m))])


def merged(parts: Iterable[Pixels]) -> Pixels:
    rows, columns = np.concatenate([np.zeros((2, 0), int), *parts], axis=1)
    return rows, columns


def moved(shape: shapely.Geometry, offset: Floats | XY) -> shapely.Geometry:
    return shapely.transform(shape, lambda points: points + offset)


def in_metres(numbers: object, units: str, frame: Frame) -> Floats:
    """Coordinates from a scenario as points in metres, one a row."""
    points = np.reshape(np.array(numbers, float), (-1, 2))
    return points if units == "m" else np.array([frame.to_metres(*point) for point in points])


def strip(ends: Floats, thickness_m: float) -> shapely.Geometry:
    """The rectangle along a line."""
    line = shapely.LineString(ends)
    return line.buffer(thickness_m / 2, cap_style="flat" if line.length else "square")


def outline_of(shape: Shape, frame: Frame, thickness_m: float = 0.1) -> shapely.Geometry:
    """A shape in metres. `thickness_m` is for a line that states none."""
    if shape.circle:
        centre = in_metres(shape.circle[:2], shape.units, frame)[0]
        return shapely.Point(centre).buffer(
            shape.circle[2] * (1 if shape.units == "m" else frame.scale)
        )
    points = in_metres(shape.line or shape.rect or shape.polygon, shape.units, frame)
    if shape.line:
        return strip(points, shape.thickness or thickness_m)
    if shape.rect:
        return shapely.make_valid(shapely.box(*points.min(0), *points.max(0)))
    return shapely.make_valid(shapely.Polygon(points))
