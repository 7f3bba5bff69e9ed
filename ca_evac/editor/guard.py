"""Keeps out other users of this computer, and other pages in the user's browser."""

from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_UPLOAD_BYTES = 100_000_000
MOST_EDIT_BYTES = 1_000_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The page is at /?token=TOKEN, and all else below /TOKEN/.

    A cookie would not do: browsers send it to every port of the host.
    """

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self.app, self.token = app, token.encode()
        self.hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self.app
        if refusal := self._refusal(Request(scope)):
            app = JSONResponse({"error": refusal[1]}, refusal[0])
        await app(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        headers, host = request.headers, request.headers.get("host")
        if host not in self.hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "The editor answers only its own page."
        given = request.scope["path"].lstrip("/").partition("/")[0] or request.query_params.get(
            "token", ""
        )
        if not compare_digest(given.encode(errors="replace"), self.token):
            return 403, "Use the whole address that `ca-evac edit` printed, with its token."
        if "transfer-encoding" in headers:
            return 411, "A request must state its length."
        most = MOST_UPLOAD_BYTES if request.method == "PUT" else MOST_EDIT_BYTES
        if int(headers.get("content-length", 0)) > most:
            return (
                413,
                f"The limit is {most // 10**6} MB. Open a larger plan with `ca-evac edit FILE`.",
            )
        return None
