"""Small operations on rasters that several steps share."""

from collections.abc import Iterator

import numpy as np
import scipy  # loads `scipy.sparse` when it is first used
from numpy.typing import NDArray
from scipy import ndimage

from ca_evac.arrays import Ints, Mask
from ca_evac.jit import lean_kernel

Levels = NDArray[np.uint8]
Box = tuple[slice, slice]

EIGHT = np.ones((3, 3), bool)


def spread(values: NDArray, reach: int, pick: np.ufunc = np.maximum) -> NDArray:
    """The largest value within `reach` rows and columns; for a mask, its dilation.

    Doubling shifts are several times faster than `ndimage.maximum_filter` on a large sheet.
    """
    result = values.copy()
    for view in (result, result.T):
        done = 0
        while done < reach:
            step = min(done + 1, reach - done)
            pick(view[step:], view[:-step], out=view[step:])
            pick(view[:-step], view[step:], out=view[:-step])
            done += step
    return result


def shrink(values: NDArray, reach: int) -> NDArray:
    """The smallest value within `reach` rows and columns; for a mask, its erosion."""
    return spread(values, reach, np.minimum)


def holds_square(mask: Mask, side: int) -> bool:
    return bool(ndimage.minimum_filter(mask, max(side, 1), mode="constant").any())


def pooled(values: NDArray, factor: int) -> NDArray:
    """The largest value of each square of `factor` pixels a side."""
    for _ in range(2):
        result = values[::factor].copy(order="K")
        for start in range(1, factor):
            part = values[start::factor]
            np.maximum(result[: len(part)], part, out=result[: len(part)])
        values = result.T
    return values


def rim(raster: NDArray) -> NDArray:
    """The values along the four edges."""
    return np.concatenate([raster[0], raster[-1], raster[:, 0], raster[:, -1]])


def widened(box: Box, margin: int) -> Box:
    rows, columns = (slice(max(span.start - margin, 0), span.stop + margin) for span in box)
    return rows, columns


def bounds(mask: Mask) -> Box | None:
    rows, columns = np.flatnonzero(mask.any(1)), np.flatnonzero(mask.any(0))
    if not rows.size:
        return None
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def patches(mask: Mask, min_span: float = 0, margin: int = 0) -> Iterator[tuple[Box, Mask]]:
    """Each connected patch whose box has a diagonal of `min_span`: that box, and its pixels."""
    if not (whole := bounds(mask)):
        return
    whole = widened(whole, margin)
    labels = ndimage.label(mask[whole], EIGHT)[0]
    for number, box in enumerate(ndimage.find_objects(labels), 1):
        if sum((span.stop - span.start) ** 2 for span in box) >= min_span**2:
            box = widened(box, margin)
            patch = labels[box] == number
            top, left = whole[0].start + box[0].start, whole[1].start + box[1].start
            yield np.s_[top : top + patch.shape[0], left : left + patch.shape[1]], patch


def pixels_of(box: Box, patch: Mask) -> tuple[Ints, Ints]:
    """The rows and columns, in the whole raster, of a patch within a box."""
    rows, columns = np.nonzero(patch)
    return rows + box[0].start, columns + box[1].start


def outline(patch: Mask) -> Mask:
    """The pixels of a patch that touch something else, or the edge."""
    return patch & ~shrink(np.pad(patch, 1), 1)[1:-1, 1:-1]


def half_outline(patch: Mask) -> float:
    """In pixels. For lines and walls, that is about their length."""
    padded = np.pad(patch, 1)
    return sum(np.count_nonzero(view[1:] != view[:-1]) for view in (padded, padded.T)) / 2


def inner_point(patch: Mask) -> tuple[int, int]:
    """The middle pixel of the patch's middle row."""
    rows = np.flatnonzero(patch.any(1))
    columns = np.flatnonzero(patch[row := rows[rows.size // 2]])
    return int(row), int(columns[columns.size // 2])


def components(a: Ints, b: Ints, count: int) -> Ints:
    """For each of `count` things a number, which those share that links from `a` to `b` join."""
    links = scipy.sparse.coo_array((np.ones(a.size, bool), (a, b)), shape=(count, count))
    return scipy.sparse.csgraph.connected_components(links, directed=False)[1]


def chains(a: NDArray[np.intp], b: NDArray[np.intp], count: int) -> list[NDArray[np.intp]]:
    """The groups that the links from `a` to `b` make among `count` things."""
    if not a.size:
        return []
    chain = components(a, b, count)
    members = np.union1d(a, b)
    members = members[np.argsort(chain[members], kind="stable")]
    return np.split(members, np.flatnonzero(np.diff(chain[members])) + 1)


def past_halfway(mask: Mask, values: Levels, low: Levels | int, high: Levels) -> Mask:
    """The pixels of `mask` whose value is nearer to `high` than to `low`.

    A tie goes one way on rising edges and the other on falling ones, which keeps widths true.
    """
    halfway, band = high // 2 + low // 2, (high - low) // 16
    past = mask & (values > halfway + band)
    ties = mask & ~past & (values >= halfway - band) & (band > 0)
    rows, columns = np.divmod(np.flatnonzero(ties), mask.shape[1])
    after = values[np.minimum(rows + 1, len(mask) - 1), np.minimum(columns + 1, len(mask.T) - 1)]
    past[rows, columns] = after > values[np.maximum(rows - 1, 0), np.maximum(columns - 1, 0)]
    return past


def peeled(mask: Mask, loose: Mask, lightness: Levels) -> Mask:
    """`mask` without its `loose` pixels, lightest first, unless that would cut it or hole it."""
    if not loose.any():
        return mask
    padded = np.pad(mask, 1, mode="edge")
    order = np.argsort(~lightness[loose], kind="stable")
    rows, columns = np.divmod(np.flatnonzero(loose)[order], mask.shape[1])
    _peel(padded.ravel(), (rows + 1) * padded.shape[1] + columns + 1, padded.shape[1])
    return padded[1:-1, 1:-1]


@lean_kernel
def _peel(mask: Mask, loose: NDArray[np.intp], width: int) -> None:
    """Remove the pixels whose 8-connectivity number (Yokoi's) is one."""
    around = (1, width + 1, width, width - 1, -1, -width - 1, -width, -width + 1, 1)
    for _ in range(2):
        for at in loose:
            branches = 0
            for k in range(0, 8, 2):
                if not mask[at + around[k]] and (
                    mask[at + around[k + 1]] or mask[at + around[k + 2]]
                ):
                    branches += 1
            if branches == 1:
                mask[at] = False
