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
from nertz_vision.inference.deck import lake_run
from nertz_vision.inference.spreads.seat_spreads import SeatSpreads
from nertz_vision.tracking import Span
from nertz_vision.tracking.places import Place, tops

_MISREAD = 0.005  # The likelihood of each total that the tops do not give.


class LakeTops:
    """The lake as its tops showed it at a time. It lacks any finished piles that had been turned down or taken away."""

    def __init__(self, places: Sequence[Place], t: float) -> None:
        showing = [top for place in places for top in tops(place.during(Span(t, t))) if top.let_go]
        self.cards = Counter(card for top in showing for card in lake_run(None, int(top.chances.argmax())))
        self.gathered = median([top.gone for top in showing] or [math.inf])
        """When half of them had gone."""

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
