"""What do other settings do, and which exit's or stair's loss hurts most?"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from pydantic import ValidationError

from ca_evac.errors import InputError
from ca_evac.plan import Plan
from ca_evac.scenario import Exit, Reading, Scenario, Source, load
from ca_evac.scenario.messages import explain
from ca_evac.studies.bench import Bench, Conduct, check_count
from ca_evac.studies.changes import DRAWN_KEYS, as_control, same_crowd, with_exit_changed
from ca_evac.studies.trials import Study, Trial, Variant, leaders

CLOSED = "closed_exit"  # the factor of a variant in which an exit or a stair is shut
_FIXED = {"picture": "Compare two pictures with `diff`.", "runs": "Give --runs."}
_NEEDED = ("people", "density", "scale", "width")  # the baseline cannot run without them
_DOORWAY_M2 = 3.0


@dataclass(frozen=True, eq=False)
class Sweep(Study):
    """The trials of a `sweep`. `keys` are those that were varied."""

    kind = "sweep"

    keys: list[str]

    @property
    def settings(self) -> list[Trial]:
        """Each combination of values, against the scenario as given."""
        return [trial for trial in self.trials if CLOSED not in trial.variant.factors]

    @property
    def closures(self) -> list[Trial]:
        """Each shut exit or stair, against the same settings with it open; the worst first."""

        def harm(trial: Trial) -> tuple[float, float]:
            stayed = trial.after.stayed.mean() if trial.after else -1
            return stayed, trial.difference_s.mean if trial.difference_s else 0

        shut = [trial for trial in self.trials if CLOSED in trial.variant.factors]
        return sorted(shut, key=harm, reverse=True)


def sweep(
    source: Source,
    vary: Mapping[str, Sequence[Any]] | None = None,
    *,
    close_each: bool = False,
    **options: Any,
) -> Sweep:
    """Run every combination of the values in `vary`, and any closures.

    `close_each` shuts each exit and each stair in turn.
    A key is a scenario key, or a path into one such as "exits.North.width". `options` are those
    of `Conduct`, and scenario keys.
    """
    conduct = Conduct.taken_from(options)
    values = {key: _listed(key, given) for key, given in (vary or {}).items()}
    if not (values or close_each):
        raise InputError("Nothing to sweep. Give --vary, as in people=100,200, or --close-each.")
    count = math.prod(map(len, values.values()))
    check_count(count)
    bench = Bench(Sweep.kind, [_baseline(load(source, **options), values)], conduct)
    base, plan = same_crowd(bench.setups[0]), bench.setups[0].plan
    varied_keys = {key.partition(".")[0] for key in values}
    if varied_keys & DRAWN_KEYS and varied_keys.isdisjoint(Reading.model_fields):
        base = as_control(base, plan)
    open_ = [exit_.name for exit_ in plan.exits if not exit_.closed] * close_each
    stairs = [stair.name for stair in plan.stairs if not stair.closed] * close_each
    check_count(count * (1 + len(open_) + len(stairs)))
    combinations = [dict(zip(values, each, strict=True)) for each in product(*values.values())]
    varied = [_varied(base, plan, combination) for combination in combinations]
    variants = varied * bool(values) + [_shut(v, plan, name) for v in varied for name in open_]
    variants += [_stair_shut(variant, name) for variant in varied for name in stairs]
    with bench.working():
        trials = bench.compare(variants, "verdict" if len(variants) <= 12 else "screen")
        best = [trial.variant for trial in leaders(trials)[:1]]
        confirmations = bench.confirm(best, 1)
    return Sweep(bench.record, trials, confirmations, list(values))


def _listed(key: str, given: Sequence[Any]) -> list[Any]:
    if key in _FIXED:
        raise InputError(f"{key} cannot be varied. {_FIXED[key]}")
    if isinstance(given, str) or not hasattr(given, "__iter__") or not (values := list(given)):
        raise InputError(f"{key}: give a list of one or more values.")
    plain = (value.item() if hasattr(value, "item") else value for value in values)
    return list({repr(value): value for value in plain}.values())


def _baseline(scenario: Scenario, values: dict[str, list[Any]]) -> Scenario:
    """Where the scenario lacks a crowd or a scale that is swept, it takes the first value."""
    for pair in (_NEEDED[:2], _NEEDED[2:]):
        if all(getattr(scenario, key) is None for key in pair):
            scenario = scenario.replace(**{key: values[key][0] for key in pair if key in values})
    return scenario


def _varied(base: Scenario, plan: Plan, combination: dict[str, Any]) -> Variant:
    scenario = base.replace(**{key: value for key, value in combination.items() if "." not in key})
    paths = [key.split(".") for key in combination]
    for path, value in zip(paths, combination.values(), strict=True):
        if path[0] == "exits" and len(path) > 2:
            try:
                scenario = with_exit_changed(
                    scenario, plan, ".".join(path[1:-1]), **{path[-1]: value}
                )
            except ValidationError as error:
                raise InputError(f"{'.'.join(path[:-1])}: {explain(error, Exit)}") from None
        elif len(path) > 1:
            scenario = scenario.replace(
                **{path[0]: _set(scenario.model_dump(), path, value)[path[0]]}
            )
    # With the same crowd and only its exits changed, the floor must stay as it was.
    kept = scenario.building.model_copy(update={"exits": base.exits}) == base.building
    same = kept and (scenario.people, scenario.density) == (base.people, None)
    label = ", ".join(f"{key} = {value}" for key, value in combination.items())
    widths = sum(exit_.width or 0 for exit_ in scenario.exits)
    return Variant(label, scenario, base, combination, _DOORWAY_M2 + widths if same else None)


def _shut(variant: Variant, plan: Plan, name: str) -> Variant:
    others = [exit_ for exit_ in plan.exits if exit_.name != name and not exit_.closed]
    shut = _closure(variant, name, with_exit_changed(variant.scenario, plan, name, closed=True))
    return shut if others else replace(shut, problem="it is the only exit, so nobody could get out")


def _stair_shut(variant: Variant, name: str) -> Variant:
    stairs = [
        stair.model_copy(update={"closed": stair.closed or stair.name == name})
        for stair in variant.scenario.stairs
    ]
    return _closure(variant, f"stair {name}", variant.scenario.replace(stairs=stairs))


def _closure(variant: Variant, name: str, scenario: Scenario) -> Variant:
    return replace(
        variant,
        label=", ".join(filter(None, [variant.label, f"{name} shut"])),
        scenario=scenario,
        base=variant.scenario,
        factors=variant.factors | {CLOSED: name},
        footprint_m2=None,
    )


def _set(tree: Any, path: Sequence[str], value: Any) -> Any:
    """A copy of nested settings with one value changed. Lists go by name, or by number from 1."""
    if not path:
        return value
    step, rest = path[0], path[1:]
    if isinstance(tree, dict) and (step in tree or not rest):
        return tree | {step: _set(tree.get(step), rest, value)}
    choices = list(tree) if isinstance(tree, dict) else []
    if isinstance(tree, list | tuple):
        for k, entry in enumerate(tree):
            choices.append((isinstance(entry, dict) and entry.get("name")) or str(k + 1))
            if step in (choices[-1], str(k + 1)):
                return [*tree[:k], _set(entry, rest, value), *tree[k + 1 :]]
    raise InputError(
        f"--vary: there is no {step!r} here. There is: {', '.join(choices) or 'nothing'}."
    )
