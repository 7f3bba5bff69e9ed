"""Recognise lettering: a line of small, close, unlike strokes on one baseline.

Rows of chairs, bollards and dashes are also small, close and in line, but they are closed shapes,
plain bars, or copies of each other.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy  # loads `scipy.spatial` when it is first used
from numpy.typing import NDArray
from scipy import ndimage

from ca_evac.arrays import Mask
from ca_evac.plan.picture.marks import DIRECTIONS, Marks
from ca_evac.plan.picture.masks import EIGHT, chains

MIN_HEIGHT_PX = 5
_TALL_M = 0.8  # taller marks may be furniture, so more is asked of them
_TALLEST_M = 2.0
_SEAT_M = (0.36, 0.75)
_LONGEST_RUN = 6  # letters that touch make one mark, up to this many heights long

# In heights of the taller of two neighbours:
_GAP = 0.55
_BASELINE = 0.12
_SMALL_LETTER = 0.6
_WIDEST_LETTER = 1.55
_SPACE = 1.0
_OVERHANG = 0.4  # for dots, accents and descenders


@dataclass(frozen=True)
class _Line:
    members: NDArray[np.intp]
    direction: int


def find_labels(ink: Mask, pixel_m: float) -> Mask:
    """The ink that is lettering. Letters that touch a wall or furniture are not found."""
    found = np.zeros(ink.shape, bool)
    labels, count = ndimage.label(ink, EIGHT)
    if count < 2:
        return found
    marks = Marks(labels, longest=_LONGEST_RUN * _TALL_M / pixel_m)
    if not (marks.is_crossed & ~marks.is_block).any():  # as some letter of each word is
        return found
    text = np.zeros(marks.count, bool)
    tree = scipy.spatial.KDTree(marks.centres)
    for line in _lines(marks, tree, _TALLEST_M / pixel_m):
        if not text[line.members].all() and _is_text(marks, line, pixel_m):
            text[_with_strays(marks, tree, line)] = True
    found.ravel()[marks.flat_pixels(text)] = True
    return found


def _lines(marks: Marks, tree: "scipy.spatial.KDTree", tallest: float) -> Iterator[_Line]:
    """Chains of marks that stand side by side like letters, in any direction; longest first."""
    size = marks.extents.max(1)
    sizeable = np.flatnonzero(size >= MIN_HEIGHT_PX)
    if not sizeable.size:
        return
    near = tree.query_ball_point(marks.centres[sizeable], (1 + _GAP) * size[sizeable])
    a, b = np.repeat(sizeable, [len(each) for each in near]), np.concatenate(near)
    once = (size[a] > size[b]) | ((size[a] == size[b]) & (a < b))
    a, b = a[once], b[once]
    seen: dict[bytes, _Line] = {}
    for direction in DIRECTIONS:
        start, end, foot, top = marks.frame(direction)
        height = top - foot
        taller = np.maximum(height[a], height[b])
        gap = np.maximum(start[a] - end[b], start[b] - end[a])
        level = np.minimum(np.abs(foot[a] - foot[b]), np.abs(top[a] - top[b]))
        linked = (
            (taller >= MIN_HEIGHT_PX)
            & (taller <= tallest)
            & (np.minimum(height[a], height[b]) >= _SMALL_LETTER * taller)
            & (np.maximum(size[a], size[b]) <= _LONGEST_RUN * taller)
            & (level <= np.maximum(_BASELINE * taller, 1))
            & (gap <= _GAP * taller)
            & (gap >= -_BASELINE * taller - 1)
        )
        for members in chains(a[linked], b[linked], marks.count):
            seen.setdefault(members.tobytes(), _Line(members, direction))
    yield from sorted(seen.values(), key=lambda line: -line.members.size)


def _is_text(marks: Marks, line: _Line, pixel_m: float) -> bool:
    members = line.members
    if marks.is_block[members].any():
        return False
    start, end, foot, top = marks.frame(line.direction, members)
    height, width = top - foot, end - start
    if _SEAT_M[0] <= np.median(height) * pixel_m <= _SEAT_M[1] and (width >= 0.85 * height).all():
        return False  # a word has some narrow letter, and a row of seats has none
    tall = height.max() * pixel_m > _TALL_M
    strokes = members[marks.is_open[members]]
    crossed = marks.is_crossed[members] & (width <= _WIDEST_LETTER * height)
    if 3 * strokes.size >= members.size and (crossed & marks.is_open[members]).any():
        wanted = 3 if tall or strokes.size > 5 else 2
        if marks.kinds(strokes, wanted) >= wanted:
            return True
    # Numerals such as 101 have few open shapes, but all are narrow and of one height.
    return bool(
        not tall
        and crossed.any()
        and 3 <= members.size <= 5
        and np.ptp(height) <= max(_BASELINE * height.max(), 1)
        and (width <= 0.8 * height).all()
        and not marks.is_boxy[members].all()
        and marks.kinds(members, 2) >= 2
    )


def _with_strays(marks: Marks, tree: "scipy.spatial.KDTree", line: _Line) -> NDArray[np.intp]:
    """A line of text with its punctuation, and the short words before and after it."""
    start, end, foot, top = marks.frame(line.direction, line.members)
    height, first, last = (top - foot).max(), start.min(), end.max()
    middle = marks.centres[line.members].mean(0)
    near = np.array(tree.query_ball_point(middle, last - first + _LONGEST_RUN * height), np.intp)
    starts, ends, feet, tops = marks.frame(line.direction, near)
    size = marks.extents[near].max(1)
    in_line = (feet >= foot.min() - _OVERHANG * height) & (tops <= top.max() + _OVERHANG * height)
    narrow = (ends - starts <= 0.8 * height) & ~marks.is_block[near]
    shaped = narrow | marks.is_open[near] & (ends - starts <= 2 * height)
    level = np.minimum(np.abs(feet - np.median(foot)), np.abs(tops - np.median(top)))
    letter = shaped & (tops - feet <= 1.25 * height) & (level <= max(_BASELINE * height, 1))
    reach = np.where(letter, _SPACE, np.where(size <= _SMALL_LETTER * height, _OVERHANG, -np.inf))
    taken = np.isin(near, line.members)
    while True:
        gap = np.maximum(starts - ends[taken].max(), starts[taken].min() - ends)
        if not (more := in_line & ~taken & (gap <= reach * height)).any():
            return near[taken]
        taken |= more
