"""A seat's stream, as it shows on the waste. It comes round in the same order until a card is played from it."""

from bisect import bisect_right

from nertz_engine import DECK, Rules
from nertz_vision.tracking import Span, Tracklet

_LEGIBLE = 0.8
_LONGEST_PASS = 13  # In turns.
_SHORTEST_PASS = 4


class Stream:
    """The order in which cards came to the top of one seat's waste."""

    def __init__(self, rules: Rules) -> None:
        turns = [rules.stream_turn, *(given.stream_turn for given in rules.handicaps)]
        self._shifts = 1 not in turns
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

    def came_round(self, t: float) -> int:
        """How many of the next two top cards after a time were on top again in the following pass.

        Turned several at a time, they would not be if a card had just been played from the waste.
        """
        first = bisect_right(self.times, t)
        return sum(self._came_round[first : first + 2]) if self._shifts else 0

    def passed_over(self, when: Span) -> bool:
        """Whether the top cards before and after a span had also followed each other in the pass before."""
        before, after = bisect_right(self.times, when.earliest) - 1, bisect_right(self.times, when.latest)
        if before < 0 or after >= len(self._cards):
            return False
        run, earlier = self._cards[before : after + 1], range(max(before - _LONGEST_PASS, 0), before - 1)
        return any(self._cards[turn : turn + len(run)] == run for turn in earlier)

    def passed(self, t: float) -> float | None:
        """When the whole stream had been gone through since a time, if it has."""
        first = bisect_right(self.times, t)
        for turn in range(first + _SHORTEST_PASS, min(first + _LONGEST_PASS + 1, len(self._cards))):
            if turn == first + _LONGEST_PASS or self._cards[turn] in self._cards[first : turn - 2]:
                return self.times[turn]
        return None
