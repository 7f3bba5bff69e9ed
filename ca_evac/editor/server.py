"""The editor's server, on loopback and on a thread of its own."""

import secrets
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from ca_evac.editor.guard import Guard
from ca_evac.editor.routes import NotReadyError, api
from ca_evac.editor.session import Session
from ca_evac.errors import InputError
from ca_evac.output.replay import PLAYER

_PAGE = Path(__file__).parent / "page"


@contextmanager
def serving(session: Session, port: int = 0) -> Iterator[str]:
    """Yields the page's address, token included. Port 0 is any free one."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used ({error.strerror}). Give another --port, or none."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
    with listener, tempfile.TemporaryDirectory(prefix="ca-evac-") as uploads:
        app = Guard(_app(session, token, Path(uploads)), token, port)
        options = uvicorn.Config(app, ws="none", lifespan="off", log_config=None, access_log=False)
        server = uvicorn.Server(options)
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{port}/?token={token}"
        finally:
            server.should_exit = True
            session.close()
            thread.join(timeout=2)


def _app(session: Session, token: str, uploads: Path) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.session, app.state.uploads = session, uploads
    app.include_router(api, prefix=f"/{token}")
    app.mount(f"/{token}/page", StaticFiles(directory=_PAGE))
    app.mount(f"/{token}/player", StaticFiles(directory=PLAYER))

    @app.get("/")
    def page() -> HTMLResponse:
        return HTMLResponse((_PAGE / "index.html").read_text("utf-8").replace("TOKEN", token))

    @app.exception_handler(InputError)
    def refuse(_: Request, error: InputError) -> JSONResponse:
        return JSONResponse({"error": str(error)}, 409 if isinstance(error, NotReadyError) else 400)

    @app.exception_handler(RequestValidationError)
    def misunderstand(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = (f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors())
        return JSONResponse({"error": " ".join(faults)}, 400)

    return app
