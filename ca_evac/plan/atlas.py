"""Several plans as one: their sheets side by side on one raster, with wall between them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ca_evac.arrays import XY, Floats, Ints
from ca_evac.plan.model import Plan
from ca_evac.plan.parts import Exit, Gates

_GUTTER_M = 4.0  # further than anybody sees, steps or walks on after leaving


def side_by_side(plans: Sequence[Plan]) -> Plan:
    """Exits, start areas and regions follow one another in the order of the plans."""
    if len(plans) == 1:
        return plans[0]
    pitch = plans[0].pitch
    offsets = _shelved([plan.size_m for plan in plans])
    corners = np.round(offsets[:, ::-1] / pitch).astype(int)
    shape = tuple((corners + [plan.ground.shape for plan in plans]).max(0))

    def raster(name: str, blank: int = 0, counted: Callable[[Plan], int] = lambda _: 0) -> Ints:
        """Values above `blank` are indices, which go on from those of the plans before."""
        whole, before = np.full(shape, blank, getattr(plans[0], name).dtype), 0
        for plan, (row, column) in zip(plans, corners, strict=True):
            part = getattr(plan, name)
            window = whole[row : row + part.shape[0], column : column + part.shape[1]]
            window[:] = np.where(part > blank, part + before, part) if before else part
            before += counted(plan)
        return whole

    def exits(name: str) -> tuple[Exit, ...]:
        return tuple(
            replace(exit_, centre=_moved(exit_.centre, offset))
            for plan, offset in placed
            for exit_ in getattr(plan, name)
        )

    def gates(name: str) -> Gates:
        each = [(getattr(plan, name), np.tile(offset, 2)) for plan, offset in placed]
        return Gates.merged([replace(part, ends=part.ends + shift) for part, shift in each])

    placed = list(zip(plans, offsets, strict=True))
    regions = [replace(r, at=_moved(r.at, at)) for plan, at in placed for r in plan.regions[1:]]
    return Plan(
        sheets=tuple(replace(p.sheets[0], offset_m=_moved((0, 0), at)) for p, at in placed),
        pitch=pitch,
        clearance=raster("clearance"),  # type: ignore[arg-type]
        ground=raster("ground"),
        walkable=raster("walkable"),  # type: ignore[arg-type]
        share=raster("share"),
        exit_at=raster("exit_at", -1, lambda plan: len(plan.exits)),
        start_at=raster("start_at", -1, lambda plan: len(plan.starts)),
        region_at=raster("region_at", 0, lambda plan: len(plan.regions) - 1),
        exits=exits("exits"),
        blocked_exits=exits("blocked_exits"),
        starts=tuple(name for plan in plans for name in plan.starts),
        regions=(plans[0].regions[0], *regions),
        gates=gates("gates"),
        gaps=gates("gaps"),
    )


def _moved(point: XY, offset: Floats) -> XY:
    return float(point[0] + offset[0]), float(point[1] + offset[1])


def _shelved(sizes: list[XY]) -> Floats:
    """Bottom-left corners, row by row, at whole multiples of the gutter."""
    padded = (np.ceil(np.array(sizes) / _GUTTER_M) + 1) * _GUTTER_M
    across = max(padded[:, 0].max(), 1.2 * math.sqrt(padded.prod(1).sum()))
    offsets, x, y, top = [], 0.0, 0.0, 0.0
    for width, height in padded:
        if x + width > across:
            x, y = 0.0, top
        offsets.append((x, y))
        x, top = x + width, max(top, y + height)
    return np.array(offsets)
