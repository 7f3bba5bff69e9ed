"""Hazards, the route graph, people's paths and the contact force on the plan."""

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path

from ca_evac.analysis.pressure import Pressure
from ca_evac.arrays import Floats
from ca_evac.engines import FRAME_S, People, Run, Setup, simulate
from ca_evac.output.figures.maps import LEVEL_COLOURS, ranges, stepped
from ca_evac.output.figures.plan import backdrop, paint_cells, pin
from ca_evac.output.figures.style import BLUE, GREY, INK, RED, key_below
from ca_evac.output.figures.views import panels
from ca_evac.plan import Plan
from ca_evac.plan.lattice import PORTAL_M
from ca_evac.routing import hazard_outlines
from ca_evac.routing.graph import edges, nodes

FORCE_STEPS_N = (500, 1000, 2500, 5000, 10_000)
MOST_PATHS = 150
_MOST_EDGES = 6000


class _Paths:
    """A recorder of some people's places."""

    period = 3

    def __init__(self, people: int) -> None:
        self.who = np.linspace(0, people - 1, min(people, MOST_PATHS)).astype(int)
        self.frames: list[Floats] = []

    def sample(self, time: float, people: People) -> None:
        self.frames.append(np.column_stack([people.x[self.who], people.y[self.who]]))
        self.end_s = time

    def lines(self) -> list[Floats]:
        """Broken where someone changes floors."""
        paths = np.stack(self.frames, 1)
        jumps = PORTAL_M + 15 * self.period * FRAME_S / 2 < np.hypot(*np.diff(paths, axis=1).T).T
        paths[:, 1:][jumps] = np.nan
        return list(paths)


def paths_map(setup: Setup, run: Run) -> Figure:
    """The ways that people took in one run, with any hazards and the route graph."""
    plan, graph = setup.plan, setup.scenario.behaviour.route == "graph"
    simulate(setup, run.number, [paths := _Paths(setup.people)])
    end_s = float(run.exit_time.max()) if run.ending == "empty" else paths.end_s
    key: list[Artist] = [Line2D([], [], c=BLUE, label="Paths")]
    if graph:
        key.append(Line2D([], [], c=GREY, lw=0.4, marker="o", ms=3, mfc="w", label="Route graph"))
    if plan.hazards:
        key.append(Patch(fc=RED, label="Hazard as it starts"))
        key.append(Patch(fc=RED, alpha=0.3, label=f"At the end, {end_s:,.0f} s"))
    if len(run.stayed_at):
        key.append(Line2D([], [], ls="", marker="o", ms=4, c=INK, label="Stayed inside"))
    figure, placed = panels(plan, key_in=0.3)
    for ax, sheet in placed:
        backdrop(ax, plan, sheet)
        ax.autoscale(False)
        if graph:
            _draw_graph(ax, setup)
        ax.add_collection(LineCollection(paths.lines(), colors=BLUE, lw=0.7, alpha=0.55))
        for hazard in plan.hazards:
            _fill(ax, hazard.outline(hazard.start), 1.0 if hazard.start <= end_s else 0.0)
        for outline in hazard_outlines(plan, end_s).values():
            _fill(ax, outline, 0.3)
        ax.plot(*run.stayed_at.T, "o", ms=4, mfc=INK, mec="w", mew=0.5, zorder=4)
    key_below(figure, key, len(key))
    return figure


def _draw_graph(ax: Axes, setup: Setup) -> None:
    """As it is without hazards. Of very many edges, the shortest."""
    radii = setup.scenario.behaviour.node_radii
    points, joined = (
        np.column_stack(nodes(setup.plan, radii)),
        edges(setup.plan, setup.routes, radii, 0),
    )
    one = np.arange(len(points)).repeat(np.diff(joined.first))
    lines = points[np.column_stack([one, joined.other])[one < joined.other]]
    shortest = np.argsort(np.hypot(*(lines[:, 0] - lines[:, 1]).T))[:_MOST_EDGES]
    ax.add_collection(LineCollection(list(lines[shortest]), colors=GREY, lw=0.3, alpha=0.35))
    ax.plot(*points.T, "o", ms=3, mfc="w", mec=GREY, mew=0.7, zorder=3)


def _fill(ax: Axes, outline: shapely.Geometry, alpha: float) -> None:
    for part in shapely.get_parts(outline):
        if part.area:
            rings = shapely.get_rings(part)
            path = Path.make_compound_path(*(Path(shapely.get_coordinates(r)) for r in rings))
            ax.add_patch(PathPatch(path, fc=RED, ec="none", alpha=alpha, zorder=2.5))


def pressure_map(plan: Plan, found: Pressure) -> Figure:
    """Floor where nobody touched anybody stays bare."""
    figure, placed = panels(plan, key_in=0.3)
    values = np.where(found.force_n > 0, found.force_n, np.nan)
    for ax, sheet in placed:
        paint_cells(ax, plan, values, stepped(FORCE_STEPS_N, LEVEL_COLOURS), sheet)
        if found.peak_n:
            pin(ax, found.peak_at, "!")
    labels = zip(LEVEL_COLOURS, ranges(FORCE_STEPS_N, "N"), strict=True)
    key: list[Artist] = [Patch(fc=c, ec=GREY, lw=0.4, label=label) for c, label in labels]
    key_below(figure, key, len(key))
    return figure
