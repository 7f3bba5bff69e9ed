"""Recognise the frame of a drawing sheet: a thin closed rectangle around a free building."""

import numpy as np
from scipy import ndimage

from ca_evac.arrays import Mask
from ca_evac.plan.picture.masks import EIGHT, Box, bounds, outline

SMALLEST_BUILDING_M2 = 30.0  # anything smaller may be a stair inside a hall

_SPAN = 0.7  # of the picture, both ways
_THICKEST_M, _THICKEST_PX = 0.2, 3
_HOLLOW_WALL_M = 0.5  # lines this close are the faces of a wall
_BAND = 0.05  # of the frame's size: room for a second line and the zone marks
_TITLE_BLOCK = 0.3  # of the frame's area
_FILLS_THE_SHEET = 0.25


def find_border(walls: Mask, pixel_m: float) -> Mask | None:
    """The frame's ink, with the title block that hangs on it."""
    rows, columns = _long_lines(walls, pixel_m), _long_lines(walls.T, pixel_m)
    if not (rows and columns):
        return None
    box, stroke = (rows[0], columns[0]), max(rows[1], columns[1])
    sheet = walls[box]
    if not all(np.rot90(sheet, turn)[: stroke + 1, 2:-2].any(0).all() for turn in range(4)):
        return None
    labels = ndimage.label(sheet, EIGHT)[0]
    boxes = ndimage.find_objects(labels)
    extents = np.array([[span.stop - span.start for span in each] for each in boxes])
    is_frame = (extents >= (1 - 2 * _BAND) * np.array(sheet.shape)).all(1)
    frame = np.r_[False, is_frame][labels]
    attached = bounds(frame[tuple(slice(int(_BAND * n), -int(_BAND * n) - 1) for n in sheet.shape)])
    if is_frame.all() or (attached and sheet[attached].size > _TITLE_BLOCK * sheet.size):
        return None
    largest = int((extents.prod(1) * ~is_frame).argmax())
    if not _is_building(labels, largest + 1, boxes[largest], stroke, pixel_m):
        return None
    border = np.zeros_like(walls)
    border[box] = frame
    return border


def _long_lines(walls: Mask, pixel_m: float) -> tuple[slice, int] | None:
    """The rows from the first long line to the last, and their width, if both are thin."""
    long = np.flatnonzero(np.count_nonzero(walls, 1) >= _SPAN * walls.shape[1])
    if not long.size or np.ptp(long) < _SPAN * len(walls):
        return None
    inset = np.minimum(long - long[0], long[-1] - long)
    stroke = int(inset[inset * pixel_m <= _HOLLOW_WALL_M].max()) + 1
    thin = stroke <= _THICKEST_PX or stroke * pixel_m <= _THICKEST_M + 1e-9
    return (slice(long[0], long[-1] + 1), stroke) if thin else None


def _is_building(labels: np.ndarray, number: int, box: Box, stroke: int, pixel_m: float) -> bool:
    """Whether a piece of ink fills the sheet, or else has stouter walls than the frame."""
    ink = labels[box] == number
    if ink.size * pixel_m**2 < SMALLEST_BUILDING_M2 or ink.mean() > 0.5:
        return False
    stout = 2 * np.count_nonzero(ink) / np.count_nonzero(outline(ink)) > max(1.25 * stroke, 2)
    return bool(stout or ink.size >= _FILLS_THE_SHEET * labels.size)
