"""Which colours mean what, and how far a pixel may stray from them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from ca_evac.arrays import Mask
from ca_evac.plan.picture.drawing import EXIT, FLOOR, START, WALL
from ca_evac.plan.picture.masks import Levels
from ca_evac.plan.picture.reducing import COLOURED, chroma
from ca_evac.scenario import Reading

_ROLES = {"floor": FLOOR, "wall": WALL, "exit": EXIT, "start": START}

# A clear colour: hue in degrees, chroma in levels, and chroma over the largest channel.
_CLEAR_HUES = {"green": (80, 165), "blue": (190, 260)}
_CLEAR_CHROMA, _CLEAR_SATURATION = 50, 0.3

# Degrees of hue and levels of any channel. A name is a looser description than #rrggbb.
_EXACT_TOLERANCE, _NAMED_TOLERANCE = (15, 64), (20, 96)
_GREY_TOLERANCE = 24


@dataclass(frozen=True)
class Paint:
    """A colour with a meaning. `green` and `blue` stand for every clear shade of their hue."""

    colour: str
    role: int
    given: bool = True

    @cached_property
    def rgb(self) -> NDArray[np.int16]:
        return np.array(ImageColor.getrgb(self.colour)[:3], np.int16)[:, None]

    @property
    def is_grey(self) -> bool:
        """Too pale or too dull to have a hue worth matching."""
        return bool(np.ptp(self.rgb) < COLOURED)

    def distance(self, colours: Levels) -> NDArray[np.int16]:
        """The largest difference in any channel, for each of 3 x n colours."""
        return np.abs(colours - self.rgb).max(0)

    def tints(self, colours: Levels) -> Mask:
        """Which of 3 x n colours may be this paint, if only blended with ink or paper."""
        if self.is_grey:
            to_ends = (255 - int(self.rgb.min()), int(self.rgb.max()))
            halfway = [gap // 2 for gap in to_ends if gap > _GREY_TOLERANCE // 3]
            return self.distance(colours) <= min(_GREY_TOLERANCE, *halfway)
        strength, hues = chroma(colours), hue(colours)
        if self.colour in _CLEAR_HUES:
            low, high = _CLEAR_HUES[self.colour]
            clear = strength >= np.maximum(_CLEAR_CHROMA, _CLEAR_SATURATION * colours.max(0))
            return clear & (hues >= low) & (hues <= high)
        strong = strength >= min(_CLEAR_CHROMA, np.ptp(self.rgb) / 2)
        return strong & (hue_difference(hues, hue(self.rgb)) <= self._tolerance[0])

    def matches(self, colour: Levels, thin: bool) -> bool:
        """Whether a patch of this 3 x 1 colour is the paint. A thin one may be washed out."""
        if self.is_grey or self.colour in _CLEAR_HUES:
            return True
        if thin and chroma(colour)[0] >= np.ptp(self.rgb) / 3:
            return True
        return bool(self.distance(colour)[0] <= self._tolerance[1])

    @property
    def _tolerance(self) -> tuple[int, int]:
        return _NAMED_TOLERANCE if self.colour.isalpha() else _EXACT_TOLERANCE


def palette(reading: Reading) -> list[Paint]:
    """The paints in force. Of two that are the same colour, the earlier wins."""
    roles = ((reading.exit_color, "green", EXIT), (reading.start_color, "blue", START))
    return [
        *(Paint(colour, role) for colour, _, role in roles if colour),
        *(Paint(colour, _ROLES[meaning]) for colour, meaning in reading.colors),
        *(Paint(default, role, given=False) for colour, default, role in roles if not colour),
    ]


def assign(paints: list[Paint], colours: Levels) -> Levels:
    """For each of 3 x n colours, 1 + the index of the nearest paint that it may be, or 0."""
    chosen = np.zeros(colours.shape[1], np.uint8)
    nearest = np.full(colours.shape[1], 1000, np.int16)
    for number, paint in enumerate(paints, 1):
        distance = paint.distance(colours) + (0 if paint.given else 256)
        better = paint.tints(colours) & (distance < nearest)
        chosen[better], nearest[better] = number, distance[better]
    return chosen


def hex_name(colour: Iterable[int]) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def hue(colours: NDArray) -> NDArray[np.float32]:
    """Degrees from red, through green at 120 and blue at 240."""
    red, green, blue = colours.astype(np.float32)
    return np.degrees(np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue)) % 360


def hue_difference(first: NDArray, second: NDArray) -> NDArray:
    return np.abs((first - second + 180) % 360 - 180)
