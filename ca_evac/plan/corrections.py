"""A drawing with the scenario's shapes painted in, and its exits and start areas named."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import shapely
from scipy import ndimage

from ca_evac.arrays import Floats, Ints
from ca_evac.errors import InputError
from ca_evac.plan.doorways import (
    NARROWEST_M,
    REVEAL_M,
    Line,
    back_to_wall,
    clear_approach,
    draw_exit,
)
from ca_evac.plan.ink import Ink, Pixels, in_metres, outline_of, strip
from ca_evac.plan.parts import Exit
from ca_evac.plan.picture import EXIT, FLOOR, WALL, Drawing
from ca_evac.plan.picture.masks import EIGHT, patches, pixels_of, rim
from ca_evac.scenario import Floor, Shape

_FINE_M = 0.025
_MOST_FINE_PIXELS = 16e6
_MOST_PATCHES = 10_000
_PICK_M = 1.5  # how near an exit a point must be to name it


@dataclass(frozen=True, eq=False)
class Patch:
    """The pixels of one exit."""

    name: str
    pixels: Pixels
    cut_through: bool = False
    closed: bool = False
    wanted_m: float | None = None  # the width that the scenario asks for


@dataclass(frozen=True, eq=False)
class Corrected:
    ink: Ink
    exits: list[Patch]
    opened: list[Pixels]  # wall that has become floor
    starts: list[Pixels]  # those given as shapes


def correct(drawing: Drawing, floor: Floor, pitch: float, before: Mapping[str, Exit]) -> Corrected:
    """Paint `floor` over its drawing. Exits in `before` are cut anew to the width asked for."""
    drawn = any((floor.exit_at, floor.openings, floor.walls, floor.obstacles)) or any(
        change.line or change.width for change in floor.exits
    )
    fine = drawn and drawing.roles.size * (drawing.pixel_m / _FINE_M) ** 2 <= _MOST_FINE_PIXELS
    ink = Ink.of(drawing, _FINE_M if fine else pitch)
    opened = []
    for shape in floor.openings:
        rows, columns = _covered(ink, drawing, floor, "openings", shape, thickness_m=0.6)
        wall = ink.roles[rows, columns] == WALL
        opened.append((rows[wall], columns[wall]))
        ink.roles[opened[-1]] = FLOOR
    painted = [ink.refined(pixels) for pixels in _painted_exits(drawing, floor)]
    exits = _exits(ink, drawing, floor, painted)
    exits = [_recut(ink, e, before[e.name]) if e.name in before else e for e in exits]
    for key in ("walls", "obstacles"):
        for shape in getattr(floor, key):
            ink.roles[_covered(ink, drawing, floor, key, shape)] = WALL
    starts = [_covered(ink, drawing, floor, "starts", shape) for shape in floor.starts]
    return Corrected(ink, [_still_exit(ink, patch) for patch in exits], opened, starts)


def label_paint(drawing: Drawing, floor: Floor, role: int) -> tuple[Ints, int]:
    """The patches of one role, numbered from 1 in reading order, and how many there are."""
    paint = drawing.roles[::-1] == role
    labels, number = ndimage.label(paint, EIGHT) if paint.any() else (paint.view(np.uint8), 0)
    if number > _MOST_PATCHES:
        raise InputError(
            f"{floor.picture.name}: {number:,} patches have the colour of an exit or a start "
            f"area; the limit is {_MOST_PATCHES:,}. Give --exit-color and --start-color."
        )
    return labels[::-1], number


def paint_counts(floor: Floor) -> bool:
    """Whether painted exits are exits. Beside `exit_at` they are only if their colour is given."""
    return not floor.exit_at or bool(floor.exit_color) or "exit" in dict(floor.colors).values()


def _covered(
    ink: Ink, drawing: Drawing, floor: Floor, key: str, shape: Shape, thickness_m: float = 0.1
) -> Pixels:
    pixels = ink.pixels_under(outline_of(shape, drawing.frame, thickness_m))
    if not len(pixels[0]):
        raise InputError(
            f"{floor.picture.name}: {key} #{getattr(floor, key).index(shape) + 1} lies off the "
            f'picture. Check its numbers and its units ("{shape.units}").'
        )
    return pixels


def _painted_exits(drawing: Drawing, floor: Floor) -> Iterator[Pixels]:
    labels, number = label_paint(drawing, floor, EXIT)
    for k, box in enumerate(ndimage.find_objects(labels) if number else (), 1):
        yield pixels_of(box, labels[box] == k)


def _exits(ink: Ink, drawing: Drawing, floor: Floor, painted: list[Pixels]) -> list[Patch]:
    lines = [in_metres(line, "px", drawing.frame) for line in floor.exit_at]
    lines += [in_metres(e.line, e.units, drawing.frame) for e in floor.exits if e.line]
    if not paint_counts(floor):
        _unpaint(ink, painted, lines)
        painted = []
    names = (f"E{k}" for k in count(1))
    exits = [Patch(next(names), back_to_wall(ink, pixels)) for pixels in painted]
    doors = _shut_doors(ink, drawing) if lines else []
    for ends in lines:
        if Line(ends, 1).length < NARROWEST_M:
            raise InputError(
                f"{floor.picture.name}: the exit line at pixel "
                f"{drawing.frame.to_pixels(*ends[0])} is {Line(ends, 1).length:.2f} m long, too "
                "short for a person. Draw it from jamb to jamb, and check the scale."
            )
        on_picture = shapely.box(*drawing.bounds_m).buffer(_PICK_M).covers(shapely.LineString(ends))
        pixels, cut_through = draw_exit(ink, ends, doors) if on_picture else (None, False)
        if pixels is None or not len(pixels[0]):
            raise InputError(
                f"{floor.picture.name}: the exit line from pixel "
                f"{drawing.frame.to_pixels(*ends[0])} lies off the picture, which is "
                f"{drawing.frame.columns} x {drawing.frame.rows} pixels."
            )
        exits.append(Patch(next(names), pixels, cut_through))
    return _changed(ink, drawing, floor, exits, first_drawn=len(painted) + len(floor.exit_at))


def _shut_doors(ink: Ink, drawing: Drawing) -> list[Pixels]:
    """The drawn doors to the outside, which are read as wall until an exit is drawn in them."""
    found = patches(drawing.shut) if drawing.shut is not None else ()
    return [ink.refined(pixels_of(box, patch)) for box, patch in found]


def _changed(
    ink: Ink, drawing: Drawing, floor: Floor, exits: list[Patch], first_drawn: int
) -> list[Patch]:
    """Apply the scenario's names, widths and closures, in their order."""
    drawn = count(first_drawn)
    for change in floor.exits:
        names = [patch.name for patch in exits]
        if change.line:
            k = next(drawn)
        elif change.at:
            point = in_metres(change.at, change.units, drawing.frame)[0]
            away = [np.hypot(*(ink.centres(patch.pixels) - point).T).min() for patch in exits]
            if min(away, default=np.inf) > _PICK_M:
                raise InputError(
                    f"{floor.picture.name}: there is no exit at {change.at} ({change.units}). "
                    + (
                        "Give a point on the exit; `ca-evac check` on the picture shows them."
                        if paint_counts(floor)
                        else "Beside --exit-at, painted exits count only with --exit-color."
                    )
                )
            k = int(np.argmin(away))
        elif change.name in names:
            k = names.index(change.name)
        else:
            raise InputError(
                f"{floor.picture.name}: no exit is called {change.name!r}. "
                f"The exits are: {', '.join(names) or 'none'}."
            )
        old = exits[k]
        exits[k] = replace(
            old,
            name=change.name or old.name,
            closed=change.closed or old.closed,
            wanted_m=change.width or old.wanted_m,
        )
    names = [patch.name for patch in exits]
    if twice := {name for name in names if names.count(name) > 1}:
        raise InputError(f"{floor.picture.name}: two exits are called {min(twice)!r}. Rename one.")
    return exits


def _unpaint(ink: Ink, painted: list[Pixels], lines: list[Floats]) -> None:
    """Painted exits that do not count are floor, but stay shut where they lead outdoors."""
    if not painted:
        return
    spaces, _ = ndimage.label((ink.roles != WALL) & (ink.roles != EXIT))
    at_edge = rim(spaces)
    under_line = np.zeros(ink.roles.shape, bool)
    for ends in lines:
        under_line[ink.pixels_in(strip(ends, 0.4))] = True
    padded = np.pad(spaces, 1)
    for rows, columns in painted:
        around = [padded[rows + r, columns + c] for r, c in ((0, 1), (2, 1), (1, 0), (1, 2))]
        on_rim = np.isin(np.setdiff1d(np.concatenate(around), [0]), at_edge)
        outer_door = on_rim.any() and not on_rim.all() and not under_line[rows, columns].any()
        ink.roles[rows, columns] = WALL if outer_door else FLOOR


def _recut(ink: Ink, patch: Patch, old: Exit) -> Patch:
    """The exit at its wanted width, about the same centre."""
    assert patch.wanted_m
    centre, outward = np.array(old.centre), np.array(old.outward)
    along = np.array([outward[1], -outward[0]])
    offsets = (ink.centres(patch.pixels) - centre) @ outward
    inner, outer = offsets.min() - ink.pixel_m / 2, offsets.max() + ink.pixel_m / 2

    def line(width_m: float, offset_m: float) -> Floats:
        return centre + np.outer([-0.5, 0.5], along) * width_m + outward * offset_m

    ink.roles[patch.pixels] = FLOOR
    if not old.free_standing:
        ink.roles[patch.pixels] = np.where(offsets > 0, WALL, FLOOR)
        outer = max(outer, REVEAL_M + ink.grain_m)
        ink.roles[ink.pixels_in(strip(line(old.width_m, outer / 2), outer))] = WALL
        clear_approach(ink, Line(line(patch.wanted_m, inner), ink.pixel_m / 2), side=-1)
    pixels = ink.pixels_in(strip(line(patch.wanted_m, (inner + outer) / 2), outer - inner))
    ink.roles[pixels] = EXIT
    return replace(patch, pixels=pixels)


def _still_exit(ink: Ink, patch: Patch) -> Patch:
    rows, columns = patch.pixels
    kept = ink.roles[rows, columns] == EXIT
    return replace(patch, pixels=(rows[kept], columns[kept]))
