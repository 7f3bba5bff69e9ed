"""Densities on the plan."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.artist import Artist
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ca_evac.analysis.crowding import FRUIN_STAIR, FRUIN_WALKWAY, Crowding, levels_of_service
from ca_evac.arrays import XY, Floats, Mask
from ca_evac.output.figures.plan import outline_cells, paint_cells, pin
from ca_evac.output.figures.style import GREY, WIDE_IN, key_below
from ca_evac.output.figures.views import panels
from ca_evac.plan import Plan

# Each is darker than the one before, so their order survives grey print and colour blindness.
LEVEL_COLOURS = ("#fdf8dc", "#fbe79c", "#f9c25c", "#f08a3c", "#cf4446", "#781c6d")
LEVEL_STEPS = (0.5, 1.5, 2.5, 3.5, 4.5)  # between the levels' numbers
_CHANGES = ("#2166ac", "#67a9cf", "#d1e5f0", "#fafafa", "#fddbc7", "#ef8a62", "#b2182b")
_CHANGE_STEPS = (-1.5, -0.75, -0.25, 0.25, 0.75, 1.5)  # persons/m2
_CONGESTED = "#00d5ff"
_MOST_DOTS = 5_000


def level_of_service_map(
    plan: Plan,
    crowding: Crowding,
    pins: Sequence[XY] = (),
    stayed_at: Floats | None = None,
    width_in: float = WIDE_IN,
) -> Figure:
    """Fruin's levels and the IMO's congestion, with numbered pins. Untrodden floor stays bare."""
    labels, values = level_labels(plan, "\n"), peak_levels(plan, crowding)
    steps, outlined = LEVEL_STEPS, crowding.significant
    figure = _classes(plan, values, steps, LEVEL_COLOURS, labels, pins, width_in, outlined)
    if stayed_at is not None and len(stayed_at):
        dots = stayed_at[:: 1 + len(stayed_at) // _MOST_DOTS]
        for ax in figure.axes:
            ax.plot(*dots.T, "o", ms=4, mfc="black", mec="white", mew=0.5)
    return figure


def peak_levels(plan: Plan, crowding: Crowding) -> Floats:
    """Each cell's worst level of service; NaN where nobody came."""
    density = crowding.peak_density
    return np.where(density > 0, levels_of_service(plan, density), np.nan)


def level_labels(plan: Plan, between: str) -> list[str]:
    """Each level's densities on walkways and, after `between`, on any stairs."""
    levels = zip("ABCDEF", ranges(FRUIN_WALKWAY), ranges(FRUIN_STAIR), strict=True)
    return [f"{a}: {flat}" + f"{between}stairs {up}" * bool(plan.flights) for a, flat, up in levels]


def stepped(steps: Sequence[float], colours: Sequence[str]) -> ScalarMappable:
    """One colour below the first step, and one from each step on."""
    return ScalarMappable(BoundaryNorm(steps, len(colours), extend="both"), ListedColormap(colours))


def density_change_map(plan: Plan, change: Floats, pins: Sequence[XY] = ()) -> Figure:
    """A difference of densities, red where it is positive."""
    return _classes(plan, change, _CHANGE_STEPS, _CHANGES, ranges(_CHANGE_STEPS), pins, WIDE_IN)


def ranges(steps: Sequence[float], unit: str = "/m²") -> list[str]:
    between = (f"{low:g} to {high:g}" for low, high in pairwise(steps))
    return [f"under {steps[0]:g}", *between, f"over {steps[-1]:g} {unit}"]


def _classes(
    plan: Plan,
    values: Floats,
    steps: Sequence[float],
    colours: Sequence[str],
    labels: Sequence[str],
    pins: Sequence[XY],
    width_in: float,
    congested: Mask | None = None,
) -> Figure:
    key: list[Artist] = [
        Patch(fc=colour, ec=GREY, lw=0.4, label=label)
        for colour, label in zip(colours, labels, strict=True)
    ]
    if congested is not None and congested.any():
        key.append(Line2D([], [], c=_CONGESTED, label="IMO congestion"))
    lines = 1 + labels[0].count("\n")
    rows = math.ceil(len(key) / ((8 - lines) if width_in >= WIDE_IN else 4 - lines))
    figure, placed = panels(plan, width_in, key_in=0.1 + 0.2 * rows * lines)
    scale = stepped(steps, colours)
    for ax, sheet in placed:
        paint_cells(ax, plan, values, scale, sheet)
        if congested is not None:
            outline_cells(ax, plan, congested, sheet, _CONGESTED)
        for number, at in enumerate(pins, 1):
            pin(ax, at, str(number))
    key_below(figure, key, math.ceil(len(key) / rows))
    return figure
