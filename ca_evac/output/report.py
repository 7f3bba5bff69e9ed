"""report.html: a template, its values and its figures, as one file that opens offline."""

import base64
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.figure import Figure

from ca_evac.output.figures.style import to_png


def write_report(
    folder: Path, template: str, values: Mapping[str, Any], figures: Mapping[str, Figure]
) -> None:
    """Write report.html, and each figure as NAME.png beside it.

    `template` is a path below `ca_evac/output`. It extends "templates/base.html", which needs
    the value `title` and has the blocks `kind`, `content` and `scripts`. It shows a figure with
    `{{ figure("NAME", "Caption") }}`, and a number or None with `{{ x | rounded(1, "s") }}`.
    """
    sources = {}
    for name, figure in figures.items():
        (folder / f"{name}.png").write_bytes(png := to_png(figure))
        sources[name] = "data:image/png;base64," + base64.b64encode(png).decode()
    page = templates().get_template(template)
    text = page.render(**values, figures=sources, version=version("ca-evac"))
    (folder / "report.html").write_text(text, "utf-8", "replace")


@cache
def templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("ca_evac", "output"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["rounded"] = _rounded
    return templates


def _rounded(value: float | None, decimals: int = 1, unit: str = "") -> str:
    return "\N{EN DASH}" if value is None else f"{value:,.{decimals}f} {unit}".rstrip()
