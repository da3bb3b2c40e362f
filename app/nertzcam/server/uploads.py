"""Files that come as a request's body."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, BinaryIO

from anyio import from_thread
from fastapi import Body, Request
from pydantic import StringConstraints
from starlette.requests import ClientDisconnect

from nertz_engine import InputError
from nertz_vision.media.files import writing

FileName = Annotated[str, StringConstraints(min_length=1, max_length=255, pattern=r"^[^\x00-\x1f]+$")]
FileBody = Annotated[bytes, Body(media_type="application/octet-stream")]


@contextmanager
def on_disk(body: bytes, name: str) -> Iterator[Path]:
    """The body as a temporary file. In any refusal, its path is replaced by the `name` that the sender gave."""
    with writing(Path(name)), TemporaryDirectory() as folder:
        (path := Path(folder, "sent")).write_bytes(body)
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None


class ConcatenatedFiles:
    """Reads the files that lie end to end in a request's body, from a route that runs in the thread pool.

    Each goes straight to its place, where a multipart form would make a second copy of many gigabytes.
    """

    def __init__(self, request: Request) -> None:
        self._pieces = request.stream()
        self._unused = b""

    def copy(self, size: int, file: BinaryIO, title: str) -> None:
        """Write the next `size` bytes to `file`. `title` names it in a refusal."""
        while size:
            if not (piece := self._unused or from_thread.run(self._next_piece)):
                raise InputError(f"{title} was not sent whole; send it again.")
            self._unused = piece[size:]
            size -= file.write(piece[:size])

    async def _next_piece(self) -> bytes:
        """Empty if the body has ended, the sender has gone, or the server is stopping."""
        try:
            return await anext(self._pieces)
        except (StopAsyncIteration, ClientDisconnect, asyncio.CancelledError):
            return b""
