"""What the camera has given, and the referee has yet to watch."""

import math
import threading
from collections import deque
from pathlib import Path
from typing import NamedTuple

from nertz_vision.media import Frame, Loudness
from nertz_vision.media.packing import PackedFrame
from nertz_vision.media.sound import WINDOW_SECONDS
from nertz_vision.watcher.watcher import SAMPLE_SECONDS
from nertzcam.live.capture.sources.source import Item, Packet
from nertzcam.live.capture.spool import Spool

MOST_SECONDS = 600

_FULL_HD = 1920 * 1080
_BYTES_IN_MEMORY = 40_000_000
_UNCOMPRESSED_BYTES = 1_000_000_000  # Compressing takes time, which is what a laptop that is behind does not have.
_SKIP_SECONDS = 2.0  # The referee allows for a gap, but would not notice that a frame was missing here and there.


class _Entry(NamedTuple):
    t: float
    is_packet: bool
    item: Frame | Packet | None
    """None if it is in the spool."""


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
        self._can_wait, self._spool = can_wait, Spool[PackedFrame | Packet](folder)
        self._video = deque[_Entry]()
        self._sounds = deque[Loudness](maxlen=round(MOST_SECONDS / WINDOW_SECONDS))
        self._bytes, self._awaits_keyframe = 0, False
        self._changed = threading.Condition()
        self._closed = False

    def put(self, item: Item) -> None:
        if isinstance(item, Frame):
            if item.t >= max(self.newest + SAMPLE_SECONDS, self.skipped_until) and not self._keep(item):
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
            if item := self._video.popleft().item:
                self._bytes -= _room_for(item)
                self._changed.notify_all()
                return item
            spooled = self._spool.get()
        return spooled.unpacked() if isinstance(spooled, PackedFrame) else spooled

    def close(self, discard: bool = False) -> None:
        with self._changed:
            self._closed = True
            if discard:
                self._video.clear()
                self._sounds.clear()
                self._spool.clear()
            self._changed.notify_all()

    def _keep(self, item: Frame | Packet) -> bool:
        """False if the referee is too far behind, or there is no room, on the disk either."""
        entry = _Entry(item.t, isinstance(item, Packet), item)
        with self._changed:
            if self._can_wait:
                self._changed.wait_for(lambda: self._closed or self._bytes < _BYTES_IN_MEMORY)
            elif not entry.is_packet and self._video and item.t > self._video[0].t + MOST_SECONDS:
                return False
            if self._closed:
                return True
            if self._bytes < _BYTES_IN_MEMORY:
                self._bytes += _room_for(item)
                self._append(entry)
                return True
        try:
            compress = self._spool.bytes_used > _UNCOMPRESSED_BYTES or self._spool.room < _UNCOMPRESSED_BYTES
            packed = PackedFrame.of(item, compress) if isinstance(item, Frame) else item
            with self._changed:
                if not self._closed:
                    self._spool.put(packed)
                    self._append(entry._replace(item=None))
        except OSError:
            return False
        return True

    def _append(self, entry: _Entry) -> None:
        self._video.append(entry)
        if not entry.is_packet:
            self.newest = entry.t
        self._changed.notify_all()


def _room_for(item: Frame | Packet) -> int:
    if isinstance(item, Packet):
        return len(item.data)
    pixels = max(math.prod(item.size), _FULL_HD)
    return pixels * 3 // 2 if item.decoded else pixels * 3
