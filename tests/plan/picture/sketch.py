"""Draw architectural plans in metres, at any scale, angle and line weight, and read them."""

import cmath
import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from ca_evac.plan.picture import EXIT, WALL, Drawing, read_drawing
from ca_evac.scenario import Reading

BODY_RADIUS_M = 0.19


def read(image: Image.Image, folder: Path, name: str = "plan.png", **settings) -> Drawing:
    image.save(folder / name)
    return read_drawing(Reading(picture=folder / name, **settings))


class Sketch:
    """Points are complex metres, y up. The drawing is turned about the middle of its sheet."""

    def __init__(self, size, scale=0.025, angle=0.0, weight=1.0, soft=True):
        self.scale, self.fine = scale, 3 if soft else 1
        self.turn, self.middle = cmath.exp(1j * math.radians(angle)), size / 2
        corners = np.array([size, size.conjugate()]) * self.turn
        self.sheet = complex(np.abs(corners.real).max() + 4, np.abs(corners.imag).max() + 4)
        self.pixels = round(self.sheet.real / scale), round(self.sheet.imag / scale)
        self.canvas = Image.new("RGB", [side * self.fine for side in self.pixels], "white")
        self.pen, self.weight = ImageDraw.Draw(self.canvas), max(1, round(weight * self.fine))

    def _place(self, point):
        return ((point - self.middle) * self.turn + self.sheet / 2) / self.scale

    def metres(self, *points):
        """Points as a scenario gives them."""
        placed = self._place(np.array(points, complex)) * self.scale
        return tuple(placed.view(float).tolist())

    def _xy(self, points):
        placed = self._place(np.asarray(points, complex)) * self.fine
        return [(z.real, self.canvas.height - z.imag) for z in placed]

    def line(self, *points, colour="black"):
        self.pen.line(self._xy(points), colour, self.weight)

    def box(self, a, b, fill=None):
        corners = [a, complex(b.real, a.imag), b, complex(a.real, b.imag)]
        if fill:
            self.pen.polygon(self._xy(corners), fill)
        else:
            self.line(*corners, a)

    def arc(self, centre, radius, start=0, end=360, dashed=False):
        points = centre + radius * np.exp(1j * np.radians(np.linspace(start, end, 49)))
        for first in range(0, 48, 6):
            self.line(*points[first : first + (5 if dashed else 7)])

    def wall(self, a, b, style="solid"):
        """The rectangle from a to b: solid, hollow, hatched, or filled with a colour."""
        self.box(a, b, {"solid": "black", "hollow": None, "hatched": None}.get(style, style))
        if style == "hatched":
            thick = min((b - a).real, (b - a).imag)
            along = 1 if (b - a).real > thick else 1j
            for at in np.arange(0, abs(b - a) - thick, 0.15):
                self.line(a + along * at, a + along * at + thick * (1 + 1j))

    def door(self, hinge, latch, side=1, sweep=90, dashed=False):
        """`side` 1 swings anticlockwise from the latch."""
        closed = math.degrees(cmath.phase(latch - hinge))
        self.arc(hinge, abs(latch - hinge), closed, closed + side * sweep, dashed)
        self.line(hinge, hinge + (latch - hinge) * cmath.exp(1j * math.radians(side * sweep)))

    def text(self, centre, words, height=0.3, colour="black"):
        font = ImageFont.load_default(1.4 * height / self.scale * self.fine)
        side = int(font.getlength(words) + 2 * font.size)
        stamp = Image.new("L", (side, side))
        ImageDraw.Draw(stamp).text((side / 2, side / 2), words, 255, font, "mm")
        stamp = stamp.rotate(math.degrees(cmath.phase(self.turn)), Image.Resampling.BICUBIC)
        ((x, y),) = self._xy([centre])
        self.canvas.paste(colour, (round(x - side / 2), round(y - side / 2)), stamp)

    def read(self, folder, name="plan.png", **settings):
        return read(self.canvas.reduce(self.fine), folder, name, scale=self.scale, **settings)

    def at(self, drawing, raster, point):
        z = self._place(point) * self.scale / drawing.pixel_m
        return raster[int(z.imag), int(z.real)]

    def joined(self, drawing, a, b, radius=BODY_RADIUS_M, barriers=(WALL,)):
        """Whether a disc can get from a to b."""
        distance = ndimage.distance_transform_edt(~np.isin(drawing.roles, barriers))
        regions = ndimage.label((distance - 0.5) * drawing.pixel_m >= radius)[0]
        first, second = (self.at(drawing, regions, point) for point in (a, b))
        assert first and second, "a probe is on a wall"
        return first == second

    def leaks(self, drawing, inside):
        """Whether water could get out, other than through an exit."""
        return self.joined(drawing, inside, -1 - 1j, 0, (WALL, EXIT))


LOWER, UPPER = 1 + 1j, 1 + 5j


def two_rooms(gap=0.9, style="solid", front_gap=0.0, **look) -> Sketch:
    """Rooms LOWER and UPPER. The gap between them, and any in the front wall, starts at x = 2.5."""
    sketch = Sketch(6 + 6j, **look)
    for a, b in ((0j, 0.2 + 6j), (5.8 + 0j, 6 + 6j), (5.8j, 6 + 6j)):
        sketch.wall(a, b, style)
    for y, width in ((0j, front_gap), (2.8j, gap)):
        for left, right in ((0, 2.5), (2.5 + width, 6)) if width else ((0, 6),):
            sketch.wall(left + y, right + y + 0.2j, style)
    return sketch
