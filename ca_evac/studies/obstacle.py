"""Does an obstacle before an exit help?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
import shapely
from pydantic import Field, ValidationError
from shapely import affinity

from ca_evac.analysis.statistics import CONFIDENCE, half_width
from ca_evac.engines import Setup
from ca_evac.errors import InputError
from ca_evac.plan import Exit, Ground, Plan
from ca_evac.scenario import Calibration, Model, Scenario, Source, load
from ca_evac.scenario.messages import explain
from ca_evac.scenario.values import Number, Settings
from ca_evac.studies.bench import Bench, Conduct, check_count
from ca_evac.studies.changes import (
    as_control,
    exit_called,
    ground_at,
    same_crowd,
    under,
    with_outlines,
)
from ca_evac.studies.trials import Study, Trial, Variant, leaders

Form = Literal["pillar", "pair", "barrier"]

RUNNING_M_S = 4.0
BARRIER_M = 0.1  # its thickness


class _Grid(Settings):
    shapes: tuple[Form, ...]
    sizes: tuple[Annotated[Number, Field(ge=0.05, le=50)], ...]
    distances: tuple[Annotated[Number, Field(gt=0, le=50)], ...]
    offsets: tuple[Annotated[Number, Field(ge=-50, le=50)], ...]


class Obstacle(NamedTuple):
    shape: Form
    size_m: float  # a pillar's diameter or a barrier's length
    distance_m: float  # clear, from the threshold to its near side
    offset_m: float  # of its middle from the exit's axis; to the right for someone leaving

    @property
    def label(self) -> str:
        side = "right" if self.offset_m > 0 else "left"
        aside = f"{abs(self.offset_m):g} m {side}" if self.offset_m else "centred"
        return f"{self.size_m:g} m {self.shape}, {self.distance_m:g} m out, {aside}"

    def outlines(self, exit_: Exit) -> list[shapely.Polygon]:
        """On the plan. A pair of pillars leaves the exit's width between them."""
        half, near = self.size_m / 2, -self.distance_m
        if self.shape == "barrier":
            parts = [shapely.box(-half, near - BARRIER_M, half, near)]
        else:
            apart = exit_.width_m / 2 + half
            middles = (-apart, apart) if self.shape == "pair" else (0.0,)
            parts = [shapely.Point(x, near - half).buffer(half, quad_segs=8) for x in middles]
        (x, y), (nx, ny) = exit_.centre, exit_.outward
        placing = [ny, nx, -nx, ny, x + ny * self.offset_m, y - nx * self.offset_m]
        return [affinity.affine_transform(part, placing) for part in parts]


class Condition(NamedTuple):
    calibration: Calibration
    speed: float | None  # None for the usual spread of walking speeds
    model: Model


@dataclass(frozen=True, eq=False)
class Panel:
    """Every obstacle under one condition."""

    condition: Condition
    trials: dict[Obstacle, Trial]
    confirmation: Trial | None  # of its best obstacle, if any came out quicker than none

    @property
    def emptied(self) -> bool:
        return all(trial.emptied for trial in (*self.trials.values(), self.confirmation) if trial)


@dataclass(frozen=True)
class Disagreement:
    obstacle: Obstacle
    ca: Trial
    sfm: Trial


@dataclass(frozen=True, eq=False)
class ObstacleStudy(Study):
    """Obstacles before one `exit`, with a panel of trials for each condition."""

    kind = "obstacle"

    exit: Exit
    panels: list[Panel]
    disagreements: list[Disagreement]

    @property
    def emptied_as_asked(self) -> bool:
        own = self.record.scenario.calibration
        return all(panel.emptied for panel in self.panels if panel.condition.calibration == own)


def obstacle(
    source: Source,
    *,
    exit: str | None = None,
    shapes: Sequence[Form] = ("pillar",),
    sizes: Sequence[float] = (0.5, 1.0),
    distances: Sequence[float] = (0.8, 1.2, 2.0),
    offsets: Sequence[float] = (0.0, 0.5),
    speeds: Sequence[float] | None = None,
    **options: Any,
) -> ObstacleStudy:
    """Try each obstacle of a grid before one exit, against no obstacle. Lengths are in metres.

    It is tried in both models, with the scenario's calibration and `paper`, and at the scenario's
    speed and a run. Giving `model`, `calibration`, or `speed` or `speeds`, keeps to that.
    `options` are those of `Conduct`, and scenario keys.
    """
    conduct = Conduct.taken_from(options)
    scenario = load(source, **options)
    try:
        grid = _Grid(shapes=shapes, sizes=sizes, distances=distances, offsets=offsets)
    except ValidationError as error:
        raise InputError(explain(error, _Grid)) from None
    if empty := [key for key, values in grid if not values]:
        raise InputError(f"{empty[0]}: give one or more values.")
    conditions = _conditions(scenario, options, speeds)
    check_count(math.prod(len(values) for _, values in grid) * len(conditions))
    obstacles = [Obstacle(*each) for each in product(*(dict.fromkeys(v) for _, v in grid))]
    bench = Bench(ObstacleStudy.kind, [scenario], conduct)
    setup = bench.setups[0]
    exit_ = _chosen(setup.plan, exit)
    variants = {c: list(_variants(setup, exit_, c, obstacles)) for c in conditions}
    with bench.working():
        trials = bench.compare([v for each in variants.values() for v in each], "screen")
        done = {trial.variant: trial for trial in trials}
        grids = {c: [done[v] for v in each] for c, each in variants.items()}
        best = {c: ahead[0].variant for c, each in grids.items() if (ahead := leaders(each))}
        confirmed = dict(zip(best, bench.confirm([*best.values()], len(best)), strict=True))
    panels = [
        Panel(c, dict(zip(obstacles, each, strict=True)), confirmed.get(c))
        for c, each in grids.items()
    ]
    disagreements = list(_disagreements(panels))
    return ObstacleStudy(bench.record, trials, [*confirmed.values()], exit_, panels, disagreements)


def _conditions(
    scenario: Scenario, given: dict[str, Any], speeds: Sequence[float] | None
) -> list[Condition]:
    def own_or_also(key: str, *others: Any) -> list[Any]:
        own = getattr(scenario, key)
        return [own] if given.get(key) is not None else list(dict.fromkeys([own, *others]))

    if speeds and given.get("speed") is not None:
        raise InputError("--speed and --speeds say the same thing; give only one.")
    checked = dict.fromkeys(scenario.replace(speed=speed).speed for speed in speeds or ())
    chosen = product(
        own_or_also("calibration", "paper"),
        checked or own_or_also("speed", RUNNING_M_S),
        sorted(own_or_also("model", "ca", "sfm")),
    )
    return [Condition(*each) for each in chosen]


def _chosen(plan: Plan, name: str | None) -> Exit:
    open_ = [exit_.name for exit_ in plan.exits if not exit_.closed]
    if name is None and len(open_) != 1:
        raise InputError(f"Before which exit? Give --exit with one of: {', '.join(open_)}.")
    exit_ = exit_called(plan, open_[0] if name is None else name)
    if exit_.closed:
        raise InputError(f"Exit {exit_.name} is closed. The open ones are: {', '.join(open_)}.")
    return exit_


def _variants(
    setup: Setup, exit_: Exit, condition: Condition, obstacles: list[Obstacle]
) -> Iterator[Variant]:
    base = under(as_control(same_crowd(setup), setup.plan), condition.model, condition.calibration)
    base = base.replace(speed=condition.speed)
    for each in obstacles:
        outlines = each.outlines(exit_)
        middles = shapely.get_coordinates(shapely.centroid(outlines))
        on_floor = (ground_at(setup.plan, middles, exit_.centre) == Ground.SERVED).all()
        yield Variant(
            label=each.label,
            scenario=with_outlines(base, setup.plan, "obstacles", outlines) if on_floor else base,
            base=base,
            factors={"speed_m_s": condition.speed, **each._asdict()},
            footprint_m2=sum(outline.buffer(0.2).area for outline in outlines),
            problem=None if on_floor else "it would stand in a wall or off the floor",
        )


def _disagreements(panels: list[Panel]) -> Iterator[Disagreement]:
    """Where the verdicts differ, and the changes lie further apart than noise would put them."""
    by_condition = {panel.condition: panel for panel in panels}
    pairs = [
        Disagreement(each, trial, other.trials[each])
        for panel in panels
        if panel.condition.model == "ca"
        and (other := by_condition.get(panel.condition._replace(model="sfm")))
        for each, trial in panel.trials.items()
    ]
    for pair in pairs:
        ca, sfm = pair.ca, pair.sfm
        if ca.verdict == sfm.verdict or not (ca.before and sfm.before):
            continue
        if ca.percent and sfm.percent:
            confidence = 1 - (1 - CONFIDENCE) / len(pairs)
            noise = np.hypot(_noise_percent(ca, confidence), _noise_percent(sfm, confidence))
            if abs(ca.percent.mean - sfm.percent.mean) > noise:
                yield pair
        elif (ca.strands_people and sfm.percent) or (sfm.strands_people and ca.percent):
            yield pair


def _noise_percent(trial: Trial, confidence: float) -> float:
    assert trial.before and trial.after
    before, after = trial.before.time_s, trial.after.time_s
    return 100 * half_width(after - before, confidence) / float(before.mean())
