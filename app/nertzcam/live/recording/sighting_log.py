"""Keep what was seen of each hand beside its video, so that the hand can be refereed again without the pictures."""

from collections import deque
from dataclasses import replace
from pathlib import Path

from nertz_vision.sightings import Framing, Sighting
from nertz_vision.sightings_file import SightingsWriter

_LEAD_SECONDS = 30  # A video starts once the rows are down, and the referee needs to have seen them dealt.
_FLUSH_SECONDS = 0.5  # A bundle may be saved while the hand is still being filmed.
_MOST_WAITING = 10_000  # Several minutes' worth. They pile up only if the recorder has stopped.


class SightingLog:
    """`add` only notes the sightings, so that a fault in saving them falls on the recorder, which calls the rest."""

    def __init__(self) -> None:
        self._added = deque[Sighting](maxlen=_MOST_WAITING)
        self._recent = deque[Sighting]()
        self._framing: Framing | None = None
        """The framing that held before the recent sightings."""
        self._writer: SightingsWriter | None = None
        self._flushed = 0.0

    def add(self, sightings: list[Sighting]) -> None:
        self._added += sightings

    def open(self, path: Path) -> None:
        self._writer = SightingsWriter(path)
        if self._framing:
            self._writer.write(replace(self._framing, fresh=True, correction=None))
        for sighting in self._recent:
            self._writer.write(sighting)

    def catch_up(self) -> None:
        while self._added:
            self._recent.append(sighting := self._added.popleft())
            if self._writer:
                self._writer.write(sighting)
                if sighting.t > self._flushed + _FLUSH_SECONDS:
                    self._flushed = sighting.t
                    self._writer.flush()
            while self._recent[0].t < sighting.t - _LEAD_SECONDS:
                if isinstance(old := self._recent.popleft(), Framing):
                    self._framing = old

    def close(self) -> None:
        self.catch_up()
        if self._writer:
            self._writer.close()
        self._writer = None
