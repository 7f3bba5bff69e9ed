"""The sentences that the terminal and the report share."""

from ca_evac.analysis.hand import Estimate, HandCalculation
from ca_evac.analysis.statistics import Spread
from ca_evac.analysis.stranded import Stranded, stranded
from ca_evac.findings.wording import some
from ca_evac.plan import Ground, Plan
from ca_evac.studies.compare import TOLERANCE, Comparison
from ca_evac.studies.ensemble import Result

MODELS = {"ca": "cellular automaton", "sfm": "social force model"}
MOST_GROUPS = 5
_WHY = {
    "trapped": "no way leads from there to an open exit. Open a doorway, or start them elsewhere",
    "stranded": "they cannot take stairs, and no level way leads out. Plan a refuge, an "
    "evacuation lift or help for them",
    "jammed": "the crowd locked, and got no nearer to an exit. Look at the widths there",
    "out of time": "the time limit came first. Raise --time-limit",
}


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def people(number: int) -> str:
    return counted(number, "person", "people")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def by_model(comparison: Comparison) -> dict[str, Result]:
    """Both ensembles, under their models' names."""
    return {capital(MODELS[model]): result for model, result in comparison.results.items()}


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{seconds:,.1f} s" + (f" ({minutes} min {rest} s)" if seconds >= 120 else "")


def has_pre_movement(result: Result) -> bool:
    return any(run.start_time.any() for run in result.runs)


def time_name(result: Result) -> str:
    return "Evacuation time" if has_pre_movement(result) else "Movement time"


def headline(result: Result) -> str:
    runs = len(result.runs)
    if time := result.evacuation_time:
        if runs == 1:
            return f"{time_name(result)}: {duration(time.mean)}, in a single run."
        mean, p95 = duration(time.mean), duration(time.p95)
        return f"{time_name(result)}: {mean} on average, {p95} at the 95th percentile."
    left = [len(run.stayed_at) for run in result.runs if run.ending != "empty"]
    who = f"{min(left):,}" + (f" to {max(left):,}" if max(left) > min(left) else "")
    return (
        f"The building did not empty, so there is no time: {who} of {people(result.setup.people)} "
        f"stayed inside, in {len(left):,} of {counted(runs, 'run')}."
    )


def scope(result: Result) -> str:
    scenario = result.scenario
    return (
        f"{people(result.setup.people)}, {counted(len(result.runs), 'run')} of the "
        f"{MODELS[scenario.model]}, {scenario.calibration} calibration. {left_out(result)}"
    )


def comparison_scope(comparison: Comparison) -> str:
    ca = comparison.ca
    return (
        f"{people(ca.setup.people)}, {counted(len(ca.runs), 'run')} of each model with the same "
        f"starts and speeds. {left_out(ca)}"
    )


def worst_queue(result: Result) -> str:
    return "".join(f"The worst queue is at {queue.place.text}." for queue in result.queues[:1])


def read_first(result: Result) -> str:
    count = sum(finding.level == "warning" for finding in result.findings)
    return f"Read the {counted(count, 'warning')} below before you rely on this." * bool(count)


def left_out(result: Result) -> str:
    if result.scenario.detection is not None:
        wait = "include pre-movement" if has_pre_movement(result) else "everyone starts at once"
        return f"Times other than the RSET count from the alarm, and {wait}."
    if has_pre_movement(result):
        return "Pre-movement is included; detection and alarm are not."
    return "Everyone starts at once: detection, alarm and pre-movement are not included."


def statistics(time: Spread) -> list[tuple[str, float, str]]:
    """Names, seconds, and how sure each is. Nothing for a single run."""
    if time.mean_low is None:
        return []
    if time.p95_low is not None and time.p95_high is not None:
        p95 = f"95% interval {time.p95_low:,.1f} to {time.p95_high:,.1f} s"
    else:
        p95 = "too few runs to bound it from above; that takes 72"
    return [
        ("Mean", time.mean, f"95% interval {time.mean_low:,.1f} to {time.mean_high:,.1f} s"),
        ("95th percentile", time.p95, p95),
        ("Standard deviation", time.sd, f"runs took {time.min:,.1f} to {time.max:,.1f} s"),
    ]


def who_stayed(result: Result) -> list[str]:
    groups = stranded(result.setup, result.runs)
    lines = [_group(result.plan, group) for group in groups[:MOST_GROUPS]]
    if rest := groups[MOST_GROUPS:]:
        count = sum(group.people for group in rest)
        lines.append(f"And {people(count)} in {counted(len(rest), 'other place')}.")
    return lines


def _group(plan: Plan, group: Stranded) -> str:
    ids = ", ".join(map(str, group.first_ids[:4])) + (", ..." if group.people > 4 else "")
    chairs = group.wheelchair_users == group.people
    who = counted(group.people, "wheelchair user") if chairs else people(group.people)
    if group.groups != ("everybody",):
        who += f" of {some(group.groups, 3)}"
    why = _WHY[group.why]
    if group.why == "trapped" and plan.hazards:
        why = "a hazard reached them, or no way is left from there to an open exit"
    return f"{who} near {plan.describe(group.at)} (run {group.run}, id {ids}), {group.why}: {why}."


def cut_off(result: Result) -> str:
    if not (area := result.plan.area_m2(Ground.CUT_OFF)):
        return "Cut-off floor: 0 m2. All indoor floor reaches an exit."
    trapped = any(group.why == "trapped" for group in stranded(result.setup, result.runs))
    use = "and whoever starts there is trapped" if trapped else "and was left without people"
    return f"Cut-off floor: {area:,.1f} m2 indoors reaches no exit, {use}."


def control(estimate: Estimate) -> str:
    return "the longest walk" if estimate.controlled_by == "walk" else estimate.place.text


def by_hand(result: Result, hand: HandCalculation) -> str:
    """The SFPE's figure, and only beside a simulated one."""
    if not (hand.sfpe and (time := result.evacuation_time)):
        return ""
    text = f"SFPE hand calculation: {duration(hand.sfpe.time_s)}, set by {control(hand.sfpe)}."
    return text + " That is the slower figure." * (hand.sfpe.time_s > time.p95)


def verdict(comparison: Comparison) -> list[str]:
    """The verdict, then what it rests on."""
    if not (found := comparison.difference):
        failed = [MODELS[m] for m, result in comparison.results.items() if not result.emptied]
        which = "either model" if len(failed) > 1 else f"the {failed[0]}"
        return [f"The building did not empty in {which}, so there are no times to compare."]
    opening = {
        "agree": f"The models agree within {TOLERANCE:.0%}.",
        "differ": f"The models differ by {abs(found.mean) / comparison.movement_s:.0%}.",
        "undecided": f"These runs cannot tell whether the models agree within {TOLERANCE:.0%}.",
    }[comparison.verdict]
    interval = f"95% interval {found.low:+,.1f} to {found.high:+,.1f} s"
    size = (
        f"The social force model takes {abs(found.mean):,.1f} s "
        f"({abs(found.mean) / comparison.movement_s:.1%}) {'more' if found.mean > 0 else 'less'} "
        "than the cellular automaton"
    )
    if len(comparison.ca.runs) == 1:
        lines = [opening, f"{size}, in a single run."]
    else:
        lines = [opening, f"{size} ({interval}){'' if found.detectable else ', which is noise'}."]
    if place := comparison.divergence:
        later = f", {place.later_s:,.1f} s after the other" if (place.later_s or 0) > 0 else ""
        lines.append(f"The {MODELS[place.slower]} finishes at {place.last_exit.text}{later}.")
        lines.append(
            f"It falls behind most at {place.queue.text}, where its queue costs "
            f"{place.extra_lost_s:,.0f} person-seconds more."
            if place.queue
            else "None of its queues costs more, so the difference arises on the way there."
        )
    advice = {"differ": ["Plan with the slower one."], "undecided": ["Give more --runs."]}
    return lines + advice.get(comparison.verdict, [])
