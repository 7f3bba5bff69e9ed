"""Exits drawn as lines: fitted into a doorway, or cut through a wall."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy import ndimage

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.plan.ink import Ink, Pixels, merged, strip
from ca_evac.plan.picture import EXIT, FLOOR, WALL

NARROWEST_M = 0.45  # of a gap that counts as a doorway
THICKEST_WALL_M = 1.0
REVEAL_M = 0.15  # the depth over which a doorway's width is measured
_AIM_M = 0.2  # how far beside a doorway its line may be drawn
_JAMB_M = 1.0  # how far short of the jambs it may end
_DOOR_AIM_M = 0.6  # how far from the middle of a drawn door its line may be
_JUTTING_M = 0.3  # what stands further out from a wall is no part of it
_PARALLEL = 0.85  # the cosine of the angle between them


@dataclass(frozen=True, eq=False)
class Line:
    """A line with points along it, twice as dense as the ink's pixels."""

    ends: Floats
    step_m: float

    @classmethod
    def through(cls, ink: Ink, pixels: Pixels) -> "Line":
        """The long axis of some pixels."""
        points = ink.centres(pixels)
        middle = points.mean(0)
        axis = np.linalg.eigh((points - middle).T @ (points - middle))[1][:, 1]
        along = (points - middle) @ axis
        reach = [along.min() - ink.pixel_m / 2, along.max() + ink.pixel_m / 2]
        return cls(middle + np.outer(reach, axis), ink.pixel_m / 2)

    @property
    def length(self) -> float:
        return float(np.hypot(*(self.ends[1] - self.ends[0])))

    @property
    def along(self) -> Floats:
        return (self.ends[1] - self.ends[0]) / self.length

    @property
    def normal(self) -> Floats:
        """Points to the left of the line."""
        return np.array([-self.along[1], self.along[0]])

    @property
    def points(self) -> Floats:
        offsets = np.arange(self.step_m / 2, self.length, self.step_m)
        return self.ends[0] + offsets[:, None] * self.along

    def nearest(self, points: Floats) -> Ints:
        """For each of some points, the index of the line's own point that it lies beside."""
        along = (points - self.ends[0]) @ self.along
        return (along / self.step_m).astype(int).clip(0, len(self.points) - 1)

    def beside(self, low_m: float, high_m: float) -> Floats:
        """For each point, a row of points across the line."""
        across = np.linspace(low_m, high_m, int(abs(high_m - low_m) / self.step_m) + 1)
        return self.points[:, None, :] + across[None, :, None] * self.normal


def draw_exit(ink: Ink, ends: Floats, doors: list[Pixels]) -> tuple[Pixels, bool]:
    """Paint an exit along a line. Returns its pixels, and whether it had to cut through a wall.

    A line over some of the shut `doors` opens those, and nothing else.
    """
    drawn = []
    for door in doors:
        if (part := _part_under(Line.through(ink, door), ends)) is not None:
            drawn.append(_open_door(ink, door, Line(part, ink.pixel_m / 2)))
    if not drawn:
        return _draw_line(ink, ends)
    return merged(pixels for pixels, _ in drawn), any(cut for _, cut in drawn)


def back_to_wall(ink: Ink, paint: Pixels) -> Pixels:
    """Thin exit paint just before a wall, with the crack between them, where nobody fits."""
    line = Line.through(ink, paint)
    half = len(paint[0]) * ink.pixel_m**2 / line.length / 2
    if half > _AIM_M or line.length < NARROWEST_M:
        return paint
    reach = half + _AIM_M + ink.pixel_m
    for side in (-1, 1):
        roles = ink.roles_at(line.beside(0, side * reach))
        walled = np.logical_or.accumulate(roles == WALL, 1)
        if walled[:, -1].mean() >= 0.9 and ((roles == FLOOR) & ~walled).any(1).mean() >= 0.2:
            rows, columns = ink.pixels_in(strip(line.ends + side * reach / 2 * line.normal, reach))
            centres = ink.centres((rows, columns))
            steps = ndimage.maximum_filter1d(walled.argmax(1), 13)[line.nearest(centres)]
            crack = np.abs((centres - line.ends[0]) @ line.normal) <= steps * line.step_m
            crack &= ink.roles[rows, columns] != WALL
            crack &= ink.roles[rows, columns] != EXIT
            ink.roles[rows[crack], columns[crack]] = EXIT
            return merged([paint, (rows[crack], columns[crack])])
    return paint


def _part_under(door: Line, ends: Floats) -> Floats | None:
    """The stretch of a door that a line runs along, if a person would fit through it."""
    line = Line(ends, door.step_m)
    low, high = np.sort((ends - door.ends[0]) @ door.along).clip(0, door.length)
    part = door.ends[0] + np.outer([low, high], door.along)
    near = abs((part.mean(0) - ends[0]) @ line.normal) <= _DOOR_AIM_M
    parallel = abs(line.along @ door.along) >= _PARALLEL
    return part if near and parallel and high - low >= NARROWEST_M else None


def _open_door(ink: Ink, door: Pixels, part: Line) -> tuple[Pixels, bool]:
    along = (ink.centres(door) - part.ends[0]) @ part.along
    under = (along >= 0) & (along <= part.length)
    opened = door[0][under], door[1][under]
    ink.roles[opened] = FLOOR
    pixels, cut_through = _draw_line(ink, part.ends)
    left = ink.roles[opened] == FLOOR
    rest = opened[0][left], opened[1][left]
    ink.roles[rest] = EXIT
    return merged([pixels, rest]), cut_through


def _draw_line(ink: Ink, ends: Floats) -> tuple[Pixels, bool]:
    line = Line(ends, ink.pixel_m / 2)
    thickness = max(0.1, 2 * ink.pixel_m)
    clear = (ink.roles_at(line.beside(-_AIM_M, _AIM_M)) != WALL).all(1)
    ahead = [(ink.roles_at(line.beside(0, way * NARROWEST_M)) != WALL).all(1) for way in (-1, 1)]
    clear &= ahead[0] | ahead[1]  # else the line lies in the cavity of a hollow wall
    gaps = _long_runs(clear, NARROWEST_M / line.step_m)
    rows, columns = ink.pixels_in(strip(ends, thickness))
    if gaps.any():
        keep = gaps[line.nearest(ink.centres((rows, columns)))]
        _close_to_jambs(ink, line, thickness)
        beside = (rows[~keep], columns[~keep])
        ink.roles[beside] = WALL
        rows, columns = rows[keep], columns[keep]
    else:
        for side in (-1, 1):
            clear_approach(ink, line, side)
        rows, columns = ink.pixels_in(_up_to_the_wall(ink, line, thickness))
    ink.roles[rows, columns] = EXIT
    return (rows, columns), not gaps.any()


def _up_to_the_wall(ink: Ink, line: Line, thickness_m: float) -> shapely.Geometry:
    """The strip along a line, deepened into a wall that is left just behind it."""
    fans = (line.beside(side * thickness_m / 2, side * _AIM_M) for side in (-1, 1))
    clear = [(ink.roles_at(fan) != WALL).all(1) for fan in fans]
    doorway = [_long_runs(side, min(NARROWEST_M, line.length / 2) / line.step_m) for side in clear]
    low, high = np.where(np.any(doorway, 1), thickness_m / 2, 2 * _AIM_M) * [-1, 1]
    return strip(line.ends + (low + high) / 2 * line.normal, high - low)


def clear_approach(ink: Ink, line: Line, side: int) -> None:
    """Take away the wall between a line and the floor on one side (1 is left), if floor is near.

    A hollow wall goes whole. What juts out from the wall stays, as a pier or a partition does.
    """
    fan = line.beside(0, side * (THICKEST_WALL_M + NARROWEST_M))
    room = int(NARROWEST_M / line.step_m)
    open_ahead = np.lib.stride_tricks.sliding_window_view(ink.roles_at(fan) != WALL, room, axis=1)
    arrived = np.asarray(open_ahead.all(2))
    depths = np.where(arrived.any(1), (arrived.argmax(1) + 1) * line.step_m, np.inf)
    thinnest = ndimage.maximum_filter1d(depths, room, mode="constant", cval=np.inf).min()
    if not (reached := depths < thinnest + _JUTTING_M).any():
        return
    depth = np.quantile(depths[reached], 0.75)
    middle = line.ends + side * depth / 2 * line.normal
    rows, columns = ink.pixels_in(strip(middle, depth))
    through = reached[line.nearest(ink.centres((rows, columns)))]
    through &= ink.roles[rows, columns] == WALL
    if through.any():
        _line_with_jambs(ink, Line(middle, line.step_m), depth - 2 * line.step_m)
    ink.roles[rows[through], columns[through]] = FLOOR


def _line_with_jambs(ink: Ink, cut: Line, depth_m: float) -> None:
    """Shut the cavity of a hollow wall on both sides of a cut through it."""
    if depth_m > 0:
        for end, way in zip(cut.ends, (-1, 1), strict=True):
            jamb = end + way * np.outer([0, 2 * ink.pixel_m], cut.along)
            rows, columns = ink.pixels_in(strip(jamb, depth_m))
            free = ink.roles[rows, columns] != EXIT
            ink.roles[rows[free], columns[free]] = WALL


def _close_to_jambs(ink: Ink, line: Line, thickness_m: float) -> None:
    """Shut what a line that stops short leaves of its doorway, so that inside stays inside."""
    reach = np.arange(0, _JAMB_M, line.step_m)[:, None]
    rays = [line.ends[0] - reach * line.along, line.ends[1] + reach * line.along]
    aside = np.arange(-_AIM_M, _AIM_M, line.step_m)[:, None, None] * line.normal
    hits = [np.asarray((ink.roles_at(ray + aside) == WALL).any(0)) for ray in rays]
    if all(hit.any() for hit in hits):
        for ray, hit in zip(rays, hits, strict=True):
            if hit.argmax():
                ink.roles[ink.pixels_in(strip(ray[[0, hit.argmax()]], thickness_m))] = WALL


def _long_runs(flags: Mask, shortest: float) -> Mask:
    runs, _ = ndimage.label(flags)
    return flags & (np.bincount(runs)[runs] >= shortest)
