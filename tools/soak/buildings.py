"""Random buildings, which can be drawn at any scale and angle."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ca_evac.scenario.sketch import Rect, Sketch

Random = np.random.Generator
Keys = dict[str, Any]

_SCALES = (0.02, 0.035, 0.04, 0.05, 0.05, 0.06)


@dataclass(frozen=True)
class Storey:
    """Places are the sketch's own, before it is turned."""

    name: str
    sketch: Sketch
    exits: list[Keys]  # one for each of the sketch's
    hazards: list[Keys]
    steps: Rect | None  # a flight within the picture


@dataclass(frozen=True)
class Building:
    storeys: list[Storey]  # the ground floor first
    stairs: list[Keys]  # each end is a storey's index and a line

    @property
    def exit_names(self) -> list[str]:
        return [exit_["name"] for storey in self.storeys for exit_ in storey.exits]

    def drawn(self, folder: Path, random: Random, beyond_m: float = 0.0) -> Keys:
        """Scenario keys. Each floor gets a scale and an angle of its own."""
        angles = [random.choice([0, 45, random.uniform(0, 360)]) for _ in self.storeys]
        sketches = [
            replace(_painted_beyond(storey.sketch, beyond_m), angle=float(angle))
            for storey, angle in zip(self.storeys, angles, strict=True)
        ]
        ground, *others = (
            _floor(storey, sketch, folder, float(random.choice(_SCALES)))
            for storey, sketch in zip(self.storeys, sketches, strict=True)
        )

        def end(k: int, line: Rect) -> Keys:
            return {"floor": self.storeys[k].name, "line": sketches[k].span(*line), "units": "m"}

        stairs = [
            stair | {key: end(*stair[key]) for key in ("top", "bottom", "branch") if key in stair}
            for stair in self.stairs
        ]
        return {"floor_name": ground.pop("name"), **ground, "floors": others, "stairs": stairs}


def sometimes(random: Random, **options: tuple[float, Any]) -> Keys:
    """Each key is kept with its chance, which comes before its value."""
    return {key: value for key, (chance, value) in options.items() if random.random() < chance}


def building(random: Random) -> Building:
    names = ("Ground", "Second", "Third")[: random.choice([1, 2, 3], p=[0.65, 0.27, 0.08])]
    most_rooms = 3 if len(names) == 1 else 2
    storeys = [_storey(random, name, most_rooms, name == names[0]) for name in names]
    stairs = [
        _stair(random, storeys, k, f"Stair {k}{letter}", side)
        for k in range(1, len(names))
        for letter, side in (("a", 0), ("b", -1))
        if not side or (random.random() < 0.4 and _two_rooms_each(storeys[k - 1 : k + 1]))
    ]
    return Building(storeys, stairs)


def _two_rooms_each(storeys: list[Storey]) -> bool:
    return all(len(storey.sketch.starts) > 1 for storey in storeys)


def _rooms(random: Random, most: int, exit_count: int) -> Sketch:
    """Rooms in a row, with doors, cracks, clutter and exits at the ends."""
    depth, left = random.uniform(3, 7), 0.0
    floor, starts, blocks = [], [], []
    for _ in range(random.integers(most) + 1):
        right = left + random.uniform(3, 6)
        floor.append((left, 0, right, depth))
        starts.append(floor[-1])
        for _ in range(random.integers(3)):
            x, y = random.uniform(left + 1, right - 1.5), random.uniform(0, depth - 1)
            blocks.append((x, y, x + random.uniform(0.1, 0.6), y + random.uniform(0.1, 1.2)))
        if left:
            door = random.uniform(0.1, 0.3) if random.random() < 0.1 else random.uniform(0.55, 1.8)
            y = random.uniform(0, depth - door)
            floor.append((left - 0.5, y, left, y + door))
        left = right + random.uniform(0.1, 0.4)
    exits = []
    for x in (-0.2, right)[:exit_count]:
        width = random.uniform(0.7, 2)
        y = random.uniform(0.1, depth - width - 0.1)
        exits.append((x, y, x + 0.2, y + width))
    return Sketch(tuple(floor), tuple(exits), tuple(starts), tuple(blocks))


def _storey(random: Random, name: str, most_rooms: int, ground: bool) -> Storey:
    sketch = _rooms(random, most_rooms, random.integers(1, 3) if ground else 0)
    exits = [
        {"name": side}
        | sometimes(
            random, closes_at=(0.1, random.uniform(0, 20)), flow_limit=(0.1, random.uniform(0.3, 2))
        )
        for side in ("West", "East")[: len(sketch.exits)]
    ]
    hazards = [_hazard(random, sketch) for chance in (0.15, 0.03) if random.random() < chance]
    left, bottom, _, top = sketch.starts[-1]
    steps = (left + 1, bottom, left + 2, top) if random.random() < 0.06 else None
    return Storey(name, sketch, exits, hazards, steps)


def _hazard(random: Random, sketch: Sketch) -> Keys:
    here, there = random.uniform((0, 0), sketch.starts[-1][2:], (2, 2))
    moves = {"path": [there], "speed": random.uniform(0.1, 1)} if random.random() < 0.2 else {}
    return {"circle": (*here, random.uniform(0.1, 0.7)), **moves} | sometimes(
        random,
        start=(0.6, random.uniform(0, 15)),
        growth=(0.4, random.uniform(0.01, 0.15)),
        safe_distance=(0.5, random.choice([0, 1, 4])),
    )


def _stair(random: Random, storeys: list[Storey], k: int, name: str, side: int) -> Keys:
    """From a south wall of storey k to a north wall of the one before, above or below it."""
    width = random.uniform(0.9, 1.4)
    (left, _, right, depth), (start, *_) = (storeys[j].sketch.starts[side] for j in (k - 1, k))
    far = k, (start + 0.05, 0, start + 0.05 + width, 0)
    near = k - 1, (right - 0.05 - width, depth, right - 0.05, depth)
    kind = str(random.choice(["straight", "dog-leg", "split"]))
    branch = {"branch": (k - 1, (left + 0.05, depth, left + 0.05 + width, depth))}
    top, bottom = (far, near) if random.random() < 0.8 else (near, far)
    stair = {"name": name, "kind": kind, "rise": random.uniform(1, 4), "top": top, "bottom": bottom}
    return stair | (branch if kind == "split" else {}) | sometimes(random, closed=(0.04, True))


def _painted_beyond(sketch: Sketch, metres: float) -> Sketch:
    """With each exit's paint moved out along a passage."""
    if not metres:
        return sketch
    shifts = [metres if left > 0 else -metres for left, *_ in sketch.exits]
    pairs = list(zip(sketch.exits, shifts, strict=True))
    passages = [(a + min(s, 0), b, c + max(s, 0), d) for (a, b, c, d), s in pairs]
    exits = [(a + s, b, c + s, d) for (a, b, c, d), s in pairs]
    return replace(sketch, floor=(*sketch.floor, *passages), exits=tuple(exits))


def _floor(storey: Storey, sketch: Sketch, folder: Path, scale: float) -> Keys:
    picture, place = folder / f"{storey.name}.png", sketch.place
    sketch.image(scale).save(picture, compress_level=1)
    exits = [
        exit_ | {"at": place((a + c) / 2, (b + d) / 2), "units": "m"}
        for exit_, (a, b, c, d) in zip(storey.exits, sketch.exits, strict=True)
    ]
    hazards = [
        hazard
        | {
            "circle": (*place(*hazard["circle"][:2]), hazard["circle"][2]),
            "path": [place(*point) for point in hazard.get("path", ())],
            "units": "m",
        }
        for hazard in storey.hazards
    ]
    flights = [
        {
            "polygon": [place(a, b), place(c, b), place(c, d), place(a, d)],
            "down": place(a - 1, (b + d) / 2),
            "units": "m",
        }
        for a, b, c, d in filter(None, [storey.steps])
    ]
    drawn = {"exits": exits, "hazards": hazards, "flights": flights}
    return {"name": storey.name, "picture": picture, "scale": scale, **drawn}
