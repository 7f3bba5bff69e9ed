"""Measurements from people's places alone, as from a film: no model is asked what it meant."""

from collections.abc import Sequence

import numpy as np

from ca_evac.arrays import Floats, Mask
from ca_evac.engines import FRAME_S, People
from ca_evac.scenario.sketch import Rect


class Film:
    """Everybody's place in every frame, as x + iy. Whoever has left stays on the threshold."""

    period = 1

    def __init__(self) -> None:
        self.frames: list[Floats] = []

    def sample(self, time: float, people: People) -> None:
        self.frames.append(people.x + 1j * people.y)


def within(places: Floats, rect: Rect) -> Mask:
    left, bottom, right, top = rect
    x, y = places.real, places.imag
    return (left < x) & (x < right) & (bottom < y) & (y < top)


def area_of(rect: Rect) -> float:
    return (rect[2] - rect[0]) * (rect[3] - rect[1])


def passing_times(along: Floats, mark: float) -> Floats:
    """When a coordinate, by frame and person, first rises past `mark`; NaN if it never does."""
    frame, person = (along > mark).argmax(0), np.arange(along.shape[1])
    before, after = along[frame - 1, person], along[frame, person]
    part = np.divide(after - mark, after - before, np.full(len(frame), np.nan), where=frame > 0)
    return (frame - part) * FRAME_S


class Patches:
    """Speed and density in rectangles of a corridor, from `after_s` on and over several runs.

    The speed is the way made along x over the time spent there. `headings` is 1 for each
    person who is bound for +x, and -1 for the others.
    """

    period = 5

    def __init__(self, rects: Sequence[Rect], after_s: float, headings: Floats) -> None:
        self.rects, self.after_s, self.headings = rects, after_s, headings
        self.metres = self.person_s = self.watched_s = self.time = 0.0
        self.who, self.x = np.zeros(0, int), np.zeros(0, np.float32)

    def sample(self, time: float, people: People) -> None:
        if time > self.after_s:
            way = people.x[self.who] - self.x
            self.metres += float(np.sum(way * self.headings[self.who]))
            self.person_s += len(way) * (time - self.time)
            self.watched_s += time - self.time
        places = people.x + 1j * people.y
        self.who = np.concatenate([np.flatnonzero(within(places, rect)) for rect in self.rects])
        self.x, self.time = people.x[self.who], time

    @property
    def speed(self) -> float:
        return self.metres / self.person_s

    @property
    def density(self) -> float:
        return self.person_s / self.watched_s / sum(map(area_of, self.rects))
