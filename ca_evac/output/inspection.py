"""How a plan was read: as text, as JSON and as a picture."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ca_evac.analysis.walks import longest_walk
from ca_evac.crowd import head_count
from ca_evac.crowd.spots import start_area_m2
from ca_evac.output.lines import aligned, blocks, wrapped
from ca_evac.output.summary import FORMAT, sheets, to_json
from ca_evac.output.text import printable
from ca_evac.plan import Exit, Ground, Plan
from ca_evac.plan.levels import Stairway
from ca_evac.scenario import Source, load
from ca_evac.store import replacing
from ca_evac.studies.preparation import Inspection, inspect

PICTURE, SUMMARY = "check.png", "check.json"


def check(source: Source, **settings: Any) -> Inspection:
    """Read a plan without running it. Errors are among the findings, and are not raised."""
    return inspect(load(source, **settings))


def check_summary(inspection: Inspection) -> dict[str, Any]:
    """What `ca-evac check --json` prints."""
    plan, walk = inspection.plan, longest_walk(inspection.plan, inspection.routes)
    return {
        "format": FORMAT,
        "runnable": inspection.runnable,
        "scale_m_per_px": plan.sheets[0].drawing.frame.scale,
        "people": head_count(inspection.scenario, plan) or None,
        "served_area_m2": float(plan.area_m2(Ground.SERVED)),
        "cut_off_area_m2": float(plan.area_m2(Ground.CUT_OFF)),
        "start_area_m2": float(start_area_m2(plan)),
        "longest_walk_m": walk.length_m if walk else None,
        "exits": [asdict(exit_) for exit_ in plan.exits],
        "stairs": [{"name": s.name, "closed": s.closed, "ends": s.ends} for s in plan.stairs],
        "sheets": sheets(plan),
        "unused_colours": [asdict(c) for s in plan.sheets for c in s.drawing.unused_colours],
        "findings": [asdict(finding) for finding in inspection.findings],
    }


def save_check(inspection: Inspection, folder: str | os.PathLike[str]) -> Path:
    """Write the picture and the summary into `folder`, and return the picture's path."""
    from ca_evac.output.figures.plan import plan_as_read
    from ca_evac.output.figures.style import to_png

    figure = plan_as_read(inspection.plan, inspection.findings, inspection.routes)
    with replacing(Path(folder), "check") as new:
        (new / PICTURE).write_bytes(to_png(figure))
        (new / SUMMARY).write_text(to_json(check_summary(inspection)), "utf-8")
    return Path(folder) / PICTURE


def check_text(inspection: Inspection, picture: Path | None = None) -> str:
    """Findings are numbered as in the picture."""
    plan, facts = inspection.plan, check_summary(inspection)
    verdict = "can be run" if inspection.runnable else "cannot be run yet"
    figures = [
        ("Floor that reaches an exit", f"{facts['served_area_m2']:,.1f}", "m2"),
        ("Floor that is cut off", f"{facts['cut_off_area_m2']:,.1f}", "m2"),
    ]
    if plan.starts:
        figures.append(
            (f"Start areas ({len(plan.starts)})", f"{facts['start_area_m2']:,.1f}", "m2")
        )
    if facts["longest_walk_m"] is not None:
        figures.append(("Longest walk to an exit", f"{facts['longest_walk_m']:,.1f}", "m"))
    exits = [(e.name, f"{e.width_m:.2f} m", plan.describe(e.centre), _kind(e)) for e in plan.exits]
    stairs = [
        (s.name, _width(plan, s), *map(plan.describe, s.ends[:2]), "closed" * s.closed)
        for s in plan.stairs
    ]
    findings = [
        f"{k}. {finding.level.capitalize()}: {finding.text}"
        for k, finding in enumerate(inspection.findings, 1)
    ]
    return blocks(
        wrapped([f"{inspection.scenario.picture.name} {verdict}."]),
        aligned(figures, left=(0, 2)) if exits else (),
        aligned([("Exit", "Width", "Place", ""), *exits], left=(0, 2, 3)) if exits else (),
        aligned([("Stair", "Width", "Top", "Bottom", ""), *stairs], (0, 2, 3, 4)) if stairs else (),
        wrapped(findings or ["Nothing doubtful was found."]),
        [printable(f"The plan as it was read: {picture}")] if picture else (),
    )


def _width(plan: Plan, stair: Stairway) -> str:
    """At its narrowest end."""
    ends = [p.width_m for p in plan.portals if plan.sheets_at(*p.centre) == stair.sheet]
    return f"{min(ends):.2f} m" if ends else ""


def _kind(exit_: Exit) -> str:
    return "closed" if exit_.closed else "an area, not a door" * exit_.free_standing
