"""Keep what was seen of each hand beside its video, so that the hand can be refereed again without the pictures."""

from collections import deque
from dataclasses import replace
from pathlib import Path

from nertz_vision.sightings import Framing, Sighting
from nertz_vision.sightings_file import SightingsWriter

_LEAD_SECONDS = 30  # A video starts once the rows are down, and the referee needs to have seen them dealt.
_FLUSH_SECONDS = 0.5  # A bundle may be saved while the hand is still being filmed.


class SightingLog:
    def __init__(self) -> None:
        self._recent = deque[Sighting]()
        self._framing: Framing | None = None
        """The framing that held before the recent sightings."""
        self._writer: SightingsWriter | None = None
        self._flushed = 0.0

    def open(self, path: Path) -> None:
        self._writer = SightingsWriter(path)
        if self._framing:
            self._writer.write(replace(self._framing, fresh=True, correction=None))
        for sighting in self._recent:
            self._writer.write(sighting)

    def add(self, sightings: list[Sighting]) -> None:
        for sighting in sightings:
            self._recent.append(sighting)
            if self._writer:
                self._writer.write(sighting)
                if sighting.t > self._flushed + _FLUSH_SECONDS:
                    self._flushed = sighting.t
                    self._writer.flush()
            while self._recent[0].t < sighting.t - _LEAD_SECONDS:
                if isinstance(old := self._recent.popleft(), Framing):
                    self._framing = old

    def close(self) -> None:
        if self._writer:
            self._writer.close()
        self._writer = None
