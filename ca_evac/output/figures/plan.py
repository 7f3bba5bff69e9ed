"""The plan in figures. Whatever the ticks say, one draws on these axes in the plan's metres."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from PIL import Image

from ca_evac.analysis.walks import Walk, longest_walk
from ca_evac.arrays import XY, Floats, Ints, Mask
from ca_evac.findings import Finding
from ca_evac.output.figures import style
from ca_evac.output.figures.marks import MOST_LABELS, draw_marks, marks_key
from ca_evac.output.figures.style import BLUE, GREEN, GREY, INK, PURPLE, RED, TEXT_PT, plain
from ca_evac.output.figures.views import Rgba, View, bounds, panels, rgba
from ca_evac.plan import Ground, Plan, Sheet
from ca_evac.plan.lattice import CELL_M, cells_at, lattice
from ca_evac.routing import Routes

_WALL, _START, _CUT_OFF, _OUTDOORS, _VOID = "#39434e", "#b9dff6", "#f6c977", "#e6ebe4", "#c3c9d0"
# By `Ground`.
_PLAIN = rgba("white", "white", style.PALE, "#f3f5f3", _VOID, GREEN)
_TINTED = rgba("white", "white", _CUT_OFF, _OUTDOORS, _VOID, GREEN, _START)
_MOST_COLOURS = 5
_KEY_COLUMNS = 5
_TREADS_M = 3.2
_LONGEST_STEP_M = 1.5  # a longer one is a stair's link between two sheets


def backdrop(ax: Axes, plan: Plan, sheet: Sheet | None = None) -> None:
    """Walls and named exits to draw over, of one sheet or of all side by side."""
    view = View.of(ax, bounds(plan, sheet))
    _finish(ax, plan, sheet, view, floor_image(plan, view))


def floor_image(plan: Plan, view: View) -> Image.Image:
    """Bare floor and walls."""
    return _walled(plan, view, _PLAIN.take(view.sample(plan, plan.ground), 0))


def paint_cells(
    ax: Axes, plan: Plan, values: Floats, colours: ScalarMappable, sheet: Sheet | None = None
) -> None:
    """The backdrop, its floor coloured by a value for each cell of `lattice(plan)`; NaN is bare."""
    view = View.of(ax, bounds(plan, sheet))
    _finish(ax, plan, sheet, view, cells_image(plan, view, values, colours))


def cells_image(plan: Plan, view: View, values: Floats, colours: ScalarMappable) -> Image.Image:
    """The image that `paint_cells` shows."""
    cell = plan.memo((paint_cells, view), lambda: _cells_under(plan, view))
    ground = view.sample(plan, plan.ground)
    palette = np.concatenate([colours.to_rgba(values, bytes=True), _PLAIN])
    painted = np.append(np.isfinite(values), False)[cell]
    index = np.where(painted, cell, ground + np.int32(len(values)))
    return _walled(plan, view, palette.take(index, 0))


def outline_cells(ax: Axes, plan: Plan, chosen: Mask, sheet: Sheet, colour: str) -> None:
    """A line around some cells of `lattice(plan)`."""
    view = View.of(ax, bounds(plan, sheet))
    cell = plan.memo((paint_cells, view), lambda: _cells_under(plan, view))
    if (inside := np.append(chosen, False)[cell]).any():
        ax.contour(*view.centres, inside, [0.5], colors=colour, linewidths=1.4)


def pin(ax: Axes, at: XY, text: str, colour: str = INK) -> None:
    """A numbered mark beside a place, which it leaves in sight. Off these axes, nothing."""
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    if left <= at[0] <= right and bottom <= at[1] <= top:
        inward = np.where(np.less(at, ((left + right) / 2, (bottom + top) / 2)), 15, -15)
        ax.plot(*at, "o", ms=4, mfc="white", mec=colour, zorder=7)
        ax.annotate(
            text,
            at,
            tuple(inward),
            textcoords="offset points",
            fontsize=TEXT_PT - 1,
            color=colour,
            weight="bold",
            ha="center",
            va="center",
            zorder=6,
            bbox={"boxstyle": "circle,pad=0.25", "fc": "white", "ec": colour, "lw": 1.2},
            arrowprops={"arrowstyle": "-", "color": colour, "shrinkB": 0, "patchA": None},
        )


def plan_as_read(plan: Plan, findings: Sequence[Finding], routes: Routes) -> Figure:
    """What was understood, over the faded original. Findings are numbered from 1, in order."""
    walk = longest_walk(plan, routes)
    key = _key(plan, walk)
    key_rows = math.ceil(len(key) / _KEY_COLUMNS)
    figure, placed = panels(plan, key_in=0.1 + 0.2 * key_rows)
    gap_sheets, legs = plan.sheets_at(*_gaps(plan)[:, 0].T), _legs(walk) if walk else []
    for ax, sheet in placed:
        view = View.of(ax, bounds(plan, sheet))
        view.show(ax, image_as_read(plan, sheet, view))
        if ax.axison:
            _pixel_ticks(ax, sheet)
        draw_marks(ax, plan, view, as_read=True)
        gaps = _gaps(plan)[gap_sheets == plan.sheets.index(sheet)]
        if len(gaps):
            ax.add_collection(LineCollection(list(gaps), colors=RED, lw=1), autolim=False)
        for unused in sheet.drawing.unused_colours[:_MOST_COLOURS]:
            at = np.add(unused.at_m, sheet.offset_m)
            ax.plot(*at, "D", mfc=unused.colour, mec=INK, ms=6, zorder=5)
        for leg in legs:
            if view.holds(leg[0]):
                ax.plot(*leg.T, "--", c=BLUE)
        if walk and view.holds(start := (walk.x[0], walk.y[0])):
            ax.plot(*start, "o", c=BLUE, ms=4)
        for number, finding in enumerate(findings[:MOST_LABELS], 1):
            if finding.at:
                pin(ax, finding.at, str(number), GREY if finding.level == "note" else RED)
    style.key_below(figure, key, math.ceil(len(key) / key_rows))
    return figure


def _gaps(plan: Plan) -> Floats:
    """Those too narrow to pass, less the ones among the drawn treads behind a stair's end."""

    def build() -> Floats:
        wells = [
            shapely.LineString(
                [p.centre, np.add(p.centre, np.multiply(p.outward, _TREADS_M))]
            ).buffer(1.6 * p.width_m, cap_style="flat")
            for p in plan.portals[::2]
        ]
        hidden = shapely.contains_xy(shapely.union_all(wells), *plan.gaps.middles.T)
        return plan.gaps.ends[~hidden].reshape(-1, 2, 2)

    return plan.memo(_gaps, build)


def _legs(walk: Walk) -> list[Floats]:
    """Its part on each sheet, without the lattice's zigzag."""
    points = np.column_stack([walk.x, walk.y])
    jumps = np.flatnonzero(np.hypot(*np.diff(points, axis=0).T) > _LONGEST_STEP_M) + 1
    legs = [shapely.LineString(leg) for leg in np.split(points, jumps) if len(leg) > 1]
    return [shapely.get_coordinates(leg.simplify(0.8 * CELL_M)) for leg in legs]


def _cells_under(plan: Plan, view: View) -> Ints:
    ground = view.sample(plan, plan.ground)
    rows, columns = np.nonzero((ground == Ground.SERVED) | (ground == Ground.CUT_OFF))
    (x, y), cell = view.centres, np.full(ground.shape, -1, np.int32)
    x, y = x.astype(np.float32), y.astype(np.float32)
    cell[rows, columns] = cells_at(lattice(plan), x[columns], y[rows])
    return cell


def _walled(plan: Plan, view: View, pixels: Rgba) -> Image.Image:
    image = Image.fromarray(pixels)
    image.paste(_WALL, mask=_walls(plan, view))
    return image


def _finish(ax: Axes, plan: Plan, sheet: Sheet | None, view: View, floor: Image.Image) -> None:
    view.show(ax, floor)
    draw_marks(ax, plan, view, as_read=False)
    if not ax.axison:
        return
    left, bottom, right, top = view.bounds
    x0, y0 = sheet.offset_m if sheet else (0.0, 0.0)
    across = _round_values(left - x0, right - x0, ax.bbox.width)
    up = _round_values(bottom - y0, top - y0, ax.bbox.height)
    ax.set_xticks(across + x0, [f"{x:g} m" for x in across])
    ax.set_yticks(up + y0, [f"{y:g}" for y in up])
    for other in plan.sheets if not sheet and len(plan.sheets) > 1 else ():
        x, _, _, y = bounds(plan, other)
        ax.text(x, y, plain(other.name), fontsize=TEXT_PT - 1, color=INK, va="bottom")


def _walls(plan: Plan, view: View) -> Image.Image:
    solid = plan.memo(_walls, lambda: plan.ground == Ground.SOLID)
    return view.lines(solid, plan.pitch)


def image_as_read(
    plan: Plan, sheet: Sheet, view: View, original_share: float = 0.17
) -> Image.Image:
    """What each place was taken for, over the faded original."""
    drawing, ground = sheet.drawing, view.sample(plan, plan.ground)
    start = (view.sample(plan, plan.start_at) >= 0) & (ground == Ground.SERVED)
    tints = Image.fromarray(_TINTED.take(np.where(start, np.uint8(len(Ground)), ground), 0))
    grey = Image.fromarray(drawing.preview).convert("L")
    original = grey.resize(tints.size, Image.Resampling.BOX)
    image = Image.blend(tints, original.convert("RGBA"), original_share)
    x, y = np.add(drawing.origin_m, sheet.offset_m)
    image.paste(PURPLE, mask=view.lines(drawing.cleaned, drawing.pixel_m, (x, y)))
    image.paste(_WALL, mask=_walls(plan, view))
    return image


def _round_values(low: float, high: float, pixels: float) -> Floats:
    bins = int(np.clip(pixels / 130, 1, 8))
    values = np.array(MaxNLocator(bins, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high))
    return values[(values >= low - 1e-6) & (values <= high + 1e-6)] + 0.0


def _pixel_ticks(ax: Axes, sheet: Sheet) -> None:
    frame, (left, bottom, right, top) = sheet.drawing.frame, sheet.drawing.bounds_m
    (x0, y0), (x1, y1) = frame.to_pixels(left, top), frame.to_pixels(right, bottom)
    across, down = _round_values(x0, x1, ax.bbox.width), _round_values(y0, y1, ax.bbox.height)
    x, y = sheet.offset_m
    ax.set_xticks([x + frame.to_metres(u, 0)[0] for u in across], [f"{u:g} px" for u in across])
    ax.set_yticks([y + frame.to_metres(0, v)[1] for v in down], [f"{v:g}" for v in down])


def key_as_read(plan: Plan) -> dict[str, str]:
    """The colours of `image_as_read` by their meanings; only those that are in the picture."""
    drawings = [sheet.drawing for sheet in plan.sheets]
    areas = (
        ("Wall", _WALL, True),
        ("Exit", GREEN, plan.exits),
        ("Start area", _START, plan.starts),
        ("Reaches no exit", _CUT_OFF, plan.area_m2(Ground.CUT_OFF)),
        ("Outdoors", _OUTDOORS, plan.area_m2(Ground.OUTDOORS)),
        ("Furniture or shaft", _VOID, plan.area_m2(Ground.VOID)),
        ("Cleaned away", PURPLE, any(drawing.cleaned.any() for drawing in drawings)),
    )
    return {name: colour for name, colour, shown in areas if shown}


def _key(plan: Plan, walk: Walk | None) -> list[Artist]:
    drawings, areas = [sheet.drawing for sheet in plan.sheets], key_as_read(plan)
    key: list[Artist] = [Patch(fc=c, ec=GREY, lw=0.4, label=name) for name, c in areas.items()]
    key += marks_key(plan)
    if len(_gaps(plan)):
        key.append(Line2D([], [], c=RED, label="Too narrow to pass"))
    if walk:
        key.append(Line2D([], [], c=BLUE, ls="--", label=f"Longest walk, {walk.length_m:.1f} m"))
    unused = dict.fromkeys(u.colour for drawing in drawings for u in drawing.unused_colours)
    return key + [
        Line2D([], [], ls="", marker="D", mfc=colour, mec=INK, label=f"{colour}: no meaning")
        for colour in list(unused)[:_MOST_COLOURS]
    ]
