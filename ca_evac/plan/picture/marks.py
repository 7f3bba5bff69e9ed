"""Measure the small, free-standing pieces of ink among which letters are looked for."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ca_evac.arrays import Ints, Mask
from ca_evac.plan.picture.masks import pixels_of

_STEPS = 36  # directions in a half turn
DIRECTIONS = sorted(range(_STEPS), key=lambda step: step % (_STEPS // 2) != 0)  # upright first

_ANGLES = np.arange(_STEPS) * np.pi / _STEPS
_AXES = np.array([np.sin(_ANGLES), np.cos(_ANGLES)])
_RINGS = np.linspace(0.25, 1.5, 6)[:, None] * np.exp(2j * np.pi * np.arange(48) / 48)
_ALIKE = 0.8  # the correlation above which two marks are copies


class _Shape(NamedTuple):
    """What is the same for a mark wherever it lies."""

    rim: Ints  # the rows and columns of the pixels that are outermost in some direction
    area: int
    filled: int  # the area with its holes
    depth: float  # how far its innermost pixel lies within its tangents

    @classmethod
    def of(cls, own: Mask) -> "_Shape":
        points = np.argwhere(own)
        along = points @ _AXES
        depths = np.minimum(along - along.min(0), along.max(0) - along).min(1)
        paper = ndimage.label(~_padded(own, 1))[0]
        filled = int(np.count_nonzero(paper != 1))
        return cls(points[depths < 1e-6], len(points), filled, depths.max() + 0.5)


def _padded(own: Mask, margin: int) -> Mask:
    """`np.pad`, which takes ten times as long on so small a patch."""
    patch = np.zeros((own.shape[0] + 2 * margin, own.shape[1] + 2 * margin), bool)
    patch[margin:-margin, margin:-margin] = own
    return patch


class Marks:
    """The labelled patches that are at most `longest` pixels across, numbered from 0."""

    def __init__(self, labels: NDArray[np.int32], longest: float) -> None:
        self._labels = labels
        self._boxes = [
            (number, box)
            for number, box in enumerate(ndimage.find_objects(labels), 1)
            if max(span.stop - span.start for span in box) <= longest
        ]
        self.count = len(self._boxes)
        self._profiles: dict[int, NDArray[np.complex128]] = {}
        self._low, self._high = np.empty((2, self.count, _STEPS))
        self.centres = np.empty((self.count, 2))
        areas, filled, depths = np.empty((3, self.count))
        shapes: dict[tuple[int, bytes], _Shape] = {}  # a hall has thousands of equal seats
        for mark, (number, (rows, columns)) in enumerate(self._boxes):
            own = labels[rows, columns] == number
            if (key := (len(own), own.tobytes())) not in shapes:
                shapes[key] = _Shape.of(own)
            rim, areas[mark], filled[mark], depths[mark] = shapes[key]
            along = np.add(rim, (rows.start, columns.start)) @ _AXES
            self._low[mark], self._high[mark] = along.min(0) - 0.5, along.max(0) + 0.5
            self.centres[mark] = (rows.start + rows.stop) / 2, (columns.start + columns.stop) / 2
        self.extents = self._high - self._low
        hull, narrowest = self._hull_areas(), self.extents.min(1, initial=np.inf)
        stout = narrowest >= 0.3 * self.extents.max(1, initial=0)
        smallest_box = (self.extents * np.roll(self.extents, _STEPS // 2, 1)).min(1, initial=np.inf)
        self.is_open: Mask = (filled < 0.75 * hull) & (narrowest >= 3)  # as most letters are
        # Most words have a stroke through the middle of a letter; the outline of a seat has none.
        self.is_crossed: Mask = depths >= np.maximum(0.27 * narrowest, 1.8)
        self.is_block: Mask = (areas > 0.8 * hull) & stout & (narrowest >= 4)  # as a pillar is
        self.is_boxy: Mask = filled > 0.88 * smallest_box

    def frame(self, direction: int, which: NDArray | slice = slice(None)) -> tuple[NDArray, ...]:
        """Where marks start and end along a direction, and their foot and top across it."""
        across = (direction + _STEPS // 2) % _STEPS
        low, high = self._low, self._high
        return (
            low[which, direction],
            high[which, direction],
            low[which, across],
            high[which, across],
        )

    def kinds(self, marks: NDArray[np.intp], enough: int) -> int:
        """How many unlike shapes there are among `marks`, counted up to `enough`."""
        unlike: list[int] = []
        for mark in marks:
            if not any(self._alike(mark, other) for other in unlike):
                unlike.append(mark)
                if len(unlike) == enough:
                    break
        return len(unlike)

    def flat_pixels(self, chosen: Mask) -> NDArray[np.intp]:
        """Flat indices into the raster."""
        found = [np.empty(0, np.intp)]
        for mark in np.flatnonzero(chosen):
            number, box = self._boxes[mark]
            pixels = pixels_of(box, self._labels[box] == number)
            found.append(np.ravel_multi_index(pixels, self._labels.shape))
        return np.concatenate(found)

    def _hull_areas(self) -> NDArray[np.float64]:
        """The area of the polygon between each mark's tangents."""
        reach = np.hstack([self._high, -self._low])
        step = np.pi / _STEPS
        sides = np.roll(reach, 1, 1) + np.roll(reach, -1, 1) - 2 * np.cos(step) * reach
        return (reach * sides).sum(1) / (2 * np.sin(step))

    def _alike(self, first: int, second: int) -> bool:
        """Whether two marks are one shape, however turned or mirrored."""
        a, b = self._profile(first), self._profile(second)
        turns = np.fft.irfft([(a * b.conj()).sum(0), (a * b).sum(0)])
        return bool(turns.max() >= _ALIKE)

    def _profile(self, mark: int) -> NDArray[np.complex128]:
        """The spectra of the blurred mark on rings around its centroid, of unit variance."""
        if mark not in self._profiles:
            number, box = self._boxes[mark]
            patch = _padded(self._labels[box] == number, 3)
            points = np.argwhere(patch) @ np.array([1j, 1])
            radius = points.std()
            blurred = ndimage.gaussian_filter(patch.astype(float), max(0.8, 0.14 * radius))
            at = points.mean() + radius * _RINGS
            rings = ndimage.map_coordinates(blurred, [at.imag, at.real], order=1)
            rings -= rings.mean()
            self._profiles[mark] = np.fft.rfft(rings / max(np.linalg.norm(rings), 1e-9))
        return self._profiles[mark]
