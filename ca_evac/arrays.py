"""Short names for array types."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
XY = tuple[float, float]

# Casts that keep a kernel's arithmetic narrow. To mypy their results are plain numbers.
f32 = cast(Callable[[Any], float], np.float32)
u32 = cast(Callable[[Any], int], np.uint32)
