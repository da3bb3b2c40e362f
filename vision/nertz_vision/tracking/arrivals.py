"""The cards that were put down, taken from tracks as they end."""

from bisect import insort
from collections.abc import Iterator
from typing import NamedTuple

from nertz_engine import Card
from nertz_vision.reading.cards import card_name
from nertz_vision.tracking.cards import CardTrack


class Arrival(NamedTuple):
    """A card that was put down or turned up. `chance` is that of its name being right."""

    t: float
    card: Card
    pixel: tuple[int, int]
    chance: float

    @property
    def name(self) -> str:
        return card_name(self.card, self.chance)


class Arrivals:
    """The arrivals of the tracks that have been added, in time order."""

    def __init__(self) -> None:
        self._arrivals: list[Arrival] = []

    def __iter__(self) -> Iterator[Arrival]:
        return iter(self._arrivals)

    def add(self, track: CardTrack) -> None:
        if track.is_arrival:
            landing = track.landing
            insort(self._arrivals, Arrival(landing.first, track.card, landing.pixel, track.chance), key=lambda a: a.t)
