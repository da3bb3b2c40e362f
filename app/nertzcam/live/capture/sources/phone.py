"""A phone as the camera. Its page records video, and posts it here a piece at a time."""

import math
import secrets
import threading
import time
from collections import deque
from collections.abc import Generator
from contextlib import suppress

import av

from nertz_engine import InputError
from nertzcam.live.capture.sources.network_camera import PATIENCE_SECONDS, QUICK_START, decode
from nertzcam.live.capture.sources.source import CameraError, CameraSource, Item, with_loudness

MOST_WAITING_BYTES = 64_000_000

_MOST_RECORDINGS = 20
_OPTIONS = {"format_whitelist": "matroska,mov", "protocol_whitelist": "none", **QUICK_START}
_SILENT = "The phone stopped sending; wake it, and keep its page open and near the Wi-Fi."


class DisplacedError(Exception):
    """Another phone has become the camera."""


class BusyError(Exception):
    """The piece should be sent again."""


class _PhoneRecording:
    """One run of the phone's recorder."""

    def __init__(self, name: str) -> None:
        self.name, self.received, self.is_complete = name, 0, False
        self.waiting = bytearray()


class _Reader:
    """A recording as a file for FFmpeg. A read waits through any break in the Wi-Fi."""

    def __init__(self, recording: _PhoneRecording, changed: threading.Condition, stop: threading.Event) -> None:
        self._recording, self._changed, self._stop = recording, changed, stop

    def read(self, size: int) -> bytes:
        with self._changed:
            while not (self._recording.waiting or self._recording.is_complete or self._stop.is_set()):
                self._changed.wait(0.1)
            data = bytes(self._recording.waiting[:size])
            del self._recording.waiting[:size]
            return data


class Phone(CameraSource):
    name = "A phone"
    status = "Waiting for the phone to scan the code."

    def __init__(self) -> None:
        self._sender: str | None = None
        self._recordings = deque[_PhoneRecording]()
        self._heard = -math.inf
        self._changed = threading.Condition()

    def enrol(self) -> str:
        """A token that a phone must send with its video. The phone that was started last is the camera."""
        with self._changed:
            self._sender = secrets.token_hex(8)
            return self._sender

    def receive(self, sender: str, recording: str, number: int, piece: bytes) -> None:
        """Piece 0 starts a recording. A piece may come twice. After an `InputError`, the phone starts afresh."""
        with self._changed:
            if sender != self._sender:
                raise DisplacedError("Another phone is the camera now.")
            waiting_bytes = sum(len(one.waiting) for one in self._recordings)
            if waiting_bytes > MOST_WAITING_BYTES or len(self._recordings) > _MOST_RECORDINGS:
                raise BusyError("The laptop is catching up.")
            if number == 0 and not (self._recordings and self._recordings[-1].name == recording):
                for earlier in self._recordings:
                    earlier.is_complete = True
                self._recordings.append(_PhoneRecording(recording))
            if not self._recordings or (current := self._recordings[-1]).name != recording or number > current.received:
                raise InputError("Part of the video was lost on the way; start it again.")
            if number == current.received:
                current.received += 1
                current.waiting += piece
            self._heard = time.monotonic()
            self._changed.notify_all()

    def interruption(self) -> str | None:
        return _SILENT if time.monotonic() > self._heard + PATIENCE_SECONDS else None

    def read(self, stop: threading.Event) -> Generator[Item, None, None]:
        while not self._recordings:
            if stop.wait(0.05):
                return
        try:
            reader = _Reader(self._recordings[0], self._changed, stop)
            with suppress(av.FFmpegError), av.open(reader, "r", container_options=_OPTIONS) as container:
                yield from with_loudness(decode(container, wander_seconds=math.inf))
        finally:
            with self._changed:
                self._recordings.popleft()
        raise CameraError(_SILENT, retry_seconds=0)
