"""What the page draws over a floor's picture, all in that picture's pixels."""

from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from ca_evac.editor.answers import in_page_words
from ca_evac.editor.edits import PLACES, FloorKey, ShapeKey
from ca_evac.editor.floors import floors_of
from ca_evac.editor.originals import frame_of, original
from ca_evac.output.figures.maps import LEVEL_COLOURS, LEVEL_STEPS, peak_levels, stepped
from ca_evac.output.figures.plan import cells_image, image_as_read, key_as_read
from ca_evac.output.figures.style import RED
from ca_evac.output.replay.encoding import data_url, level_key, sheet_view, stair_ends
from ca_evac.plan import Exit, Plan, Sheet
from ca_evac.plan.ink import in_metres, strip
from ca_evac.plan.picture import Frame
from ca_evac.scenario import Floor
from ca_evac.studies.ensemble import Result
from ca_evac.studies.preparation import Inspection

_SAME_EXIT_M = 0.6
_MOST_COLOURS = 6


def of_floor(name: str, floor: Floor) -> dict[str, Any]:
    """What is known of a floor before it is read."""
    picture, frame = original(floor).picture, frame_of(floor)
    items = [_item("ruler", 0, floor.ruler.model_dump())] if floor.ruler else []
    for key in get_args(ShapeKey):
        for index, entry in enumerate(getattr(floor, key)):
            shape = {"line": entry} if key == "exit_at" else entry.model_dump(exclude_none=True)
            if shape.keys() & PLACES and (frame or shape.get("units") != "m"):
                items.append(_item(key, index, _in_pixels(shape, frame)))
    return {
        "name": name,
        "picture": f"{picture.sha256[:16]}-{floor.page or 1}",
        "columns": picture.columns,
        "rows": picture.rows,
        "isPdf": picture.is_pdf,
        "scale": frame and frame.scale,
        "settings": floor.model_dump(mode="json", include=set(get_args(FloorKey))),
        "items": items,
    }


def of_floors(inspection: Inspection) -> list[dict[str, Any]]:
    """What was found on each floor."""
    plan, floors = inspection.plan, floors_of(inspection.scenario)
    return [_as_read(plan, *pair) for pair in zip(plan.sheets, floors, strict=False)]


def of_findings(inspection: Inspection, errors: bool = True) -> list[dict[str, Any]]:
    plan, scenario, listed = inspection.plan, inspection.scenario, []
    for finding in (f for f in inspection.findings if errors or f.level != "error"):
        text = in_page_words(finding.text, scenario)
        entry: dict[str, Any] = {"level": finding.level, "text": text}
        if finding.at:
            sheet = plan.sheet_at(finding.at)
            if (number := plan.sheets.index(sheet)) < len(floors_of(scenario)):
                entry |= {"floor": number, "at": _on_picture(sheet, finding.at)}
        listed.append(entry)
    return listed


def reading_layer(plan: Plan, number: int) -> dict[str, Any]:
    sheet = plan.sheets[number]
    view = sheet_view(plan, sheet)
    image = data_url(image_as_read(plan, sheet, view, original_share=0))
    gaps = plan.gaps.ends[plan.sheets_at(*plan.gaps.middles.T) == number]
    key = key_as_read(plan) | ({"Too narrow to pass": RED} if len(gaps) else {})
    chords = np.reshape(_on_picture(sheet, gaps), (-1, 4)).tolist()
    return _layer(sheet, view.bounds, "As read:", image, key) | {"gaps": chords}


def heat_layer(result: Result, number: int) -> dict[str, Any]:
    plan, values = result.plan, peak_levels(result.plan, result.crowding)
    view = sheet_view(plan, plan.sheets[number])
    image = data_url(cells_image(plan, view, values, stepped(LEVEL_STEPS, LEVEL_COLOURS)))
    return _layer(plan.sheets[number], view.bounds, "Highest density:", image, level_key(plan))


def _layer(
    sheet: Sheet, bounds: ArrayLike, title: str, image: str, key: dict[str, str]
) -> dict[str, Any]:
    left, bottom, right, top = _on_picture(sheet, bounds)
    return {
        "title": title,
        "box": [left, top, right, bottom],
        "image": image,
        "key": [*key.items()],
    }


def _item(key: str, index: int | None, shape: dict[str, Any]) -> dict[str, Any]:
    return {"id": f"{key}-{index}", "key": key, "index": index, "shape": shape}


def _as_read(plan: Plan, sheet: Sheet, floor: Floor) -> dict[str, Any]:
    exits = [exit_ for exit_ in plan.exits if plan.sheet_at(exit_.centre) is sheet]
    return {
        "exits": [
            {
                "name": e.name,
                "line": _on_picture(sheet, e.line),
                "widthM": e.width_m,
                "closed": e.closed,
            }
            for e in exits
        ],
        "items": [item for exit_ in exits if (item := _painted(exit_, sheet, floor))],
        "stairs": [
            {"name": name, "at": _on_picture(sheet, at)}
            for name, at in stair_ends(plan)
            if plan.sheet_at(at) is sheet
        ],
        "colours": [unused.colour for unused in sheet.drawing.unused_colours[:_MOST_COLOURS]],
    }


def _painted(exit_: Exit, sheet: Sheet, floor: Floor) -> dict[str, Any] | None:
    """An exit of the picture as something to select, with the entry that changes it, if any."""
    frame = sheet.drawing.frame
    doorway = strip(np.subtract(exit_.line, sheet.offset_m), 2 * _SAME_EXIT_M)
    lines = [(line, "px") for line in floor.exit_at] + [
        (e.line, e.units) for e in floor.exits if e.line
    ]
    if any(doorway.buffer(-0.1).intersects(strip(in_metres(*line, frame), 0.01)) for line in lines):
        return None
    index = None
    for k, entry in enumerate(floor.exits):
        at = entry.at and strip(in_metres(entry.at * 2, entry.units, frame), 0.01)
        if not entry.line and (
            exit_.name in (entry.name, f"{sheet.name} {entry.name}")
            or (not entry.name and doorway.intersects(at))
        ):
            index = k
    line = _on_picture(sheet, exit_.line)
    shape = {"line": line, "name": exit_.name, "width": exit_.wanted_m, "closed": exit_.closed}
    return _item("exits", index, shape) | {"id": f"painted-{exit_.name}", "painted": line}


def _in_pixels(shape: dict[str, Any], frame: Frame | None) -> dict[str, Any]:
    if shape.pop("units", "px") == "m" and frame:
        for key in shape.keys() & PLACES:
            if key == "circle":
                shape[key] = [*_pixels(frame, shape[key][:2]), shape[key][2] / frame.scale]
            else:
                shape[key] = np.reshape(_pixels(frame, shape[key]), np.shape(shape[key])).tolist()
    return shape


def _on_picture(sheet: Sheet, points: ArrayLike) -> list[float]:
    return _pixels(sheet.drawing.frame, np.reshape(points, (-1, 2)) - sheet.offset_m)


def _pixels(frame: Frame, metres: ArrayLike) -> list[float]:
    """Unlike `Frame.to_pixels`, with fractions."""
    points = np.reshape(metres, (-1, 2)) / frame.scale * (1, -1) + (0, frame.rows)
    return [round(value, 2) for value in points.ravel().tolist()]
