"""From a decoded picture to the working raster, keeping a trace of every thin line."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from ca_evac.jit import lean_kernel
from ca_evac.plan.picture.files import rgba
from ca_evac.plan.picture.framing import Window
from ca_evac.plan.picture.masks import Levels

COLOURED = 40  # the chroma (largest channel less smallest) from which a pixel is no grey
PREVIEW_SIDE = 2000

_STRIP_PIXELS = 1 << 18


@dataclass(frozen=True)
class Samples:
    """What each working pixel covers, bottom row first. Colours are 3 x rows x columns.

    A tone is the largest channel, turned over for an inverted plan: ink is always low.
    """

    mean: Levels
    striking: Levels  # the most colourful pixel, or else the one nearest to ink
    tone: Levels  # of the mean
    lowest_tone: Levels


def sample(image: Image.Image, window: Window, invert: bool) -> Samples:
    """Reduce the window strip by strip. Transparency becomes the colour of empty floor."""
    factor, (rows, columns) = window.factor, window.shape
    mean = np.empty((3, rows, columns), np.uint8)
    striking = mean if factor == 1 else np.empty_like(mean)
    lowest = np.empty((rows, columns), np.uint8)
    step = max(1, _STRIP_PIXELS // (columns * factor**2))
    for row in range(0, rows, step):
        bottom = window.bottom - row * factor
        top = max(bottom - step * factor, window.top)
        strip = _opaque(image.crop((window.left, top, window.right, bottom)), invert)
        if factor == 1:
            mean[:, row : row + step] = np.moveaxis(strip[::-1, :, :3], -1, 0)
        else:
            _reduce(strip.view("<i4")[..., 0], factor, invert, row, mean, striking, lowest)
    tone = ~mean.max(0) if invert else mean.max(0)
    return Samples(mean, striking, tone, tone if factor == 1 else lowest)


def chroma(colours: Levels) -> Levels:
    return colours.max(0) - colours.min(0)


def preview(samples: Samples) -> Levels:
    """Rows x columns x RGB, small enough for a figure."""
    rows, columns = samples.tone.shape
    zoom = min(1, PREVIEW_SIDE / max(rows, columns))
    size = max(1, round(columns * zoom)), max(1, round(rows * zoom))
    planes = (Image.fromarray(plane).resize(size, Image.Resampling.BOX) for plane in samples.mean)
    return np.dstack([np.asarray(plane) for plane in planes])


def _opaque(strip: Image.Image, invert: bool) -> Levels:
    if not strip.has_transparency_data:
        return rgba(strip)
    strip = strip.convert("RGBA")
    if (pixels := rgba(strip))[..., 3].min() == 255:
        return pixels
    floor = Image.new("RGBA", strip.size, "black" if invert else "white")
    return rgba(Image.alpha_composite(floor, strip))


@lean_kernel
def _reduce(
    strip: np.ndarray,
    factor: int,
    invert: bool,
    first_row: int,
    mean: Levels,
    striking: Levels,
    lowest: Levels,
) -> None:
    """Summarise each square of a strip of packed RGBA, from the strip's bottom row upwards."""
    height, width = strip.shape
    for bottom in range(height, 0, -factor):
        row, top = first_row + (height - bottom) // factor, max(bottom - factor, 0)
        for column in range(lowest.shape[1]):
            left, right = column * factor, min((column + 1) * factor, width)
            reds = greens = blues = best = red = green = blue = tone = 0
            low, best_rank, previous = 255, -1, 0  # no opaque pixel is 0
            for y in range(top, bottom):
                for x in range(left, right):
                    pixel = int(strip[np.uint64(y), np.uint64(x)])
                    if pixel != previous:
                        previous = pixel
                        red, green, blue = pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255
                        largest = max(red, green, blue)
                        colour = largest - min(red, green, blue)
                        tone = 255 - largest if invert else largest
                        low = min(low, tone)
                        rank = 255 + colour if colour >= COLOURED else 255 - tone
                        if rank > best_rank:
                            best, best_rank = pixel, rank
                    reds, greens, blues = reds + red, greens + green, blues + blue
            share = 1 / ((bottom - top) * (right - left))
            mean[0, row, column] = int(reds * share + 0.5)
            mean[1, row, column] = int(greens * share + 0.5)
            mean[2, row, column] = int(blues * share + 0.5)
            for channel in range(3):
                striking[channel, row, column] = best >> 8 * channel & 255
            lowest[row, column] = low
