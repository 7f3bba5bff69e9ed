"""The user's pictures, as the page shows them."""

import io
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from threading import Lock

from PIL import Image

from ca_evac.errors import InputError
from ca_evac.plan.picture import Frame
from ca_evac.plan.picture.files import Picture, open_picture
from ca_evac.plan.picture.framing import window
from ca_evac.scenario import Reading

READING = Lock()  # held while a picture is open: the PDF library allows one thread at a time
_MOST_ACROSS = 4096  # pixels


@dataclass(frozen=True, eq=False)
class Original:
    picture: Picture  # closed, so only its size and its own scale are of use
    png: bytes


def original(reading: Reading) -> Original:
    """Raises InputError for a file that is no picture."""
    return _original(reading.picture, reading.page)


def has_scale(reading: Reading) -> bool:
    given = (reading.scale, reading.width, reading.ruler, reading.drawing_scale)
    return any(given) or bool(original(reading).picture.own_scale)


def frame_of(reading: Reading) -> Frame | None:
    """None without a scale that a building could have."""
    with suppress(InputError):
        return window(reading, original(reading).picture).frame
    return None


@lru_cache(maxsize=256)
def _original(path: Path, page: int | None) -> Original:
    with READING, open_picture(path, page) as picture:
        image = picture.decode().convert("RGBA")
    image.thumbnail((_MOST_ACROSS, _MOST_ACROSS), Image.Resampling.BOX)
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    on_white.convert("RGB").save(file := io.BytesIO(), "png", compress_level=1)
    return Original(replace(picture, decode=Image.Image), file.getvalue())
