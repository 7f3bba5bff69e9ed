"""What a study found, drawn on the plan."""

from collections.abc import Iterator

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from ca_evac.arrays import XY, Floats
from ca_evac.output.figures import style
from ca_evac.output.figures.plan import backdrop, paint_cells, pin
from ca_evac.output.figures.style import BLUE, GREY, INK, RED, TEXT_PT, WIDE_IN
from ca_evac.output.figures.views import View, bounds, panels
from ca_evac.plan import Ground, Plan
from ca_evac.studies.advise import Advice
from ca_evac.studies.diff import Diff
from ca_evac.studies.obstacle import ObstacleStudy
from ca_evac.studies.queues import SQUARE_M, squares_of

_KEY_IN = 0.65
_LABEL_PT = (90, 18)
_FAINT = 0.02  # of the strongest value: left bare
_LOST = "Person-seconds lost per m²"


def queue_maps(study: Diff) -> Iterator[Figure]:
    """Of A and of B, on one scale."""
    queues = study.queues
    a, b = (lost.mean(0) / SQUARE_M**2 for lost in (queues.a, queues.b))
    colours = ScalarMappable(Normalize(0, max(a.max(), b.max(), 1)), "YlOrRd")
    yield _painted(study.record.plan, a[squares_of(study.record.plan)], colours, _LOST)
    under_b = squares_of(study.b_plan, queues.shift_m or (0.0, 0.0))
    yield _painted(study.b_plan, b[under_b], colours, _LOST)


def queue_change(study: Diff) -> Figure:
    plan, queues = study.record.plan, study.queues
    a, b = (lost.mean(0) / SQUARE_M**2 for lost in (queues.a, queues.b))
    reach = max(a.max(), b.max(), 1)  # not the largest change, which would magnify noise
    colours = ScalarMappable(Normalize(-reach, reach), "RdBu_r")
    figure = _painted(plan, (b - a)[squares_of(plan)], colours, f"{_LOST}, B minus A")
    for ax in figure.axes[:-1]:
        for number, queue in enumerate(queues.changes, 1):
            pin(ax, queue.at, str(number))
    return figure


def obstacles(study: ObstacleStudy) -> Figure:
    """Close up, around the exit."""
    plan, exit_ = study.record.plan, study.exit
    outlines = [part for each in study.panels[0].trials for part in each.outlines(exit_)]
    around = shapely.GeometryCollection([*outlines, shapely.LineString(exit_.line)]).bounds
    whole = np.reshape(bounds(plan, plan.sheet_at(exit_.centre)), (2, 2))
    corners = (np.reshape(around, (2, 2)) + np.array([[-4, -1], [4, 1]])).clip(*whole)
    figure = style.new_figure(WIDE_IN, 4.2)
    ax = style.add_axes(figure, 0.6, 0.35, WIDE_IN - 0.8, 3.7)
    view = View.of(ax, tuple(corners.ravel()))
    walls = view.sample(plan, plan.ground) == Ground.SOLID
    ax.imshow(walls, "Greys", vmin=0, vmax=1.3, origin="lower", extent=tuple(corners.T.ravel()))
    ax.add_collection(LineCollection([exit_.line], colors=style.GREEN, lw=4), autolim=False)
    shapes = [shapely.get_coordinates(outline) for outline in outlines]
    ax.add_collection(PolyCollection(shapes, fc=(BLUE, 0.07), ec=BLUE, lw=0.7), autolim=False)
    ax.xaxis.set_major_formatter("{x:g} m")
    return figure


def proposals(study: Advice) -> Figure:
    plan = study.record.plan
    figure, placed = panels(plan, key_in=_KEY_IN)
    saved = {
        candidate: -trial.difference_s.mean
        for candidate, trial in zip(study.candidates, study.trials, strict=True)
        if trial.difference_s
    }
    reach = max([1.0, *saved.values()])
    colours = ScalarMappable(Normalize(-reach, reach), "RdBu")
    for ax, sheet in placed:
        backdrop(ax, plan, sheet)
        ax.set_autoscale_on(False)
        x, y = np.reshape([candidate.at for candidate in saved], (-1, 2)).T
        ax.scatter(x, y, 45, colours.to_rgba(np.array([*saved.values()])), ec=GREY, zorder=4)
        taken: list[Floats] = []
        for rank, proposal in enumerate(study.proposals, 1):
            at, colour = proposal.candidate.at, RED if proposal.confirmed else GREY
            if plan.sheet_at(at) is not sheet:
                continue
            ax.plot(*proposal.candidate.ends.T, c=colour, lw=6, solid_capstyle="butt", zorder=3.5)
            text = f"saves {proposal.saves_s:,.1f} s" if proposal.confirmed else "not confirmed"
            ax.annotate(
                f"{rank}. {text}",
                at,
                _free_spot(ax, at, taken),
                textcoords="offset points",
                size=TEXT_PT,
                c=INK,
                ha="center",
                va="center",
                zorder=7,
                bbox={"boxstyle": "round,pad=0.25", "fc": "white", "ec": colour},
                arrowprops={"arrowstyle": "-", "color": colour},
            )
    _key(figure, colours, "Seconds saved in the screening; greater losses are darkest red")
    return figure


def _free_spot(ax: Axes, at: XY, taken: list[Floats]) -> XY:
    """A label's offset in points: towards the middle, clear of those `taken`, which it joins."""
    place, middle = ax.transData.transform(at), ax.bbox.get_points().mean(0)
    inward = np.array(
        [2 * (middle[0] - place[0]) / ax.bbox.width, 1 if place[1] < middle[1] else -1]
    )
    place *= 72 / ax.figure.dpi
    spots = [place + inward * (60, rise) for rise in range(24, 200, 10)]
    free = (s for s in spots if all((abs(s - other) >= _LABEL_PT).any() for other in taken))
    taken.append(next(free, spots[0]))
    return tuple(taken[-1] - place)


def _painted(plan: Plan, values: Floats, colours: ScalarMappable, label: str) -> Figure:
    figure, placed = panels(plan, key_in=_KEY_IN)
    shown = np.where(abs(values) > _FAINT * colours.get_clim()[1], values, np.nan)
    for ax, sheet in placed:
        paint_cells(ax, plan, shown, colours, sheet)
    _key(figure, colours, label)
    return figure


def _key(figure: Figure, colours: ScalarMappable, label: str) -> None:
    ax = style.add_axes(figure, WIDE_IN / 2 - 2, 0.42, 4, 0.12)
    figure.colorbar(colours, ax, orientation="horizontal").set_label(label, size=TEXT_PT, c=INK)
