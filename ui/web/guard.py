"""The one door to the interface. It is plain ASGI, so that sockets pass through it too.

Browsers send a cookie to every port of a host, and agents start servers on localhost all day, so no cookie is used:

    a page, with a ticket      the control room, which leaves the profile's key in the origin's localStorage
    a page, without            the gate, whose script trades that key for a ticket at POST /ticket
    anything under the prefix  scripts, styles, texts and NiceGUI's socket; only the control room's page names it
"""

import secrets
import time
from pathlib import Path
from urllib.parse import parse_qs

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ui.web.tickets import Tickets, same_secret

GATE = Path(__file__).with_name("gate.html").read_text(encoding="utf-8")

POLICY = (
    "default-src 'none'",
    "script-src 'self' 'unsafe-inline' 'unsafe-eval'",  # NiceGUI renders nothing without both
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self' data:",
    "connect-src 'self' ws://127.0.0.1:*",  # the core's terminal port is new after each of its restarts
    "worker-src 'self'",
    "frame-ancestors 'none'",
    "base-uri 'none'",
    "form-action 'none'",
)
HEADERS = {
    "content-security-policy": "; ".join(POLICY),
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, *, port: int, key: str, tickets: Tickets) -> None:
        self._app = app
        self._hosts = {name if port == 80 else f"{name}:{port}" for name in ("localhost", "127.0.0.1")}
        self._key = key
        self._tickets = tickets
        # New for each run: a page that outlives the interface keeps offering it to whatever listens on the port.
        self._prefix = secrets.token_hex(16)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        verdict = scope if scope["type"] == "lifespan" else self._judge(scope)
        if not isinstance(verdict, Response):
            await self._app(verdict, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            verdict.headers["cache-control"] = "no-store"
            await verdict(scope, receive, send_with_headers)

    def _judge(self, scope: Scope) -> Scope | Response:
        """The request as the app should see it, or the guard's own answer."""
        headers = Headers(scope=scope)
        host, origin = headers.get("host"), headers.get("origin")
        only_reads = scope.get("method") in ("GET", "HEAD")
        if host not in self._hosts:
            return PlainTextResponse("iCode answers only as localhost or 127.0.0.1, at its own port.", 403)
        if origin != f"http://{host}" and (origin is not None or not only_reads):
            return PlainTextResponse("iCode answers only its own pages.", 403)

        root = f"/{self._prefix}"
        first, _, rest = scope["path"].removeprefix("/").partition("/")
        if same_secret(first, self._prefix) and rest.startswith(("_nicegui/", "_nicegui_ws/", "_icode/")):
            return {**scope, "root_path": root}
        if (scope.get("method"), scope["path"]) == ("POST", "/ticket"):
            if same_secret(headers.get("authorization", ""), f"Bearer {self._key}"):
                return PlainTextResponse(self._tickets.issue(time.time()))
        elif scope.get("method") == "GET":
            ticket = parse_qs(scope["query_string"].decode("latin-1")).get("ticket", [""])[0]
            if self._tickets.redeem(ticket, time.time()):
                # The app has one page, so that no other path under the prefix can lead to it.
                state = {"address": scope["path"]}
                return {**scope, "root_path": root, "path": f"{root}/", "query_string": b"", "state": state}
        return HTMLResponse(GATE, 401)
