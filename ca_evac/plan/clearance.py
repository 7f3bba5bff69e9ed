"""How far each pixel of the plan's raster is from the nearest wall."""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.jit import lean_kernel, rule
from ca_evac.plan.ink import Ink
from ca_evac.plan.picture.drawing import EXIT, WALL
from ca_evac.plan.picture.masks import patches, spread

_FAR = np.float32(-1e7)
_FELT_M = 3.0  # how far from an opening its closing changes the clearance


class Walls(NamedTuple):
    """For each pixel: the nearest point of a wall's face, and the distance to it (0 in a wall).

    The faces are taken from the ink, so they are exact to its resolution, not the raster's.
    """

    x: Floats
    y: Floats
    clearance: Floats


def body_radius(pitch: float) -> float:
    """Lets a gap of 0.5 m through at any angle on the raster, and none under 0.35 m."""
    return 0.2 - 0.22 * pitch


def nearest_walls(ink: Ink, pitch: float) -> Walls:
    """The raster starts at the picture's bottom-left corner. Exits open onto endless space."""
    top_right = np.array(ink.roles.shape[::-1]) * ink.pixel_m + ink.origin_m
    shape = tuple(np.ceil(top_right[::-1] / pitch - 1e-6).astype(int))
    x, y = np.full(shape, _FAR), np.full(shape, _FAR)
    walls = Walls(x, y, np.full(shape, 4 * _FAR**2))
    _measure(ink.roles, ink.pixel_m, float(ink.origin_m[0]), float(ink.origin_m[1]), pitch, walls)
    return walls


def wall_off(clearance: Floats, walkable: Mask, exits: Mask, pitch: float) -> None:
    """Lower `clearance` as if a wall stood wherever walkable floor ends in the open."""
    radius, used = body_radius(pitch), walkable | exits
    barred = (clearance >= radius) & ~used
    for box, seam in patches(barred & spread(walkable, 1), margin=round(_FELT_M / pitch)):
        beyond = ndimage.distance_transform_edt(~used[box], pitch) >= radius
        wall = beyond & spread(seam, math.ceil(radius / pitch) + 1)
        if wall.any():
            away = ndimage.distance_transform_edt(~wall, pitch)
            np.minimum(clearance[box], away, out=clearance[box], casting="same_kind")


@rule
def _offer(walls: Walls, row: int, column: int, x: float, y: float, pitch: float) -> None:
    squared = np.float32(((column + 0.5) * pitch - x) ** 2 + ((row + 0.5) * pitch - y) ** 2)
    if squared < walls.clearance[row, column]:
        walls.clearance[row, column] = squared
        walls.x[row, column] = x
        walls.y[row, column] = y


@rule
def _seed(walls: Walls, x: float, y: float, pitch: float) -> None:
    rows, columns = walls.x.shape
    r, c = int(y / pitch), int(x / pitch)
    for row in range(max(r - 1, 0), min(r + 2, rows)):
        for column in range(max(c - 1, 0), min(c + 2, columns)):
            _offer(walls, row, column, x, y, pitch)


@rule
def _sweep(walls: Walls, row: int, previous: int, pitch: float) -> None:
    """Hand on the nearest points from the previous row, then both ways along this one."""
    columns = walls.x.shape[1]
    for shift in range(-1, 2):
        for c in range(max(0, -shift), min(columns, columns - shift)):
            _offer(walls, row, c, walls.x[previous, c + shift], walls.y[previous, c + shift], pitch)
    for c in range(1, columns):
        _offer(walls, row, c, walls.x[row, c - 1], walls.y[row, c - 1], pitch)
    for c in range(columns - 2, -1, -1):
        _offer(walls, row, c, walls.x[row, c + 1], walls.y[row, c + 1], pitch)


@lean_kernel
def _measure(roles: Ints, pixel: float, x0: float, y0: float, pitch: float, walls: Walls) -> None:
    """Seed the walls' faces, and sweep them up and down. Until then the clearance is squared."""
    ink_rows, ink_columns = roles.shape
    for r in range(ink_rows):
        for c in range(ink_columns):
            if roles[r, c] == WALL or roles[r, c] == EXIT:
                continue
            for dr, dc in ((0, -1), (0, 1), (-1, 0), (1, 0)):
                inside = 0 <= r + dr < ink_rows and 0 <= c + dc < ink_columns
                if not inside or roles[r + dr, c + dc] == WALL:
                    x, y = x0 + (c + 0.5 + dc / 2) * pixel, y0 + (r + 0.5 + dr / 2) * pixel
                    _seed(walls, x, y, pitch)
                    for way in (-1, 1):  # where a face ends at an exit, its corner is the jamb
                        r2, c2 = r + dr + way * dc, c + dc + way * dr
                        if 0 <= r2 < ink_rows and 0 <= c2 < ink_columns and roles[r2, c2] == EXIT:
                            _seed(walls, x + way * dr * pixel / 2, y + way * dc * pixel / 2, pitch)

    rows, columns = walls.x.shape
    for step in range(2 * rows):
        upward = step < rows
        row = step if upward else 2 * rows - 1 - step
        _sweep(walls, row, max(row - 1, 0) if upward else min(row + 1, rows - 1), pitch)

    for row in range(rows):
        r = math.floor(((row + 0.5) * pitch - y0) / pixel)
        for column in range(columns):
            c = math.floor(((column + 0.5) * pitch - x0) / pixel)
            free = 0 <= r < ink_rows and 0 <= c < ink_columns and roles[r, c] != WALL
            walls.clearance[row, column] = math.sqrt(walls.clearance[row, column]) * free
