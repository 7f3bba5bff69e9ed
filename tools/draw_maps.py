"""Draws the bundled maps with their scenarios: `python tools/draw_maps.py [FOLDER]`.

Lengths are in metres from the inner bottom-left corner of the building, and are multiples of the
scale, so every door has exactly its width.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo

SCALE_M = 0.05
MARGIN_M = 1.5
OUTER_WALL_M, PARTITION_M = 0.3, 0.15
PALETTE = ((255, 255, 255), (24, 26, 30), (96, 98, 102), (0, 176, 60), (130, 180, 255))
FLOOR, WALL, FURNITURE, EXIT, START = range(len(PALETTE))

Rect = tuple[float, float, float, float]  # left, bottom, right, top


class Map:
    """A building on a white page. Its floor is the union of `rooms`."""

    def __init__(self, title: str, people: int, *rooms: Rect) -> None:
        self.title, self.people = title, people
        self.exits: list[tuple[str, tuple[int, int]]] = []
        self.top = max(room[3] for room in rooms)
        size = self._pixel(max(room[2] for room in rooms) + MARGIN_M, -MARGIN_M)
        self.image = Image.new("P", size, FLOOR)
        self.image.putpalette([channel for colour in PALETTE for channel in colour])
        self.pen = ImageDraw.Draw(self.image)
        for room in rooms:
            self.fill(WALL, *np.add(room, np.array([-1, -1, 1, 1]) * OUTER_WALL_M))
        for room in rooms:
            self.fill(FLOOR, *room)

    def fill(self, colour: int, left: float, bottom: float, right: float, top: float) -> None:
        self.pen.rectangle(self._box(left, bottom, right, top), colour)

    def disc(self, colour: int, x: float, y: float, diameter: float) -> None:
        half = diameter / 2
        self.pen.ellipse(self._box(x - half, y - half, x + half, y + half), colour)

    def block(self, x: float, y: float, width: float, depth: float) -> None:
        """A piece of furniture."""
        self.fill(FURNITURE, x, y, x + width, y + depth)

    def partition(self, x0: float, y0: float, x1: float, y1: float, *doors: float) -> None:
        """A wall along an axis, with a doorway of 0.9 m from each coordinate in `doors`."""
        self.fill(WALL, x0, y0, max(x1, x0 + PARTITION_M), max(y1, y0 + PARTITION_M))
        for door in doors:
            if y0 == y1:
                self.fill(FLOOR, door, y0, door + 0.9, y0 + PARTITION_M)
            else:
                self.fill(FLOOR, x0, door, x0 + PARTITION_M, door + 0.9)

    def exit(self, name: str, side: str, x: float, y: float, width: float) -> None:
        """A door in the outer wall on `side` (N, S, E or W), its middle at (x, y)."""
        outward = np.array({"N": (0, 1), "S": (0, -1), "E": (1, 0), "W": (-1, 0)}[side])
        middle = np.array([x, y]) + outward * OUTER_WALL_M / 2
        half = np.where(outward, OUTER_WALL_M, width) / 2
        self.fill(EXIT, *(middle - half), *(middle + half))
        self.exits.append((name, self._pixel(*middle)))

    def save_picture(self, path: Path) -> None:
        chunks = PngInfo()
        chunks.add_text("ca-evac-scale", f"{SCALE_M} {self.image.width} {self.image.height}")
        self.image.save(path.with_suffix(".png"), pnginfo=chunks, optimize=True)

    def save(self, path: Path) -> None:
        self.save_picture(path)
        path.with_suffix(".toml").write_text("\n".join(self._scenario(path)) + "\n", "utf-8")

    def _scenario(self, path: Path) -> Iterator[str]:
        yield "format = 1"
        yield f'name = "{self.title}"'
        yield f'picture = "{path.name}.png"'
        yield f"scale = {SCALE_M}  # metres per pixel"
        yield f"people = {self.people}"
        for name, (x, y) in self.exits:
            yield f'\n[[exits]]\nname = "{name}"\nat = [{x}, {y}]'

    def _pixel(self, x: float, y: float) -> tuple[int, int]:
        return round((x + MARGIN_M) / SCALE_M), round((self.top + MARGIN_M - y) / SCALE_M)

    def _box(self, left: float, bottom: float, right: float, top: float) -> tuple[int, ...]:
        (x0, y0), (x1, y1) = self._pixel(left, top), self._pixel(right, bottom)
        return x0, y0, x1 - 1, y1 - 1


def room() -> Map:
    plan = Map("A room with one door", 200, (0, 0, 15, 15))
    plan.exit("Door", "S", 7.5, 0, 1.0)
    return plan


def hall() -> Map:
    plan = Map("A hall with four exits", 600, (0, 0, 36, 22))
    plan.block(0, 5, 4, 12)  # the stage
    for x in (10, 18, 26):
        for y in (6, 16):
            plan.fill(WALL, x - 0.3, y - 0.3, x + 0.3, y + 0.3)
    plan.block(33, 7, 3, 8)  # the bar
    plan.exit("North-west", "N", 8, 22, 1.5)
    plan.exit("North-east", "N", 29, 22, 1.5)
    plan.exit("South-west", "S", 8, 0, 1.5)
    plan.exit("South-east", "S", 29, 0, 1.5)
    return plan


def conference() -> Map:
    plan = Map("A conference hall", 1000, (0, 10, 40, 38), (16, 0, 24, 10))
    plan.fill(START, 1.5, 12.5, 38.5, 32.5)
    plan.block(10, 34, 20, 4)  # the stage
    plan.disc(WALL, 20, 8, 1.2)
    plan.exit("Main", "S", 20, 0, 8.0)
    plan.exit("Side", "E", 40, 28, 4.0)
    return plan


def supermarket() -> Map:
    plan = Map("A supermarket", 350, (0, 0, 42, 30))
    plan.partition(0, 25, 42, 25, 9, 31)  # store rooms and staff behind it
    plan.partition(27, 25, 27, 30, 27.2)
    for x in (1.5, 12, 19.5):
        plan.block(x, 27, 6, 1.2)
    plan.block(34, 27, 4, 1.2)
    for x, width in ((0, 8), (11, 19), (33, 9)):  # chillers
        plan.block(x, 24.1, width, 0.9)
    plan.block(0, 7, 0.8, 7)
    plan.block(0, 17.5, 0.8, 6.6)
    for x in np.arange(3, 29, 3.2):  # shelves, with a cross aisle
        plan.block(x, 8.5, 1.2, 6)
        plan.block(x, 16.7, 1.2, 5.2)
    for x in (32.5, 37):  # fruit and vegetables
        for y in (6, 10.5, 15, 19.5):
            plan.block(x, y, 2.4, 2)
    for x in np.arange(6, 25, 2.4):  # checkouts, with lanes of 1 m
        plan.block(x, 3.2, 1.4, 2.8)
    plan.exit("Entrance", "S", 33, 0, 2.4)
    plan.exit("Checkouts", "S", 5, 0, 1.8)
    plan.exit("West", "W", 0, 15.7, 1.2)
    plan.exit("Deliveries", "N", 28.9, 30, 1.0)
    return plan


def office() -> Map:
    plan = Map("An office floor", 120, (0, 0, 44, 20))
    cells = range(0, 32, 4)  # along the north side of the corridor
    plan.partition(0, 14.5, 44, 14.5, *(x + 0.5 for x in cells), 32.6, 42.5)
    for x in cells:
        plan.partition(x + 4, 14.5, x + 4, 20)
        plan.block(x + 2.2, 17.2, 1.8, 1.6)
    plan.block(34.5, 16.6, 7, 1.6)  # the meeting room's table
    plan.partition(0, 12.5, 44, 12.5, 2, 15, 20, 23.2, 28, 41)
    for x in (18, 26):
        plan.partition(x, 0, x, 12.5)
    plan.fill(WALL, 18, 6, 26, 9)  # lifts and ducts
    plan.partition(22, 9, 22, 12.5)
    plan.partition(18, 0, 18, 6, 2.5)  # the kitchen between the two open offices
    plan.partition(26, 0, 26, 6, 2.5)
    plan.block(19, 5.3, 6, 0.7)
    for x in (20.6, 23.6):
        plan.disc(FURNITURE, x, 1.9, 1.2)
    for x in (2, 6, 10, 14, 28.4, 32.4, 36.4, 40.4):
        for y in (1.2, 6.8):
            plan.block(x, y, 1.6, 3.6)
    plan.exit("West", "W", 0, 13.55, 1.2)
    plan.exit("East", "E", 44, 13.55, 1.2)
    return plan


MAPS: tuple[Callable[[], Map], ...] = (room, hall, conference, supermarket, office)

if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "maps"
    for draw in MAPS:
        draw().save(folder / draw.__name__)
