"""Recordings and their plan, as the JSON that the player reads. tracks.js undoes the packing."""

import base64
import io
import zlib
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from PIL import Image

from ca_evac.arrays import XY
from ca_evac.output.figures.maps import LEVEL_COLOURS, level_labels, ranges
from ca_evac.output.figures.marks import flight_middles
from ca_evac.output.figures.plan import floor_image
from ca_evac.output.figures.views import View, bounds
from ca_evac.output.replay.recording import FORCE_STEPS_N, Recording
from ca_evac.plan import Plan, Sheet

WAITING_COLOUR = "#9aa3ad"
HAZARD_COLOUR = "#ff5a1f80"
BODY_M = 0.2  # the radius that people are drawn with
_QUANTUM_M = 0.02
_MOST_PIXELS = 4_000_000  # of a sheet's image
_FORCE_COLOURS = ("#eaf6fb", "#b5dff0", "#6bb8e0", "#2b7fc0", "#08408f", "#0a0a2a")
_FRONT_M, _FRONT_PART = 0.1, 0.03  # the steps in which a hazard is shown to spread
_FORCE, _JUMPED = np.uint8(8), np.uint8(128)  # in a mark, above the level of service


def encode(plan: Plan, recordings: Mapping[str, Recording]) -> dict[str, Any]:
    """Recordings of one plan by their titles, to be played side by side."""
    quantum = max(_QUANTUM_M, max(plan.size_m) / 65_000)
    end_s = max(recording.end_s for recording in recordings.values())
    return {
        "sheets": [_sheet(plan, sheet, end_s) for sheet in plan.sheets],
        "keys": {
            "density": list(level_key(plan).items()),
            "force": list(zip(ranges(FORCE_STEPS_N, "N"), _FORCE_COLOURS, strict=True)),
        },
        "hazardColour": HAZARD_COLOUR,
        "waitingColour": WAITING_COLOUR,
        "bodyM": BODY_M,
        "takes": [_take(title, each, quantum) for title, each in recordings.items()],
    }


def level_key(plan: Plan, between: str = ", ") -> dict[str, str]:
    return dict(zip(level_labels(plan, between), LEVEL_COLOURS, strict=True))


def stair_ends(plan: Plan) -> list[tuple[str, XY]]:
    """Where people leave a floor for a stair, each with a label."""
    return [
        (f"Stair {stair.name}" + ": shut" * stair.closed, at)
        for stair in plan.stairs
        for at in stair.ends
    ]


def sheet_view(plan: Plan, sheet: Sheet) -> View:
    """At the plan's own pitch, unless that makes too large an image."""
    left, bottom, right, top = box = bounds(plan, sheet)
    pitch = max(plan.pitch, ((right - left) * (top - bottom) / _MOST_PIXELS) ** 0.5)
    return View(box, max(1, round((right - left) / pitch)), max(1, round((top - bottom) / pitch)))


def data_url(image: Image.Image) -> str:
    """Of an image whose row 0 is at the bottom."""
    file = io.BytesIO()
    image.convert("RGB").transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(
        file, "png", compress_level=2
    )
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def rings(outline: shapely.Geometry) -> list[list[list[float]]]:
    """An outline's outer edges and its holes, which turn the other way."""
    parts = [part for part in shapely.get_parts(outline.simplify(_QUANTUM_M)) if part.area]
    edges = shapely.get_rings(shapely.normalize(np.array(parts, object)))
    return [shapely.get_coordinates(edge).round(2).tolist() for edge in edges]


def _sheet(plan: Plan, sheet: Sheet, end_s: float) -> dict[str, Any]:
    def is_here(point: XY) -> bool:
        return plan.memo((_sheet, *point), lambda: plan.sheet_at(point)) is sheet

    return {
        "name": "Stair " * sheet.stair + sheet.name,
        "box": bounds(plan, sheet),
        "image": data_url(floor_image(plan, sheet_view(plan, sheet))),
        "exits": [
            {"name": e.name, "line": e.line, "shutFromS": 0 if e.closed else e.closes_at}
            for e in plan.exits
            if is_here(e.centre)
        ],
        "stairs": [{"name": name, "at": at} for name, at in stair_ends(plan) if is_here(at)],
        "hazards": [
            [
                {"fromS": time, "rings": rings(hazard.outline(time))}
                for time in hazard.milestones(_FRONT_M, _FRONT_PART, end_s)
            ]
            for hazard in plan.hazards
            if is_here(hazard.floor.centroid.coords[0])
        ],
        "flights": [
            rings(flight.outline)
            for flight, middle in zip(plan.flights, flight_middles(plan), strict=True)
            if is_here(middle)
        ],
    }


def _take(title: str, recording: Recording, quantum: float) -> dict[str, Any]:
    frames = recording.frames
    places = [(np.stack([f.x, f.y]) / quantum).round().astype(np.uint16) for f in frames]
    steps = np.hstack([places[0], *(b - a[:, : b.shape[1]] for a, b in pairwise(places))])
    steps += 128  # so that nearly every high byte is 0
    marks = [
        b.level + b.force * _FORCE + (b.sheet != a.sheet[: len(b.sheet)]) * _JUMPED
        for a, b in pairwise([frames[0], *frames])
    ]
    times = np.array([recording.start_s, recording.exit_s], "<f4")
    planes = (times, steps.astype(np.uint8), (steps >> 8).astype(np.uint8), np.concatenate(marks))
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    packed = b"".join(packer.compress(plane.tobytes()) for plane in planes) + packer.flush()
    return {
        "title": title,
        "run": recording.run.number,
        "hasForces": recording.has_forces,
        "ending": recording.run.ending,
        "stepS": recording.step_s,
        "endS": recording.end_s,
        "quantumM": quantum,
        "counts": [len(frame.x) for frame in frames],
        "worst": "".join("ABCDEF"[frame.level.max(initial=0)] for frame in frames),
        "packed": base64.b64encode(packed).decode(),
    }
