"""The map of what each obstacle changes, with the models side by side."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ca_evac.analysis.statistics import Difference
from ca_evac.output.figures import style
from ca_evac.output.figures.style import GREY, INK, TEXT_PT, WIDE_IN
from ca_evac.output.studies.accounts import condition_name
from ca_evac.studies.obstacle import ObstacleStudy, Panel
from ca_evac.studies.trials import Trial

_LEFT_IN, _ROW_IN, _AROUND_IN, _TALLEST_IN = 2.0, 0.27, 0.8, 60.0
_MOST_LETTERED = 600  # cells in a panel


def obstacle_map(study: ObstacleStudy, flow: bool) -> Figure:
    """Blue is better: a shorter time, or with `flow` a greater flow through the exit."""
    found = {t: t.flow_percent(study.exit.name) if flow else t.percent for t in study.trials}
    reach = max([5.0, *(abs(change.mean) for change in found.values() if change)])
    colours = ScalarMappable(Normalize(-1.3 * reach, 1.3 * reach), "RdBu" if flow else "RdBu_r")
    obstacles = study.panels[0].trials
    rows = sorted({(each.shape, each.size_m, each.offset_m) for each in obstacles})
    columns = sorted({each.distance_m for each in obstacles})
    across = len({panel.condition.model for panel in study.panels})
    down = len(study.panels) // across
    height = min(_ROW_IN * len(rows), max(_TALLEST_IN / down - _AROUND_IN, _ROW_IN))
    width = (WIDE_IN - _LEFT_IN) / across
    figure = style.new_figure(WIDE_IN, down * (height + _AROUND_IN))
    disputed = {trial for each in study.disagreements for trial in (each.ca, each.sfm)}
    for k, panel in enumerate(study.panels):
        row, column = divmod(k, across)
        bottom = (down - row - 1) * (height + _AROUND_IN) + 0.5
        ax = style.add_axes(figure, _LEFT_IN + column * width, bottom, width - 0.2, height)
        image = np.full((len(rows), len(columns), 4), 0.96)
        for each, trial in panel.trials.items():
            y = rows.index((each.shape, each.size_m, each.offset_m))
            x, change = columns.index(each.distance_m), found[trial]
            if change and change.detectable:
                image[y, x] = colours.to_rgba(np.array(change.mean))
            if len(obstacles) <= _MOST_LETTERED:
                _letter(ax, x, y, panel, trial, change, reach, trial in disputed)
        ax.imshow(image, aspect="auto", interpolation="nearest")
        ax.set_title(condition_name(panel.condition), fontsize=TEXT_PT, color=INK, pad=4)
        ax.set_xticks(range(len(columns)), [f"{distance:g}" for distance in columns])
        ax.set_xlabel("Distance from the exit (m)", fontsize=TEXT_PT - 1, color=GREY, labelpad=1)
        names = [f"{size:g} m {shape}, offset {offset:g} m" for shape, size, offset in rows]
        ax.set_yticks(range(len(rows)), names if column == 0 else [""] * len(rows))
    return figure


def _letter(
    ax: Axes,
    x: int,
    y: int,
    panel: Panel,
    trial: Trial,
    change: Difference | None,
    reach: float,
    disputed: bool,
) -> None:
    text = f"{change.mean:+.1f}" if change else "not run" if trial.failure else "no time"
    colour = GREY
    if change and change.detectable:
        colour = "white" if abs(change.mean) > 0.7 * reach else INK
    ax.text(x, y, text + "*" * disputed, ha="center", va="center", size=TEXT_PT - 1, c=colour)
    if panel.confirmation and panel.confirmation.variant.factors == trial.variant.factors:
        ax.add_patch(Rectangle((x - 0.48, y - 0.45), 0.96, 0.9, fill=False, ec=INK, lw=1.2))
