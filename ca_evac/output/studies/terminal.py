"""A study as a few lines of plain text, which lead with the answer."""

from collections.abc import Iterator
from pathlib import Path

from ca_evac.output.lines import aligned, blocks, first_findings, wrapped, written
from ca_evac.output.studies.accounts import account
from ca_evac.output.studies.phrases import Table, closing_notes
from ca_evac.studies.trials import Study


def study_text(study: Study, folder: Path | None = None) -> str:
    told = account(study)
    return blocks(
        wrapped(told.answer),
        *(_brief(table) for table in told.tables if table.rows and table.brief),
        wrapped([*told.notes, *closing_notes(study), *first_findings(study.record.findings)]),
        written(folder),
    )


def _brief(table: Table) -> Iterator[str]:
    yield from aligned([table.header, *table.rows[: table.brief]], table.text_columns)
    if (rest := len(table.rows) - table.brief) > 0:
        yield f"  and {rest:,} more"
