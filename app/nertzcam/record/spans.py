"""Which hand a moment of a recording belongs to.

A recording's hands are found in any order, and people may rule on a moment before its hand is found. Until it is, a
blank hand stands for each gap between found hands in which they have done so.
"""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence

from nertz_engine import Hand
from nertzcam.record.changes import HandChange
from nertzcam.record.counts import unknown_count
from nertzcam.record.game import GameRecord, HandRecord, Stage

_AROUND_SECONDS = 45  # A moment this close to a hand's start or end still belongs to it.


class HandSpans:
    """A recording's hands in order of time, including the blank ones."""

    def __init__(self, record: GameRecord) -> None:
        found = sorted(record.hands, key=lambda hand: hand.account.start)
        self._found = {hand.id: hand.span for hand in found}
        self._starts = [hand.account.start for hand in found]
        by_gap: dict[int, dict[int, float]] = {}
        for number, entry in record.standing.items():
            if (t := entry.about) is not None and isinstance(entry.changes[0], HandChange) and self._near(t) is None:
                by_gap.setdefault(bisect_left(self._starts, t), {})[number] = t
        self._blanks = {gap: _blank(record, entries) for gap, entries in by_gap.items()}
        self.hands: Sequence[HandRecord] = sorted((*found, *self._blanks.values()), key=lambda h: h.account.start)

    def hand_at(self, t: float) -> int | None:
        blank = self._blanks.get(bisect_left(self._starts, t))
        return self._near(t) or (blank.id if blank else None)

    def _near(self, t: float) -> int | None:
        distances = ((max(start - t, t - end), hand) for hand, (start, end) in self._found.items())
        apart, nearest = min(distances, default=(math.inf, None))
        return nearest if apart <= _AROUND_SECONDS else None


def _blank(record: GameRecord, entries: Mapping[int, float]) -> HandRecord:
    """A stand-in for a hand that has not been found yet.

    Its identity is the number of the first entry about it, negated so that no found hand has the same.
    """
    account = Hand(counts=tuple(map(unknown_count, range(len(record.places)))), start=min(entries.values()))
    return HandRecord(-min(entries), account, Stage.OVER, record.rules)
