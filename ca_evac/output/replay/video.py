"""A typical run as a GIF or an MP4."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import EllipseCollection, PolyCollection
from matplotlib.patches import Patch
from PIL import Image

from ca_evac.output.figures.maps import LEVEL_COLOURS
from ca_evac.output.figures.plan import backdrop
from ca_evac.output.figures.style import GREY, INK, TEXT_PT, key_below
from ca_evac.output.figures.views import panels, rgba
from ca_evac.output.replay.encoding import BODY_M, HAZARD_COLOUR, WAITING_COLOUR, level_key, rings
from ca_evac.output.replay.recording import Recording, record
from ca_evac.plan import Plan
from ca_evac.studies.ensemble import Result

_FRAMES_PER_S = 10
_MOST_FRAMES = 200
_SMALLEST_PX = 3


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
    import imageio_ffmpeg

    even = (0, 0, first.width // 2 * 2, first.height // 2 * 2)
    film = imageio_ffmpeg.write_frames(
        str(path.absolute()), even[2:], fps=_FRAMES_PER_S, macro_block_size=2
    )
    film.send(None)
    film.send(first.crop(even).tobytes())
    for picture in rest:
        film.send(picture.crop(even).tobytes())
    film.close()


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
    crowds, fires = [], []
    for ax, sheet in placed:
        backdrop(ax, plan, sheet)
        px_per_m = ax.bbox.width / np.ptp(ax.get_xlim())
        across = max(2 * BODY_M * px_per_m, _SMALLEST_PX)
        crowd = EllipseCollection(
            across, across, 0, units="dots", offset_transform=ax.transData, ec=INK, lw=across / 30
        )
        fires.append(ax.add_collection(PolyCollection([], fc=HAZARD_COLOUR, animated=True), False))
        crowd.set_animated(True)
        crowds.append(ax.add_collection(crowd, autolim=False))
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
    bare, colours = canvas.copy_from_bbox(figure.bbox), rgba(*LEVEL_COLOURS, WAITING_COLOUR) / 255
    last = len(recording.frames) - 1
    for k in (*range(0, last, math.ceil(last / (_MOST_FRAMES - 1))), last):
        frame, time = recording.frames[k], min(k * recording.step_s, recording.end_s)
        inside = np.count_nonzero(recording.exit_s > time)
        shade = np.where(recording.start_s[:inside] > time, len(colours) - 1, frame.level[:inside])
        canvas.restore_region(bare)
        fronts = [ring for hazard in plan.hazards for ring in rings(hazard.outline(time))]
        for fire in fires:
            fire.set(verts=fronts)
            figure.draw_artist(fire)
        for number, drawn in enumerate(crowds):
            here = np.flatnonzero(frame.sheet[:inside] == number)
            drawn.set(
                offsets=np.column_stack([frame.x[here], frame.y[here]]), fc=colours[shade[here]]
            )
            figure.draw_artist(drawn)
        people = len(recording.exit_s)
        ending = f": {recording.run.ending}" if k == last and inside else ""
        clock.set_text(f"{time:,.1f} s     {people - inside:,} of {people:,} out{ending}")
        figure.draw_artist(clock)
        yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
