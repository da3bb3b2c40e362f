"""Say whose each laying is, and whether it is a Nertz pile, lake cards or neither."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import comb

from nertz_engine import DECK, Pile
from nertz_models.pose import Vector
from nertz_vision.inference.costs import clamp
from nertz_vision.inference.findings import Findings
from nertz_vision.inference.seat.arms import Shoulders
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.inference.spreads.counting import count_likelihoods
from nertz_vision.inference.spreads.layings import Laying
from nertz_vision.tracking import Span, Tracklet

# In card widths.
_IN_FRONT = 4.0
_MOVED_OFF_ITS_PLACE = 1.5
_WORST_REACH = 2.0

_LAYING_SECONDS = 2.0
_LEAST_LAKE_CARDS = 3
_MISREAD = 0.03
_UNLIKELY = 0.03  # How much less likely a card is to be in a spread, if the hand put it elsewhere.
_ANOTHERS = 0.2  # The same for a lake card that the hand gave to another seat.
_MISNAMED = 1  # Layings of the same cards may show this many names too many between them.
_TOP_SHOWS = 0.9
_SHOWN = 1.5  # In log odds.
# The log odds that a laying needs, over its being any other cards.
_NEEDED = 1.0
_NEEDED_BY_ONE_CARD = 3.0
_FOR_A_LONG_ROW = 0.4  # For each card. After the sort, a long row is seldom anything but lake cards.
_SEEN_WEIGHT = 5.0  # A card whose tracklets weigh this much was there.


class SpreadKind(StrEnum):
    NERTZ = "nertz"
    LAKE = "lake"


class FollowedCards(NamedTuple):
    """Where the hand put one deck's cards: those in the `lake`, and all that were `played` anywhere."""

    lake: Collection[int]
    played: Collection[int]


class SeatSpread:
    """One seat's Nertz pile or lake cards, as laid out once or more. `plausible` weighs each card's being in it."""

    def __init__(self, layings: Sequence[Laying], plausible: Vector) -> None:
        self._plausible = plausible
        self.times: list[Laying] = []
        """One for each time that it was laid."""
        for laying in sorted(layings, key=lambda one: one.when):
            if self.times and laying.when.earliest < self.times[-1].when.latest:
                self.times[-1] = self.times[-1].beside(laying)
            else:
                self.times.append(laying)
        # A few cards that showed as they were being sorted say little of the count.
        most = max(len(laying.cards) for laying in self.times)
        self._whole = [laying for laying in self.times if 2 * len(laying.cards) > most]

    @cached_property
    def likelihoods(self) -> Vector:
        return self.likelihoods_given({})

    def likelihoods_given(self, support: Mapping[Tracklet, float]) -> Vector:
        """For each count from 0 to 52. A card that no laying showed must have been the one hidden in each."""
        product: Vector = np.prod([count_likelihoods(laying, support) for laying in self._whole], axis=0)
        count = int(product.argmax())
        if len(self.names) <= count + _MISNAMED and self.was_laid_again:
            product /= comb(np.arange(len(product)).clip(count), count)
        return product / float(product.max())

    @property
    def cards(self) -> list[Tracklet]:
        """As it was last laid whole."""
        return self._whole[-1].cards

    @property
    def count(self) -> int:
        return int(self.likelihoods.argmax())

    @property
    def was_laid_again(self) -> bool:
        return sum(len(laying.cards) > 1 for laying in self._whole) > 1

    @cached_property
    def shown(self) -> Vector:
        """For each card, the log odds that it adds to its being in the spread."""
        odds = []
        for laying in self.times:
            reads = _reads(laying)
            as_another = _MISREAD + (reads @ self._plausible)[:, None] - reads * self._plausible
            odds.append((reads / as_another).sum(0))
        shown: Vector = np.log1p(np.max(odds, axis=0))
        return shown

    @cached_property
    def names(self) -> set[int]:
        """The cards that it plainly shows."""
        return set(np.flatnonzero(self.shown > _SHOWN).tolist())


class SeatSpreads(NamedTuple):
    nertz: SeatSpread | None = None
    lake: SeatSpread | None = None


class SpreadSorter:
    """Sorts layings by where they lie, whose arm laid them, and what their cards are.

    `lake` has the cards that it held until it was `gathered`. `followed` is None if the plays cannot be relied on.
    """

    def __init__(
        self, found: Findings, lake: Collection[int], gathered: float, followed: Sequence[FollowedCards] | None
    ) -> None:
        table, ended = found.table, found.ended
        self._table, self._arms, self._gathered = table, found.evidence.arms, gathered
        own = followed or [FollowedCards(lake, ())] * len(table)
        lake = lake if followed else range(len(DECK))  # A finished pile may have been turned down unseen.
        self._plausible = [_plausible(seat, lake, cards, ended) for seat, cards in zip(table, own, strict=True)]
        # A few cards of a heap peep out as it is dealt. A spread shows most of its cards.
        self._fewest = [len(cards.lake) / 2 for cards in followed] if followed else [0.0] * len(table)
        self._tops = [_last_top(seat, cards.played, ended) for seat, cards in zip(table, own, strict=True)]

    def spreads(self, layings: Sequence[Laying], shoulders: Shoulders) -> list[SeatSpreads]:
        found = defaultdict[tuple[int, SpreadKind], list[Laying]](list)
        for laying in layings:
            if (seat := self._owner(laying, shoulders)) is not None and (kind := self._kind(laying, seat)):
                found[seat, kind].append(laying)
        spreads = {(seat, kind): SeatSpread(own, self._plausible[seat][kind]) for (seat, kind), own in found.items()}
        return [SeatSpreads(*(spreads.get((seat, kind)) for kind in SpreadKind)) for seat in range(len(self._table))]

    def _owner(self, laying: Laying, shoulders: Shoulders) -> int | None:
        """The seat that it lies in front of. Between two, the arm decides."""
        areas, laid = [seat.area for seat in self._table], laying.when.earliest
        costs = [math.hypot(*area.locate(laying.middle)) for area in areas]
        if min(costs) > _IN_FRONT:
            return None
        if sorted(costs)[1] < min(costs) + _WORST_REACH:
            reach = self._arms.reach(areas, laying.middle, Span(laid - _LAYING_SECONDS, laid))
            by_arm = shoulders.seat_costs(reach.odds.sum(0)).tolist()
            costs = [cost + clamp(arm, _WORST_REACH) for cost, arm in zip(costs, by_arm, strict=True)]
        return costs.index(min(costs))

    def _kind(self, laying: Laying, seat: int) -> SpreadKind | None:
        reads, place = _reads(laying), self._table[seat].area.nertz
        if len(reads) == 1 and place and math.dist(place.home.at, laying.middle) < _MOVED_OFF_ITS_PLACE:
            return None
        odds = {kind: float(np.log(reads @ one / one.mean()).sum()) for kind, one in self._plausible[seat].items()}
        if (top := self._tops[seat]) is not None:
            odds[SpreadKind.NERTZ] += math.log(1 - _TOP_SHOWS + _TOP_SHOWS * len(DECK) * reads[:, top].mean())
        in_a_row = max(sum(laying.cards[n].looks > 1 for n in row.cards) for row in laying.rows)
        if laying.when.earliest < self._gathered or in_a_row < _LEAST_LAKE_CARDS or len(reads) < self._fewest[seat]:
            del odds[SpreadKind.LAKE]
        else:
            odds[SpreadKind.LAKE] += _FOR_A_LONG_ROW * in_a_row
        kind = max(odds, key=odds.__getitem__)
        return kind if odds[kind] > (_NEEDED if in_a_row > 1 else _NEEDED_BY_ONE_CARD) else None


def _reads(laying: Laying) -> Vector:
    """Shaped (cards, names). No read rules a name out."""
    reads: Vector = (1 - _MISREAD) * np.array([card.chances for card in laying.cards]) + _MISREAD / len(DECK)
    return reads


def _plausible(seat: SeatCards, lake: Collection[int], own: FollowedCards, ended: float) -> dict[SpreadKind, Vector]:
    """For each kind of spread, and each card, from 0 to 1: how well the hand allows that it is in the seat's."""
    in_lake, in_pile = np.full(len(DECK), _UNLIKELY), np.ones(len(DECK))
    in_lake[[*lake]] = _ANOTHERS
    in_lake[[*own.lake]] = 1
    for card in range(len(DECK)):
        elsewhere = (one for pile, one in seat.shown(card) if pile is not Pile.NERTZ and one.first < ended)
        if card in own.played or sum(tracklet.weight for tracklet in elsewhere) > _SEEN_WEIGHT:
            in_pile[card] = _UNLIKELY
    return {SpreadKind.NERTZ: in_pile, SpreadKind.LAKE: in_lake}


def _last_top(seat: SeatCards, played: Collection[int], ended: float) -> int | None:
    """The card that was left on top of the Nertz pile, if it was seen."""
    rested = [top.card for top in seat.nertz.tops if any(one.let_go and one.first < ended for one in top.tracklets)]
    return rested[-1] if rested and rested[-1] not in played else None
