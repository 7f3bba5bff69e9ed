"""Recognise floor tiles: a square grid of thin lines. Points are complex, in pixels.

A joint goes only where tiles lie on both sides of it, so the line around a tiled floor stays,
and so does a wall at which the tiles begin.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy  # loads `scipy.spatial` when it is first used
from numpy.typing import NDArray
from scipy import ndimage

from ca_evac.arrays import Mask
from ca_evac.plan.picture.masks import chains, patches, pooled, shrink, spread
from ca_evac.plan.picture.strokes import Cutout, inked, nearest

_PITCHES_M = (0.14, 0.65)
_MIN_PITCH_PX = 6
_THICKEST_JOINT_M, _THICKEST_JOINT_PX = 0.06, 1.6
_FEWEST = 4  # tiles with a like neighbour on every side
_REACH_M = 3.0  # how far a grid is followed beyond its whole tiles
_WAYS = np.array([1, 1j, -1, -1j])


@dataclass(frozen=True)
class _Grid:
    corner: complex  # any crossing
    step: complex  # from one crossing to the next
    joint: float  # the width of its lines
    tiles: NDArray  # the centres of its whole tiles


def find_tiles(ink: Mask, pixel_m: float) -> Mask:
    """The ink that is the joints between floor tiles."""
    found = np.zeros(ink.shape, bool)
    if _PITCHES_M[1] / pixel_m < _MIN_PITCH_PX:
        return found
    side = math.ceil(_PITCHES_M[1] / pixel_m)
    # Amid tiles, every square as large as the largest tile holds some ink.
    busy = spread(shrink(pooled(ink, side), 1), math.ceil(_REACH_M / _PITCHES_M[1]))
    for squares, _ in patches(busy):
        box = tuple(slice(span.start * side, span.stop * side) for span in squares)
        found[box] |= _tiles_in(ink[box], pixel_m)
    return found


def _tiles_in(ink: Mask, pixel_m: float) -> Mask:
    found = np.zeros(ink.shape, bool)
    for grid in _grids(ink, pixel_m):
        if grid.joint <= max(_THICKEST_JOINT_M / pixel_m, _THICKEST_JOINT_PX):
            cutout = Cutout.around(ink, list(grid.tiles), _REACH_M / pixel_m)
            _rub_out(grid, cutout)
            found[cutout.box] |= ink[cutout.box] & ~cutout.ink
    return found


def _cells(ink: Mask, smallest: float, largest: float) -> tuple[NDArray, NDArray]:
    """The centres and sides of the patches of paper that are about as large as a tile."""
    labels = ndimage.label(~ink)[0]
    centres, sides = [], []
    for number, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
        height, width = rows.stop - rows.start, columns.stop - columns.start
        if smallest / 2 <= height <= 1.5 * largest and abs(height - width) <= 1 + 0.15 * height:
            centres.append(complex(columns.start + width / 2, rows.start + height / 2))
            sides.append(np.count_nonzero(labels[rows, columns] == number) ** 0.5)
    return np.array(centres) - (0.5 + 0.5j), np.array(sides)


def _grids(ink: Mask, pixel_m: float) -> Iterator[_Grid]:
    smallest, largest = max(_PITCHES_M[0] / pixel_m, _MIN_PITCH_PX), _PITCHES_M[1] / pixel_m
    centres, sides = _cells(ink, smallest, largest)
    if len(centres) < 3 * _FEWEST:
        return
    points = np.column_stack([centres.real, centres.imag])
    near = scipy.spatial.KDTree(points).query(points, 5)[1][:, 1:]
    steps = centres[near] - centres[:, None]
    pitch = np.abs(steps).mean(1)
    turn = ((steps / np.abs(steps).clip(1e-9)) ** 4).mean(1)
    amid = (np.abs(turn) > 0.85) & (np.abs(steps.sum(1)) < 0.4 * pitch)
    amid &= (np.ptp(sides[near], axis=1) <= 1 + 0.1 * sides) & (pitch < 1.4 * sides)
    amid &= (pitch >= smallest) & (pitch <= largest)
    for field in _fields(near, amid):
        inner = field[amid[field]]
        step = pitch[inner].mean() * np.exp(0.25j * np.angle(turn[inner].sum()))
        origin = centres[inner[0]]
        # The step is known roughly, so the fit grows outwards from one tile.
        for reach in (3, 8, 24, np.inf):
            index = (centres[field] - origin) / step
            fits = (np.abs(index) <= reach) & (np.abs(index - index.round()) < 0.25)
            terms = np.column_stack([np.ones(fits.sum()), index[fits].round()])
            origin, step = np.linalg.lstsq(terms, centres[field][fits], rcond=None)[0]
        if fits.mean() > 0.9:
            joint = abs(step) - float(np.median(sides[inner]))
            yield _Grid(origin + step * (0.5 + 0.5j), step, joint, centres[field])


def _fields(near: NDArray, amid: Mask) -> Iterator[NDArray]:
    """Each group of neighbouring tiles that holds enough of those `amid` others."""
    inner = np.flatnonzero(amid)
    for field in chains(np.repeat(inner, near.shape[1]), near[inner].ravel(), len(near)):
        if amid[field].sum() >= _FEWEST:
            yield field


def _rub_out(grid: _Grid, cutout: Cutout) -> None:
    local = (cutout.points - grid.corner) / grid.step
    low = complex(np.floor(local.real.min()), np.floor(local.imag.min()))
    local -= low
    columns, rows = int(local.real.max()) + 2, int(local.imag.max()) + 2
    nodes = grid.corner + grid.step * (low + np.arange(columns) + 1j * np.arange(rows)[:, None])
    seeds = (grid.tiles - grid.corner) / grid.step - low + (0.5 + 0.5j)
    joints = _joints(grid, nodes - cutout.points[0, 0], seeds, cutout.ink)
    pitch, whole = abs(grid.step), np.zeros_like(cutout.ink)
    slack = (grid.joint / 2 + 1.25) / pitch
    zones = []
    for way, joint in zip(_WAYS[:2], joints, strict=True):
        zone = np.zeros_like(whole)
        for shift in (-slack, slack):  # so that the crossings at both ends belong to it
            middle = local - way * (0.5 + shift)
            zone |= nearest(joint, middle) & (
                np.abs(((middle - middle.round()) / way).imag) <= slack
            )
        zones.append((zone, 1j * way * grid.step / pitch))
        whole |= zone
    for zone, across in 2 * zones:  # twice, for the crossings
        cutout.rub_out(zone, across, grid.joint + 1.25)
    cutout.drop_crumbs(whole)


def _joints(grid: _Grid, nodes: NDArray, seeds: NDArray, ink: Mask) -> list[Mask]:
    """For the way right and the way up, whether the line from each node to the next is a joint.

    `seeds` are the column and row of some nodes at the corners of whole tiles.
    """
    pitch, wide = abs(grid.step), spread(ink, 1)
    ways = _WAYS[:, None, None, None] * grid.step
    arm = min((grid.joint / 2 + 3.5) / pitch, 0.5)
    arms = inked(wide, nodes[..., None] + ways * np.linspace(0, arm, 4)).all(3)
    corners = inked(ink, nodes + ways[..., 0] * (1 + 1j) * 0.3)
    crossing = arms.all(0) & (corners.sum(0) <= 2)
    fields = ndimage.label(crossing)[0]
    crossing &= np.isin(fields, nearest(fields, seeds))
    runs_on = arms & (corners.sum(0) < 2)
    joints = []
    for k, axis in enumerate((1, 0)):
        onward = np.roll(crossing, -1, axis)
        # A joint may end at a wall. A line that runs on past the last crossing is no joint.
        ends, begins = ~np.roll(runs_on[k], -1, axis), ~runs_on[k + 2]
        joints.append(crossing & (onward | ends) | onward & begins)
    return joints
