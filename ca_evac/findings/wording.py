"""Phrases that findings share."""

from collections.abc import Sequence

from ca_evac.plan import Plan, Region

MOST_NAMED = 4
CHECK_SCALE = "Check the scale: --scale is metres per pixel, --width the picture's width in metres."


def some(items: Sequence[str], most: int = MOST_NAMED) -> str:
    """The first few of a list, and how many more there are."""
    rest = f"; and {len(items) - most:,} more" if len(items) > most else ""
    return "; ".join(items[:most]) + rest


def size_and_place(plan: Plan, region: Region) -> str:
    return f"{region.area_m2:,.1f} m2 near {plan.describe(region.at)}"
