"""The rules that no result may break. Each function yields what is wrong."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import ca_evac
from ca_evac import Result, Scenario
from ca_evac.analysis.flows import last_out
from ca_evac.analysis.statistics import difference
from ca_evac.output.studies.terminal import study_text
from ca_evac.output.summary import to_json
from ca_evac.output.terminal import run_text
from ca_evac.verification.data import DESIGN_FLOW
from tools.soak.occupants import AMPLE_S
from tools.soak.paths import path_faults

_CLOSING_S = 3.0  # for someone who is in the doorway when it closes
_REDRAWN_RUNS, _REDRAWN_WITHIN, _REDRAWN_S = 8, 0.12, 1.0


def nobody_is_lost(result: Result) -> Iterator[str]:
    scenario, plan, run = result.scenario, result.plan, result.typical_run
    out = run.exit >= 0
    placed = scenario.people or sum(group.people or 0 for group in scenario.groups)
    if out.sum() + len(run.stayed_at) != placed or (out == np.isnan(run.exit_time)).any():
        yield "placed is not out plus inside"
    if round(sum(use.people for use in result.exits)) != out.sum():
        yield "the exits' people do not add up"
    if run.caught is not None and (run.caught & out).any():
        yield "somebody was caught and got out"
    walk = result.setup.routes.distance[0][plan.pixel(run.start_x, run.start_y)]
    if np.isinf(walk[out]).any():
        yield "somebody got out of a sealed room"
    groups = [cohort.group for cohort in result.setup.population.cohorts]
    able = np.array([not g.avoid_stairs and g.profile != "wheelchair" for g in groups])[run.cohort]
    changing = plan.hazards or any(exit_.closes_at is not None for exit_ in scenario.exits)
    if run.ending == "trapped" and not changing and np.isfinite(walk[~out & able]).any():
        yield "somebody with a way out is called trapped"
    yield from path_faults(result)


def a_limit_is_no_time(result: Result) -> Iterator[str]:
    scenario, run, facts = result.scenario, result.typical_run, ca_evac.summary(result)
    emptied = bool((run.exit >= 0).all())
    times = facts["evacuation_time_s"], facts["mean_exit_time_s"]
    if any((time is None) == emptied for time in times) or (run.ending == "empty") != emptied:
        yield "a time is given with people inside, or none without"
    if not emptied and (result.assessment.rset_s or "did not empty" not in run_text(result)):
        yield "an RSET or a headline is given with people inside"
    if (run.exit_time > scenario.time_limit).any():
        yield "somebody got out after the time limit"
    # The papers' social forces stall at narrow doors, and in smoke people may search for ever.
    may_jam = (scenario.model, scenario.calibration) == ("sfm", "paper")
    stuck = run.ending == "jammed" or (run.ending, scenario.time_limit) == ("out of time", AMPLE_S)
    if stuck and not (may_jam or scenario.behaviour.visibility):
        yield "a crowd jammed"
    to_json(facts)


def the_drawing_does_not_matter(scenario: Scenario, redrawn: Scenario) -> Iterator[str]:
    """The gap must be beyond both the tolerance and the noise."""
    a, b = (last_out(ca_evac.run(s, runs=_REDRAWN_RUNS, jobs=1).runs) for s in (scenario, redrawn))
    if {np.isnan(a).mean(), np.isnan(b).mean()} == {0, 1}:
        yield "only one of two drawings empties"
    gap = difference(a, b, 0.999)
    if max(gap.low, -gap.high) > _REDRAWN_WITHIN * a.mean() + _REDRAWN_S:
        yield "two drawings give different times"


def defaults_are_slow(result: Result) -> Iterator[str]:
    scenario, plan, run = result.scenario, result.plan, result.typical_run
    out, given = run.exit >= 0, scenario.behaviour
    hasty = given.patience or given.panic
    walk = result.setup.routes.distance[0][plan.pixel(run.start_x, run.start_y)][out]
    speed = np.maximum(run.speed[out], given.max_speed * bool(hasty))
    quickest = (walk - 0.5) / (speed + 0.5 * (scenario.model == "sfm"))
    # Those who wait get pushed and passed, and a stair may be quicker than a slow walk.
    wide = (scenario.model, scenario.calibration) == ("sfm", "paper")  # they push apart unbidden
    waits = run.start_time.any() if wide else np.ptp(run.start_time)
    plain = not waits and not any(g.stair_speed for g in scenario.groups)
    if plain and (run.exit_time[out] - run.start_time[out] < 0.9 * quickest).any():
        yield "somebody was out sooner than they can walk there"
    if (run.exit_time < run.start_time).any():
        yield "somebody was out before they started"
    design = scenario.calibration == "design" and not (hasty or given.relaxation)
    usual = not (scenario.speed or any(group.speed or group.size for group in scenario.groups))
    for k, exit_ in enumerate(plan.exits):
        times = run.exit_time[run.exit == k]
        asked = next(each for each in scenario.exits if each.name == exit_.name)
        span = times.max(initial=0) - run.start_time.min()
        if (
            len(times)
            and design
            and usual
            and len(times) - 4 > 1.15 * DESIGN_FLOW[1] * exit_.width_m * span
        ):
            yield "an exit passed more than the design flow"
        if len(times) and asked.flow_limit and len(times) - 3 > 1.05 * asked.flow_limit * span:
            yield "an exit passed more than its flow limit"
        if asked.closes_at is not None and (times > asked.closes_at + _CLOSING_S).any():
            yield "somebody left by a closed exit"
    delays = [cohort.group.pre_movement for cohort in result.setup.population.cohorts]
    stated = None not in (scenario.detection, scenario.aset, *delays)
    if (result.assessment.verdict is not None) != (stated and design and result.emptied):
        yield "a verdict is given without its conditions, or none with them"
    moving = result.emptied and set(delays) == {None} and not scenario.phases
    if moving and not run_text(result).startswith("Movement time"):
        yield "a time without pre-movement is not called movement time"


def noise_is_called_noise(scenario: Scenario) -> Iterator[str]:
    """A design against itself with another seed."""
    study = ca_evac.diff(scenario, scenario.replace(seed=scenario.seed + 1), runs=4, jobs=1)
    text, gap = " ".join(study_text(study).lower().split()), study.difference_s
    if (gap is None) == study.emptied:
        yield "a difference is given with people inside, or none without"
    if gap and not (gap.low <= gap.mean <= gap.high and "interval" in text):
        yield "a difference lacks its interval"
    if gap and (gap.low <= 0 <= gap.high) != (study.trials[0].verdict == "no detectable effect"):
        yield "noise is not called noise"


def the_report_is_a_draft(result: Result, folder: Path) -> Iterator[str]:
    ca_evac.save(result, folder, trajectories=True)
    if (folder / "report.html").read_text("utf-8").count("does not certify") != 1:
        yield "the report does not say once that it certifies nothing"
    ca_evac.load_results(folder)
