"""Probe and rub out thin lines. Points are complex: column + row * 1j, in pixels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ca_evac.arrays import Mask
from ca_evac.plan.picture.arcs import INKED
from ca_evac.plan.picture.masks import EIGHT, Box, spread

STEP = 0.5  # between probes, in pixels


def cover(ink: Mask, points: NDArray) -> NDArray[np.float32]:
    """The interpolated share of ink at each point."""
    at = [points.imag, points.real]
    return ndimage.map_coordinates(ink.view(np.uint8), at, np.float32, order=1)


def inked(ink: Mask, points: NDArray) -> Mask:
    return cover(ink, points) >= INKED


def nearest(raster: NDArray, points: NDArray) -> NDArray:
    rows = points.imag.round().astype(int).clip(0, raster.shape[0] - 1)
    return raster[rows, points.real.round().astype(int).clip(0, raster.shape[1] - 1)]


def widths(ink: Mask, points: NDArray, across: NDArray | complex, limit: float) -> NDArray:
    """The width of the ink through each point along the unit vector `across`, up to `limit`."""
    offsets = np.arange(STEP, limit + 2 * STEP, STEP) * np.array([[1], [-1]])
    probes = points[:, None, None] + np.reshape(across, (-1, 1, 1)) * offsets
    return STEP * (np.logical_and.accumulate(inked(ink, probes), 2).sum((1, 2)) + 0.5)


@dataclass(frozen=True)
class Cutout:
    """A private copy of the ink around some points. It keeps the whole raster's coordinates."""

    box: Box
    ink: Mask
    points: NDArray  # of its pixels

    @classmethod
    def around(cls, ink: Mask, points: list[complex], margin: float) -> "Cutout":
        corners = np.array(points)
        rows, columns = (
            slice(max(int(along.min() - margin), 0), min(int(along.max() + margin) + 2, size))
            for along, size in zip((corners.imag, corners.real), ink.shape, strict=True)
        )
        grid = np.r_[columns] + 1j * np.r_[rows][:, None]
        return cls((rows, columns), ink[rows, columns].copy(), grid)

    def inked(self, points: NDArray) -> Mask:
        return inked(self.ink, points - self.points[0, 0])

    def rub_out(self, zone: Mask, across: NDArray | complex, widest: float) -> None:
        """Remove the ink in `zone` that is thin along `across`. What crosses the line stays."""
        zone = zone & self.ink
        direction = across[zone] if isinstance(across, np.ndarray) else across
        local = self.points[zone] - self.points[0, 0]
        self.ink[zone] = widths(self.ink, local, direction, widest) > widest

    def drop_crumbs(self, zone: Mask) -> None:
        """Remove the pieces of ink that lie wholly in `zone`, or just beside it."""
        pieces = ndimage.label(self.ink, EIGHT)[0]
        attached = np.zeros(pieces.max() + 1, bool)
        attached[pieces[self.ink & ~spread(zone, 1)]] = True
        self.ink[:] = attached[pieces]
