"""The routes and the pages, put together."""

import mimetypes
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from nertz_engine import InputError
from nertz_engine.errors import quoted
from nertzcam.server.routes import camera, commands, decks, games, history, phone, public, recordings, review, settings
from nertzcam.session import NotFoundError, UnconfirmedError

PAGES = Path(__file__).parents[1] / "pages"

_PRIVATE_ROUTES = commands, games, camera, phone, settings, decks, review, recordings, history


class Problem(BaseModel):
    """One line that names the cause and the remedy."""

    detail: str


_PROBLEMS: dict[int | str, dict[str, Any]] = {"4XX": {"model": Problem, "description": "The request was refused."}}
_TAGS = [
    {"name": "public", "description": "These routes keep their form from one release to the next."},
    {"name": "private", "description": "These routes serve nertzcam's own pages, and may change in any release."},
]


def create_app() -> FastAPI:
    """The app, which must be served behind an `AccessMiddleware`, with a `Context` in `app.state.context`."""
    # The interactive documentation is left out, because its page loads scripts from the internet.
    app = FastAPI(title="nertzcam", version=version("nertzcam"), openapi_tags=_TAGS, docs_url=None, redoc_url=None)
    app.include_router(public.router, prefix="/api/v1", tags=["public"], responses=_PROBLEMS)
    for module in _PRIVATE_ROUTES:
        app.include_router(module.router, prefix="/api/private", tags=["private"], responses=_PROBLEMS)
    app.add_exception_handler(InputError, _explain)
    app.add_exception_handler(RequestValidationError, _explain)

    # The Windows registry often calls scripts plain text, and browsers then refuse to run them.
    for media_type, suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(directory=PAGES))
    app.add_route("/", lambda _: FileResponse(PAGES / "index.html"), include_in_schema=False)
    app.add_route("/camera", lambda _: FileResponse(PAGES / "camera.html"), include_in_schema=False)
    return app


async def _explain(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, UnconfirmedError):
        return JSONResponse({"detail": str(error), "action": error.action}, 409)
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        field = next(step for step in reversed(fault["loc"]) if isinstance(step, str)).replace("_", " ")
        detail = f"{quoted(field)} cannot be used: {fault['msg']}."
        status = 422
    else:
        detail = str(error)
        status = 404 if isinstance(error, NotFoundError) else 400
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status)
