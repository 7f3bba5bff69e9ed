"""Random numbers for kernels (SplitMix64), as a stream or as a function of a key."""

import hashlib

import numpy as np

from ca_evac.arrays import Ints
from ca_evac.jit import rule

_STRIDE = np.uint64(0x9E3779B97F4A7C15)


def streams(seed: int, run: int, count: int) -> Ints:
    """The states of `count` streams that depend on the seed and the run's number alone."""
    return np.frombuffer(
        hashlib.shake_128(f"{seed} {run}".encode()).digest(8 * count), "<u8"
    ).copy()


@rule
def keyed(state: np.uint64, key: int) -> float:
    """The number in (0, 1) that stands `key` places along the stream at `state`."""
    z = state + np.uint64(key) * _STRIDE
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (np.int64(z >> np.uint64(12)) + 0.5) * 2.0**-52


@rule
def uniform(state: Ints) -> float:
    """The stream's next number in (0, 1)."""
    state[0] += _STRIDE
    return keyed(state[0], 0)
