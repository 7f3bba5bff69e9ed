"""Work in the background that tells what it has so far, and stops when it is no longer wanted."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from threading import Event, Thread
from typing import Any

from ca_evac.editor import answers, marks
from ca_evac.editor.floors import floors_of
from ca_evac.editor.originals import READING, has_scale
from ca_evac.engines import Run, Setup
from ca_evac.errors import InputError
from ca_evac.findings import Finding, RefusedError
from ca_evac.jit import on_compiling
from ca_evac.scenario import Scenario
from ca_evac.studies.compare import Comparison, both_models
from ca_evac.studies.ensemble import Result, mapped_runs, stages
from ca_evac.studies.preparation import Inspection, inspect, set_up
from ca_evac.studies.workers import hired


class Job:
    """`view` is what the page is told. It is replaced, never changed, so any thread may read it."""

    def __init__(self, scenario: Scenario, notify: Callable[[], None]) -> None:
        self.scenario, self.notify, self.cancel = scenario, notify, Event()
        self.view: dict[str, Any] = {"busy": True, "status": "Starting", "done": 0, "findings": []}

    def start(self) -> None:
        Thread(target=self._run, daemon=True).start()

    def work(self) -> None:
        raise NotImplementedError

    def tell(self, **news: Any) -> None:
        if self.cancel.is_set():
            raise CancelledError
        if (view := self.view | news) != self.view:
            self.view = view
            self.notify()

    def stages(
        self, setup: Setup, findings: tuple[Finding, ...], early: bool = False
    ) -> Iterator[Result]:
        """The ensemble that `run` gives. With `early`, its first few runs come ahead of it."""

        def count(done: int, total: int) -> None:
            self.tell(done=done, total=total, status=f"{done:,} of {total:,} runs")

        with hired() as workers:
            yield from stages(
                setup, findings, workers, maps=True, early=early, progress=count, stop=self.cancel
            )

    def _run(self) -> None:
        error = None
        try:
            with on_compiling(self._compiling):
                self.work()
        except CancelledError:
            return
        except InputError as refusal:
            error = answers.in_page_words(str(refusal), self.scenario)
        except MemoryError:
            error = "There is not enough memory for this. Ask for fewer people, or check the scale."
        except Exception as fault:
            logging.getLogger(__name__).exception("The editor's work failed.")
            error = (
                f"ca-evac itself failed ({fault!r}). Its terminal says more. Your edits are kept."
            )
        self.view = self.view | {"busy": False, "status": "", "error": error}
        self.notify()

    def _compiling(self) -> None:
        if not self.cancel.is_set() and "Compiling" not in self.view["status"]:
            self.view = self.view | {"status": "Compiling; this happens once"}
            self.notify()


class Answering(Job):
    """Reads the plan, answers from a few runs of the CA, then from all."""

    def __init__(
        self, scenario: Scenario, notify: Callable[[], None], revision: int, previous: Result | None
    ) -> None:
        super().__init__(scenario, notify)
        self.revision, self.previous = revision, previous
        self.inspection: Inspection | None = None
        self.result: Result | None = None
        self.shown: Run | None = None  # in the replay

    def work(self) -> None:
        if not all(map(has_scale, floors_of(self.scenario))):
            return self.tell(needs="scale")
        with READING:
            self.tell(status="Reading the plan")
            inspection = self.inspection = inspect(self.scenario.replace(model="ca"))
        self.tell(floors=marks.of_floors(inspection))
        if not inspection.plan.exits:
            return self.tell(needs="exit", findings=marks.of_findings(inspection, errors=False))
        self.tell(findings=marks.of_findings(inspection))
        if not inspection.runnable:
            return None
        try:
            setup = set_up(inspection)
        except RefusedError:
            return self.tell(needs="people")
        for result in self.stages(setup, inspection.findings, early=True):
            self._present(result)
        if (old := self.previous) and not old.complete and old.setup.people == setup.people:
            [self.previous] = self.stages(old.setup, old.findings)
            self._present(result)

    def _present(self, result: Result) -> None:
        self.result, final, previous = result, result.complete, self.previous
        self.tell(
            answer=answers.answer(result, final),
            previous=previous and answers.figures(previous),
            difference=previous and answers.change(previous, result, final),
        )
        if len(result.runs) < mapped_runs(result.setup):
            return
        # A replay that is being watched gives way only to a run that left someone inside.
        if not self.shown or (self.shown.ending == "empty" and not result.emptied):
            self.shown = result.typical_run
        self.tell(heat=True, replay=f"{self.revision}-{self.shown.number}")


class CrossCheck(Job):
    """What `compare` does, but it can be stopped in the middle of a run."""

    def __init__(self, inspection: Inspection, notify: Callable[[], None]) -> None:
        super().__init__(inspection.scenario, notify)
        self.plan = inspection.plan
        self.comparison: Comparison | None = None

    def work(self) -> None:
        self.comparison = both_models(self.scenario, self._ensemble, self.plan)
        self.tell(verdict=answers.verdict(self.comparison))

    def _ensemble(self, inspection: Inspection) -> Result:
        [result] = self.stages(set_up(inspection), inspection.findings)
        return result
