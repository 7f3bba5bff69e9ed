"""A part of a plan as an image with exactly the pixels that its axes have."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from ca_evac.arrays import XY, Floats, Mask
from ca_evac.output.figures.style import INK, TEXT_PT, WIDE_IN, add_axes, new_figure, plain
from ca_evac.plan import Plan, Sheet

Bounds = tuple[float, float, float, float]  # left, bottom, right, top, in metres on the plan
Rgba = NDArray[np.uint8]

_LEFT_IN, _BELOW_IN, _RIGHT_IN, _TITLE_IN = 0.5, 0.3, 0.3, 0.25
_MOST_IN_PER_M = 0.5
_TALLEST_IN, _TALLEST_OF_MANY_IN = 6.0, 11.0


def bounds(plan: Plan, sheet: Sheet | None = None) -> Bounds:
    """Of one sheet, or of all."""
    boxes = np.array(
        [np.add(s.drawing.bounds_m, s.offset_m * 2) for s in ([sheet] if sheet else plan.sheets)]
    )
    (left, bottom), (right, top) = boxes[:, :2].min(0), boxes[:, 2:].max(0)
    return left, bottom, right, top


def panels(
    plan: Plan, width_in: float = WIDE_IN, key_in: float = 0.0
) -> tuple[Figure, list[tuple[Axes, Sheet]]]:
    """A figure with axes for each sheet, all at one scale, and `key_in` inches free below."""
    sizes = np.array([np.diff(np.reshape(bounds(plan, s), (2, 2)), axis=0)[0] for s in plan.sheets])
    (across, up), count = sizes.max(0), len(sizes)
    above = _TITLE_IN if count > 1 else 0.15
    tallest = (_TALLEST_OF_MANY_IN if count > 1 else _TALLEST_IN) * (width_in / WIDE_IN) ** 0.5

    def inches_per_m(columns: int) -> float:
        wide = (width_in / columns - _LEFT_IN - _RIGHT_IN) / across
        return min(wide, _MOST_IN_PER_M, tallest / math.ceil(count / columns) / up)

    columns = max(range(1, count + 1), key=inches_per_m)
    scale, rows = inches_per_m(columns), math.ceil(count / columns)
    row_in = up * scale + _BELOW_IN + above
    figure, placed = new_figure(width_in, rows * row_in + key_in), []
    for k, (sheet, (width, height)) in enumerate(zip(plan.sheets, sizes * scale, strict=True)):
        row, column = divmod(k, columns)
        left = ((2 * column + 1) * width_in / columns + _LEFT_IN - _RIGHT_IN - width) / 2
        ax = add_axes(figure, left, key_in + (rows - row) * row_in - above - height, width, height)
        if count > 1:
            ax.set_title(plain(sheet.name), fontsize=TEXT_PT, color=INK, y=1, pad=4)
        placed.append((ax, sheet))
    return figure, placed


def rgba(*colours: str) -> Rgba:
    return (to_rgba_array(colours) * 255).round().astype(np.uint8)


@dataclass(frozen=True)
class View:
    """In its images, row 0 is at the bottom."""

    bounds: Bounds
    columns: int
    rows: int

    @classmethod
    def of(cls, ax: Axes, box: Bounds) -> "View":
        width, height = box[2] - box[0], box[3] - box[1]
        per_m = min(ax.bbox.width / width, ax.bbox.height / height)
        return cls(box, max(1, round(width * per_m)), max(1, round(height * per_m)))

    @property
    def centres(self) -> tuple[Floats, Floats]:
        """x of each column and y of each row."""
        left, bottom, right, top = self.bounds
        return (
            left + (np.arange(self.columns) + 0.5) * (right - left) / self.columns,
            bottom + (np.arange(self.rows) + 0.5) * (top - bottom) / self.rows,
        )

    def holds(self, point: XY) -> bool:
        left, bottom, right, top = self.bounds
        return left <= point[0] <= right and bottom <= point[1] <= top

    def sample(self, plan: Plan, raster: NDArray[Any]) -> NDArray[Any]:
        """One of the plan's rasters, at the view's pixels."""
        rows, columns = plan.pixel(*self.centres)
        return raster[rows][:, columns]

    def lines(self, ink: Mask, pitch: float, origin: XY = (0.0, 0.0)) -> Image.Image:
        """How much of each pixel to cover, so that even a line far thinner than one is seen."""
        box = (np.subtract(self.bounds, origin * 2) / pitch).clip(0, ink.shape[::-1] * 2)
        image = Image.fromarray(ink.view(np.uint8) * np.uint8(255))
        cover = image.resize((self.columns, self.rows), Image.Resampling.BOX, tuple(box))
        gain = max(1.0, 0.8 * (box[2] - box[0]) / self.columns)
        return cover.point([min(255, round(level * gain)) for level in range(256)])

    def show(self, ax: Axes, image: Image.Image) -> None:
        left, bottom, right, top = self.bounds
        extent = (left, right, bottom, top)
        ax.imshow(np.asarray(image), origin="lower", extent=extent, interpolation="nearest")
        ax.set(xlim=(left, right), ylim=(bottom, top))
