"""Keep a few video files open where people last looked, so that the next frame costs little."""

import threading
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

    def empty(self) -> None:
        if self.scrubber:
            self.scrubber.close()
        self.scrubber = None


class ScrubberPool:
    """A few slots for open `Scrubber`s. A newcomer takes over the one that was used least recently."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._slots: dict[object, _Slot] = {unused: _Slot() for unused in range(_MOST_OPEN)}

    @contextmanager
    def scrubber(self, path: Path, viewer: str | None) -> Iterator[Scrubber]:
        """Borrow a file's scrubber. Each viewer has one, or two at different moments would keep it seeking.

        Stills have no viewer. They share a scrubber, which keeps no frames to step back to.
        """
        with self._lock:
            taken = (path, viewer) if (path, viewer) in self._slots else next(iter(self._slots))
            slot = self._slots[path, viewer] = self._slots.pop(taken)
        with slot.lock:
            size = size_of(path)  # A hand that is being filmed grows.
            if not slot.scrubber or (slot.scrubber.path, slot.size) != (path, size):
                slot.empty()
                slot.scrubber, slot.size = Scrubber(path, steps_back=viewer is not None), size
            yield slot.scrubber

    def close(self) -> None:
        """Close every file, which Windows needs before one can be deleted. The pool can still be used afterwards."""
        with self._lock:
            for slot in self._slots.values():
                with slot.lock:
                    slot.empty()


def size_of(path: Path) -> int:
    """A file's size in bytes, or 0 if it has gone."""
    try:
        return path.stat().st_size
    except OSError:
        return 0
