"""Plain text for a terminal: paragraphs, tables, and the closing lines of every command."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rich.cells import cell_len

from ca_evac.findings import Finding
from ca_evac.output.text import printable

_MOST_FINDINGS = 8


def first_findings(findings: Sequence[Finding]) -> Iterator[str]:
    yield from (f"{f.level.capitalize()}: {f.text}" for f in findings[:_MOST_FINDINGS])
    if (rest := len(findings) - _MOST_FINDINGS) > 0:
        yield f"And {rest:,} more, in summary.json."


def written(folder: Path | None) -> Iterator[str]:
    if folder:
        yield printable(f"Results: {folder}")
        if (folder / "report.html").exists():
            yield printable(f"Report:  {folder / 'report.html'}")


def wrapped(paragraphs: Iterable[str], indent: str = "") -> Iterator[str]:
    width = max(40, shutil.get_terminal_size((120, 24)).columns)
    for text in paragraphs:
        yield from textwrap.wrap(
            printable(text),
            width,
            initial_indent=indent,
            subsequent_indent=indent + "  ",
            break_on_hyphens=False,
        )


def aligned(rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)) -> Iterator[str]:
    """A table. The columns numbered in `left` hold text, and the others numbers."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = (c + gaps[k] if k in left else gaps[k] + c for k, c in enumerate(row))
        yield ("  " + "  ".join(padded)).rstrip()


def blocks(*parts: Iterable[str]) -> str:
    """Groups of lines as one text, with a blank line between those that are not empty."""
    return "\n\n".join(filter(None, map("\n".join, parts))) + "\n"
