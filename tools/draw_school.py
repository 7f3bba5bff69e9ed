"""Draws the bundled school, a picture for each floor: `python tools/draw_school.py [FOLDER]`."""

import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from draw_maps import FLOOR, FURNITURE, SCALE_M, WALL, Map, Rect

FLOORS = {"Ground": "school", "First": "school-first", "Second": "school-second"}
STAIRS = {"West": 0.0, "East": 40.8}  # the left edge of each stair hall
FLIGHT_M, WELL_M, FIRST_STEP_M = 1.5, 0.2, 4.4
SOUTH_ROOMS = (3.2, 12.55, 21.9, 31.25)  # the wall on the left of each
CLASS_SIZE = 27

HEAD = f"""format = 1
name = "A three-storey school"
picture = "school.png"
scale = {SCALE_M}  # metres per pixel

# Examples only: state these three for your own building.
detection = 60
pre_movement = {{ distribution = "log-normal", median = 20, sigma = 0.4, max = 60 }}
aset = 360
"""


class Floor(Map):
    """A corridor from west to east, with classrooms and a stair hall at each end to its south."""

    def __init__(self, name: str) -> None:
        super().__init__(name, 0, (0, 0, 44, 17))
        self.classes: dict[str, Rect] = {}
        self.areas: dict[str, Rect] = {}
        self.partition(0, 7, 44, 7, *(x + 0.6 for x in SOUTH_ROOMS))
        for x in (*SOUTH_ROOMS, 40.65):
            self.partition(x, 0, x, 7)
        for x in STAIRS.values():
            self.fill(FLOOR, x + 0.8, 7, x + 2.4, 7.15)
            self.fill(WALL, x + FLIGHT_M, FLIGHT_M, x + FLIGHT_M + WELL_M, FIRST_STEP_M)
            for y in np.arange(FIRST_STEP_M, FLIGHT_M, -0.3):
                self.fill(FURNITURE, x, y - 0.05, x + 3.2, y)

    def classroom(self, name: str, x: float, y: float) -> None:
        self.classes[name] = (x + 0.4, y + 0.3, x + 9.1, y + 6.7)
        for left in (2.6, 4.7, 6.8):
            for bottom in (0.9, 4.0):
                self.block(x + left, y + bottom, 0.6, 2.1)

    def pixels(self, left: float, bottom: float, right: float, top: float) -> list[int]:
        return [*self._pixel(left, top), *self._pixel(right, bottom)]

    def shapes(self) -> Iterator[str]:
        for key, rects in (("starts", self.classes), ("areas", self.areas)):
            entries = [f'name = "{name}", rect = {self.pixels(*r)}' for name, r in rects.items()]
            yield from _tables(key, entries)


def ground() -> Floor:
    floor = Floor("Ground")
    for letter, x in zip("ABCD", SOUTH_ROOMS, strict=True):
        floor.classroom(f"1{letter}", x, 0)
    floor.partition(0, 9.6, 19, 9.6, 1.5, 16.5)
    floor.partition(25, 9.6, 44, 9.6, 26, 36)
    for x in (19, 25, 34.5):
        floor.partition(x, 9.6, x, 17)
    for x in (3.5, 7, 10.5, 14):
        floor.block(x, 11.5, 0.9, 4)
    floor.areas["Dining hall"] = (0, 9.75, 19, 17)
    floor.exit("Main", "N", 22.1, 17, 1.8)
    floor.exit("West", "W", 0, 8.4, 1.5)
    floor.exit("East", "E", 44, 8.4, 1.5)
    return floor


def upper(name: str, year: int) -> Floor:
    floor = Floor(name)
    rooms = [*((x, 0.0) for x in SOUTH_ROOMS), (0, 10), (34.65, 10)]
    for letter, (x, y) in zip("ABCDEF", rooms, strict=True):
        floor.classroom(f"{year}{letter}", x, y)
    floor.partition(0, 9.6, 44, 9.6, 0.8, 11, 20, 23.5, 32, 35.3)
    for x in (9.35, 22, 34.5):
        floor.partition(x, 9.6, x, 17)
    if name == "First":
        floor.areas["Library"] = (9.5, 9.75, 22, 17)
        for x in (12.5, 15, 17.5):
            floor.block(x, 12, 0.6, 5)
    return floor


def scenario(floors: list[Floor]) -> Iterator[str]:
    yield HEAD
    yield from _tables("exits", [f'name = "{n}", at = {list(at)}' for n, at in floors[0].exits])
    yield from floors[0].shapes()
    line = floors[0].pixels(0.5, 7.1, 2.7, 7.1)
    yield from _tables("lines", [f'name = "West stair door", line = {line}'])
    groups = [
        f'name = "Class {name}", area = "{name}", people = {CLASS_SIZE}, profile = "child"'
        for floor in floors
        for name in floor.classes
    ]
    groups += [
        f'name = "{f.title} floor staff", area = "{f.title}", people = {len(f.classes)}'
        for f in floors
    ]
    groups.append('name = "Kitchen staff", area = "Dining hall", people = 5')
    groups.append('name = "Readers", area = "Library", people = 12, profile = "child"')
    yield from _tables("groups", groups)
    for floor in floors[1:]:
        yield f'[[floors]]\nname = "{floor.title}"\npicture = "{FLOORS[floor.title]}.png"'
        yield f"scale = {SCALE_M}"
        yield from floor.shapes()
    for level, (below, above) in enumerate(pairwise(floors), 1):
        for side, x in STAIRS.items():
            yield f'[[stairs]]\nname = "{side} {level}"'
            for end, floor, left in (("top", above, x), ("bottom", below, x + FLIGHT_M + WELL_M)):
                line = floor.pixels(left, FIRST_STEP_M, left + FLIGHT_M, FIRST_STEP_M)
                yield f'{end} = {{ floor = "{floor.title}", line = {line} }}'
            yield ""


def _tables(key: str, entries: list[str]) -> Iterator[str]:
    if entries:
        yield "\n".join([f"{key} = [", *(f"  {{ {entry} }}," for entry in entries), "]\n"])


def draw_school(folder: Path) -> None:
    floors = [ground(), upper("First", 2), upper("Second", 3)]
    for floor in floors:
        floor.save_picture(folder / FLOORS[floor.title])
    (folder / "school.toml").write_text("\n".join(scenario(floors)), "utf-8")


if __name__ == "__main__":
    draw_school(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "maps")
