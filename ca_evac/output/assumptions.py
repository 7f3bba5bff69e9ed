"""What a result rests on, as the rows of a table."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from ca_evac.crowd.distributions import PRESETS, sample
from ca_evac.crowd.profiles import PROFILES
from ca_evac.crowd.spots import start_area_m2
from ca_evac.findings.wording import some
from ca_evac.output import wording
from ca_evac.scenario import Distribution, Group
from ca_evac.studies.ensemble import Result

_CALIBRATIONS = {
    "design": "door flows of 1.05 to 1.33 persons/s per metre of clear width, as used in design",
    "lab": "fit adults in laboratory trials, who pass doors much faster than design allows",
    "paper": "the published rules, which are not fitted to real door flows; not for design",
}
_STAIRS = (
    "Unless a group states its own, speeds along the slope are its profile's: for an average "
    "adult 0.76 m/s down and 0.57 m/s up. Nobody tires, and lifts are not used."
)


def assumptions(result: Result) -> dict[str, str]:
    scenario, plan, runs = result.scenario, result.plan, result.runs[:20]
    detection = scenario.detection
    speed = np.concatenate([run.speed for run in runs])
    delay = np.concatenate([run.start_time for run in runs])
    where = "the start areas" if plan.starts else "all indoor floor that reaches an exit"
    calibration = f"{scenario.calibration}: {_CALIBRATIONS[scenario.calibration]}."
    if scenario.hardness is not None:
        calibration += f" The automaton's hardness was set to {scenario.hardness:g} instead."
    where = f"placed anew in each run over {where} ({start_area_m2(plan):,.0f} m²)"
    if scenario.groups:
        where = f"in {wording.counted(len(result.groups), 'group')}, each placed in its own area"
    rows = {
        "Plan": " ".join(_pictures(result)),
        "People": f"{result.setup.people:,}, {where}.",
        "Body size": " ".join(_sizes(result)),
        "Free speed": _range(speed.mean(), speed.min(), speed.max(), ".2f", "m/s"),
        "Stairs": _STAIRS * bool(plan.flights),
        "Detection": "" if detection is None else f"{detection:g} s, as stated; added to the RSET.",
        "Pre-movement": " ".join(
            [_range(delay.mean(), delay.min(), delay.max(), ",.0f", "s"), *_delays(result)]
        )
        if delay.any()
        else "None.",
        "Way out": " ".join(_ways_out(result))
        + " See also Hazards and behaviour." * bool(plan.hazards or scenario.behaviour.thinks),
        "Calibration": calibration,
        "Not modelled": "Detection and alarm, "
        + (
            "harm from smoke and heat"
            if plan.hazards or scenario.behaviour.visibility
            else "fire and smoke"
        )
        + ", falls, and opening doors.",
        "To repeat it": f"{wording.counted(len(result.runs), 'run')} with seed {scenario.seed}. "
        "scenario.toml, written with this report, holds the settings.",
    }
    return {name: text for name, text in rows.items() if text}


def _pictures(result: Result) -> Iterator[str]:
    floors = zip(result.scenario.storeys.values(), result.plan.sheets, strict=False)
    yield from dict.fromkeys(
        f"{floor.picture.name}, {frame.columns:,} by {frame.rows:,} pixels of {frame.scale:.4g} m. "
        f"SHA-256 begins {sheet.drawing.sha256[:12]}."
        for floor, sheet in floors
        for frame in [sheet.drawing.frame]
    )


def _by_group(result: Result, say: Callable[[Group], str]) -> Iterator[str]:
    """Each thing that is said of some groups once, with their names."""
    cohorts, said = result.setup.population.cohorts, defaultdict(list)
    for cohort in cohorts:
        said[say(cohort.group)].append(cohort.group.name)
    for text, names in said.items():
        if text:
            yield f"{'Everyone' if len(names) == len(cohorts) else some(names)}: {text}."


def _sizes(result: Result) -> Iterator[str]:
    def size(group: Group) -> str:
        times = group.size or PROFILES[group.profile or "adult"].size
        return f"{times:g} times an adult's breadth" * (times != 1)

    if sizes := list(_by_group(result, size)):
        yield from sizes
        yield (
            "The cellular automaton gives everyone one cell of 0.4 m, so it cannot show a size, "
            "and is too quick for broader people."
        )
    if any(cohort.group.profile == "wheelchair" for cohort in result.setup.population.cohorts):
        yield "A wheelchair user passes any gap that others pass: check those widths yourself."


def _delays(result: Result) -> Iterator[str]:
    def delay(group: Group) -> str:
        given = group.pre_movement
        if not isinstance(
            drawn := PRESETS[given] if isinstance(given, str) else given, Distribution
        ):
            return "" if not result.scenario.groups else f"{drawn:g} s" if drawn else "none"
        terms = drawn.model_dump(exclude_none=True, exclude={"distribution", "max"})
        text = ", ".join(f"{key} {value:g}" for key, value in terms.items())
        text = f"{drawn.distribution}, {text}, cut off at {sample(np.ones(1), drawn)[0]:,.0f} s"
        return (
            f"the {given} preset ({text}; spread and cut-off assumed)" if given != drawn else text
        )

    yield from _by_group(result, delay)
    yield from (f"{p.area} is released after {p.time:g} s." for p in result.scenario.phases)


def _ways_out(result: Result) -> Iterator[str]:
    def choice(group: Group) -> str:
        if group.shares:
            return "by shares, " + ", ".join(f"{name} {share:g}" for name, share in group.shares)
        way = (
            "the quickest way, given the queues,"
            if group.exit_choice == "quickest"
            else "the shortest walk"
        )
        level = group.avoid_stairs or not PROFILES[group.profile or "adult"].stairs
        return (
            f"{way} to {' or '.join(group.exits) or 'any open exit'}" + ", without stairs" * level
        )

    yield from _by_group(result, choice)
    for exit_ in result.plan.exits:
        if exit_.closes_at is not None:
            yield f"Exit {exit_.name} closes at {exit_.closes_at:g} s."
        if exit_.flow_limit:
            yield f"Exit {exit_.name} passes at most {exit_.flow_limit:g} persons/s."
    yield from (f"Stair {stair.name} is shut." for stair in result.plan.stairs if stair.closed)


def _range(mean: float, low: float, high: float, form: str, unit: str) -> str:
    if low == high:
        return f"{mean:{form}} {unit} for everyone."
    return f"{mean:{form}} {unit} on average, from {low:{form}} to {high:{form}}."
