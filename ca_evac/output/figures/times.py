"""Charts of times, for one ensemble or several over one another."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ca_evac.analysis.curves import curve
from ca_evac.analysis.flows import last_out
from ca_evac.output.figures.style import BLUE, GREY, INK, RED, TEXT_PT, chart, plain
from ca_evac.output.wording import time_name
from ca_evac.studies.ensemble import Result

_COLOURS, _DASHES = (BLUE, RED), ("-", "--")


def evacuation_curves(results: Mapping[str, Result]) -> Figure:
    """One or two ensembles, by their names."""
    figure, ax = chart("Time (s)", "People out")
    end = 0.0
    for (name, result), colour, dashes in zip(results.items(), _COLOURS, _DASHES, strict=False):
        found = curve(result.runs)
        ax.fill_between(found.time_s, found.low, found.high, color=colour, alpha=0.25, lw=0)
        ax.plot(found.time_s, found.median, dashes, c=colour, label=plain(name))
        end = max(end, found.time_s[-1])
    everyone = max(result.setup.people for result in results.values())
    ax.axhline(everyone, c=GREY, lw=0.8, ls=":")
    ax.text(0.01 * end, 1.01 * everyone, "Everyone", c=GREY, fontsize=TEXT_PT - 1, va="bottom")
    ax.set(xlim=(0, end), ylim=(0, 1.09 * everyone))
    ax.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    if len(results) > 1:
        ax.legend(loc="lower right", frameon=False, fontsize=TEXT_PT - 0.5)
    return figure


def spread_of_times(results: Mapping[str, Result]) -> Figure:
    """One or two ensembles that emptied, by their names."""
    figure, ax = chart(f"{time_name(next(iter(results.values())))} (s)", "Runs")
    times = [last_out(result.runs) for result in results.values()]
    both = np.concatenate(times)
    bins = int(np.clip(1.5 * np.sqrt(len(both)), 5, 40))
    edges = np.histogram_bin_edges(both, bins, (both.min() - 0.05, both.max() + 0.05))
    counts = [np.histogram(values, edges)[0] for values in times]
    for name, count, colour, hatch in zip(results, counts, _COLOURS, ("", "///"), strict=False):
        ax.stairs(
            count,
            edges,
            fill=True,
            label=plain(name),
            fc=(colour, 0.35),
            ec=colour,
            lw=1,
            hatch=hatch,
        )
    top = 1.25 * max(count.max() for count in counts)
    ax.set_ylim(0, top)
    ax.ticklabel_format(axis="x", useOffset=False)
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    if len(results) > 1:
        ax.legend(loc="upper center", ncols=2, frameon=False, fontsize=TEXT_PT - 0.5)
    elif time := next(iter(results.values())).evacuation_time:
        for text, at, height in (("Mean", time.mean, 0.85), ("95th percentile", time.p95, 0.94)):
            ax.vlines(at, 0, (height + 0.05) * top, colors=INK, lw=0.9, linestyles="--")
            ax.text(at, height * top, f"{text} ", c=INK, fontsize=TEXT_PT - 1, ha="right")
    return figure
