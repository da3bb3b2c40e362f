"""A phone as the camera. Its page records video, and posts it here a piece at a time."""

import math
import secrets
import threading
import time
from collections import deque
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from types import SimpleNamespace

import av

from nertz_engine import InputError
from nertzcam.live.capture.sources.network_camera import PATIENCE_SECONDS, QUICK_START, decode
from nertzcam.live.capture.sources.source import CameraError, CameraSource, Item

MOST_WAITING_BYTES = 64_000_000

_MOST_TAKES = 20
_OPTIONS = {"format_whitelist": "matroska,mov", "protocol_whitelist": "none", **QUICK_START}
_SILENT = "The phone stopped sending; wake it, and keep its page open and near the Wi-Fi."


class DisplacedError(Exception):
    """Another phone has become the camera."""


class BusyError(Exception):
    """The piece should be sent again."""


@dataclass
class _Take:
    """One run of the phone's recorder: how many pieces of it have come, and the bytes that have yet to be read."""

    name: str
    received: int = 0
    waiting: bytearray = field(default_factory=bytearray)


class Phone(CameraSource):
    name = "A phone"
    status = "Waiting for the phone to scan the code."

    def __init__(self) -> None:
        self._sender: str | None = None
        self._takes = deque[_Take]()
        self._heard = -math.inf
        self._changed = threading.Condition()

    def enrol(self) -> str:
        """A token that a phone must send with its video. The phone that was started last is the camera."""
        with self._changed:
            self._sender = secrets.token_hex(8)
            return self._sender

    def receive(self, sender: str, take: str, number: int, piece: bytes) -> None:
        """Piece 0 starts a take. A piece may come twice. After an `InputError`, the phone starts afresh."""
        with self._changed:
            if sender != self._sender:
                raise DisplacedError("Another phone is the camera now.")
            waiting_bytes = sum(len(one.waiting) for one in self._takes)
            if waiting_bytes > MOST_WAITING_BYTES or len(self._takes) > _MOST_TAKES:
                raise BusyError("The laptop is catching up.")
            if number == 0 and not (self._takes and self._takes[-1].name == take):
                self._takes.append(_Take(take))
            if not self._takes or (current := self._takes[-1]).name != take or number > current.received:
                raise InputError("Part of the video was lost on the way; start it again.")
            if number == current.received:
                current.received += 1
                current.waiting += piece
            self._heard = time.monotonic()
            self._changed.notify_all()

    def interruption(self) -> str | None:
        return _SILENT if time.monotonic() > self._heard + PATIENCE_SECONDS else None

    def read(self, stop: threading.Event) -> Generator[Item, None, None]:
        while not self._takes:
            if stop.wait(0.05):
                return
        try:
            reader = SimpleNamespace(read=partial(self._read_take, stop))
            with suppress(av.FFmpegError), av.open(reader, "r", container_options=_OPTIONS) as container:
                yield from decode(container, wander_seconds=math.inf)
        finally:
            with self._changed:
                self._takes.popleft()
        raise CameraError(_SILENT, retry_seconds=0)

    def _read_take(self, stop: threading.Event, size: int) -> bytes:
        """The next bytes of the oldest take. It waits through any break in the Wi-Fi, until another take starts."""
        with self._changed:
            waiting = self._takes[0].waiting
            while not (waiting or len(self._takes) > 1 or stop.is_set()):
                self._changed.wait(0.1)
            data = bytes(waiting[:size])
            del waiting[:size]
            return data
