"""Access control for one listening port: who may send requests, how many, and how large."""

import html
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from string import Template
from typing import Literal

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from token_bucket import Limiter, MemoryStorage

from nertzcam.store.files import archive

Role = Literal["host", "referee", "guest", "camera"]

MAX_BODY_BYTES = 64_000
_LARGER_BODIES = {
    "/api/private/phone/": 16_000_000,
    "/api/private/decks/photos": 40_000_000,
    "/api/private/history/imports": archive.MAX_BYTES,
    "/api/private/recordings": 50_000_000_000,
}
"""The limits of the paths that take larger bodies, by how each path starts."""

REQUESTS_A_SECOND = 100  # A page polls four times a second.
BURST = 400  # A page loads some sixty files when it opens.

_CAMERA_PATHS = ("/camera", "/static/", "/api/private/phone")
_REFUSAL = Template((Path(__file__).parents[1] / "pages" / "refused.html").read_text(encoding="utf-8"))
_REFUSALS_FILES = ("/static/css/theme.css", "/static/css/base.css", "/static/icon.svg")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@dataclass
class AccessMiddleware:
    """Refuses the requests that a port does not allow, and gives the rest that port's role.

    The role comes from the port alone, so nothing in a request can claim another.
    """

    app: ASGIApp
    role: Role
    hosts: frozenset[str]
    """The values that the Host header may have. Any other is a foreign name that was pointed at this machine."""
    secret: str | None = None
    reached: bool = False
    """Whether any request has arrived, which shows that no firewall is in the way."""
    joined: bool = False
    closing_reason: str | None = None
    """Why the port is about to close. Once this is set, it is the answer to every request."""
    _limiter: Limiter = field(default_factory=lambda: Limiter(REQUESTS_A_SECOND, BURST, MemoryStorage()))
    """A bucket of tokens for each client's address."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        self.reached = True
        scope["role"] = self.role
        request = Request(scope)
        answer = self._check_sender(request) or self._check_secret(request) or self._check_load(request) or self.app
        await answer(scope, receive, send_with_headers)

    def _check_sender(self, request: Request) -> Response | None:
        headers = request.headers
        if not self._limiter.consume(request.client.host if request.client else "unknown"):
            return _refuse(request, 429, "That is too many requests; wait a moment.")
        if (host := headers.get("host", "").lower()) not in self.hosts:
            return _refuse(request, 403, "This is not the address that nertzcam gave; use that one.")
        foreign = headers.get("origin") not in (None, f"{request.scope['scheme']}://{host}")
        # Another site can make a browser fetch a picture with no Origin. A link to a page is let through.
        embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site") and _is_api(request)
        return _refuse(request, 403, "Other sites may not use nertzcam.") if foreign or embedded else None

    def _check_secret(self, request: Request) -> Response | None:
        if not self.secret or request.scope["path"] in _REFUSALS_FILES:
            return None
        if self.closing_reason:
            return _refuse(request, 410, self.closing_reason)
        cookie = f"nertzcam-{self.role}"
        path = request.scope["path"]
        if path == "/join" and _same(request.query_params.get("key", ""), self.secret):
            self.joined = True
            if self.role == "referee":  # The code works once, so one phone alone can rule.
                self.secret = secrets.token_urlsafe(16)
            welcome = RedirectResponse("/camera" if self.role == "camera" else "/", 303)
            welcome.set_cookie(cookie, self.secret, max_age=24 * 3600, httponly=True, secure=self.role == "camera")
            return welcome
        if not _same(request.cookies.get(cookie, ""), self.secret):
            return _refuse(request, 401, "Scan the code on the host's screen to join.")
        if self.role == "camera" and not path.startswith(_CAMERA_PATHS):
            return _refuse(request, 403, "This code is for the camera only; scan the players' code to see scores.")
        return None

    def _check_load(self, request: Request) -> Response | None:
        if "transfer-encoding" in request.headers:
            return _refuse(request, 411, "The request does not say how long it is; send a Content-Length.")
        sizes = (size for start, size in _LARGER_BODIES.items() if request.scope["path"].startswith(start))
        if int(request.headers.get("content-length", 0)) > (most := next(sizes, MAX_BODY_BYTES)):
            return _refuse(request, 413, f"The request is over the limit of {most // 1000:,} kB; send less.")
        return None


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _is_api(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/api/"))


def _refuse(request: Request, status: int, why: str) -> Response:
    if _is_api(request):
        return JSONResponse({"detail": why}, status)
    return HTMLResponse(_REFUSAL.substitute(why=html.escape(why)), status)
