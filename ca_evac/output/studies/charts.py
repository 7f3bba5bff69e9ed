"""Charts of trials."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ca_evac.analysis.statistics import half_width
from ca_evac.output.figures import style
from ca_evac.output.figures.style import GREY, INK, MODEL_COLOURS, TEXT_PT, WIDE_IN, plain
from ca_evac.studies.sweep import Sweep
from ca_evac.studies.trials import Trial

_COLOURS = (style.BLUE, style.RED, style.GREEN, style.ORANGE, style.PURPLE, style.SKY, INK)
_MOST_ROWS, _MOST_NAMED = 30, 14


def run_times(trial: Trial) -> Figure:
    assert trial.before and trial.after
    figure, ax = style.chart("Time until the last person is out (s)", "Runs", WIDE_IN)
    times = (trial.before.time_s, trial.after.time_s)
    edges = np.histogram_bin_edges(np.concatenate(times), 60).tolist()
    for name, each, colour in zip("AB", times, _COLOURS, strict=False):
        ax.hist(each, edges, color=colour, alpha=0.55, label=f"{name}, mean {each.mean():,.1f} s")
    ax.legend(frameon=False, fontsize=TEXT_PT)
    return figure


def response(study: Sweep) -> Figure:
    """The time against the first key, with a line for each combination of the others."""
    first, *others = study.keys
    values = list(dict.fromkeys(str(trial.variant.factors[first]) for trial in study.settings))
    numeric = all(isinstance(t.variant.factors[first], int | float) for t in study.settings)
    lines = defaultdict(list)
    for trial in study.settings:
        factors, value = trial.variant.factors, str(trial.variant.factors[first])
        times = trial.after.time_s if trial.after else np.array([np.nan])
        point = (
            factors[first] if numeric else values.index(value),
            times.mean(),
            half_width(times),
        )
        lines[", ".join(f"{key} = {factors[key]}" for key in others)].append(point)
    figure, ax = style.chart(plain(first, 60), "Time until the last is out (s)", WIDE_IN)
    for k, (name, points) in enumerate(lines.items()):
        x, y, half = np.array(sorted(points), float).T
        line = "o" + ("-", "--")[k // len(_COLOURS) % 2] * numeric
        half, colour = np.where(np.isfinite(half), half, 0), _COLOURS[k % len(_COLOURS)]
        ax.errorbar(x, y, half, fmt=line, ms=4, c=colour, label=plain(name, 60))
    if not numeric:
        ax.set_xticks(range(len(values)), [plain(value) for value in values])
    ax.set_ylim(bottom=0, top=1.08 * ax.get_ylim()[1])
    if others and len(lines) <= _MOST_NAMED:
        ax.legend(frameon=False, fontsize=TEXT_PT - 1, ncols=1 + len(lines) // 6)
    return figure


def changes(rows: Sequence[tuple[str, Sequence[Trial]]]) -> Figure:
    """For each label, the differences of its trials as bars with their intervals."""
    rows = rows[:_MOST_ROWS]
    height, left = 0.4 * len(rows), 0.3 + 0.068 * min(64, max(len(label) for label, _ in rows))
    figure = style.new_figure(WIDE_IN, height + 1.0)
    ax = style.add_axes(figure, left, 0.9, WIDE_IN - left - 0.2, height)
    key = {}
    for y, (_, trials) in enumerate(rows):
        for k, trial in enumerate(trials):
            at, model = y + (k - (len(trials) - 1) / 2) * 0.36, trial.variant.scenario.model
            if not (found := trial.difference_s):
                ax.text(0, at, f" {trial.verdict}", va="center", size=TEXT_PT - 1, c=style.RED)
                continue
            half = found.high - found.mean if trial.runs > 1 else None
            ax.barh(at, found.mean, 0.33, xerr=half, fc=MODEL_COLOURS[model])
            key[model] = Patch(fc=MODEL_COLOURS[model], label=model.upper())
    ax.axvline(0, c=GREY, lw=0.8)
    ax.set_yticks(range(len(rows)), [plain(label, 64) for label, _ in rows], color=INK)
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.set_xlabel("Change in the time until the last person is out (s)", size=TEXT_PT, c=INK)
    if key:
        style.key_below(figure, [*key.values()], 2)
    return figure
