"""What a case is, and what comes of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ca_evac.arrays import Floats, Ints
from ca_evac.scenario import Model
from ca_evac.verification.lab import Lab

MODELS: tuple[Model, ...] = ("ca", "sfm")
Tolerance = Literal["guideline", "paper", "ours"]


class Series(NamedTuple):
    label: str  # the model's name is put before that of one of ours
    x: Sequence[float] | Floats | Ints
    y: Sequence[float] | Floats | Ints


class Plot(NamedTuple):
    """Ours beside the reference. The models' plots of a case share their axes."""

    x_label: str
    y_label: str
    ours: Sequence[Series]
    reference: Sequence[Series] = ()


class Outcome(NamedTuple):
    measured: str  # with its unit
    passed: bool
    plots: Sequence[Plot] = ()


@dataclass(frozen=True, kw_only=True)
class Case:
    """Cases with the same `measure` are run once."""

    name: str  # begins with the suite's: "rimea-12d"
    title: str
    set_up: str
    criterion: str
    tolerance: Tolerance  # whose numbers the criterion has
    measure: Callable[[Lab], Outcome]
    models: tuple[Model, ...] = MODELS
    features: str = ""  # all that is switched on or set, beyond the defaults
    fitted: str = ""  # which of its reference data the parameters were fitted to
    quick: bool = False  # in the subset that CI runs
    cost_s: float = 1.0  # roughly, for one model; the longest start first


class Suite(NamedTuple):
    title: str
    about: str
    cases: Sequence[Case]
    rank: int = 9  # suites are listed by this
