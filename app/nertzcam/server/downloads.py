"""Files that are made when they are asked for, and deleted once they have been sent."""

import shutil
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path

from fastapi.responses import FileResponse, Response
from starlette.background import BackgroundTask

from nertz_vision.media.files import writing

_PATIENCE_SECONDS = 20  # Safari gives up on a request that is silent for 60 s.

_making: dict[str, Future[FileResponse]] = {}


def download(name: str, write: Callable[[Path], None]) -> FileResponse:
    with writing(Path(name)):
        folder = Path(tempfile.mkdtemp(prefix="nertzcam-"))
        try:
            write(folder / name)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
    return FileResponse(folder / name, filename=name, background=BackgroundTask(shutil.rmtree, folder, True))


def slow_download(key: str, name: str, write: Callable[[Path], None]) -> Response:
    """The file, or 202 if the page is to ask again. Requests with the same `key` are for the same file."""
    fresh = Future[FileResponse]()

    def make() -> None:
        try:
            fresh.set_result(download(name, write))
        except Exception as error:
            fresh.set_exception(error)

    if (file := _making.setdefault(key, fresh)) is fresh:
        threading.Thread(target=make, name="export", daemon=True).start()
    wait([file], _PATIENCE_SECONDS)
    if file.done() and _making.pop(key, None) is file:
        return file.result()
    return Response(status_code=202)
