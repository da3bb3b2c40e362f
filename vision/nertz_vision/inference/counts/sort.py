"""What people show as they count their Nertz piles and deal the lake out to its owners.

Only faces are read. Backs that are dealt onto a heap cannot be counted to within a card.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from nertz_engine import Pile
from nertz_vision.inference.call.choice import RUN_ON_SECONDS
from nertz_vision.inference.costs import Features
from nertz_vision.inference.counts.placements import Origin, Placement
from nertz_vision.inference.layout.table import TableLayout
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import tops

_LEGIBLE = 0.8
_LEAST_CARDS = 3
_MOSTLY = 0.6
_NEARLY_ALL = 0.85
_COUNTING_SECONDS = 8.0
_LONGEST_SORT_SECONDS = 180.0


class SortEvidence:
    """For each seat, the cards that were dealt onto its heap, and those that were counted out of its Nertz pile."""

    def __init__(self, layout: TableLayout, placements: Sequence[Placement], call_t: float, gathered: float) -> None:
        lake = [one for one in placements if one.at is None] if gathered < math.inf else []
        known = [{one.placed.card for one in lake if one.plain_owner == seat} for seat in range(len(layout.seats))]
        self._heaps: dict[int, set[int]] = defaultdict(set)
        for heap in _heaps(layout, gathered) if lake else ():
            # A heap may lie anywhere, so it is known by its cards.
            (second, _), (most, seat) = sorted((len(heap & cards), n) for n, cards in enumerate(known))[-2:]
            if most > second and most >= _MOSTLY * len(heap):
                self._heaps[seat] |= heap
        self._is_complete = sum(map(len, self._heaps.values())) >= _NEARLY_ALL * len(lake)
        after = Span(call_t + 2 * RUN_ON_SECONDS, min(gathered + _COUNTING_SECONDS, call_t + _LONGEST_SORT_SECONDS))
        self._counted = [
            _cards([one for one in seat.nertz.during(after) if one.first > after.earliest] if seat.nertz else [])
            for seat in layout.seats
        ]

    def of(self, origin: Origin, scores: int | None) -> Features:
        """Features for a card having been played in time, and lying in the lake for the seat that `scores` it."""
        card = origin.card
        features = {"counted in its Nertz pile": origin.pile is Pile.NERTZ and card in self._counted[origin.seat]}
        if scores is not None and scores in self._heaps:
            is_there = card in self._heaps[scores]
            features |= {"dealt to its heap": is_there, "not dealt to its heap": self._is_complete and not is_there}
        return features


def _heaps(layout: TableLayout, gathered: float) -> Iterator[set[int]]:
    dealt = {place for seat in layout.seats for place in seat.dealt}
    for place in layout.places:
        new = [tracklet for tracklet in place.tracklets if gathered < tracklet.first < gathered + _LONGEST_SORT_SECONDS]
        if place not in dealt and len(heap := _cards(new)) >= _LEAST_CARDS:
            yield heap


def _cards(tracklets: Sequence[Tracklet]) -> set[int]:
    return {int(tracklet.chances.argmax()) for tracklet in tops(tracklets) if tracklet.chance > _LEGIBLE}
