"""What the camera has given, and the referee has yet to watch."""

import math
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from nertz_vision.media import Frame, Loudness
from nertz_vision.media.packing import pack
from nertz_vision.watcher.watcher import SAMPLE_SECONDS
from nertzcam.live.capture.sources.source import Item, Packet, Sound
from nertzcam.live.capture.spool import Spool

MOST_SECONDS = 600

_FULL_HD = 1920 * 1080
_BYTES_IN_MEMORY = 40_000_000
_UNCOMPRESSED_BYTES = 1_000_000_000  # Compressing takes time, which is what a laptop that is behind does not have.
_MOST_SOUNDS = 100 * MOST_SECONDS
_SKIP_SECONDS = 2.0  # The referee allows for a gap, but would not notice that a frame was missing here and there.


class _Entry(NamedTuple):
    t: float
    is_packet: bool
    item: Frame | Packet | Callable[[bytes], Frame | Packet]
    """If it is in the spool, this makes it again."""


class Backlog:
    """Keeps the sound, the packets, and the frames that the watcher would look at. Video overflows to the disk.

    One thread at a time puts each kind of item, and one gets.
    """

    def __init__(self, folder: Path, can_wait: bool = False) -> None:
        """If `can_wait`, `put` waits for room in memory instead."""
        self.newest = -math.inf
        """The time of the last frame that was kept."""
        self.skipped_until = -math.inf
        """The end of the last gap that had to be left, for want of room on the disk too."""
        self._can_wait, self._spool = can_wait, Spool(folder)
        self._video = deque[_Entry]()
        self._sounds = deque[Sound | Loudness](maxlen=_MOST_SOUNDS)
        self._bytes, self._awaits_keyframe = 0, False
        self._changed = threading.Condition()
        self._closed = False

    def put(self, item: Item) -> None:
        if isinstance(item, Frame):
            is_watched = item.t >= max(self.newest + SAMPLE_SECONDS, self.skipped_until)
            if is_watched and (self._spans_too_long(item.t) or not self._keep(item)):
                self.skipped_until = item.t + _SKIP_SECONDS
        elif isinstance(item, Packet):
            if item.is_key or not self._awaits_keyframe:  # Those that follow a lost packet cannot be decoded.
                self._awaits_keyframe = not self._keep(item)
        else:
            with self._changed:
                self._sounds.append(item)
                self._changed.notify_all()

    def get(self) -> Item | None:
        """The earliest item, or None once it is closed and empty."""
        with self._changed:
            self._changed.wait_for(lambda: self._video or self._sounds or self._closed)
            first = self._video[0] if self._video else None
            if self._sounds and not (first and (first.is_packet or first.t <= self._sounds[0].t)):
                return self._sounds.popleft()
            if not first:
                return None
            if isinstance(item := self._video.popleft().item, Frame | Packet):
                self._bytes -= _room_for(item)
                self._changed.notify_all()
                return item
            data = self._spool.get()
        return item(data)

    def close(self, discard: bool = False) -> None:
        with self._changed:
            self._closed = True
            if discard:
                self._video.clear()
                self._sounds.clear()
                self._spool.clear()
            self._changed.notify_all()

    def _spans_too_long(self, t: float) -> bool:
        with self._changed:
            return not self._can_wait and bool(self._video) and t > self._video[0].t + MOST_SECONDS

    def _keep(self, item: Frame | Packet) -> bool:
        """False if there is no room, on the disk either."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or not self._can_wait or self._bytes < _BYTES_IN_MEMORY)
            if self._closed:
                return True
            if self._bytes < _BYTES_IN_MEMORY:
                self._bytes += _room_for(item)
                self._append(_Entry(item.t, isinstance(item, Packet), item))
                return True
        try:
            data, unpack = pack(item, self._must_compress()) if isinstance(item, Frame) else _pack(item)
            with self._changed:
                if not self._closed:
                    self._spool.put(data)
                    self._append(_Entry(item.t, isinstance(item, Packet), unpack))
        except OSError:
            return False
        return True

    def _must_compress(self) -> bool:
        with self._changed:
            return self._spool.bytes_used > _UNCOMPRESSED_BYTES or self._spool.room < _UNCOMPRESSED_BYTES

    def _append(self, entry: _Entry) -> None:
        self._video.append(entry)
        if not entry.is_packet:
            self.newest = entry.t
        self._changed.notify_all()


def _pack(packet: Packet) -> tuple[bytes, Callable[[bytes], Packet]]:
    empty = replace(packet, data=b"")
    return packet.data, lambda data: replace(empty, data=data)


def _room_for(item: Frame | Packet) -> int:
    if isinstance(item, Packet):
        return len(item.data)
    pixels = max(math.prod(item.size), _FULL_HD)
    return pixels * 3 // 2 if item.decoded else pixels * 3
