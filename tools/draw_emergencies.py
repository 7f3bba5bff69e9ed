"""Draws the bundled maps that show emergencies: `python tools/draw_emergencies.py [FOLDER]`."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from draw_maps import SCALE_M, Map


class Emergency(Map):
    """A map whose scenario ends with further tables."""

    tables = ""

    def _scenario(self, path: Path) -> Iterator[str]:
        yield from super()._scenario(path)
        if self.tables:
            yield f"\n{self.tables}"

    def fire(self, x: float, y: float, radius: float, growth: float) -> None:
        column, row = self._pixel(x, y)
        self.tables = (
            f'[[hazards]]\nname = "Fire"\ncircle = [{column}, {row}, {round(radius / SCALE_M)}]\n'
            f"growth = {growth}  # m/s"
        )


def _shop(title: str) -> Emergency:
    plan = Emergency(title, 50, (0, 0, 26, 18))
    for x in (2.5, 6, 9.5):  # shelves that run both ways
        plan.block(x, 10.5, 1, 5)
    for y in (11, 14.5):
        plan.block(14, y, 9, 1)
    for x in (3, 17):  # counters shaped like a U, open to the north
        plan.block(x, 3, 6, 0.8)
        plan.block(x, 3, 0.8, 4)
        plan.block(x + 5.2, 3, 0.8, 4)
    plan.block(11.5, 4.5, 3, 2.5)
    plan.exit("South", "S", 13, 0, 1.5)
    return plan


def supermarket_one_exit() -> Map:
    return _shop("A small supermarket with one exit")


def supermarket_three_exits() -> Map:
    plan = _shop("A small supermarket with three exits")
    plan.exit("West", "W", 0, 9, 1.5)
    plan.exit("East", "E", 26, 9, 1.5)
    return plan


def mall_fire() -> Map:
    plan = Emergency("A mall with a fire in one aisle", 70, (0, 0, 35, 21))
    for x in (3, 11, 19, 27):
        for y in (3, 9, 15):
            plan.block(x, y, 5, 3)
    plan.exit("East", "E", 35, 10.5, 2.0)
    plan.fire(21.5, 13.5, 0.8, 0.02)
    return plan


def smoky_room() -> Map:
    plan = Emergency("A smoky room with two exits", 80, (0, 0, 15, 15))
    plan.exit("West", "W", 0, 7.5, 1.2)
    plan.exit("East", "E", 15, 7.5, 1.2)
    plan.tables = "[behaviour]\nvisibility = 3  # metres"
    return plan


MAPS: dict[str, Callable[[], Map]] = {
    draw.__name__.replace("_", "-"): draw
    for draw in (supermarket_one_exit, supermarket_three_exits, mall_fire, smoky_room)
}

if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "maps"
    for name, draw in MAPS.items():
        draw().save(folder / name)
