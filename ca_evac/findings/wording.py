"""Phrases that findings share."""

from collections.abc import Sequence

CHECK_SCALE = "Check the scale: --scale is metres per pixel, --width the picture's width in metres."


def some(items: Sequence[str], most: int = 4) -> str:
    """The first few of a list, and how many more there are."""
    rest = f"; and {len(items) - most:,} more" if len(items) > most else ""
    return "; ".join(items[:most]) + rest
