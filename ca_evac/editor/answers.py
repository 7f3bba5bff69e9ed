"""Results in the words and figures that the page shows."""

import os
import re
from typing import Any

from ca_evac.analysis.flows import last_out
from ca_evac.analysis.statistics import difference
from ca_evac.editor.floors import floors_of
from ca_evac.output import wording
from ca_evac.output.studies.phrases import interval
from ca_evac.plan import Ground
from ca_evac.scenario import Scenario
from ca_evac.studies.compare import Comparison
from ca_evac.studies.ensemble import Result
from ca_evac.studies.layout import SLACK_M2

_RUNS_FOR_P95 = 20
# What the page calls the things that messages name as options.
_CONTROLS = {
    r"give --ignore-cut-off": "tick “Leave cut-off floor empty”",
    r"Check the scale: --scale is [^.]*": "Check the scale",
    r"\[\[openings]]": "the Opening tool",
    r"\[\[walls]]": "the Wall tool",
    r"state that exit's width under \[\[exits]]": "select that exit and type its width",
    r"with --exit-color, --start-color or \[colors]": "under “Reading the picture”",
    r"Take `closed = true` off": "Untick “Shut” on",
    r"Give --invert": "Tick “Light walls on dark”",
    r"Leave out --invert": "Untick “Light walls on dark”",
    r"Give more --runs\.": "That takes more runs: see `ca-evac compare`.",
    r"Give a --page": "Give a page",
    r"\bm2\b": "m²",
}


def in_page_words(text: str, scenario: Scenario) -> str:
    for floor in floors_of(scenario):
        text = text.replace(
            f"{floor.picture.parent}{os.sep}{floor.picture.name}", floor.picture.name
        )
    for option, control in _CONTROLS.items():
        text = re.sub(option, control, text)
    return text


def figures(result: Result) -> dict[str, Any]:
    runs = wording.counted(len(result.runs), "run")
    if not (time := result.evacuation_time):
        return {"time": "No time", "details": ["The building did not empty"]}
    details = [f"mean of {runs}"]
    if time.mean_low is not None:
        details += [f"95%: {time.mean_low:,.1f} to {time.mean_high:,.1f} s"]
    if len(result.runs) >= _RUNS_FOR_P95:
        details += [f"95th percentile {time.p95:,.1f} s"]
    return {"time": f"{time.mean:,.1f} s", "details": details}


def answer(result: Result, final: bool) -> dict[str, Any]:
    """The slower analyses wait for the `final` one."""
    alarms = [] if result.emptied else [wording.headline(result), *wording.who_stayed(result)]
    notes = [wording.scope(result)]
    if final:
        notes += [wording.worst_queue(result), wording.by_hand(result, result.hand_calculation)]
    return figures(result) | {
        "warning": wording.read_first(result) or None,
        "name": wording.time_name(result),
        "alarms": [in_page_words(line, result.scenario) for line in alarms],
        "notes": [note for note in notes if note],
    }


def change(before: Result, after: Result, final: bool) -> dict[str, str] | None:
    """Run by run, over the runs that both have. None unless both emptied."""
    if not (before.emptied and after.emptied):
        return None
    runs = min(len(before.runs), len(after.runs))
    found = difference(last_out(before.runs[:runs]), last_out(after.runs[:runs]))
    kind = "noise" if not found.detectable else "slower" if found.mean > 0 else "quicker"
    title = f"{abs(found.mean):,.1f} s {kind}" if found.detectable else "No difference beyond noise"
    bounds = f"95% interval {interval(found)}" if runs > 1 else interval(found)
    lines = [f"{found.mean:+,.1f} s ({bounds}), over {wording.counted(runs, 'run')}."]
    if before.setup.people != after.setup.people:
        lines.append(f"The crowd went from {before.setup.people:,} to {after.setup.people:,}.")
    lost_m2 = after.plan.area_m2(Ground.CUT_OFF) - before.plan.area_m2(Ground.CUT_OFF)
    if lost_m2 > SLACK_M2 / 2:
        lines.append(f"But {lost_m2:,.1f} m² more are cut off, and nobody was placed there.")
    title = title if final else f"So far: {title.lower()}"
    return {"kind": kind, "title": title, "text": " ".join(lines)}


def verdict(comparison: Comparison) -> dict[str, str]:
    title, *lines = wording.verdict(comparison)
    if time := comparison.sfm.evacuation_time:
        lines.insert(0, f"The social force model gives {time.mean:,.1f} s.")
    lines += wording.who_stayed(comparison.sfm)
    kind = {"agree": "agree", "undecided": "noise"}.get(comparison.verdict, "differ")
    return {
        "kind": kind,
        "title": title,
        "text": in_page_words(" ".join(lines), comparison.ca.scenario),
    }
