"""What the study commands share: lists of values, and the way from a study to its output."""

import inspect
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import typer

from ca_evac.cli import SOMEONE_INSIDE, options
from ca_evac.errors import InputError

_LONGEST_RANGE = 10_000


def listed(option: str, text: str | None) -> list[Any] | None:
    """Values between commas. `FROM:TO:STEP` stands for a range, with both its ends."""
    if text is None:
        return None
    parts = [part.strip() for part in text.split(",")]
    if not all(parts):
        raise InputError(
            f"{option}: a value is missing in {text!r}. Write them like 1,2 or 1:3:0.5."
        )
    return [_typed(value) for part in parts for value in _expanded(option, part)]


def _expanded(option: str, part: str) -> list[str]:
    if part.count(":") != 2:
        return [part]
    with suppress(ArithmeticError):
        first, last, step = map(Decimal, part.split(":"))
        if step and 0 <= (last - first) / step < _LONGEST_RANGE:
            return [f"{first + k * step:f}" for k in range(int((last - first) / step) + 1)]
    raise InputError(
        f"{option}: {part!r} is not a range. Write FROM:TO:STEP, such as 1:3:0.5, with at most "
        f"{_LONGEST_RANGE:,} steps."
    )


def _typed(text: str) -> Any:
    """A number or a switch as TOML reads it, and anything else as text."""
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text
    return value if isinstance(value, int | float | str) else text


@dataclass(frozen=True, kw_only=True)
class Studying:
    """The options that every study command has."""

    precision: options.Precision = None
    max_runs: options.MaxRuns = None
    jobs: options.Jobs = None
    scheduler: options.Scheduler = None
    out: options.Out = None
    no_report: options.NoReport = False
    as_json: options.AsJson = False

    def carry_out(self, study: Callable[..., Any], stem: str, /, **keywords: Any) -> None:
        """Call a study's function with the keywords that were given, then save and print it."""
        from ca_evac.cli.destination import destination
        from ca_evac.cli.status import working
        from ca_evac.output.studies.records import study_summary
        from ca_evac.output.studies.saving import file_names, save_study
        from ca_evac.output.studies.terminal import study_text
        from ca_evac.output.summary import to_json

        kind, report = study.__name__, not self.no_report
        folder = destination(self.out, self.as_json, stem, kind, file_names(kind, report))
        keywords |= {k: getattr(self, k) for k in ("precision", "max_runs", "jobs", "scheduler")}
        given = {key: value for key, value in keywords.items() if value is not None}
        with working() as progress:
            found = study(progress=progress, keep=True, **given)
            if folder:
                save_study(found, folder, report=report)
        text = to_json(study_summary(found)) if self.as_json else study_text(found, folder)
        typer.echo(text, nl=False)
        found.record.journal.discard()
        if found.trials and len(found.failures) == len(found.trials):
            first = found.failures[0]
            raise InputError(f"No variant could be run. {first.variant.label}: {first.failure}")
        if not found.emptied_as_asked:
            raise typer.Exit(SOMEONE_INSIDE)


def with_study_options(command: options.Command) -> options.Command:
    """Put the options of a `Studying` in the place of a command's keyword `studying`."""
    shared = list(inspect.signature(Studying).parameters.values())
    return options.gathering(command, "studying", shared, Studying)
