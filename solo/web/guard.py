"""Who may ask, and how much. Every request passes here before any route sees it."""

import re
import secrets
from collections.abc import Collection

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from solo import game_files, pictures

LOOPBACK = ("localhost", "127.0.0.1")
LARGEST = 64_000
# An editor sends a whole file.
LARGEST_FILE = 1_500_000
# A photograph comes as base64.
LARGEST_PHOTOGRAPH = LARGEST + pictures.LARGEST * 4 // 3
COOKIE = "solo_token"

# Defaults: a route that needs another policy sets its own header.
_HEADERS = {
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; media-src data:; frame-ancestors 'none'; base-uri 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


class Guard:
    """`hosts` are the names that the server answers to. With a `token`, every request needs it."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], token: str | None) -> None:
        self.app, self.hosts, self.token = app, hosts, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        if refusal := self._stranger(request) or _bad_body(request):
            status, text = refusal
            if scope["path"].startswith("/api/"):
                await JSONResponse({"refusal": text}, status)(scope, receive, send)
            else:
                await PlainTextResponse(text, status)(scope, receive, send)
            return

        async def stamp(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if self.token and "token" in request.query_params:
                    keep = "Path=/; Max-Age=31536000; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", f"{COOKIE}={self.token}; {keep}")
            await send(message)

        await self.app(scope, receive, stamp)

    def _stranger(self, request: HTTPConnection) -> tuple[int, str] | None:
        host = request.headers.get("host", "").lower()
        if re.sub(r":\d+$", "", host) not in self.hosts:
            return 403, "Solo does not answer to that name. Open the address that it printed."
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "Another site may not use this game. Open the address that Solo printed."
        if self.token:
            given = (request.query_params.get("token", ""), request.cookies.get(COOKIE, ""))
            if not any(secrets.compare_digest(g.encode(), self.token.encode()) for g in given):
                return 403, "This address lacks the game's token. Scan the code that Solo printed."
        return None


def _bad_body(request: HTTPConnection) -> tuple[int, str] | None:
    headers = request.headers
    length = headers.get("content-length", "0")
    if "transfer-encoding" in headers or not length.isdecimal():
        return 411, "The request does not say how long it is. Send a Content-Length."
    most = LARGEST_FILE if request.scope["path"].startswith("/api/editors/") else LARGEST
    if re.fullmatch(r"/api/games/[^/]+/(photograph|notes)", request.scope["path"]):
        if len(length) > 9 or int(length) > LARGEST_PHOTOGRAPH:
            return 413, pictures.TOO_LARGE
    elif request.scope["path"] == "/api/upload":
        if len(length) > 9 or int(length) > game_files.LARGEST:
            return 413, game_files.TOO_LARGE
    elif len(length) > 9 or int(length) > most:
        return 413, f"The request is over {most} bytes. Send less at a time."
    kind = headers.get("content-type", "").partition(";")[0]
    if request.scope["method"] == "POST" and kind != "application/json":
        return 415, "The request is not JSON. Send it as application/json."
    return None
