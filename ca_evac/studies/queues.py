"""Where people lose time, on a coarse grid, and how that differs between two designs."""

from dataclasses import dataclass
from threading import Event

import numpy as np
from scipy import ndimage

from ca_evac.analysis.crowding import CrowdingRecorder
from ca_evac.analysis.statistics import CONFIDENCE, Difference, difference
from ca_evac.arrays import XY, Floats, Ints, Mask
from ca_evac.engines import Setup, simulate
from ca_evac.plan import Ground, Plan
from ca_evac.plan.lattice import lattice
from ca_evac.studies.executor import collect
from ca_evac.studies.workers import Workers

SQUARE_M = 0.8
_RUNS = {"ca": (16, 100_000), "sfm": (8, 8_000)}  # the most runs, and the most people x runs
_QUEUE = 0.1  # of the worst square's loss
_LEAST_LOSS_S = 3.0  # in a square, for a queue
_MOST_PLACES = 12
_SAME_BUILDING = 0.6  # the floor that two plans share, over the floor of either
_MATCH_M = 0.2


@dataclass(frozen=True)
class QueueChange:
    """One queue, in person-seconds lost there against walking freely."""

    at: XY  # on A's plan
    place: str
    before: float
    after: float
    change: Difference


@dataclass(frozen=True, eq=False)
class Queues:
    """Person-seconds lost, by run, row and column of squares."""

    a: Floats
    b: Floats
    shift_m: XY | None  # from B's plan to A's; None if they show different buildings
    changes: list[QueueChange]  # the largest first


def squares_of(plan: Plan, shift_m: XY = (0.0, 0.0)) -> tuple[Ints, Ints]:
    """The row and column of squares for each cell of `lattice(plan)`."""
    cells = lattice(plan)
    row, column = (np.array([cells.y + shift_m[1], cells.x + shift_m[0]]) // SQUARE_M).clip(0)
    return row.astype(int), column.astype(int)


def lost_by_cell(setup: Setup, number: int, cancel: Event | None = None) -> Floats:
    recorder = CrowdingRecorder(setup.plan, setup.routes)
    simulate(setup, number, [recorder], cancel)
    return recorder.result().lost_s


def mapped_runs(setup: Setup) -> int:
    most, person_runs = _RUNS[setup.scenario.model]
    return min(most, setup.scenario.runs or most, max(2, person_runs // setup.people))


def compare_queues(a: Setup, b: Setup, workers: Workers) -> Queues:
    shift = alignment(a.plan, b.plan)
    squares = [squares_of(a.plan), squares_of(b.plan, shift or (0.0, 0.0))]
    rows, columns = np.max([np.max(each, 1) for each in squares], 0) + 1
    count = min(mapped_runs(a), mapped_runs(b))
    lost = np.zeros((2, count, rows, columns), np.float32)
    for setup, where, grids in zip((a, b), squares, lost, strict=True):
        for grid, by_cell in zip(grids, collect(setup, count, lost_by_cell, workers), strict=True):
            np.add.at(grid, where, by_cell)
    return Queues(lost[0], lost[1], shift, _changes(a.plan, lost[0], lost[1]) if shift else [])


def alignment(a: Plan, b: Plan) -> XY | None:
    """The shift that lays most of B's floor on A's, as one picture may have a wider margin."""
    floors = [_floor(plan) for plan in (a, b)]
    shape = tuple(np.add(floors[0].shape, floors[1].shape))
    first, second = (np.fft.rfft2(floor, shape) for floor in floors)
    shared = np.fft.irfft2(first * second.conj(), shape).round()
    if shared.max() < _SAME_BUILDING * max(floor.sum() for floor in floors):
        return None
    best = np.argwhere(shared == shared.max())
    shifts = np.where(best < floors[0].shape, best, best - shape) * _MATCH_M
    y, x = shifts[np.hypot(*shifts.T).argmin()]
    return float(x), float(y)


def _floor(plan: Plan) -> Mask:
    step = round(_MATCH_M / plan.pitch)
    return np.isin(plan.ground[::step, ::step], (Ground.SERVED, Ground.CUT_OFF))


def _changes(plan: Plan, a: Floats, b: Floats) -> list[QueueChange]:
    """Queues are outlined on the sum of both designs, so their difference has no say in it."""
    both = a.mean(0) + b.mean(0)
    labels, count = ndimage.label(both > max(_QUEUE * both.max(), _LEAST_LOSS_S), np.ones((3, 3)))
    sizes = np.bincount(labels.ravel(), both.ravel())[1:]
    confidence = 1 - (1 - CONFIDENCE) / np.clip(count, 1, _MOST_PLACES)
    changes = []
    for label in np.argsort(-sizes)[:_MOST_PLACES] + 1:
        inside = labels == label
        row, column = np.unravel_index(np.argmax(both * inside), both.shape)
        at = (float(column + 0.5) * SQUARE_M, float(row + 0.5) * SQUARE_M)
        before, after = (lost[:, inside].sum(1, dtype=float) for lost in (a, b))
        change = difference(before, after, confidence)
        changes.append(QueueChange(at, plan.describe(at), before.mean(), after.mean(), change))
    return sorted(changes, key=lambda queue: -abs(queue.change.mean))
