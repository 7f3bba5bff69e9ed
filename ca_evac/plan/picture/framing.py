"""Where a picture lies in metres: its scale, the part that is read, and how finely."""

import math
from dataclasses import dataclass

from ca_evac.errors import InputError
from ca_evac.plan.picture.drawing import Frame
from ca_evac.plan.picture.files import PDF_DPI, Picture
from ca_evac.scenario import Reading

FINE_PIXEL_M = 0.025  # finer pictures are reduced to at most this
HANDY_PIXELS = 16_000_000  # a raster that would still be larger is reduced further,
COARSE_PIXEL_M = 0.051  # but not past this
MAX_PIXEL_M = 2.0
MIN_ACROSS_M = 1.0
MAX_EXTENT_M2 = 640_000

_INCH_M = 0.0254
_CHECK = "Check the scale: --scale is metres per pixel, --width the whole picture's width in metres"


@dataclass(frozen=True)
class Window:
    """The rectangle that is read, in the original's pixels, and the factor it is reduced by."""

    frame: Frame
    left: int
    top: int
    right: int
    bottom: int
    factor: int

    @property
    def pixel_m(self) -> float:
        return self.frame.scale * self.factor

    @property
    def origin_m(self) -> tuple[float, float]:
        return self.frame.to_metres(self.left, self.bottom)

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns after reducing. The last of each may overhang the picture."""
        return (
            math.ceil((self.bottom - self.top) / self.factor),
            math.ceil((self.right - self.left) / self.factor),
        )


def window(reading: Reading, picture: Picture) -> Window:
    """Settle the scale and the crop, and refuse them if no building could be meant."""
    frame = Frame(_scale(reading, picture), picture.columns, picture.rows)
    left, top, right, bottom = _crop(reading, frame)
    where = f"{reading.picture}: at a scale of {frame.scale:.4g} m a pixel"
    if frame.scale > MAX_PIXEL_M:
        raise InputError(f"{where}, no door can be seen; the limit is {MAX_PIXEL_M:g} m. {_CHECK}.")
    if (across := max(right - left, bottom - top) * frame.scale) < MIN_ACROSS_M:
        raise InputError(f"{where}, the plan is only {across:.2g} m across. {_CHECK}.")
    x, y = frame.to_metres(right, top)
    if x * y > MAX_EXTENT_M2:
        raise InputError(
            f"{where}, the plan covers {x:,.0f} m by {y:,.0f} m; the limit is "
            f"{MAX_EXTENT_M2:,} m2. {_CHECK}. If it is right, cut the picture down."
        )
    factor = _factor(frame.scale, (right - left) * (bottom - top))
    return Window(frame, left, top, right, bottom, factor)


def _factor(scale: float, pixels: int) -> int:
    def within(pixel_m: float) -> int:
        return max(1, math.floor(pixel_m / scale + 1e-9))

    to_be_handy = math.ceil(math.sqrt(pixels / HANDY_PIXELS))
    return max(within(FINE_PIXEL_M), min(to_be_handy, within(COARSE_PIXEL_M)))


def _scale(reading: Reading, picture: Picture) -> float:
    if reading.scale:
        return reading.scale
    if reading.width:
        return reading.width / picture.columns
    if reading.ruler:
        return reading.ruler.length / math.dist(reading.ruler.line[:2], reading.ruler.line[2:])
    if reading.drawing_scale:
        if not picture.is_pdf:
            raise InputError(
                f"{reading.picture}: --drawing-scale needs a PDF, since only a PDF states its "
                "paper size reliably. Give --scale (metres per pixel) or --width (metres)."
            )
        return reading.drawing_scale * _INCH_M / PDF_DPI
    if picture.own_scale:
        return picture.own_scale
    printed = "--drawing-scale as printed on the sheet (such as 1:100), " if picture.is_pdf else ""
    raise InputError(
        f"{reading.picture}: the scale is not known, and is never guessed. Give {printed}--scale "
        f"(metres per pixel) or --width (the metres that all {picture.columns} pixels span)."
    )


def _crop(reading: Reading, frame: Frame) -> tuple[int, int, int, int]:
    if reading.crop is None:
        return 0, 0, frame.columns, frame.rows
    left, right = sorted(min(max(round(x), 0), frame.columns) for x in reading.crop[0::2])
    top, bottom = sorted(min(max(round(y), 0), frame.rows) for y in reading.crop[1::2])
    if left == right or top == bottom:
        corners = ",".join(f"{value:g}" for value in reading.crop)
        raise InputError(
            f"{reading.picture}: the crop {corners} holds no pixel. Give two opposite corners "
            f"within the picture's {frame.columns} x {frame.rows} pixels."
        )
    return left, top, right, bottom
