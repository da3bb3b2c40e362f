"""The tops of the lake's piles name every card in it, so the seats' spreads can be checked with no play seen."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from statistics import median

import numpy as np

from nertz_engine import DECK
from nertz_engine.cards import KING
from nertz_models.pose import Vector
from nertz_vision.assignment import assign
from nertz_vision.inference.deck import lake_run
from nertz_vision.inference.spreads.seat_spreads import SeatSpreads
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import Place, tops

_MISREAD = 0.005  # The likelihood of each total that the tops do not give.
_NOT_IN_THE_LAKE = 0.2  # What is left of the odds that a card is there, if the lake has no such card to spare.
_OVERCONFIDENT = 0.5  # A power that flattens a read's chances.


class LakeTops:
    """The lake as its tops showed it at a time. It lacks any finished piles that had been turned down or taken away."""

    def __init__(self, places: Sequence[Place], t: float) -> None:
        showing = [top for place in places for top in _uppermost(tops(place.during(Span(t, t))))]
        self.cards = Counter(card for top in showing for card in _run_to(top))
        self.gathered = median([top.gone for top in showing] or [math.inf])
        """When half of them had gone."""

    def support(self, spreads: Sequence[SeatSpreads]) -> dict[Tracklet, float]:
        """Match the cards laid out to the lake's, one to one. A false find would seldom name one that is left over."""
        if not (laid := [card for own in spreads if own.lake for card in own.lake.cards if card.looks > 1]):
            return {}
        kings = Counter(int(card.chances.argmax()) for card in laid if card.card.rank == KING) - self.cards
        lake = [*self.cards.elements(), *(card for king in kings.elements() for card in lake_run(None, king))]
        reads = np.array([card.chances for card in laid]) ** _OVERCONFIDENT
        odds = (len(DECK) * reads / reads.sum(1, keepdims=True))[:, lake].clip(_NOT_IN_THE_LAKE)
        matched = assign(-np.log(odds), -math.log(_NOT_IN_THE_LAKE))
        return {card: odds[n, matched[n]] if n in matched else _NOT_IN_THE_LAKE for n, card in enumerate(laid)}

    def share_out(self, likelihoods: Sequence[Vector]) -> Iterator[Vector]:
        """The chances of each seat's lake count, given that they add up to the lake and any finished piles."""
        spare = np.arange(len(DECK) * len(likelihoods) + 1) - self.cards.total()
        fits = np.where((spare >= 0) & (spare % KING == 0), 1, _MISREAD)
        for seat, own in enumerate(likelihoods):
            joint = own * np.correlate(fits, reduce(np.convolve, [*likelihoods[:seat], *likelihoods[seat + 1 :]]))
            yield joint / joint.sum()

    def missing_from(self, spreads: Sequence[SeatSpreads]) -> int | None:
        """The one card that no spread shows, if there is just one."""
        missing = self.cards - Counter(card for own in spreads if own.lake for card in own.lake.names)
        return next(iter(missing)) if missing.total() == 1 else None


def _run_to(top: Tracklet) -> Sequence[int]:
    return lake_run(None, int(top.chances.argmax()))


def _uppermost(whole: Sequence[Tracklet]) -> list[Tracklet]:
    """In an untidy pile, most of a lower card may show too."""
    resting = [top for top in whole if top.let_go]
    under = {card for top in resting for card in _run_to(top)[:-1]}
    return [top for top in resting if top.chances.argmax() not in under]
