"""A part of a plan as an image with exactly the pixels that its axes have."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from ca_evac.arrays import XY, Floats, Mask
from ca_evac.output.figures.style import (
    INK,
    TEXT_PT,
    WIDE_IN,
    add_axes,
    bare_axes,
    new_figure,
    plain,
)
from ca_evac.plan import Plan, Sheet

Bounds = tuple[float, float, float, float]  # left, bottom, right, top, in metres on the plan
Rgba = NDArray[np.uint8]

_LEFT_IN, _BELOW_IN, _RIGHT_IN, _TITLE_IN = 0.5, 0.3, 0.3, 0.25
_MOST_IN_PER_M = 0.5
_TALLEST_IN, _MORE_PER_FLOOR_IN = 6.0, 1.3  # of all floors together
_STAIR_IN = 0.95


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
    """A figure with axes for each sheet, and `key_in` inches free below.

    The floors share one scale. The stairs between them are gathered below, small and without axes.
    """
    floors = [sheet for sheet in plan.sheets if not sheet.stair]
    stairs = [sheet for sheet in plan.sheets if sheet.stair]
    (across, up), count = _sizes(floors).max(0), len(floors)
    titled = len(plan.sheets) > 1
    tallest = (_TALLEST_IN + _MORE_PER_FLOOR_IN * (count - 1) ** 0.6) * (width_in / WIDE_IN) ** 0.5

    def inches_per_m(columns: int) -> float:
        wide = (width_in / columns - _LEFT_IN - _RIGHT_IN) / across
        return min(wide, _MOST_IN_PER_M, tallest / math.ceil(count / columns) / up)

    columns = max(range(1, count + 1), key=inches_per_m)
    above = _TITLE_IN if titled else 0.15
    boxes = _grid(floors, columns, inches_per_m(columns), width_in, 0, above, _BELOW_IN)
    boxes[:, 0] += (_LEFT_IN - _RIGHT_IN) / 2
    bottom = (boxes[:, 1] + boxes[:, 3]).max() + _BELOW_IN
    if stairs:
        rows = math.ceil(len(stairs) / (width_in // _STAIR_IN))
        scale = (_STAIR_IN - 0.1) / _sizes(stairs).max()
        columns = math.ceil(len(stairs) / rows)
        boxes = np.vstack([boxes, _grid(stairs, columns, scale, width_in, bottom, above, 0.0)])
        bottom = (boxes[:, 1] + boxes[:, 3]).max() + 0.1
    figure, placed = new_figure(width_in, bottom + key_in), []
    shut = {stair.name for stair in plan.stairs if stair.closed}
    for sheet, (left, top, width, height) in zip(plan.sheets, boxes, strict=True):
        add = bare_axes if sheet.stair else add_axes
        ax = add(figure, left, key_in + bottom - top - height, width, height)
        if sheet.stair:
            title = plain(sheet.name, 14) + " shut" * (sheet.name in shut)
            ax.set_title(title, fontsize=TEXT_PT - 1.5, color=INK, y=1, pad=3)
        elif titled:
            ax.set_title(
                plain(sheet.name), size=TEXT_PT, weight="bold", c=INK, loc="left", y=1, pad=4
            )
        placed.append((ax, sheet))
    return figure, placed


def _sizes(sheets: list[Sheet]) -> Floats:
    return np.diff(np.reshape([s.drawing.bounds_m for s in sheets], (-1, 2, 2)), axis=1)[:, 0]


def _grid(
    sheets: list[Sheet],
    columns: int,
    scale: float,
    width_in: float,
    top: float,
    above: float,
    below: float,
) -> Floats:
    """Left, top, width and height of each, in inches from the figure's top-left corner."""
    sizes = _sizes(sheets) * scale
    row, column = np.divmod(np.arange(len(sheets)), columns)
    left = (column + 0.5) * width_in / columns - sizes[:, 0] / 2
    return np.column_stack([left, top + above + row * (sizes[:, 1].max() + above + below), sizes])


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
        return raster[rows, columns[0] : columns[-1] + 1][:, columns - columns[0]]

    def lines(self, ink: Mask, pitch: float, origin: XY = (0.0, 0.0)) -> Image.Image:
        """How much of each pixel to cover, so that even a line far thinner than one is seen."""
        box = (np.subtract(self.bounds, origin * 2) / pitch).clip(0, ink.shape[::-1] * 2)
        (c0, r0), (c1, r1) = np.floor(box[:2]).astype(int), np.ceil(box[2:]).astype(int)
        image = Image.fromarray(ink[r0:r1, c0:c1].view(np.uint8) * np.uint8(255))
        within = tuple(box - (c0, r0, c0, r0))
        cover = image.resize((self.columns, self.rows), Image.Resampling.BOX, within)
        gain = max(1.0, 0.8 * (box[2] - box[0]) / self.columns)
        return cover.point([min(255, round(level * gain)) for level in range(256)])

    def show(self, ax: Axes, image: Image.Image) -> None:
        left, bottom, right, top = self.bounds
        ax.add_artist(_Picture(image, self.bounds))
        ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")


class _Picture(Artist):
    """An image that fills its axes. `imshow` spends longer on resampling than on all the rest."""

    def __init__(self, image: Image.Image, box: Bounds) -> None:
        super().__init__()
        self.image, self.box = image.convert("RGBA"), np.reshape(box, (2, 2))

    def draw(self, renderer: RendererBase) -> None:
        low, high = self.get_transform().transform(self.box).round()
        size = tuple((high - low).astype(int).clip(1))
        pixels = np.array(self.image.resize(size, Image.Resampling.NEAREST))
        renderer.draw_image(renderer.new_gc(), low[0], low[1], pixels)
