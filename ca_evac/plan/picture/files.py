"""Open a picture or a PDF page: its size at once, its pixels when they are asked for."""

import hashlib
import io
import math
import struct
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from ca_evac.errors import InputError, MissingExtraError

MAX_PIXELS = 150_000_000  # an A0 sheet at 300 dpi has 140 million
PDF_DPI = 300
SCALE_KEY = "ca-evac-scale"

_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF")
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, IndexError, KeyError, struct.error)
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True)
class Picture:
    """An open file. `decode` gives it upright, in a mode that Pillow converts to RGBA rightly."""

    columns: int
    rows: int
    sha256: str
    decode: Callable[[], Image.Image]
    own_scale: float | None = None  # metres per pixel, if the file carries them
    is_pdf: bool = False


@contextmanager
def open_picture(path: Path, page: int | None = None) -> Iterator[Picture]:
    """Page `page` (the first by default) of a picture or a PDF, refused if it is too large."""
    try:
        with path.open("rb") as file:
            is_pdf = b"%PDF-" in (head := file.read(1024)) and not head.startswith(b"\x89PNG")
            file.seek(0)
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file. Check its name and folder.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read ({cause}). Give a readable picture.") from None
    with (_open_pdf if is_pdf else _open_raster)(path, page or 1, sha256) as picture:
        yield picture


def rgba(image: Image.Image) -> NDArray[np.uint8]:
    """Rows x columns x 4, with straight alpha."""
    return np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))


@contextmanager
def _open_raster(path: Path, page: int, sha256: str) -> Iterator[Picture]:
    with _explained(path):
        image = Image.open(path, formats=_FORMATS)

    def decode() -> Image.Image:
        with _explained(path):
            plain = _eight_bit(image, path)
            return plain.transpose(_UPRIGHT[orientation]) if orientation in _UPRIGHT else plain

    with image:
        with _explained(path):
            if page > 1:
                _require_page(path, page, getattr(image, "n_frames", 1))
                image.seek(page - 1)
            columns, rows = image.size
            _require_size(path, columns, rows)
            if (orientation := _orientation(image)) in (5, 6, 7, 8):
                columns, rows = rows, columns
        yield Picture(columns, rows, sha256, decode, _own_scale(image))


@contextmanager
def _open_pdf(path: Path, page: int, sha256: str) -> Iterator[Picture]:
    try:
        import pypdfium2
    except ImportError:
        raise MissingExtraError(f"Reading {path}", "pdf") from None
    try:
        with pypdfium2.PdfDocument(path) as document:
            _require_page(path, page, len(document))
            sheet, zoom = document[page - 1], PDF_DPI / 72
            columns, rows = (math.ceil(points * zoom) for points in sheet.get_size())
            _require_size(path, columns, rows)

            def decode() -> Image.Image:
                return sheet.render(scale=zoom, rev_byteorder=True).to_pil()

            yield Picture(columns, rows, sha256, decode, is_pdf=True)
    except pypdfium2.PdfiumError as error:
        raise InputError(
            f"{path}: the PDF is damaged or locked ({error}). Export it again, without a password."
        ) from None


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Turn Pillow's complaints into the package's own."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Image.DecompressionBombError:
        raise _too_large(path, "far too many") from None
    except UnidentifiedImageError:
        raise InputError(
            f"{path}: this is no picture, or its start is damaged. "
            "Save the plan as PNG, JPEG, TIFF, BMP, WebP or PDF."
        ) from None
    except _DAMAGE as error:
        raise InputError(
            f"{path}: the picture is damaged or cut short ({error}). Save or download it again."
        ) from None


def _too_large(path: Path, size: str) -> InputError:
    return InputError(
        f"{path}: the picture has {size} pixels; the limit is {MAX_PIXELS // 10**6} million. "
        "Export it at a lower resolution: 2.5 cm a pixel is enough."
    )


def _require_size(path: Path, columns: int, rows: int) -> None:
    if columns * rows > MAX_PIXELS:
        raise _too_large(path, f"{columns:,} x {rows:,}")


def _require_page(path: Path, page: int, pages: int) -> None:
    if page > pages:
        raise InputError(f"{path}: there is no page {page}. Give a --page from 1 to {pages}.")


def _orientation(image: Image.Image) -> int:
    """The EXIF orientation in the header. Pillow turns a TIFF upright by itself."""
    if image.format == "TIFF":
        return 1
    # PNG's own `getexif` would decode the whole picture.
    return Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1)


def _own_scale(image: Image.Image) -> float | None:
    """The scale of a bundled map, unless the map has been resized since."""
    try:
        scale, columns, rows = map(float, str(image.info.get(SCALE_KEY)).split())
    except ValueError:
        return None
    return scale if (columns, rows) == image.size and 0 < scale < math.inf else None


def _eight_bit(image: Image.Image, path: Path) -> Image.Image:
    """Load the pixels, mending what Pillow's conversions would clip or miss."""
    packing = str(image.tile[0].args) if image.format == "PNG" else ""  # type: ignore[attr-defined]
    image.load()
    key = image.info.get("transparency")
    if packing == "RGB;16B" and key is not None:
        return _with_deep_key(image, path, key)
    if image.mode == "F" or image.mode.startswith("I"):
        return _from_deep_grey(image, key)
    if image.mode == "LAB":
        return image.convert("RGB")
    return image


def _from_deep_grey(image: Image.Image, key: int | None) -> Image.Image:
    deep = np.asarray(image)
    if image.mode.startswith("I;16"):
        grey = deep >> 8
    else:  # 32-bit samples have no fixed white
        top = float(np.nan_to_num(deep).max())
        white = next((level for level in (1, 255, 65535) if top <= level), top)
        grey = (np.nan_to_num(deep) * np.float32(255 / white)).clip(0, 255)
    plain = Image.fromarray(grey.astype(np.uint8))
    if key is not None:
        plain.putalpha(Image.fromarray(deep != key))
    return plain


def _with_deep_key(image: Image.Image, path: Path, key: tuple[int, int, int]) -> Image.Image:
    """A 16-bit colour key. Pillow keeps high bytes only, so a second decoding gives the low."""
    with Image.open(io.BytesIO(path.read_bytes())) as again:
        again.tile = [again.tile[0]._replace(args="RGB;16L")]
        low_differs = (np.asarray(again) != np.array(key, np.uint16).astype(np.uint8)).any(-1)
    high_differs = (np.asarray(image) != (np.array(key) >> 8).astype(np.uint8)).any(-1)
    del image.info["transparency"]
    image.putalpha(Image.fromarray(low_differs | high_differs))
    return image
