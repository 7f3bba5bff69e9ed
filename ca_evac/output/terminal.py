"""Short summaries as plain text, which lead with the answer."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from ca_evac.analysis.queues import Queue
from ca_evac.output import wording
from ca_evac.output.assessment import assessment, remarks
from ca_evac.output.lines import aligned, blocks, first_findings, wrapped, written
from ca_evac.studies.compare import Comparison
from ca_evac.studies.ensemble import Result

_MOST_EXITS, _MOST_ZONES = 8, 10


def run_text(result: Result, queues: Sequence[Queue] = (), folder: Path | None = None) -> str:
    time, hand = result.evacuation_time, result.hand_calculation
    figures = (
        [(n, f"{s:,.1f} s", f" {how}") for n, s, how in wording.statistics(time)] if time else []
    )
    exits = [
        (use.name, f"{use.width_m:.2f} m", f"{use.people:,.1f}", f"{use.flow_per_s:.2f}")
        for use in (result.exits[k] for k in _busiest(result))
    ]
    worst = [
        f"Worst queue: at {queue.place.text}, with {queue.share:.0%} of all time lost and up to "
        f"{queue.peak_density:.1f} persons/m2."
        for queue in queues[:1]
    ]
    return blocks(
        [
            *wrapped([wording.headline(result)]),
            *aligned(figures, left=(0, 2)),
            *wrapped(wording.who_stayed(result), "  "),
            *wrapped([wording.scope(result)]),
        ],
        wrapped([*assessment(result), *remarks(result)]),
        wrapped([wording.by_hand(result, hand), *(hand.beyond if time else ()), *worst]),
        [*aligned([("Exit", "Width", "People", "Persons/s"), *exits]), *_more_exits(result)],
        _parts(result),
        wrapped([wording.cut_off(result), *first_findings(result.findings)]),
        written(folder),
    )


def comparison_text(comparison: Comparison, folder: Path | None = None) -> str:
    ca, sfm, hand = comparison.ca, comparison.sfm, comparison.hand_calculation
    times = [(wording.time_name(ca), "Mean", "95th percentile", "Computing")]
    stayed = []
    for name, result in wording.by_model(comparison).items():
        time = result.evacuation_time
        mean, p95 = (f"{time.mean:,.1f} s", f"{time.p95:,.1f} s") if time else ("none", "none")
        times.append((name, mean, p95, f"{result.cpu_s:,.2f} s"))
        stayed += [f"{name}: {line}" for line in wording.who_stayed(result)]
    notes = []
    assessed = [
        f"{name}: {line}"
        for name, result in wording.by_model(comparison).items()
        for line in assessment(result)[:1]
    ]
    if hand.sfpe and hand.togawa and comparison.emptied:
        times.append(("SFPE, by hand", f"{hand.sfpe.time_s:,.1f} s", "", ""))
        times.append(("Togawa, by hand", f"{hand.togawa.time_s:,.1f} s", "", ""))
        notes = [f"The SFPE figure is set by {wording.control(hand.sfpe)}.", *hand.beyond]
    exits = [("Exit", "People CA", "SFM", "Persons/s CA", "SFM")] + [
        (
            a.name,
            f"{a.people:,.1f}",
            f"{b.people:,.1f}",
            f"{a.flow_per_s:.2f}",
            f"{b.flow_per_s:.2f}",
        )
        for a, b in ((ca.exits[k], sfm.exits[k]) for k in _busiest(ca))
    ]
    return blocks(
        wrapped([*wording.verdict(comparison), *stayed]),
        [*aligned(times), *wrapped([wording.comparison_scope(comparison), *notes])],
        wrapped([*assessed, *remarks(sfm)]),
        [*aligned(exits), *_more_exits(ca)],
        wrapped([wording.cut_off(ca), *first_findings(ca.findings)]),
        written(folder),
    )


def _parts(result: Result) -> Iterator[str]:
    """The zones that clear last, the counting lines, and the group that is out last."""
    zones = [zone for zone in result.zones if zone.people]
    late = sorted(zones, key=lambda zone: -(zone.cleared_s or math.inf))[:_MOST_ZONES]
    rows = [
        (z.name, z.kind, f"{z.people:,.1f}", f"{z.cleared_s:,.1f} s" if z.cleared_s else "not")
        for z in zones
        if z in late
    ]
    if len(zones) > 1:
        yield from aligned([("Part", "", "People", "Cleared"), *rows], left=(0, 1))
    if rest := len(zones) - len(late):
        yield f"  and {rest:,} more, cleared earlier"
    yield from wrapped(
        f"Line {line.name}: {line.left_to_right:,.1f} crossings from its left and "
        f"{line.right_to_left:,.1f} from its right, at {line.flow_per_s:.2f} persons/s."
        for line in result.lines[:_MOST_ZONES]
    )
    if result.emptied and len(result.groups) > 1:
        last = max(result.groups, key=lambda group: group.last_out_s or 0)
        yield from wrapped(
            [f"Last group out: {last.name}, at {last.last_out_s:,.1f} s on average."]
        )


def _busiest(result: Result) -> list[int]:
    uses = result.exits
    return sorted(sorted(range(len(uses)), key=lambda k: -uses[k].people)[:_MOST_EXITS])


def _more_exits(result: Result) -> Iterator[str]:
    if (rest := len(result.exits) - _MOST_EXITS) > 0:
        yield f"  and {wording.counted(rest, 'quieter exit')}"
