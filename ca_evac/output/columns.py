"""Millions of rows as text, a whole column at a time.

A column is a matrix of bytes with a line for each row, in which 0 stands for nothing.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ca_evac.arrays import Floats, Ints

Column = NDArray[np.uint8]

ROWS_AT_ONCE = 50_000


def numbers(values: Floats | Ints, decimals: int = 0) -> Column:
    """Rounded to `decimals`; NaN is left empty."""
    known = ~np.isnan(values)
    scaled = np.rint(np.where(known, values, 0).astype(float) * 10**decimals)
    rest = np.abs(scaled).astype(np.min_scalar_type(int(np.abs(scaled).max(initial=0))))
    lines: list[Column] = []
    while len(lines) <= decimals or rest.any():
        shown = known if len(lines) <= decimals else rest > 0
        higher = rest // 10
        lines.append(((rest - 10 * higher).astype(np.uint8) + ord("0")) * shown)
        rest = higher
    if decimals:
        lines.insert(decimals, known * np.uint8(ord(".")))
    lines.append((scaled < 0) * np.uint8(ord("-")))
    return np.array(lines[::-1]).T


def words(choices: Sequence[str], chosen: Ints) -> Column:
    table = np.array([choice.encode("utf-8", "replace") for choice in choices])
    return table.view(np.uint8).reshape(len(choices), -1)[chosen]


def joined(columns: Sequence[Column], between: bytes, end: bytes) -> bytes:
    gaps = [np.frombuffer(gap, np.uint8) for gap in [between] * (len(columns) - 1) + [end]]
    parts = [
        part
        for column, gap in zip(columns, gaps, strict=True)
        for part in (column, np.broadcast_to(gap, (len(column), len(gap))))
    ]
    return np.hstack(parts).tobytes().translate(None, b"\0")
