"""From a floor's picture and corrections to a `Plan`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ca_evac.arrays import Floats, Ints, Mask
from ca_evac.plan.clearance import body_radius, nearest_walls, wall_off
from ca_evac.plan.corrections import Corrected, correct, label_paint
from ca_evac.plan.gates import find_gates
from ca_evac.plan.ink import Ink, Pixels, merged
from ca_evac.plan.model import Plan, Sheet
from ca_evac.plan.mouths import measure_exit
from ca_evac.plan.parts import Exit, Gates, Ground, keep_exits
from ca_evac.plan.picture import FLOOR, START, Drawing, read_drawing
from ca_evac.plan.regions import Regions, find_regions
from ca_evac.scenario import Floor, Reading

_TANDEM_M = 0.8  # a gate this near an exit of its own width is that exit's doorway


_Version = tuple[Reading, object]  # a way to read a file, and the state of that file


def drawings_of(floors: Iterable[Floor]) -> tuple[Drawing, ...]:
    """Variants of a building share the work of reading its pictures, however many they are."""
    return _drawings(tuple(map(_version, floors)))


def read_floor(drawing: Drawing, floor: Floor, pitch: float) -> Plan:
    """An exit that is to have another width is measured first, and then cut anew."""
    plan = _without_border(drawing, floor, pitch)
    plan = plan or _build(replace(drawing, border=None), floor, pitch, {})
    resized = {exit_.name: exit_ for exit_ in plan.exits if exit_.wanted_m}
    return _build(plan.sheets[0].drawing, floor, pitch, resized) if resized else plan


def _version(floor: Floor) -> _Version:
    stat = floor.picture.stat() if floor.picture.is_file() else None
    return floor.reading, stat and (stat.st_ino, stat.st_mtime_ns, stat.st_size)


@lru_cache(maxsize=2)
def _drawings(versions: tuple[_Version, ...]) -> tuple[Drawing, ...]:
    each = {version: _drawing(version) for version in dict.fromkeys(versions)}
    return tuple(each[version] for version in versions)


@lru_cache(maxsize=4)
def _drawing(version: _Version) -> Drawing:
    return read_drawing(version[0])


def _without_border(drawing: Drawing, floor: Floor, pitch: float) -> Plan | None:
    """The plan without the sheet's frame, unless exits or start areas show that to be a wall."""
    if drawing.border is None:
        return None
    roles = np.where(drawing.border, np.uint8(FLOOR), drawing.roles)
    bare = replace(drawing, roles=roles, cleaned=drawing.cleaned | drawing.border)
    plan = _build(bare, floor, pitch, {})
    in_the_open = any(room.on_edge and room.ground == Ground.SERVED for room in plan.regions)
    starts = plan.ground[plan.start_at >= 0]
    starts_outside = np.count_nonzero(starts == Ground.OUTDOORS) > 0.1 * starts.size
    return None if in_the_open or starts_outside or plan.blocked_exits or not plan.exits else plan


def _build(drawing: Drawing, floor: Floor, pitch: float, before: Mapping[str, Exit]) -> Plan:
    corrected = correct(drawing, floor, pitch, before)
    ink = corrected.ink
    walls = nearest_walls(ink, pitch)
    shape = walls.clearance.shape
    exit_at = _stamp(ink, [patch.pixels for patch in corrected.exits], shape, pitch)
    opened = ink.on_raster(merged(corrected.opened), shape, pitch)
    chords = find_gates(walls, pitch)
    start_at, starts = _start_areas(drawing, floor, corrected, shape, pitch)
    regions = find_regions(ink, walls, exit_at, opened, chords, pitch, yards=not starts)
    exits = list(_measure_exits(corrected, regions, pitch))
    usable = tuple(exit_ for exit_ in exits if exit_.width_m)
    keep_exits(np.array([exit_.width_m > 0 for exit_ in exits], bool), exit_at, regions.ground)
    wall_off(walls.clearance, regions.walkable, exit_at >= 0, pitch)
    passable = chords.width_m >= 2 * body_radius(pitch)
    along_jamb = (exit_at[chords.sides(pitch, pitch, shape)] >= 0).any(0)
    return Plan(
        sheets=(Sheet(floor.picture.stem, drawing),),
        pitch=pitch,
        clearance=walls.clearance,
        ground=regions.ground,
        walkable=regions.walkable,
        share=regions.share,
        exit_at=exit_at,
        start_at=start_at,
        region_at=regions.labels,
        exits=usable,
        blocked_exits=tuple(exit_ for exit_ in exits if not exit_.width_m),
        starts=starts,
        regions=tuple(regions.each),
        gates=chords.only(passable & ~_doorway_of_exit(chords, usable, pitch)),
        gaps=chords.only(~passable & ~along_jamb),
    )


def _stamp(
    ink: Ink, patches: list[Pixels], shape: tuple[int, ...], pitch: float, first: int = 0
) -> Ints:
    """Each patch's index on the raster, wherever any of its pixels falls; elsewhere -1."""
    index = np.full(shape, -1, np.int16)
    for k, pixels in enumerate(patches, first):
        index[ink.on_raster(pixels, shape, pitch)] = k
    return index


def _measure_exits(corrected: Corrected, regions: Regions, pitch: float) -> Iterator[Exit]:
    served = np.array([region.ground == Ground.SERVED for region in regions.each] + [False])
    last = np.array(regions.labels.shape) - 1
    beside = np.array([(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)])[:, None]

    def indoors(points: Floats) -> Mask:
        near = ((points[:, ::-1] // pitch).astype(int) + beside).clip(0, last)
        at = near[..., 0], near[..., 1]
        return np.any(regions.walkable[at] & served[regions.labels[at]], 0)

    for k, patch in enumerate(corrected.exits):
        exit_ = measure_exit(corrected.ink, patch, indoors)
        if porch := regions.porches.get(k):
            exit_ = replace(exit_, width_m=min(exit_.width_m, round(porch.doorway_m, 4)))
        yield exit_


def _start_areas(
    drawing: Drawing, floor: Floor, corrected: Corrected, shape: tuple[int, ...], pitch: float
) -> tuple[Ints, tuple[str, ...]]:
    """`Plan.start_at` and `Plan.starts`: the painted areas, then those given as shapes."""
    labels, painted = label_paint(drawing, floor, START)
    start_at = _stamp(corrected.ink, corrected.starts, shape, pitch, first=painted)
    if painted:
        rows, columns = (
            (((np.arange(most) + 0.5) * pitch - origin) // drawing.pixel_m + 1)
            .astype(int)
            .clip(0, size + 1)
            for size, origin, most in zip(labels.shape, drawing.origin_m[::-1], shape, strict=True)
        )
        under = np.pad(labels.astype(np.int16), 1).take(rows, 0).take(columns, 1)
        np.maximum(start_at, under - 1, out=start_at)
    given = [None] * painted + [area.name for area in floor.starts]
    return start_at, tuple(name or f"S{k}" for k, name in enumerate(given, 1))


def _doorway_of_exit(gates: Gates, exits: tuple[Exit, ...], pitch: float) -> Mask:
    middles, same = gates.middles, np.zeros(len(gates.ends), bool)
    for exit_ in exits:
        near = np.hypot(*(middles - exit_.centre).T) < _TANDEM_M
        # Between slanting jambs a chord runs from step to step, and comes out a little short.
        slack = 0.03 * exit_.width_m + 2 * pitch * abs(exit_.outward[0] * exit_.outward[1])
        same |= near & (gates.width_m > exit_.width_m - slack)
    return same
