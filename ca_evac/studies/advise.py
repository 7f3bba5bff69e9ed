"""Where would a new exit help most, and which door is most worth widening?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, ValidationError

from ca_evac.arrays import XY, Floats
from ca_evac.engines import Setup
from ca_evac.errors import InputError
from ca_evac.plan import Plan
from ca_evac.plan.lattice import lattice
from ca_evac.scenario import Scenario, Source, load
from ca_evac.scenario.messages import explain
from ca_evac.scenario.values import Count, Number, Settings
from ca_evac.studies.bench import Bench, Conduct
from ca_evac.studies.changes import (
    as_control,
    same_crowd,
    under,
    with_exit_changed,
    with_new_exit,
    with_outlines,
)
from ca_evac.studies.executor import collect
from ca_evac.studies.queues import lost_by_cell, mapped_runs
from ca_evac.studies.sites import door_widenings, exit_sites, spread_out
from ca_evac.studies.trials import Study, Trial, Variant, leaders

Action = Literal["add exit", "widen exit", "widen door"]

_NEW_EXITS, _WIDENINGS = 3, 2  # the leaders that are confirmed
_NEIGHBOURS = 6  # further sites tried around the best one
_APART_M = 4.0  # between proposals for a new exit
_QUEUE_M = 2.5  # around a door


class _Search(Settings):
    exit_width: Annotated[Number, Field(ge=0.5, le=20)]
    widen_by: Annotated[Number, Field(ge=0.1, le=10)]
    candidates: Annotated[Count, Field(ge=1, le=2000)]


@dataclass(frozen=True, eq=False)
class Candidate:
    action: Action
    ends: Floats  # of the new exit, or of the door as it is
    variant: Variant

    @property
    def at(self) -> XY:
        x, y = self.ends.mean(0)
        return float(x), float(y)


@dataclass(frozen=True, eq=False)
class Proposal:
    """A leader of the screening, run again on fresh seeds in both models."""

    candidate: Candidate
    ca: Trial
    sfm: Trial

    @property
    def confirmed(self) -> bool:
        return self.ca.verdict == self.sfm.verdict == "faster"

    @property
    def saves_s(self) -> float | None:
        """The smaller of the two models' savings."""
        ca, sfm = self.ca.difference_s, self.sfm.difference_s
        return -max(ca.mean, sfm.mean) if ca and sfm else None

    def ties_with(self, other: "Proposal") -> bool:
        """Whether their intervals overlap in both models."""
        pairs = ((self.ca, other.ca), (self.sfm, other.sfm))
        return all(mine.overlaps(theirs) for mine, theirs in pairs)


@dataclass(frozen=True, eq=False)
class Advice(Study):
    """What `advise` screened, and the `proposals` that it tried again in both models."""

    kind = "advise"

    candidates: list[Candidate]  # in the order of `trials`
    proposals: list[Proposal]  # the best first


def advise(
    source: Source,
    *,
    exit_width: float = 1.2,
    widen_by: float = 0.6,
    candidates: int = 24,
    **options: Any,
) -> Advice:
    """Screen new exits and wider doors with the automaton, and confirm the leaders in both models.

    `candidates` is the most places for a new exit, and the most doors, in the first screening.
    `options` are those of `Conduct`, and scenario keys; `model` names another one to screen with.
    """
    conduct = Conduct.taken_from(options)
    scenario = under(load(source, **options), options.get("model") or "ca")
    try:
        search = _Search(exit_width=exit_width, widen_by=widen_by, candidates=candidates)
    except ValidationError as error:
        raise InputError(explain(error, _Search)) from None
    bench = Bench(Advice.kind, [scenario], conduct)
    base, plan = same_crowd(bench.setups[0]), bench.setups[0].plan
    control, sites = as_control(base, plan), exit_sites(plan, search.exit_width)
    middles = np.reshape([ends.mean(0) for ends in sites], (-1, 2))
    screened: dict[Trial, Candidate] = {}

    def screen(chosen: list[Candidate]) -> None:
        chosen = [replace(c, variant=replace(c.variant, base=control)) for c in chosen]
        trials = bench.compare([candidate.variant for candidate in chosen], "screen")
        screened.update(zip(trials, chosen, strict=True))

    def ahead(adding: bool) -> list[Candidate]:
        ranked = (screened[trial] for trial in leaders(list(screened)))
        return [candidate for candidate in ranked if (candidate.action == "add exit") == adding]

    with bench.working():
        first = spread_out(middles, search.candidates)
        doors = _busiest(bench, list(_widenings(base, plan, search.widen_by)), search.candidates)
        screen([*(_new_exit(base, plan, sites[k]) for k in first), *doors])
        for best in ahead(adding=True)[:1]:
            nearest = np.argsort(np.hypot(*(middles - best.at).T))[: 2 * _NEIGHBOURS + 1]
            more = [k for k in nearest[1::2] if k not in first]
            screen([_new_exit(base, plan, sites[k]) for k in more])
        chosen = _apart(ahead(adding=True))[:_NEW_EXITS] + ahead(adding=False)[:_WIDENINGS]
        variants = [_in_model(c.variant, model) for c in chosen for model in ("ca", "sfm")]
        confirmations = bench.confirm(variants, len(chosen))
    proposals = list(map(Proposal, chosen, confirmations[::2], confirmations[1::2]))
    proposals.sort(key=lambda proposal: (not proposal.confirmed, -(proposal.saves_s or 0)))
    return Advice(bench.record, [*screened], confirmations, [*screened.values()], proposals)


def _candidate(
    action: Action, label: str, ends: Floats, scenario: Scenario, base: Scenario, width_m: float
) -> Candidate:
    x, y = ends.mean(0).round(2).tolist()
    factors = {"action": action, "x_m": x, "y_m": y, "width_m": round(width_m, 2)}
    return Candidate(action, ends, Variant(label, scenario, base, factors, footprint_m2=width_m))


def _new_exit(base: Scenario, plan: Plan, ends: Floats) -> Candidate:
    names = {exit_.name for exit_ in (*plan.exits, *plan.blocked_exits)}
    name = next(name for k in count(1) if (name := f"New {k}") not in names)
    width = float(np.hypot(*(ends[1] - ends[0])))
    label = f"add an exit of {width:.1f} m at {plan.describe(tuple(ends.mean(0)))}"
    return _candidate("add exit", label, ends, with_new_exit(base, plan, name, ends), base, width)


def _widenings(base: Scenario, plan: Plan, extra_m: float) -> Iterator[Candidate]:
    for exit_ in plan.exits:
        if not (exit_.closed or exit_.free_standing):
            width = round(exit_.width_m + extra_m, 2)
            label = f"widen exit {exit_.name} from {exit_.width_m:.1f} to {width:.1f} m"
            wider = with_exit_changed(base, plan, exit_.name, width=width)
            yield _candidate("widen exit", label, np.array(exit_.line), wider, base, width)
    for ends, cuts in door_widenings(plan, extra_m):
        width, place = float(np.hypot(*(ends[1] - ends[0]))), plan.describe(tuple(ends.mean(0)))
        label = f"widen the door at {place} from {width:.1f} to {width + extra_m:.1f} m"
        wider = with_outlines(base, plan, "openings", cuts)
        yield _candidate("widen door", label, ends, wider, base, width + extra_m)


def _busiest(bench: Bench, doors: list[Candidate], most: int) -> list[Candidate]:
    """Of too many doors, those around which people lose the most time."""
    if len(doors) <= most:
        return doors
    setup: Setup = bench.setups[0]
    lost = np.sum(collect(setup, mapped_runs(setup), lost_by_cell, bench.workers), 0)
    cells = lattice(setup.plan)

    def loss(door: Candidate) -> float:
        return lost[np.hypot(cells.x - door.at[0], cells.y - door.at[1]) < _QUEUE_M].sum()

    return sorted(doors, key=loss, reverse=True)[:most]


def _apart(ranked: list[Candidate]) -> list[Candidate]:
    """Without those that stand beside a better one."""
    kept: list[Candidate] = []
    for candidate in ranked:
        if all(np.hypot(*np.subtract(candidate.at, other.at)) >= _APART_M for other in kept):
            kept.append(candidate)
    return kept


def _in_model(variant: Variant, model: Any) -> Variant:
    return replace(
        variant, scenario=under(variant.scenario, model), base=under(variant.base, model)
    )
