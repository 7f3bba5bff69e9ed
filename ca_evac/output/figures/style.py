"""What all figures share: size, colours and lettering."""

import io
import warnings

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ca_evac.output.text import printable

DPI = 130
WIDE_IN, HALF_IN = 9.6, 4.8  # a figure across the page, and one of two side by side
TEXT_PT = 9

# Okabe and Ito's colours, which the colour-blind can tell apart.
BLUE, SKY, GREEN = "#0072b2", "#56b4e9", "#009e73"
ORANGE, RED, PURPLE = "#e69f00", "#d55e00", "#cc79a7"
INK, GREY, PALE = "#1f2933", "#66717d", "#e4e7eb"
MODEL_COLOURS = {"ca": BLUE, "sfm": RED}


def plain(text: str, most: int = 24) -> str:
    """A user's text, shortened, and safe from being typeset as a formula."""
    text = printable(text)
    return (text if len(text) <= most else text[: most - 1] + "…").replace("$", r"\$")


def new_figure(width_in: float, height_in: float) -> Figure:
    return Figure((width_in, height_in), DPI, facecolor="white")


def bare_axes(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    """Without a frame or ticks, which take most of the time that axes cost."""
    across, up = figure.get_size_inches()
    ax = figure.add_axes((left / across, bottom / up, width / across, height / up))
    ax.set_axis_off()
    return ax


def add_axes(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    """Axes at a place given in inches. A fixed layout is drawn once, an automatic one twice."""
    ax = bare_axes(figure, left, bottom, width, height)
    ax.set_axis_on()
    ax.tick_params(labelsize=TEXT_PT - 1, colors=GREY, length=2.5)
    ax.spines[:].set_color(GREY)
    ax.spines[:].set_linewidth(0.6)
    return ax


def chart(x_label: str, y_label: str, width_in: float = HALF_IN) -> tuple[Figure, Axes]:
    """An empty chart."""
    figure = new_figure(width_in, 3.1)
    ax = add_axes(figure, 0.75, 0.5, width_in - 0.9, 2.45)
    ax.spines[["top", "right"]].set_visible(False)
    ax.locator_params(nbins=5, steps=[1, 2, 5, 10])
    ax.grid(axis="y", color=PALE, linewidth=0.6)
    ax.set_axisbelow(True)
    ax.set_xlabel(x_label, fontsize=TEXT_PT, color=INK)
    ax.set_ylabel(y_label, fontsize=TEXT_PT, color=INK)
    ax.xaxis.set_label_coords(0.5, -0.12)
    ax.yaxis.set_label_coords(-0.58 / (width_in - 0.9), 0.5)
    return figure, ax


def key_below(figure: Figure, handles: list[Artist], columns: int) -> None:
    """A legend along the bottom of a figure."""
    figure.legend(
        handles=handles,
        loc="lower center",
        ncols=columns,
        frameon=False,
        fontsize=TEXT_PT - 0.5,
        columnspacing=1.4,
        handlelength=1.5,
        borderaxespad=0.1,
    )


def to_png(figure: Figure) -> bytes:
    canvas = FigureCanvasAgg(figure)
    with warnings.catch_warnings():
        # Names in scripts that the font lacks are still right in the report's tables.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        canvas.draw()
    file = io.BytesIO()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    image.save(file, "png", compress_level=3, dpi=(DPI, DPI))
    return file.getvalue()
