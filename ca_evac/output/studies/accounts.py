"""Each kind of study in words."""

from collections.abc import Iterator
from functools import singledispatch

from ca_evac.output.studies import phrases
from ca_evac.output.studies.phrases import Account, Table, outcome, seconds, trial_table
from ca_evac.output.wording import MODELS, counted
from ca_evac.studies.advise import Advice, Proposal
from ca_evac.studies.diff import Diff
from ca_evac.studies.obstacle import Condition, ObstacleStudy, Panel
from ca_evac.studies.queues import QueueChange
from ca_evac.studies.sweep import Sweep
from ca_evac.studies.trials import Study, Trial

_MOST_DISAGREEMENTS = 4
_WHY_PAPER = (
    "`paper` is shown because `design` and `lab` are fitted to a door's capacity, which then sets "
    "the flow and hides most of what conflicts and friction do. `paper` leaves that to the "
    "published rules. Its times are not for design."
)
_MANY = "Among many variants, about 1 in 20 that change nothing still looks faster or slower."


@singledispatch
def account(study: Study) -> Account:
    raise TypeError(f"{type(study).__name__} is not a study")


@account.register
def _diff(study: Diff) -> Account:
    trial, scenario = study.trials[0], study.record.scenario
    assert trial.before and trial.after
    sides = (("A", scenario, trial.before), ("B", study.b, trial.after))
    if study.difference_s:
        lead = "B is " if study.difference_s.detectable else "B against A: "
        answer = [f"{lead}{outcome(trial)}."]
    else:
        answer = ["There is no difference to give, as not everyone got out."]
        answer += [f"In {name}, {phrases.stayed(s)}." for name, _, s in sides if not s.emptied]
    answer += [f"Take care: {caution}" for caution in study.cautions]
    designs = [
        (
            f"{name}: {each.title}",
            f"{s.layout.people:,}",
            seconds(s),
            f"{s.layout.cut_off_m2:,.1f} m2",
            f"{MODELS[each.model]}, {each.calibration}",
        )
        for name, each, s in sides
    ]
    queues = [
        (f"{k}. near {q.place}", f"{q.before:,.0f}", f"{q.after:,.0f}", queue_verdict(q))
        for k, q in enumerate(study.queues.changes, 1)
    ]
    tables = [
        Table("Designs", ("Design", "People", "Mean time", "Cut off", "Model"), designs, (0, 4)),
        Table("Queues", ("Person-seconds lost", "A", "B", "The queue"), queues, (0, 3), 5),
    ]
    notes = [f"B, {f.level}: {f.text}" for f in study.b_findings if f not in study.record.findings]
    if not study.queues.shift_m:
        notes.append("The two floors do not lie on each other, so queues are not matched up.")
    return Account(answer, tables, notes)


def queue_verdict(queue: QueueChange) -> str:
    if not queue.change.detectable:
        return "no detectable change"
    return "grew" if queue.change.mean > 0 else "shrank"


def speed_name(speed: float | None) -> str:
    return f"{speed:g} m/s" if speed else "walking"


def condition_name(condition: Condition) -> str:
    return f"{condition.model.upper()}, {condition.calibration}, {speed_name(condition.speed)}"


@account.register
def _obstacle(study: ObstacleStudy) -> Account:
    gains = [
        f"{condition_name(panel.condition)}: {trial.variant.label}, is {outcome(trial)}."
        + " The other model disagrees, so do not plan on it." * _is_disputed(study, panel)
        for panel in study.panels
        if (trial := panel.confirmation) and trial.verdict == "faster"
    ]
    where = f"before exit {study.exit.name}"
    if gains:
        share = f"{len(gains)} of {counted(len(study.panels), 'condition')}"
        answer = [f"An obstacle {where} gives a gain on fresh seeds in {share}.", *gains]
    elif any(trial.difference_s for trial in study.trials):
        answer = [f"No obstacle {where} gives a detectable gain."]
    else:
        answer = [f"No obstacle {where} could be compared with none."]
    if locked := [condition_name(panel.condition) for panel in study.panels if not panel.emptied]:
        answer.append(f"Some runs did not empty, and have no time, under: {'; '.join(locked)}.")
    header = ("Condition", "No obstacle", "Range", "Worse", "No time", "The best, on fresh seeds")
    tables = [Table("Conditions", header, [*map(_panel_row, study.panels)], (0, 5), 24)]
    differing = [
        (
            f"{d.obstacle.label}; {d.ca.variant.base.calibration}, "
            + speed_name(d.ca.variant.base.speed),
            _percent(d.ca),
            _percent(d.sfm),
        )
        for d in study.disagreements
    ]
    header_2 = ("The models disagree on", "CA", "SFM")
    tables.append(
        Table("Where the models disagree", header_2, differing, (0,), _MOST_DISAGREEMENTS)
    )
    if len({panel.condition.model for panel in study.panels}) > 1:
        answer.append(
            f"The models disagree beyond noise on {len(differing)} of "
            f"{counted(len(study.trials) // 2, 'variant')}; trust neither there."
            if differing
            else "The models do not disagree beyond noise."
        )
    tables += [
        trial_table(f"Screening: {condition_name(p.condition)}", [*p.trials.values()], 0)
        for p in study.panels
    ]
    paper = len({panel.condition.calibration for panel in study.panels}) > 1
    return Account(answer, tables, [_WHY_PAPER] * paper)


def _is_disputed(study: ObstacleStudy, panel: Panel) -> bool:
    """Whether the models disagree on the obstacle that this panel tried again."""
    best = panel.confirmation and panel.confirmation.variant.label
    return any(
        d.obstacle.label == best and panel.trials[d.obstacle] in (d.ca, d.sfm)
        for d in study.disagreements
    )


def _baseline(trials: list[Trial]) -> str:
    """The mean time of the baseline that they share, over the most runs."""
    return seconds(max(trials, key=lambda trial: trial.runs).before if trials else None)


def _percent(trial: Trial) -> str:
    return f"{trial.percent.mean:+.1f}%" if trial.percent else trial.verdict


def _panel_row(panel: Panel) -> tuple[str, ...]:
    trials = [trial for trial in panel.trials.values() if trial.before]
    changes = [trial.percent.mean for trial in trials if trial.percent]
    slower = sum(trial.verdict == "slower" or trial.strands_people for trial in trials)
    if best := panel.confirmation:
        found = f"{best.verdict}: {phrases.change(best)}" if best.difference_s else outcome(best)
    else:
        found = "none came out faster" if changes else "nothing to compare"
    return (
        condition_name(panel.condition),
        _baseline(trials),
        f"{min(changes):+.1f} to {max(changes):+.1f}%" if changes else "none",
        f"{slower} of {len(trials)}",
        f"{len(trials) - len(changes)}",
        found,
    )


@account.register
def _sweep(study: Sweep) -> Account:
    answer = [*_worst_loss(study.closures), *_range(study)]
    answer += [
        f"The quickest, {trial.variant.label}, on fresh seeds: {outcome(trial)}."
        for trial in study.confirmations
    ]
    tables = [
        trial_table("Settings, against the scenario as given", study.settings),
        trial_table("Ways out shut, against the same settings with all open", study.closures),
    ]
    return Account(
        answer or ["No variant could be run."], tables, [_MANY] * (len(study.trials) > 5)
    )


def _worst_loss(closures: list[Trial]) -> Iterator[str]:
    ran = [trial for trial in closures if trial.after]
    if not ran:
        return
    if all(trial.verdict in ("no detectable effect", "faster") for trial in ran):
        yield "No single loss does detectable harm."
        return
    yield f"The worst loss is {ran[0].variant.label}: {outcome(ran[0])}."
    if near := [trial.variant.label for trial in ran[1:] if trial.overlaps(ran[0])]:
        yield f"Its interval overlaps that of {'; '.join(near[:4])}{'; ...' * (len(near) > 4)}."


def _range(study: Sweep) -> Iterator[str]:
    ran = [trial for trial in study.settings if trial.after]
    timed = sorted((t.after.mean_s, t.variant.label) for t in ran if t.after and t.after.mean_s)
    if len(timed) > 1:
        (least, quickest), (most, slowest) = timed[0], timed[-1]
        yield f"The mean time goes from {least:,.1f} s ({quickest}) to {most:,.1f} s ({slowest})."
    elif len(ran) == 1:
        yield f"With {ran[0].variant.label}: {outcome(ran[0])}."
    if len(ran) > max(len(timed), 1):
        yield f"In {len(ran) - len(timed)} of {len(ran)} settings, not everyone got out."
    if ran:
        yield f"As given, the mean time is {_baseline(ran)}."


@account.register
def _advice(study: Advice) -> Account:
    confirmed = [proposal for proposal in study.proposals if proposal.confirmed]
    if confirmed:
        best = confirmed[0]
        answer = [f"Best: {best.candidate.variant.label}, which saves {best.saves_s:,.1f} s."]
        answer.append(
            "That is the smaller saving of the two models, on fresh seeds. As it is, the building "
            f"takes {seconds(best.ca.before)} in the CA and {seconds(best.sfm.before)} in the SFM."
        )
        ties = [str(k) for k, other in enumerate(confirmed[1:], 2) if best.ties_with(other)]
        if ties:
            answer.append(f"The runs cannot tell it from proposal {' or '.join(ties)}.")
        adding = best.candidate.action == "add exit"
        answer += [
            f"{'Without a new exit' if adding else 'The best new exit'}: "
            f"{other.candidate.variant.label}, which saves {other.saves_s:,.1f} s."
            for other in confirmed
            if (other.candidate.action == "add exit") != adding
        ][:1]
    elif stuck := next((t.before for t in study.trials if t.before and not t.before.emptied), None):
        answer = [f"There is no time to improve on: as it is, {phrases.stayed(stuck)}."]
        cures = [t.variant.label for t in study.trials if t.verdict == "only the variant empties"]
        answer += [f"Everyone gets out if you {label}." for label in cures[:3]]
    elif len(study.failures) == len(study.trials):
        answer = ["No place for a new exit and no door could be tried."]
    else:
        answer = ["No new exit and no wider door gives a gain that both models confirm."]
    rows = [
        (f"{k}. {p.candidate.variant.label}", phrases.change(p.ca), phrases.change(p.sfm), _of(p))
        for k, p in enumerate(study.proposals, 1)
    ]
    ranked = sorted(study.trials, key=lambda t: t.difference_s.mean if t.difference_s else 1e9)
    title = "Proposals on fresh seeds" + "".join(
        f", with {phrases.level(trial)} intervals" for trial in study.confirmations[:1]
    )
    tables = [
        Table(title, ("Proposal", "CA", "SFM", "Verdict"), rows, (0, 3)),
        trial_table("Screening", ranked, 0),
    ]
    new = sum(candidate.action == "add exit" for candidate in study.candidates)
    notes = [
        f"Screened: {counted(new, 'place')} on the outer walls and "
        f"{counted(len(study.candidates) - new, 'door')}, each change on its own. Whether a wall "
        "may be opened, and whether it is safe beyond it, is not in the picture."
    ]
    pairs = zip(study.candidates, study.trials, strict=True)
    if worse := sum(c.action == "add exit" and t.verdict == "slower" for c, t in pairs):
        notes.append(
            f"At {counted(worse, 'place')} a new exit came out slower. It can draw more people "
            "than it passes where everyone takes the nearest way out; try a larger --exit-width."
        )
    return Account(answer, tables, notes)


def _of(proposal: Proposal) -> str:
    ca, sfm = proposal.ca.verdict, proposal.sfm.verdict
    return "confirmed" if proposal.confirmed else ca if ca == sfm else f"CA {ca}, SFM {sfm}"
