"""One run to watch: in a report, in the editor, or as a film."""

from importlib.util import find_spec
from pathlib import Path
from typing import Literal, cast, get_args

from ca_evac.errors import InputError, MissingExtraError

Video = Literal["gif", "mp4"]

PLAYER = Path(__file__).parent / "player"  # the ES modules that the reports and the editor share


def require_video(kind: str | None) -> Video | None:
    """Refuse, before any work, a film that cannot be made."""
    if kind not in (None, *get_args(Video)):
        raise InputError(f"--video must be gif or mp4, not {kind!r}. It goes into --out DIR.")
    if kind == "mp4" and not find_spec("imageio_ffmpeg"):
        raise MissingExtraError("--video mp4", "video")
    return cast(Video | None, kind)
