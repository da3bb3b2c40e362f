"""Answers that are files. One that is made on the disk is deleted once it has been sent."""

import shutil
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

from fastapi.responses import FileResponse, JSONResponse, Response
from starlette.background import BackgroundTask

from nertz_vision.media.files import writing

_PATIENCE_SECONDS = 1

_WriteSlowly = Callable[[Path, Callable[[float], None]], None]
"""Writes a file, and calls its second argument with the share that is done."""


class Jpeg(Response):
    media_type = "image/jpeg"


def gives(*media_types: str) -> dict[str, Any]:
    """The options of a route that answers with a file, for the OpenAPI document."""
    return {"response_class": Response, "responses": {200: {"content": {kind: {} for kind in media_types}}}}


def attachment(name: str, content: bytes | str, media_type: str) -> Response:
    """A file that is made in memory, so that it can be taken from a laptop whose disk is full."""
    return Response(content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})


def download(name: str, write: Callable[[Path], None]) -> FileResponse:
    with writing(Path(name)):
        folder = Path(tempfile.mkdtemp(prefix="nertzcam-"))
        try:
            write(folder / name)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
    return FileResponse(folder / name, filename=name, background=BackgroundTask(shutil.rmtree, folder, True))


class _Export(Future[FileResponse]):
    share = 0.0

    def make(self, name: str, write: _WriteSlowly) -> None:
        try:
            self.set_result(download(name, lambda path: write(path, self._advance)))
        except Exception as error:
            self.set_exception(error)

    def _advance(self, share: float) -> None:
        self.share = share


_exports: dict[str, _Export] = {}


def slow_download(key: str, name: str, write: _WriteSlowly) -> Response:
    """The file, or 202 with the share that is done. Requests with the same `key` are for the same file."""
    if (export := _exports.setdefault(key, fresh := _Export())) is fresh:
        threading.Thread(target=export.make, args=(name, write), name="export", daemon=True).start()
    wait([export], _PATIENCE_SECONDS)
    if export.done() and _exports.pop(key, None) is export:
        return export.result()
    return JSONResponse(export.share, 202)
