"""From a floor's picture and corrections to a `Plan`."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.plan.clearance import nearest_walls
from ca_evac.plan.corrections import correct
from ca_evac.plan.gates import find_gates
from ca_evac.plan.ink import Ink, Pixels
from ca_evac.plan.model import Plan, Sheet
from ca_evac.plan.mouths import measure_exit
from ca_evac.plan.parts import Exit, Gates, Ground
from ca_evac.plan.picture import Drawing, read_drawing
from ca_evac.plan.regions import body_radius, find_regions
from ca_evac.scenario import Floor, Reading

_TANDEM_M = 0.8  # a gate this near an exit of its own width is that exit's doorway


def drawing_of(floor: Floor) -> Drawing:
    """Variants of one picture share the work of reading it."""
    reading = Reading.model_construct(**{key: getattr(floor, key) for key in Reading.model_fields})
    stat = floor.picture.stat() if floor.picture.is_file() else None
    return _drawing(reading, stat and (stat.st_ino, stat.st_mtime_ns, stat.st_size))


def read_floor(drawing: Drawing, floor: Floor, pitch: float) -> Plan:
    plan = _build(drawing, floor, pitch, {})
    resized = {exit_.name: exit_ for exit_ in plan.exits if exit_.wanted_m}
    return _build(drawing, floor, pitch, resized) if resized else plan


@lru_cache(maxsize=4)
def _drawing(reading: Reading, version: object) -> Drawing:
    return read_drawing(reading)


def _build(drawing: Drawing, floor: Floor, pitch: float, before: Mapping[str, Exit]) -> Plan:
    corrected = correct(drawing, floor, pitch, before)
    ink = corrected.ink
    walls = nearest_walls(ink, pitch)
    shape = walls.clearance.shape
    exit_at = _stamp(ink, [patch.pixels for patch in corrected.exits], shape, pitch)
    chords = find_gates(walls, pitch)
    regions = find_regions(ink, walls, exit_at >= 0, chords, pitch)
    ground = np.array([region.ground for region in regions.each], np.uint8)[regions.labels]

    def served(points: Floats) -> Mask:
        column, row = np.minimum(points // pitch, np.array(shape[::-1]) - 1).astype(int).T
        near = [(row + r, column + c) for r, c in ((0, 0), (0, 1), (0, -1), (1, 0), (-1, 0))]
        near = [(r.clip(0, shape[0] - 1), c.clip(0, shape[1] - 1)) for r, c in near]
        return np.any([regions.body[at] & (ground[at] == Ground.SERVED) for at in near], 0)

    exits = [measure_exit(ink, patch, served) for patch in corrected.exits]
    usable = np.array([exit_.width_m > 0 for exit_ in exits], bool)
    painted = np.nonzero(exit_at >= 0)
    ground[painted] = np.where(usable[exit_at[painted]], Ground.EXIT, Ground.SOLID)
    exit_at[painted] = np.where(usable, usable.cumsum() - 1, -1)[exit_at[painted]]
    indoors = (ground == Ground.SERVED) | (ground == Ground.CUT_OFF)
    open_exits = tuple(exit_ for exit_ in exits if exit_.width_m)
    passable = chords.width_m >= 2 * body_radius(pitch)
    return Plan(
        sheets=(Sheet(floor.picture.stem, drawing),),
        pitch=pitch,
        clearance=walls.clearance,
        ground=ground,
        walkable=regions.body & indoors,
        share=regions.share,
        exit_at=exit_at,
        start_at=_stamp(ink, [pixels for _, pixels in corrected.starts], shape, pitch),
        region_at=regions.labels,
        exits=open_exits,
        blocked_exits=tuple(exit_ for exit_ in exits if not exit_.width_m),
        starts=tuple(name for name, _ in corrected.starts),
        regions=tuple(regions.each),
        gates=_only(chords, passable & ~_doorway_of_exit(chords, open_exits)),
        gaps=_only(chords, ~passable),
    )


def _stamp(ink: Ink, patches: list[Pixels], shape: tuple[int, ...], pitch: float) -> Ints:
    """Each patch's index on the raster, wherever any of its pixels falls."""
    index = np.full(shape, -1, np.int16)
    for k, (rows, columns) in enumerate(patches):
        row, column = (
            (((np.arange(size) + 0.5) * ink.pixel_m + origin) // pitch)
            .astype(int)
            .clip(0, most - 1)
            for size, origin, most in zip(ink.roles.shape, ink.origin_m[::-1], shape, strict=True)
        )
        index[row[rows], column[columns]] = k
    return index


def _doorway_of_exit(gates: Gates, exits: tuple[Exit, ...]) -> Mask:
    middles = (gates.ends[:, :2] + gates.ends[:, 2:]) / 2
    same = np.zeros(len(middles), bool)
    for exit_ in exits:
        near = np.hypot(*(middles - exit_.centre).T) < _TANDEM_M
        same |= near & (gates.width_m > 0.97 * exit_.width_m)
    return same


def _only(gates: Gates, kept: Mask) -> Gates:
    return Gates(gates.ends[kept], gates.width_m[kept], gates.throat[kept])
