"""From a building's floors and stairs to one `Plan`."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from ca_evac.arrays import XY, Floats
from ca_evac.errors import InputError
from ca_evac.plan.atlas import side_by_side
from ca_evac.plan.doorways import NARROWEST_M
from ca_evac.plan.hazards import Hazard
from ca_evac.plan.ink import in_metres, moved, outline_of
from ca_evac.plan.levels import Area, CountingLine, Flight, Portal, Stairway
from ca_evac.plan.model import Plan, Sheet
from ca_evac.plan.parts import Exit as PlanExit
from ca_evac.plan.picture import Drawing
from ca_evac.plan.picture.framing import MAX_EXTENT_M2
from ca_evac.plan.portals import joined, portal_at, without_stairwells
from ca_evac.plan.reading import drawings_of, read_floor
from ca_evac.plan.stairwells import Stairwell, draw_stairwell
from ca_evac.scenario import Building, Exit, Floor, Shape, Stair
from ca_evac.scenario.stairs import CountingLine as GivenLine
from ca_evac.scenario.stairs import StairEnd

FINE_PITCH_M, COARSE_PITCH_M = 0.05, 0.1
LARGEST_FINE_M2 = 60_000

# By its name, the sheet on which each end of a stair lies, and its line there.
_Ends = dict[str, tuple[str, Floats]]


def read_plan(building: Building) -> Plan:
    """Read a building. Until its sheets are joined, each end of a stair is an exit of its sheet."""
    floors = building.storeys
    drawings = dict(zip(floors, drawings_of(floors.values()), strict=True))
    reader = _Reader(_pitch(drawings.values()))
    ends: _Ends = {
        name: (end.floor, _line_on(drawings[end.floor], end))
        for stair in building.stairs
        for name, end in zip(_end_names(stair), stair.ends, strict=True)
    }
    flights = {name: list(_flights(floor, drawings[name])) for name, floor in floors.items()}

    parts = {}
    for name, floor in floors.items():
        own = {end: line for end, (on, line) in ends.items() if on == name and _usable(line)}
        plan = reader.read(floor, drawings[name], _without_treads(floor, flights[name]), own)
        parts[name] = _named(plan, floor, name, building, set(own))

    widths = {exit_.name: exit_.width_m for plan in parts.values() for exit_ in plan.exits}
    for stair in building.stairs:
        names = _end_names(stair)
        if all(name in widths for name in names):
            well = draw_stairwell(stair, [widths[name] for name in names])
            own = dict(zip(map(_on_the_stair, names), well.mouths, strict=True))
            parts[stair.name], flights[stair.name] = reader.stair(stair, well, own), well.flights
            ends |= {end: (stair.name, line) for end, line in own.items()}

    plan = side_by_side(list(parts.values()))
    sheets = dict(zip(parts, plan.sheets, strict=True))
    if building.stairs:
        placed = {end: line + sheets[on].offset_m for end, (on, line) in ends.items()}
        plan = _with_stairs(plan, building.stairs, placed)
    return _with_zones(plan, floors, flights, sheets)


def _pitch(drawings: Iterable[Drawing]) -> float:
    extent = sum(drawing.bounds_m[2] * drawing.bounds_m[3] for drawing in drawings)
    if extent > MAX_EXTENT_M2:
        raise InputError(
            f"The floors' pictures cover {extent:,.0f} m2, and the limit is {MAX_EXTENT_M2:,}. "
            "Check their scales, or crop them."
        )
    return FINE_PITCH_M if extent <= LARGEST_FINE_M2 else COARSE_PITCH_M


def _without_treads(floor: Floor, flights: list[Flight]) -> Floor:
    """A flight is an opening too, since its drawn treads are no walls."""
    shapes = [shape for shape, own in zip(floor.flights, flights, strict=True) if own.outline.area]
    return floor.model_copy(update={"openings": (*floor.openings, *shapes)})


def _with_zones(
    plan: Plan, floors: dict[str, Floor], flights: dict[str, list[Flight]], sheets: dict[str, Sheet]
) -> Plan:
    """With the hazards, flights, named areas and counting lines, each moved onto its sheet."""
    placed = [(floor, sheets[name]) for name, floor in floors.items()]
    hazards = [(each, sheet) for floor, sheet in placed for each in floor.hazards]
    return replace(
        plan,
        hazards=tuple(
            Hazard.placed(each, f"hazard {k}", sheet.drawing.frame, sheet.box_m)
            for k, (each, sheet) in enumerate(hazards, 1)
        ),
        flights=tuple(
            replace(flight, outline=moved(flight.outline, sheets[name].offset_m))
            for name, each in flights.items()
            for flight in each
        ),
        areas=tuple(
            Area(str(area.name), moved(_outline_on(sheet.drawing, area), sheet.offset_m))
            for floor, sheet in placed
            for area in floor.areas
        ),
        lines=tuple(
            CountingLine(line.name, tuple(np.ravel(_line_on(sheet.drawing, line) + sheet.offset_m)))
            for floor, sheet in placed
            for line in floor.lines
        ),
    )


class _Reader:
    """Reads sheets with the ends of their stairs as exits. Equal storeys are read once."""

    def __init__(self, pitch: float) -> None:
        self.pitch = pitch
        self.done: dict[Hashable, Plan] = {}

    def read(self, kind: Hashable, drawing: Drawing, floor: Floor, ends: dict[str, Floats]) -> Plan:
        """Sheets of one `kind` differ in nothing but the names of their ends."""
        names = {f"stair end {k}": name for k, name in enumerate(ends, 1)}
        exits = [
            Exit(name=own, line=tuple(ends[name].flat), units="m") for own, name in names.items()
        ]
        if (key := (kind, *exits)) not in self.done:
            whole = floor.model_copy(update={"exits": (*floor.exits, *exits)})
            self.done[key] = read_floor(drawing, whole, self.pitch)
        plan = self.done[key]

        def renamed(each: tuple[PlanExit, ...]) -> tuple[PlanExit, ...]:
            return tuple(replace(e, name=names.get(e.name, e.name)) for e in each)

        return replace(plan, exits=renamed(plan.exits), blocked_exits=renamed(plan.blocked_exits))

    def stair(self, stair: Stair, well: Stairwell, ends: dict[str, Floats]) -> Plan:
        blank = Floor.model_construct(picture=Path(stair.name))
        plan = self.read(well.drawing, well.drawing, blank, ends)
        sheet = Sheet(stair.name, well.drawing, stair=True)
        return replace(plan, sheets=(sheet,), gates=well.gates(plan.gates))


def _end_names(stair: Stair) -> list[str]:
    return [f"{end} of {stair.name}" for end in ("top", "bottom", "branch")[: len(stair.ends)]]


def _on_the_stair(end: str) -> str:
    """The name of the same threshold on the stair's own sheet."""
    return f"the stair's side of the {end}"


def _usable(line: Floats) -> bool:
    return bool(np.hypot(*(line[1] - line[0])) >= NARROWEST_M)


def _within(drawing: Drawing, shape: shapely.Geometry) -> shapely.Geometry:
    """The part on the picture, lest it reach onto another floor; else a point on the edge."""
    picture = shapely.box(*drawing.bounds_m)
    if picture.covers(shape):
        return shape
    if (part := picture.intersection(shape)).length:
        return part
    return shapely.Point(np.clip(shape.centroid.coords[0], *np.reshape(picture.bounds, (2, 2))))


def _outline_on(drawing: Drawing, shape: Shape) -> shapely.Geometry:
    return _within(drawing, outline_of(shape, drawing.frame))


def _line_on(drawing: Drawing, given: StairEnd | GivenLine) -> Floats:
    line = shapely.LineString(in_metres(given.line, given.units, drawing.frame))
    return shapely.get_coordinates(_within(drawing, line))[[0, -1]]


def _named(plan: Plan, floor: Floor, name: str, building: Building, ends: set[str]) -> Plan:
    """Off the main floor, the floor's name goes before each name that the user did not give."""
    given = {e.name for e in floor.exits if e.line or e.at} | {s.name for s in floor.starts} | ends

    def full(own: str) -> str:
        return own if own in given or name == building.floor_name else f"{name} {own}"

    def described(exit_: PlanExit) -> PlanExit:
        changes = [change for change in floor.exits if change.name == exit_.name]
        times = [change.closes_at for change in changes if change.closes_at is not None]
        limits = [change.flow_limit for change in changes if change.flow_limit]
        return replace(
            exit_,
            name=full(exit_.name),
            closes_at=times[-1] if times else None,
            flow_limit=limits[-1] if limits else None,
        )

    sheet = replace(plan.sheets[0], name=name) if building.floors else plan.sheets[0]
    return replace(
        plan,
        sheets=(sheet,),
        exits=tuple(map(described, plan.exits)),
        blocked_exits=tuple(described(e) for e in plan.blocked_exits if e.name not in ends),
        starts=tuple(map(full, plan.starts)),
    )


def _flights(floor: Floor, drawing: Drawing) -> Iterator[Flight]:
    for k, flight in enumerate(floor.flights, 1):
        outline = outline_of(flight, drawing.frame)
        way = in_metres(flight.down, flight.units, drawing.frame)[0] - outline.centroid.coords[0]
        if np.hypot(*way) < 0.01:
            raise InputError(
                f"{floor.picture.name}: flights #{k}: down is the middle of the flight. Give a "
                "point at its lower end."
            )
        run = float(np.cos(np.radians(flight.slope)))
        yield Flight(
            flight.name or f"flight {k}",
            _within(drawing, outline),
            tuple(way / np.hypot(*way)),
            run,
        )


def _with_stairs(plan: Plan, stairs: tuple[Stair, ...], lines: dict[str, Floats]) -> Plan:
    index = {exit_.name: k for k, exit_ in enumerate(plan.exits) if exit_.name in lines}
    found = {name: portal_at(plan, k, lines[name]) for name, k in index.items()}
    sheets = {sheet.name: k for k, sheet in enumerate(plan.sheets) if sheet.stair}
    portals: list[Portal] = []
    stairways = []
    for stair in stairs:
        names = _end_names(stair)
        sides = [found.get(side) for name in names for side in (name, _on_the_stair(name))]
        if all(sides):
            portals += filter(None, sides)
        at: dict[str, XY] = {name: tuple(lines[name].mean(0)) for name in names}
        blocked = tuple(at[name] for name in names if not found.get(name))
        sheet, ends = sheets.get(stair.name), tuple(at.values())
        stairways.append(Stairway(stair.name, sheet, stair.closed, ends, stair.descends, blocked))
    plan = joined(plan, portals, np.array(list(index.values()), int))
    return without_stairwells(replace(plan, stairs=tuple(stairways)))
