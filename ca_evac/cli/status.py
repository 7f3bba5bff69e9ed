"""What a command shows on standard error while it works."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TimeRemainingColumn

from ca_evac.jit import on_compiling


@contextmanager
def working() -> Iterator[Callable[[int, int], None]]:
    """A progress bar, to be called with the runs done and the runs in all."""
    console = Console(stderr=True)
    columns = (SpinnerColumn(), "{task.description}", BarColumn(), TimeRemainingColumn())

    @cache
    def compiling() -> None:
        console.print("Compiling for this computer. This happens once.", highlight=False)

    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with bar, on_compiling(compiling):
        task = bar.add_task("Reading the plan", total=None)

        def show(done: int, total: int) -> None:
            text = f"Run {done:,} of {total:,}" if done < total else "Working out the results"
            bar.update(task, description=text, completed=min(done, 0.99 * total), total=total)

        yield show
