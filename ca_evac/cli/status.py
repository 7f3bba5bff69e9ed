"""What a command shows on standard error while it works."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache

from ca_evac.jit import cache_folder, on_compiling
from ca_evac.store.folder import unwritable

Show = Callable[[int, int], None]  # called with the runs done and the runs in all


@contextmanager
def working() -> Iterator[Show]:
    """A progress bar, if there is a terminal to show it."""

    @cache
    def compiling() -> None:
        again = "This happens once."
        if closed := unwritable(cache_folder() / "kernels"):
            again = (
                f"This happens on every start, since {closed} cannot be written to. Set "
                "CA_EVAC_CACHE to a folder that can."
            )
        print("Compiling for this computer.", again, file=sys.stderr)

    bar = _bar() if sys.stderr.isatty() else nullcontext(lambda done, total: None)
    with bar as show, on_compiling(compiling):
        yield show


@contextmanager
def _bar() -> Iterator[Show]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TimeRemainingColumn

    columns = (SpinnerColumn(), "{task.description}", BarColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading the plan", total=None)

        def show(done: int, total: int) -> None:
            text = f"Run {done:,} of {total:,}" if done < total else "Working out the results"
            bar.update(task, description=text, completed=min(done, 0.99 * total), total=total)

        yield show
