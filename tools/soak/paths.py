"""What the paths of a run may not do."""

from collections.abc import Iterator

import numpy as np
import shapely
from PIL import Image

from ca_evac import Result
from ca_evac.arrays import Floats, Mask

_PORTAL_M = 0.7  # and a frame's walk: from a stair's threshold, in the frames before and after it
_BRISK = 3.0  # m/s
_HAZARD_M = 0.1  # within its outline
_ALONG = np.linspace(0, 1, 12)[:, None]


def path_faults(result: Result) -> Iterator[str]:
    """Of the typical run. Places are complex numbers."""
    plan, run, paths = result.plan, result.typical_run, result.trajectories()
    place, sheet = paths.x + 1j * paths.y, plan.sheets_at(paths.x, paths.y)
    step = np.flatnonzero(paths.person[1:] == paths.person[:-1])
    jumps = sheet[step] != sheet[step + 1]
    for k in np.unique(sheet):
        own = step[~jumps & (sheet[step] == k) & (place[step] != place[step + 1])]
        if _crosses(_Walls(result, k), place[own], place[own + 1]):
            yield "somebody crossed a wall"
    ends = place[np.append(step[jumps], step[jumps] + 1)]
    thresholds = shapely.MultiLineString([portal.line for portal in plan.portals])
    near_m = _PORTAL_M + max(run.speed.max(), _BRISK) / paths.frames_per_s
    if not shapely.dwithin(thresholds, shapely.points(ends.real, ends.imag), near_m).all():
        yield "somebody changed floors away from a stair"
    on_stairs = paths.person[np.array([each.stair for each in plan.sheets])[sheet]]
    groups = [result.setup.population.cohorts[k].group for k in np.unique(run.cohort[on_stairs])]
    if any(group.avoid_stairs or group.profile == "wheelchair" for group in groups):
        yield "somebody took a stair who cannot"
    time, escapes = paths.frame / paths.frames_per_s, run.exit[paths.person] >= 0
    for hazard in plan.hazards:
        for since in np.linspace(hazard.start + 0.2, time.max(), 8):
            later = escapes & (time >= since) & (time < run.exit_time[paths.person])
            outline = hazard.outline(since).buffer(-_HAZARD_M)
            if shapely.contains_xy(outline, paths.x[later], paths.y[later]).any():
                yield "somebody got out through a hazard"


class _Walls:
    """The black of a floor's picture, less flights and stairs' ends; for a stair, the plan's."""

    def __init__(self, result: Result, k: int) -> None:
        sheet = result.plan.sheets[k]
        ends = [shapely.LineString(portal.line) for portal in result.plan.portals]
        self.cuts = shapely.union_all([*ends, *(each.outline for each in result.plan.own_flights)])
        if sheet.stair:
            self.solid, self.origin, self.pitch = result.plan.clearance <= 0, 0j, result.plan.pitch
        else:
            floor = list(result.scenario.storeys.values())[k]
            self.solid = np.array(Image.open(floor.picture).convert("L"))[::-1] == 0
            self.origin, self.pitch = complex(*sheet.offset_m), sheet.drawing.frame.scale

    def between(self, here: Floats, there: Floats) -> Mask:
        points = here + _ALONG * (there - here)
        pixel = (points - self.origin) / self.pitch
        hit = self.solid[pixel.imag.astype(int), pixel.real.astype(int)]
        hit[hit] = ~shapely.dwithin(
            self.cuts, shapely.points(points[hit].real, points[hit].imag), 0.05
        )
        return hit.any(0)


def _crosses(walls: _Walls, here: Floats, there: Floats) -> bool:
    """A runner rounds a corner between two frames, so a step may have one bend of up to 90°."""
    blocked = walls.between(here, there)
    here, there = here[blocked], there[blocked]
    bends = (here + (there - here) * (0.5 + 1j * side) for side in np.linspace(-0.5, 0.5, 21))
    return bool(np.all([walls.between(here, b) | walls.between(b, there) for b in bends], 0).any())
