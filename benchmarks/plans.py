"""The benchmarks' plans, drawn into the working folder and given as keywords of `ca_evac.run`."""

import math
from functools import cache
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from ca_evac.scenario.sketch import Sketch

Settings = dict[str, Any]

_SCALE = 0.1
_BLACK, _WHITE, _GREEN = (0, 0, 0), (255, 255, 255), (0, 176, 60)
_BLOCK_PEOPLE = 1250


@cache
def hall(people: int) -> Settings:
    """1,000 people have 30 m by 20 m and four doors of 1 m. Floor and doors grow with the crowd."""
    growth = math.sqrt(people / 1000)
    width, depth, per_side = round(30 * growth), round(20 * growth), max(1, people // 500)
    centres = (np.arange(per_side) + 0.5) * width / per_side
    exits = tuple((x - 0.5, y, x + 0.5, y + 0.2) for x in centres for y in (-0.2, depth))
    return _saved(Sketch(((0, 0, width, depth),), exits).image(_SCALE), f"hall-{people}", people)


@cache
def stadium(people: int) -> Settings:
    """Terraces at two people a square metre, in blocks of 25 m, each with a vomitory of 3 m."""
    block = np.full((250, 250, 3), _WHITE, np.uint8)
    block[:2, 20:230] = block[20:230, :2] = _BLACK  # fences, open at the corners
    block[60:190:60, 30:80] = block[60:190:60, 170:220] = _BLACK  # crush barriers
    block[110:140, 105:145] = _BLACK
    block[110:113, 110:140] = _GREEN
    columns = math.ceil(math.sqrt(people / _BLOCK_PEOPLE))
    rows = math.ceil(people / _BLOCK_PEOPLE / columns)
    pixels = np.pad(np.tile(block, (rows, columns, 1)), ((5, 5), (5, 5), (0, 0)))
    return _saved(Image.fromarray(pixels), f"stadium-{people}", people)


@cache
def a1_sheet() -> Settings:
    """An office floor at 1:100 and 300 dpi: 102 labelled rooms along three corridors."""
    scale = 0.0254 * 100 / 300
    image = Image.new("RGB", (9933, 7016), _WHITE)
    pen = ImageDraw.Draw(image)

    def box(colour: tuple[int, int, int], *corners_m: float) -> None:
        pen.rectangle([value / scale for value in corners_m], colour)

    box(_BLACK, 3.6, 3.6, 80.8, 55.3)
    for y in (4, 21, 38):
        box(_WHITE, 4, y + 7.15, 80.4, y + 9.7)
        box(_GREEN, 3.6, y + 7.6, 4, y + 9.2)
        box(_GREEN, 80.4, y + 7.6, 80.8, y + 9.2)
        for x in np.arange(4, 80, 4.5):
            box(_WHITE, x + 0.5, y + 6, x + 1.4, y + 11)
            for top in (y, y + 9.85):
                box(_WHITE, x, top, x + 4.35, top + 7)
                place = ((x + 1.5) / scale, (top + 3) / scale)
                pen.text(place, f"Office {x:.0f}.{top:.0f}", _BLACK, font_size=30)
    return _saved(image, "a1", 500, scale)


def _saved(image: Image.Image, name: str, people: int, scale: float = _SCALE) -> Settings:
    image.save(f"{name}.png")
    return {"source": f"{name}.png", "scale": scale, "people": people}
