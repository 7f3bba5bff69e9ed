"""A typical run as a GIF or an MP4."""

import errno
import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from subprocess import PIPE, Popen

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.transforms import IdentityTransform
from PIL import Image

from ca_evac.arrays import Ints
from ca_evac.output.figures.maps import LEVEL_COLOURS
from ca_evac.output.figures.plan import backdrop
from ca_evac.output.figures.style import DPI, GREY, INK, TEXT_PT, key_below
from ca_evac.output.figures.views import panels
from ca_evac.output.replay.encoding import BODY_M, HAZARD_COLOUR, WAITING_COLOUR, level_key, rings
from ca_evac.output.replay.recording import Frame, Recording, record
from ca_evac.plan import Plan
from ca_evac.studies.ensemble import Result

_FRAMES_PER_S = 10
_MOST_FRAMES = 200
_SMALLEST_PX = 3
_H264 = "-c:v libx264 -preset veryfast -crf 25 -pix_fmt yuv420p"
_SHADES = (*LEVEL_COLOURS, WAITING_COLOUR)


def write_video(path: Path, result: Result) -> None:
    """A film of at most 20 s, of the kind that the suffix names."""
    pictures = _pictures(result.plan, record(result.setup, result.typical_run))
    first = next(pictures)
    (_write_gif if path.suffix == ".gif" else _write_mp4)(path, first, pictures)


def _write_gif(path: Path, first: Image.Image, rest: Iterator[Image.Image]) -> None:
    first = first.quantize(method=Image.Quantize.MAXCOVERAGE)  # its key holds every colour
    others = (picture.quantize(palette=first, dither=Image.Dither.NONE) for picture in rest)
    first.save(
        path,
        save_all=True,
        append_images=others,
        duration=1000 // _FRAMES_PER_S,
        loop=0,
        optimize=False,
    )


def _write_mp4(path: Path, first: Image.Image, rest: Iterator[Image.Image]) -> None:
    """imageio's own writer ignores ffmpeg's status, so a full disk would go unnoticed."""
    from imageio_ffmpeg import get_ffmpeg_exe

    source = f"-f rawvideo -pix_fmt rgb24 -s {first.width}x{first.height} -r {_FRAMES_PER_S} -i -"
    even = f"-vf crop={first.width // 2 * 2}:{first.height // 2 * 2}:0:0"
    words = f"-v error -xerror {source} {even} {_H264}".split()
    with Popen([get_ffmpeg_exe(), *words, path.absolute()], stdin=PIPE, stderr=PIPE) as ffmpeg:
        assert ffmpeg.stdin
        with suppress(BrokenPipeError):
            ffmpeg.stdin.writelines(picture.tobytes() for picture in chain([first], rest))
        complaint = ffmpeg.communicate()[1].decode(errors="replace").partition("\n")[0]
    if ffmpeg.returncode:
        raise OSError(errno.EIO, complaint or "ffmpeg stopped before the film's end")


def _pictures(plan: Plan, recording: Recording) -> Iterator[Image.Image]:
    """The plan is drawn once, and only the people and the clock anew."""
    more_in = 0.45 * bool(plan.flights)  # the key then has two rows of two lines
    figure, placed = panels(plan, key_in=0.6 + more_in)
    key = (
        {"Waiting": WAITING_COLOUR}
        | level_key(plan, "\n")
        | ({"Hazard": HAZARD_COLOUR} if plan.hazards else {})
    )
    patches: list[Artist] = [Patch(fc=c, ec=GREY, lw=0.4, label=name) for name, c in key.items()]
    key_below(figure, patches, 4 if plan.flights else len(key))
    for ax, sheet in placed:
        backdrop(ax, plan, sheet)
    burning = {plan.sheet_at(hazard.floor.centroid.coords[0]) for hazard in plan.hazards}
    fires = [
        ax.add_collection(PolyCollection([], fc=HAZARD_COLOUR, animated=True), False)
        for ax, sheet in placed
        if sheet in burning
    ]
    clock = figure.text(
        0.5,
        (0.36 + more_in) / figure.get_figheight(),
        "",
        size=TEXT_PT + 2,
        c=INK,
        ha="center",
        animated=True,
    )
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    bare, crowd = canvas.copy_from_bbox(figure.bbox), _Crowd(figure, [ax for ax, _ in placed])
    last = len(recording.frames) - 1
    for k in (*range(0, last, math.ceil(last / (_MOST_FRAMES - 1))), last):
        frame, time = recording.frames[k], min(k * recording.step_s, recording.end_s)
        inside = np.count_nonzero(recording.exit_s > time)
        shade = np.where(recording.start_s[:inside] > time, len(_SHADES) - 1, frame.level[:inside])
        canvas.restore_region(bare)
        fronts = [ring for hazard in plan.hazards for ring in rings(hazard.outline(time))]
        for fire in fires:
            fire.set(verts=fronts)
            figure.draw_artist(fire)
        crowd.draw(frame, shade)
        people = len(recording.exit_s)
        ending = f": {recording.run.ending}" if k == last and inside else ""
        clock.set_text(f"{time:,.1f} s     {people - inside:,} of {people:,} out{ending}")
        figure.draw_artist(clock)
        yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


class _Crowd:
    """Markers are stamped, which is many times quicker than filling a circle for each person."""

    def __init__(self, figure: Figure, axes: list[Axes]) -> None:
        to_pixels = np.array([ax.transData.get_matrix() for ax in axes])
        self.figure, self.px_per_m, self.origin = figure, to_pixels[:, 0, 0], to_pixels[:, :2, 2]
        self.across = np.maximum(2 * BODY_M * self.px_per_m, _SMALLEST_PX).round(1)
        self.dots = Line2D([], [], ls="", marker="o", mec=INK, transform=IdentityTransform())
        self.dots.set_figure(figure)

    def draw(self, frame: Frame, shade: Ints) -> None:
        """The frame's first people, as many as there are shades."""
        places, sheet = np.column_stack([frame.x, frame.y])[: len(shade)], frame.sheet[: len(shade)]
        at = places * self.px_per_m[sheet, None] + self.origin[sheet]
        for across in np.unique(self.across):
            sized = self.across[sheet] == across
            self.dots.set(markersize=across * 72 / DPI, markeredgewidth=across / 30)
            for k in np.unique(shade[sized]):
                self.dots.set_data(*at[sized & (shade == k)].T)
                self.dots.set_markerfacecolor(_SHADES[k])
                self.figure.draw_artist(self.dots)
