"""RSET, convergence and clearing times in words, for the terminal and the report alike."""

from collections.abc import Iterator

from ca_evac.analysis.assessment import CONVERGED_WITHIN, Assessment, set_by_last_starter
from ca_evac.studies.ensemble import Result, most_runs


def assessment(result: Result) -> list[str]:
    """The verdict, then the sum. Nothing unless a detection time or an ASET is given."""
    found = result.assessment
    if found.detection_s is None and found.aset_s is None:
        return []
    lines = [_verdict(found)]
    if found.rset_s is not None:
        lines.append(
            f"RSET {found.rset_s:,.1f} s = detection {found.detection_s:,.1f} s + pre-movement "
            f"{found.pre_movement_s:,.1f} s + movement {found.movement_s:,.1f} s, for the last "
            "person out at the 95th percentile"
            + (
                f" (95% interval {found.rset_low_s:,.1f} to {found.rset_high_s:,.1f} s)."
                if found.rset_high_s
                else "."
            )
        )
    return lines


def _verdict(found: Assessment) -> str:
    if found.margin_s is None:
        return f"No verdict against the available safe time: {'; '.join(found.withheld)}."
    side = "under" if found.margin_s > 0 else "over"
    margin = f"RSET is {abs(found.margin_s):,.1f} s {side} the ASET of {found.aset_s:,g} s"
    if found.verdict != "open":
        return f"{str(found.verdict).capitalize()}: {margin}."
    why = "the ASET lies within its interval" if found.rset_high_s else "too few runs bound it"
    return f"Left open: {margin}, but {why}. Give --converge or more --runs."


def remarks(result: Result) -> Iterator[str]:
    """What a reader should know about a time."""
    if not result.emptied:
        return
    runs, within = f"{len(result.runs):,}", f"within {CONVERGED_WITHIN:.0%} of it"
    if result.scenario.converge and result.converged:
        yield f"The 95th percentile converged in {runs} runs: its interval is {within}."
    elif result.scenario.converge:
        yield (
            f"The 95th percentile has not converged in {runs} runs, of a budget of "
            f"{most_runs(result.setup):,}: its interval is not {within}. Give more --runs."
        )
    if set_by_last_starter(result.runs, result.hand_calculation):
        yield (
            "The time is set by the last people to start, not by the building: it follows the "
            "tail of the pre-movement times, and wider exits would hardly shorten it."
        )
