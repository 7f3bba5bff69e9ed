"""Simple plans made of rectangles, drawn as pictures at any scale and angle."""

from dataclasses import dataclass

import numpy as np
import shapely
from PIL import Image
from shapely import affinity

Rect = tuple[float, float, float, float]  # left, bottom, right, top in metres

_RIM_M = 1.0
_WALL, _FLOOR, _EXIT, _START = (0, 0, 0), (255, 255, 255), (0, 176, 60), (90, 150, 255)


@dataclass(frozen=True)
class Sketch:
    floor: tuple[Rect, ...]
    exits: tuple[Rect, ...] = ()
    starts: tuple[Rect, ...] = ()
    blocks: tuple[Rect, ...] = ()
    angle: float = 0.0  # degrees anticlockwise

    def place(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the sketch lies in the picture, in metres from the bottom-left."""
        return self._moved(shapely.Point(x, y)).coords[0]

    def span(self, x1: float, y1: float, x2: float, y2: float) -> Rect:
        """The same for two points: a line's ends, or a rectangle's corners."""
        return (*self.place(x1, y1), *self.place(x2, y2))

    @property
    def open_ground(self) -> shapely.Geometry:
        """Everything in the picture that is not wall."""
        return (self._shape(self.floor) - self._shape(self.blocks)) | self._shape(self.exits)

    def image(self, scale: float, wall_m: float | None = None) -> Image.Image:
        """Everything around the floor is wall, or with `wall_m` an outline on white."""
        floor = self._shape(self.floor)
        _, _, right, top = self._shape(self.floor + self.exits).bounds
        x = (np.arange(round((right + _RIM_M) / scale)) + 0.5001)[None, :] * scale
        y = (np.arange(round((top + _RIM_M) / scale)) + 0.5002)[::-1, None] * scale
        pixels = np.full((y.size, x.size, 3), _FLOOR if wall_m else _WALL, np.uint8)
        layers = (
            (floor.buffer(wall_m or 0, join_style="mitre"), _WALL),
            (floor, _FLOOR),
            (self._shape(self.starts).intersection(floor), _START),
            (self._shape(self.blocks), _WALL),
            (self._shape(self.exits), _EXIT),
        )
        for shape, colour in layers:
            shapely.prepare(shape)
            pixels[shapely.contains_xy(shape, x, y)] = colour
        return Image.fromarray(pixels)

    def _shape(self, rects: tuple[Rect, ...]) -> shapely.Geometry:
        return self._moved(shapely.union_all([shapely.box(*rect) for rect in rects]))

    def _moved(self, shape: shapely.Geometry) -> shapely.Geometry:
        whole = shapely.union_all([shapely.box(*rect) for rect in self.floor + self.exits])
        left, bottom, _, _ = affinity.rotate(whole, self.angle, (0, 0)).bounds
        turned = affinity.rotate(shape, self.angle, (0, 0))
        return affinity.translate(turned, _RIM_M - left, _RIM_M - bottom)


def room(width: float, depth: float, door: float, angle: float = 0.0) -> Sketch:
    """One room with an exit in the middle of its bottom wall."""
    exit_ = ((width - door) / 2, -0.2, (width + door) / 2, 0.0)
    return Sketch(((0, 0, width, depth),), (exit_,), angle=angle)


def passage(
    door: float, length: float, width: float, depth: float, back: float = 0.0, angle: float = 0.0
) -> Sketch:
    """People wait `back` metres before a passage, and are out a metre after it."""
    left, right = -width / 2, width / 2
    return Sketch(
        floor=(
            (left, 0, right, back + depth),
            (-door / 2, -length, door / 2, 0),
            (left, -length - 1, right, -length),
        ),
        exits=((left, -length - 1.2, right, -length - 1),),
        starts=((left, back, right, back + depth),),
        angle=angle,
    )
