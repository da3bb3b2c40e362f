"""The cards that were put down, each with where it may have come from."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from nertz_engine import Pile
from nertz_vision.inference.costs import COSTS, Features
from nertz_vision.inference.counts.sources import Source, seen_sources, sources
from nertz_vision.inference.findings import Findings, Placed
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.arms import Reach, ReachOdds
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.inference.timing import carry_cost
from nertz_vision.tracking import Span, Tracklet

_COSTS = COSTS["play"]
_MISTIMED = 0.01  # The chance that a card lands outside the times that its leaving allows.
_PRUNING_MARGIN = 18.0  # An origin that costs this much more than the best is dropped.
_QUICKEST_CARRY_SECONDS = 0.25
_SLOWEST_CARRY_SECONDS = 1.3


class Origin(NamedTuple):
    """The hypothesis that a `card` came from one of a seat's piles, and `landed` at about that time.

    The fields from `pile` to `is_plain` are those of its `Source`.
    """

    card: int
    seat: int
    pile: Pile | None
    seen: Tracklet | None
    left: Span | None
    is_plain: bool
    landed: float
    features: Features
    cost: float


class Placement(NamedTuple):
    """A card's cheapest origin is first. It has a `plain_owner` if just one seat was seen to give it up."""

    placed: Placed
    origins: list[Origin]
    reach: ReachOdds
    plain_owner: int | None


def measure(placed: Placed, found: Findings) -> Placement:
    reach = reach_for(placed, found)

    def origins_at(seats: Iterable[SeatCards], card: int) -> Iterator[Origin]:
        for cards in seats:
            landed = float(reach.moments @ reach.moment_chances(cards.seat))
            for source in sources(card, placed.when, landed, cards, found.evidence.arms):
                if source.pile or isinstance(placed, LakeCard):
                    yield _by_reach(card, cards.seat, source, reach)

    if isinstance(placed, LakeCard):
        names = [placed.card] if placed.other_name is None else [placed.card, placed.other_name]
        origins = [origin for card in names for origin in origins_at(found.table, card)]
    else:
        origins = list(origins_at([found.table[placed.seat]], placed.card))
        # A play on another seat's river is a foul, so it is considered only if the card was not seen to leave this one.
        if not any(origin.is_plain for origin in origins):
            origins += origins_at((cards for cards in found.table if cards.seat != placed.seat), placed.card)
    origins.sort(key=lambda origin: origin.cost)
    origins = [origin for origin in origins if origin.cost < origins[0].cost + _PRUNING_MARGIN]
    plain = {origin.seat for origin in origins if origin.is_plain}
    return Placement(placed, origins, reach.odds.sum(0), plain.pop() if len(plain) == 1 else None)


def reach_for(placed: Placed, found: Findings) -> Reach:
    seats, when = [cards.area for cards in found.table], placed.when
    at = placed.at if isinstance(placed, LakeCard) else seats[placed.seat].columns[placed.column].top_at(when.latest)
    return found.evidence.arms.reach(seats, at, when)


def at_another_time(card: int, seemed: Span, possible: Span, cards: SeatCards) -> Iterator[Origin]:
    """A card may not have landed when it `seemed` to, but when a seat last showed it, if that time is `possible`.

    It may have been overlooked at first, or the card under it may have been misread as it.
    """
    shown = (tracklet for _, tracklet in cards.shown(card) if tracklet.first < possible.latest)
    if not (last := max(shown, key=lambda tracklet: tracklet.last, default=None)):
        return
    came = _landing(Span(last.last, min(last.gone, last.last + 2)))
    is_possible = possible.earliest < came.latest and came.earliest < possible.latest
    if is_possible and carry_cost(Span(last.last, last.gone), seemed) > 1:
        why = "landed later than it seemed" if came.earliest > seemed.earliest else "landed sooner than it seemed"
        for source in seen_sources(card, came, cards):
            if source.is_plain:
                yield _origin(card, cards.seat, source._replace(is_plain=False), came.earliest + 0.6, {why: 1})


def _landing(left: Span) -> Span:
    return Span(left.earliest + _QUICKEST_CARRY_SECONDS, left.latest + _SLOWEST_CARRY_SECONDS)


def _by_reach(card: int, seat: int, source: Source, reach: Reach) -> Origin:
    """The origin, with how well the seat's reach fits when the card left its source, and where that lies."""
    chances, features = reach.moment_chances(seat), dict[str, float]()
    if left := source.left:
        earliest, latest = _landing(left)
        chances = np.where((earliest < reach.moments) & (reach.moments < latest), chances, _MISTIMED * chances)
        features["the reach came at another time"] = -float(np.log(chances.sum()))
        chances /= chances.sum()
    if source.at is not None:
        features |= reach.carried_from(source.at, chances)
    return _origin(card, seat, source, float(reach.moments @ chances), features)


def _origin(card: int, seat: int, source: Source, landed: float, more: Features) -> Origin:
    features = {name: amount for name, amount in {**source.features, **more}.items() if amount}
    pile, _, _, seen, left, is_plain = source
    return Origin(card, seat, pile, seen, left, is_plain, landed, features, _COSTS.of(features))
