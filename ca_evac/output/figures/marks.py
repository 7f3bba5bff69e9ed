"""Exits, stairs, named areas and counting lines on a plan's axes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.path import Path

from ca_evac.arrays import XY, Floats
from ca_evac.output.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, TEXT_PT, plain
from ca_evac.output.figures.views import View
from ca_evac.plan import Plan

MOST_LABELS = 80
_LEAST_LABELLED_PT = 200  # across a panel, for the names of its stairs
_ARROW = Path([(-1, 0), (1, 0), (0.4, 0.4), (1, 0), (0.4, -0.4)])


class _Label(NamedTuple):
    text: str
    at: XY
    outward: XY
    colour: str


def draw_marks(ax: Axes, plan: Plan, view: View, as_read: bool) -> None:
    """`as_read` adds the exits' widths, the named areas and the counting lines."""
    labels, stairs = list(_exits(ax, plan, view, as_read)), list(_stairs(ax, plan, view))
    labels += stairs * bool(view.columns * 72 / ax.figure.dpi > _LEAST_LABELLED_PT)
    _flights(ax, plan, view)
    if as_read:
        labels += _gauges(ax, plan, view)
    _place(ax, view, labels[:MOST_LABELS])


def marks_key(plan: Plan) -> list[Artist]:
    entries = (
        (plan.stairs, Line2D([], [], ls="", marker="v", mfc=BLUE, mec="w", label="Stair down")),
        (plan.stairs, Line2D([], [], ls="", marker="^", mfc=ORANGE, mec="w", label="Stair up")),
        (
            plan.flights,
            Line2D([], [], ls="", marker=_ARROW, c=GREY, mfc="none", ms=9, label="Downwards"),
        ),
        (plan.areas, Line2D([], [], c=PURPLE, ls=":", label="Named area")),
        (plan.lines, Line2D([], [], c=PURPLE, lw=2, label="Counting line")),
    )
    return [entry for shown, entry in entries if shown]


def _exits(ax: Axes, plan: Plan, view: View, widths: bool) -> Iterator[_Label]:
    shown = [exit_ for exit_ in plan.exits if view.holds(exit_.centre)]
    colours = [GREY if exit_.closed else GREEN for exit_ in shown]
    if shown:
        ax.add_collection(LineCollection([e.line for e in shown], colors=colours, lw=3, zorder=3))
    for exit_, colour in zip(shown, colours, strict=True):
        more = " shut" if exit_.closed else f": {exit_.width_m:.2f} m" * widths
        yield _Label(plain(exit_.name) + more, exit_.centre, exit_.outward, colour)


def _stairs(ax: Axes, plan: Plan, view: View) -> Iterator[_Label]:
    """A triangle on each first step, which points down or up as the stair goes from there."""
    portals = [portal for portal in plan.portals[::2] if view.holds(portal.centre)]
    for stair in plan.stairs:
        for at, down in zip(stair.ends, stair.descends, strict=True):
            if not view.holds(at):
                continue
            colour, outward = GREY if stair.closed else BLUE if down else ORANGE, (0.0, 1.0)
            if portals and stair.sheet and not stair.blocked:
                portal = min(portals, key=lambda p: np.hypot(*np.subtract(p.centre, at)))
                ax.plot(*portal.line.T, c=colour, lw=2, solid_capstyle="butt", zorder=3)
                outward = portal.outward
            step = np.add(at, np.multiply(outward, 0.6))
            ax.plot(*step, "v" if down else "^", mfc=colour, mec="w", mew=0.6, ms=7, zorder=4)
            yield _Label(plain(stair.name) + " shut" * stair.closed, tuple(step), outward, colour)


def flight_middles(plan: Plan) -> list[XY]:
    return plan.memo(flight_middles, lambda: [f.outline.centroid.coords[0] for f in plan.flights])


def _flights(ax: Axes, plan: Plan, view: View) -> None:
    for flight, middle in zip(plan.flights, flight_middles(plan), strict=True):
        if view.holds(middle) and flight.outline.area:
            corners = shapely.get_coordinates(flight.outline)
            half = 0.3 * np.ptp(corners @ flight.down) * np.array(flight.down)
            ax.plot(*corners.T, c=GREY, lw=0.5)
            ax.arrow(
                *(middle - half),
                *2 * half,
                color=GREY,
                lw=0.6,
                head_width=0.35,
                length_includes_head=True,
            )


def _gauges(ax: Axes, plan: Plan, view: View) -> Iterator[_Label]:
    for area in plan.areas:
        if view.holds(middle := area.outline.centroid.coords[0]):
            ax.plot(*shapely.get_coordinates(area.outline.buffer(-0.2)).T, ":", c=PURPLE)
            yield _Label(plain(area.name), middle, (0, 1), PURPLE)
    for line in plan.lines:
        if view.holds(line.ends[:2]):
            ends = np.reshape(line.ends, (2, 2))
            ax.plot(*ends.T, "-o", c=PURPLE, lw=2, ms=4, markevery=[0], zorder=4)
            yield _Label(plain(line.name), line.ends[2:], (1, 0), PURPLE)


def _place(ax: Axes, view: View, labels: list[_Label]) -> None:
    """Each label stands outward of its place, unless it would cover another label or place."""
    left, bottom, right, top = view.bounds
    points_per_m = view.columns / (right - left) * 72 / ax.figure.dpi
    corner = np.array([right - left, top - bottom]) * points_per_m
    places = [np.subtract(label.at, (left, bottom)) * points_per_m for label in labels]
    taken = [(place, np.full(2, 2.0)) for place in places]
    for (text, _, outward, colour), place in zip(labels, places, strict=True):
        half = np.array([2.4 * len(text) + 3, 6.5])
        ways = (outward, np.negative(outward), (0, 1), (0, -1), (0, -2.3), (0, 3), (0, -3))
        spots = (
            (place + np.multiply(way, half + 5)).clip(half - 8, corner - half + 8) for way in ways
        )
        if (spot := _first_free(spots, half, taken)) is None:
            continue
        taken.append((spot, half))
        x, y = spot / points_per_m + (left, bottom)
        box = {"boxstyle": "round,pad=0.2", "fc": "white", "ec": colour, "lw": 0.9}
        ax.text(x, y, text, fontsize=TEXT_PT - 1.5, c=INK, ha="center", va="center", bbox=box)


def _first_free(
    spots: Iterable[Floats], half: Floats, taken: list[tuple[Floats, Floats]]
) -> Floats | None:
    places, halves = np.array(taken).swapaxes(0, 1)
    return next((s for s in spots if (abs(s - places) >= half + halves).any(1).all()), None)
