"""Short names for array types, and arrays of records."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Records = NDArray[np.void]
Record = Any  # one of them, whose fields are attributes in a kernel
XY = tuple[float, float]

# Casts that keep a kernel's arithmetic narrow. To mypy their results are plain numbers.
f32 = cast(Callable[[Any], float], np.float32)
i64 = cast(Callable[[Any], int], np.int64)
u32 = cast(Callable[[Any], int], np.uint32)
u64 = cast(Callable[[Any], int], np.uint64)

_CACHE_LINE = 64


def records(count: int, fields: np.dtype[np.void]) -> Records:
    """Records of zeros that begin on a cache line."""
    memory = np.zeros(count * fields.itemsize + _CACHE_LINE, np.uint8)
    return np.frombuffer(memory, fields, count, -memory.ctypes.data % _CACHE_LINE)
