"""`ca-evac verify`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ca_evac.cli.options import AsJson, Jobs, NoReport, Out

_FAILED = 1  # exit status


def verify(
    suites: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SUITE]...", help="rimea, imo, experiments, papers. Default: all."),
    ] = None,
    *,
    case: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this case: rimea-9, 9 or 'hermes*'. Repeatable."),
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="ca|sfm", help="Default: both.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Only the short cases.")] = False,
    list_cases: Annotated[bool, typer.Option("--list", help="Name the cases; run none.")] = False,
    table: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also replace the marked table in this Markdown file."),
    ] = None,
    jobs: Jobs = None,
    out: Out = None,
    no_report: NoReport = False,
    as_json: AsJson = False,
) -> None:
    """Run the standard tests and the experiments with real people."""
    from ca_evac import store
    from ca_evac.cli.status import working
    from ca_evac.output.summary import to_json
    from ca_evac.verification import reporting, running

    names, cases = suites or [], case or []
    chosen = running.select(*names, cases=cases, model=model, quick=quick)
    if list_cases:
        titles = {each.name: each.title for suite in chosen for each in suite.cases}
        text = "".join(f"{name:<26}{title}\n" for name, title in titles.items())
        typer.echo(to_json(titles) if as_json else text, nl=False)
        return
    folder = out or (None if as_json else store.unused_folder("verify"))
    report = bool(folder) and not no_report
    if folder:
        store.guard(folder, reporting.KIND, ["summary.json"] + ["report.html"] * report)
    if table:
        reporting.around_table(table)
    with working() as bar:

        def progress(done: int, total: int, verdict: running.Verdict | None) -> None:
            bar(done, total)
            if verdict:
                text = f"{done:>3}/{total}  {verdict.case.name:<22} {reporting.line(verdict)}"
                print(text, file=sys.stderr, flush=True)

        found = running.verify(
            *names,
            cases=cases,
            model=model,
            quick=quick,
            jobs=jobs,
            pictures=report,
            progress=progress,
        )
        if table:
            reporting.write_table(found, table)
        if folder:
            reporting.save_verification(found, folder, report=report)
    if as_json:
        typer.echo(to_json(reporting.verification_summary(found)), nl=False)
    else:
        typer.echo(reporting.verification_text(found, folder), nl=False)
    if not found.passed:
        raise typer.Exit(_FAILED)
