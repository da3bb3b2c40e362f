"""A seat's stream, as it shows on the waste. It comes round in the same order until a card is played from it."""

from __future__ import annotations

from bisect import bisect_right

from nertz_engine import DECK
from nertz_vision.tracking import Tracklet

_LEGIBLE = 0.8
_LONGEST_PASS = 13  # In turns.
_SHORTEST_PASS = 4


class Stream:
    """The order in which cards came to the top of one seat's waste."""

    def __init__(self) -> None:
        self.times: list[float] = []
        """When each new top card was first seen."""
        self.seen = [0.0] * len(DECK)
        """For each card, the weight of all its tracklets on the waste."""
        self._cards: list[int] = []
        self._came_round: list[bool] = []

    def add(self, tracklet: Tracklet) -> None:
        card = int(tracklet.chances.argmax())
        if tracklet.chances[card] < _LEGIBLE:
            return
        self.seen[card] += tracklet.weight * (1 if tracklet.whole else 0.5)
        if tracklet.whole and card not in self._cards[-2:]:
            for turn in range(max(len(self._cards) - _LONGEST_PASS, 0), len(self._cards) - _SHORTEST_PASS + 1):
                self._came_round[turn] |= self._cards[turn] == card
            self.times.append(tracklet.first)
            self._cards.append(card)
            self._came_round.append(False)

    def kept_order(self, t: float) -> float:
        """1 if the next two top cards after a time were on top again in the following pass, and -1 if neither was.

        Turned three at a time, they would not be if a card had just been played from the waste.
        """
        first = bisect_right(self.times, t)
        known = len(self._cards) - _LONGEST_PASS
        following = enumerate(self._came_round[first : first + 2], first)
        return sum(1 if again else -(turn < known) for turn, again in following) / 2

    def passed(self, t: float) -> float | None:
        """When the whole stream had been gone through since a time, if it has."""
        first = bisect_right(self.times, t)
        for turn in range(first + _SHORTEST_PASS, min(first + _LONGEST_PASS + 1, len(self._cards))):
            if turn == first + _LONGEST_PASS or self._cards[turn] in self._cards[first : turn - 2]:
                return self.times[turn]
        return None
