"""A case's plan, and its plots."""

from collections.abc import Mapping
from itertools import cycle

from matplotlib.figure import Figure

from ca_evac.crowd import draw_crowd
from ca_evac.engines import Setup
from ca_evac.output.figures import style
from ca_evac.output.figures.plan import backdrop
from ca_evac.output.figures.views import panels
from ca_evac.scenario import Model
from ca_evac.verification.cases import Plot

_MARKS, _DASHES = "os^Dv", ("-", "--", ":", "-.")
_GROUP_COLOURS = (style.BLUE, style.ORANGE, style.PURPLE)
_MOST_MARKS = 30


def plan_picture(setup: Setup) -> Figure:
    """The plan as it was read, with the first run's people where they start."""
    plan = setup.plan
    crowd = draw_crowd(setup.scenario, plan, setup.population, 0)
    colours = [_GROUP_COLOURS[k % len(_GROUP_COLOURS)] for k in crowd.cohort]
    figure, placed = panels(plan, width_in=style.HALF_IN)
    for ax, sheet in placed:
        backdrop(ax, plan, sheet)
        ax.autoscale(False)
        for flight in plan.flights:
            ax.fill(*flight.outline.exterior.xy, fc="none", ec=style.GREY, hatch="xx", lw=0.3)
        metre, origin = ax.transData.transform([(1, 0), (0, 0)])[:, 0]
        body_pt = 0.36 * (metre - origin) * 72 / figure.dpi
        ax.scatter(crowd.x, crowd.y, max(body_pt, 1.5) ** 2, colours, linewidths=0, zorder=4)
    return figure


def chart(plots: Mapping[Model, Plot]) -> Figure:
    """The same plot of each model, over the reference in black."""
    first = next(iter(plots.values()))
    figure, ax = style.chart(first.x_label, first.y_label)
    lines = [(style.INK, "", first.reference)]
    lines += [(style.MODEL_COLOURS[m], m.upper(), plot.ours) for m, plot in plots.items()]
    for colour, whose, each in lines:
        for series, mark, dash in zip(each, cycle(_MARKS), cycle(_DASHES)):
            ax.plot(
                series.x,
                series.y,
                color=colour,
                marker=mark if len(series.x) <= _MOST_MARKS else "",
                mfc=colour if whose else "white",
                ms=3.5,
                ls=dash,
                lw=1.1,
                label=", ".join(filter(None, (whose, series.label))),
            )
    ax.set_ylim(bottom=min(0, ax.dataLim.ymin))
    ax.legend(fontsize=style.TEXT_PT - 2, frameon=False)
    return figure
