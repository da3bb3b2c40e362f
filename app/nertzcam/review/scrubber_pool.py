"""Keep a few video files open where people last looked, so that the next frame costs little."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from nertz_vision.media import Scrubber

_MOST_OPEN = 4


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    scrubber: Scrubber | None = None
    size: int = 0
    retired: bool = False

    def empty(self) -> None:
        if self.scrubber:
            self.scrubber.close()
        self.scrubber = None


class ScrubberPool:
    """A few open `Scrubber`s, of which the least recently used is closed to make room."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._slots: OrderedDict[tuple[Path, str], _Slot] = OrderedDict()

    @contextmanager
    def scrubber(self, path: Path, viewer: str) -> Iterator[Scrubber]:
        """Borrow a file's scrubber. Each viewer has one, or two at different moments would keep it seeking."""
        with self._lock:
            slot = self._slots[path, viewer] = self._slots.pop((path, viewer), _Slot())
        self._keep(_MOST_OPEN)
        with slot.lock:
            size = size_of(path)
            if not slot.scrubber or size != slot.size:  # A hand that is being filmed grows.
                slot.empty()
                slot.scrubber, slot.size = Scrubber(path), size
            try:
                yield slot.scrubber
            finally:
                if slot.retired:
                    slot.empty()

    def close(self) -> None:
        """Close every file, which Windows needs before one can be deleted. The pool can still be used afterwards."""
        self._keep(0)

    def _keep(self, most: int) -> None:
        with self._lock:
            stale = [self._slots.popitem(last=False)[1] for _ in range(len(self._slots) - most)]
        for slot in stale:
            with slot.lock:
                slot.retired = True
                slot.empty()


def size_of(path: Path) -> int:
    """A file's size in bytes, or 0 if it has gone."""
    try:
        return path.stat().st_size
    except OSError:
        return 0
