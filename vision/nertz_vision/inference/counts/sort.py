"""What people show as they count their Nertz piles and deal the lake out to its owners.

Only faces are read. Backs that are dealt onto a heap cannot be counted to within a card.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from nertz_engine import Pile
from nertz_vision.inference.call.choice import RUN_ON_SECONDS
from nertz_vision.inference.costs import COSTS, Features, clamp
from nertz_vision.inference.counts.claims import Claim, Contest
from nertz_vision.inference.layout.table import TableLayout
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import tops

_LEGIBLE = 0.8
_LEAST_CARDS = 3
_MOSTLY = 0.7
_NEARLY_ALL = 0.85
_COUNTING_SECONDS = 8.0
_LONGEST_SORT_SECONDS = 180.0


class SortEvidence:
    """For each seat, the cards that were dealt onto its heap, and those that were counted out of its Nertz pile."""

    def __init__(self, layout: TableLayout, contests: Sequence[Contest], call_t: float, gathered: float) -> None:
        believed: list[set[int]] = [set() for _ in layout.seats]
        lake = [contest for contest in contests if contest.at is None and contest.claims]
        for contest in lake:
            believed[contest.claims[0].seat].add(contest.placed.card)
        self._heaps: dict[int, set[int]] = defaultdict(set)
        for heap in _heaps(layout, gathered) if gathered < math.inf else ():
            # A heap may lie anywhere, so it is known by its cards.
            (second, _), (most, seat) = sorted((len(heap & cards), n) for n, cards in enumerate(believed))[-2:]
            if most > second and most >= _MOSTLY * len(heap):
                self._heaps[seat] |= heap
        self._is_complete = sum(map(len, self._heaps.values())) >= _NEARLY_ALL * len(lake)
        after = Span(call_t + RUN_ON_SECONDS, min(gathered + _COUNTING_SECONDS, call_t + _LONGEST_SORT_SECONDS))
        counted = (_cards(seat.nertz.during(after) if seat.nertz else ()) for seat in layout.seats)
        self._counted = {seat: cards for seat, cards in enumerate(counted) if len(cards) > 1}

    def weigh(self, contests: list[Contest]) -> list[Contest]:
        if not (self._heaps or self._counted):
            return contests
        return [
            contest._replace(claims=sorted((self._weigh(contest, one) for one in contest.claims), key=lambda c: c.cost))
            for contest in contests
        ]

    def of_lake(self, seat: int, cards: set[int]) -> Features:
        """How the seat's heap bears out the cards that it is taken to have played."""
        if seat not in self._heaps:
            return {}
        more = len(self._heaps[seat]) - len(cards)
        return _compared(more) if self._is_complete or more > 0 else {}

    def of_nertz(self, seat: int, left: int) -> Features:
        return _compared(len(self._counted[seat]) - left) if seat in self._counted else {}

    def _weigh(self, contest: Contest, claim: Claim) -> Claim:
        card, features = contest.placed.card, dict[str, float]()
        if contest.at is None and claim.seat in self._heaps:
            is_there = card in self._heaps[claim.seat]
            features = {"dealt to its heap": is_there, "not dealt to its heap": self._is_complete and not is_there}
        if claim.source.pile is Pile.NERTZ:
            features["counted in its Nertz pile"] = card in self._counted.get(claim.seat, ())
        return claim._replace(cost=claim.cost + COSTS["source"].of(features), features=(*claim.features, features))


def disagrees(signs: Features) -> bool:
    return bool(signs.get("the sort shows more") or signs.get("the sort shows one fewer"))


def _compared(more: int) -> Features:
    """Features for the sort showing `more` cards than expected. Far fewer says little, as quick cards go unread."""
    return {"the sort agrees": not more, "the sort shows more": clamp(more, 2), "the sort shows one fewer": more == -1}


def _heaps(layout: TableLayout, gathered: float) -> Iterator[set[int]]:
    dealt = {place for seat in layout.seats for place in seat.dealt}
    for place in layout.places:
        new = [tracklet for tracklet in place.tracklets if gathered < tracklet.first < gathered + _LONGEST_SORT_SECONDS]
        if place not in dealt and len(heap := _cards(new)) >= _LEAST_CARDS:
            yield heap


def _cards(tracklets: Sequence[Tracklet]) -> set[int]:
    return {int(tracklet.chances.argmax()) for tracklet in tops(tracklets) if tracklet.chance > _LEGIBLE}
