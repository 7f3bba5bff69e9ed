"""The addresses that the page calls."""

import re
import tempfile
from concurrent.futures import CancelledError
from pathlib import Path
from threading import Lock
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import quote

from fastapi import APIRouter, Body, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from ca_evac.editor import edits, marks
from ca_evac.editor.answers import in_page_words
from ca_evac.editor.document import Document
from ca_evac.editor.originals import original
from ca_evac.editor.session import Session
from ca_evac.errors import InputError
from ca_evac.output import wording
from ca_evac.output.pages import write_comparison_report, write_run_report
from ca_evac.output.replay.encoding import encode
from ca_evac.output.replay.page import side_by_side
from ca_evac.output.replay.recording import record
from ca_evac.scenario import Scenario, examples, load

T = TypeVar("T")
Json = dict[str, Any]
FloorNumber = Annotated[int, Query(ge=0)]
Name = Annotated[str, Body(embed=True, max_length=200)]

api = APIRouter(prefix="/api")
_DRAWING = Lock()  # matplotlib allows one thread at a time


class NotReadyError(InputError):
    """The page asked for a result that an edit has overtaken."""

    def __init__(self) -> None:
        super().__init__("That is not worked out yet. Wait for the answer, then try again.")


def _session(request: Request) -> Session:
    return request.app.state.session


Current = Annotated[Session, Depends(_session)]


@api.get("/state")
def state(session: Current, after: int = -1) -> Json:
    return session.state(after)


@api.get("/examples")
def bundled_maps() -> list[Json]:
    maps = {name: load(path) for name, path in examples().items()}
    return [
        {
            "name": name,
            "title": each.title,
            "size": wording.people(each.people) if each.people else "",
        }
        for name, each in maps.items()
    ]


@api.get("/examples/{name}")
def bundled_picture(name: str) -> Response:
    return Response(original(load(_bundled(name))).png, media_type="image/png")


@api.post("/example")
def open_bundled(session: Current, name: Name) -> Json:
    session.open(Document(load(_bundled(name)), _bundled(name)))
    return session.state()


@api.put("/picture")
async def upload(request: Request, session: Current, name: str) -> Json:
    if name.lower().endswith(".toml"):
        raise InputError(f"{name} names its pictures by their paths. Open it with `ca-evac edit`.")
    safe = re.sub(r"[^\w .()+-]", "_", name.replace("\\", "/").rpartition("/")[2])[-60:]
    path = Path(tempfile.mkdtemp(dir=request.app.state.uploads), safe.lstrip(". ") or "plan")
    path.write_bytes(await request.body())
    scenario = Scenario(picture=path)
    try:
        await run_in_threadpool(lambda: session.open(Document(scenario, uploaded=True)))
    except InputError as refusal:
        path.unlink()
        raise InputError(in_page_words(str(refusal), scenario)) from None
    return await run_in_threadpool(session.state)


@api.get("/picture")
def picture(session: Current, floor: FloorNumber = 0) -> Response:
    return Response(original(session.floor(floor)).png, media_type="image/png")


@api.post("/setting")
def change_setting(session: Current, edit: edits.Setting) -> Json:
    session.edit(edit)
    return session.state()


@api.post("/shape")
def change_shape(session: Current, edit: edits.ShapeEdit) -> Json:
    session.edit(edit)
    return session.state()


@api.post("/undo")
def undo(session: Current, request: edits.Request) -> Json:
    session.step(request, -1)
    return session.state()


@api.post("/redo")
def redo(session: Current, request: edits.Request) -> Json:
    session.step(request, 1)
    return session.state()


@api.post("/check")
def cross_check(session: Current) -> Json:
    session.cross_check()
    return session.state()


@api.post("/check/cancel")
def cancel_check(session: Current) -> Json:
    session.cancel_check()
    return session.state()


@api.post("/save")
def save(session: Current, name: Name) -> Json:
    return {"command": session.save(name)}


@api.get("/layer/{kind}")
def layer(session: Current, kind: Literal["reading", "heat"], floor: FloorNumber = 0) -> Json:
    session.floor(floor)
    job = _ready(session.answering)
    if kind == "heat":
        return marks.heat_layer(_ready(job.result), floor)
    return marks.reading_layer(_ready(job.inspection).plan, floor)


@api.get("/replay")
def replay(session: Current) -> Json:
    job, check = _ready(session.answering), session.check
    try:
        if check and check.comparison:
            return side_by_side(wording.by_model(check.comparison), job.cancel)
        setup = _ready(job.result).setup
        return encode(setup.plan, {"": record(setup, _ready(job.shown), cancel=job.cancel)})
    except CancelledError:
        raise NotReadyError from None


@api.get("/report")
def report(session: Current, compared: bool = False) -> Response:
    job = _ready(session.answering)
    with _DRAWING, tempfile.TemporaryDirectory() as folder:
        if compared:
            write_comparison_report(Path(folder), _ready(_ready(session.check).comparison))
        else:
            write_run_report(Path(folder), _ready(None if job.view["busy"] else job.result))
        page = Path(folder, "report.html").read_bytes()
    name = (
        f"{Path(_ready(session.document).name).stem}-{'comparison' if compared else 'report'}.html"
    )
    disposition = f"attachment; filename*=utf-8''{quote(name)}"
    return Response(page, headers={"Content-Disposition": disposition}, media_type="text/html")


def _bundled(name: str) -> Path:
    if name not in examples():
        raise InputError(f"No map is called {name!r}. The maps are: {', '.join(examples())}.")
    return examples()[name]


def _ready(value: T | None) -> T:
    if value is None:
        raise NotReadyError
    return value
