"""All that the editor knows. The page keeps nothing, so a reload loses nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Condition, RLock
from typing import Any, get_args

from ca_evac.editor import marks
from ca_evac.editor.answers import in_page_words
from ca_evac.editor.document import Document
from ca_evac.editor.edits import CrowdKey, Request, Setting, ShapeEdit
from ca_evac.editor.floors import floors_of
from ca_evac.editor.jobs import Answering, CrossCheck
from ca_evac.errors import InputError
from ca_evac.scenario import Floor

_LONGEST_WAIT_S = 20


class Session:
    def __init__(self) -> None:
        self.lock = RLock()  # may be held while a job is waited for, so jobs never take it
        self.changed = Condition()
        self.version = 0  # counts all news
        self.revision = 0  # counts changes of the scenario
        self.opened = 0
        self.document: Document | None = None
        self.answering: Answering | None = None
        self.check: CrossCheck | None = None
        self.closed = False

    def open(self, document: Document) -> None:
        with self._changing():
            self._stop()
            self.document, self.answering = document, None
            self.opened += 1
            self._answer(document)

    def edit(self, edit: Setting | ShapeEdit) -> None:
        self._revise(edit, lambda document: document.change(edit.apply(document.scenario)))

    def step(self, request: Request, steps: int) -> None:
        self._revise(request, lambda document: document.step(steps))

    def save(self, name: str) -> str:
        with self._changing():
            return self._open_document().save(name)

    def cross_check(self) -> None:
        with self._changing():
            if not (self.answering and self.answering.result and self.answering.inspection):
                raise InputError("There is no answer to check yet.")
            self.cancel_check()
            self.check = CrossCheck(self.answering.inspection, self._notify)
            self.check.start()

    def cancel_check(self) -> None:
        with self._changing():
            if self.check:
                self.check.cancel.set()
            self.check = None

    def close(self) -> None:
        with self._changing():
            self._stop()
            self.closed = True

    def floor(self, number: int) -> Floor:
        floors = floors_of(self._open_document().scenario)
        if number >= len(floors):
            raise InputError(f"There is no floor {number + 1}. Reload the page.")
        return floors[number]

    def state(self, after: int = -1) -> dict[str, Any]:
        """Waits a while for a version other than `after`."""
        with self.changed:
            self.changed.wait_for(lambda: self.version != after or self.closed, _LONGEST_WAIT_S)
            version = self.version
        with self.lock:
            state = {"version": version, "revision": self.revision, "document": None}
            if not (self.document and self.answering):
                return state
            work = self.answering.view | {"check": self.check and self.check.view}
            if work["check"] and "verdict" in work["check"]:
                work["replay"] = f"{self.revision}-both"
            return state | {"document": self._described(self.document), "work": work}

    def _described(self, document: Document) -> dict[str, Any]:
        scenario = document.scenario
        return {
            "number": self.opened,
            "title": scenario.title,
            "unsaved": document.unsaved,
            "canUndo": document.position > 0,
            "canRedo": document.position < len(document.history) - 1,
            "folder": str(document.folder),
            "saveAs": document.name,
            "settings": scenario.model_dump(mode="json", include=set(get_args(CrowdKey))),
            "floors": [marks.of_floor(*named) for named in scenario.storeys.items()],
        }

    def _open_document(self) -> Document:
        if not self.document:
            raise InputError("No plan is open. Drop in a picture first.")
        return self.document

    def _revise(self, request: Request, revise: Callable[[Document], None]) -> None:
        with self._changing():
            document = self._open_document()
            if request.revision != self.revision:
                raise InputError("The plan was changed in another window meanwhile. Try again.")
            self.floor(request.floor)
            before = document.scenario
            try:
                revise(document)
            except InputError as refusal:
                raise InputError(in_page_words(str(refusal), before)) from None
            if document.scenario is not before:
                self._answer(document)

    def _answer(self, document: Document) -> None:
        self._stop()
        previous = (self.answering.result or self.answering.previous) if self.answering else None
        self.revision += 1
        self.answering = Answering(document.scenario, self._notify, self.revision, previous)
        self.answering.start()

    def _stop(self) -> None:
        self.cancel_check()
        if self.answering:
            self.answering.cancel.set()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.lock:
            yield
            self._notify()

    def _notify(self) -> None:
        with self.changed:
            self.version += 1
            self.changed.notify_all()
