"""The cards that were put down, each with where it may have come from."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from nertz_engine import Pile
from nertz_vision.inference.costs import COSTS, Features
from nertz_vision.inference.counts.sources import Source, seen_sources, sources
from nertz_vision.inference.findings import Findings
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.arms import Reach, ReachOdds
from nertz_vision.inference.seat.river import RiverChange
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
    """A card that came to the lake, or to the river of the seat `at`. Its cheapest origin is first.

    It has a `plain_owner` if just one seat was seen to give it up.
    """

    placed: LakeCard | RiverChange
    at: int | None
    origins: list[Origin]
    reach: ReachOdds
    plain_owner: int | None


def measure(placed: LakeCard | RiverChange, at: int | None, found: Findings) -> Placement:
    table, reach = found.table, reach_for(placed, at, found)

    def origins_at(seats: Iterable[int], card: int) -> Iterator[Origin]:
        for seat in seats:
            landed = float(reach.moments @ reach.moment_chances(seat))
            for source in sources(card, placed.when, landed, table[seat], found.evidence.arms):
                if source.pile or at is None:
                    yield _by_reach(card, seat, source, reach)

    origins = list(origins_at(range(len(table)) if at is None else [at], placed.card))
    if isinstance(placed, LakeCard) and placed.other_name is not None:
        origins += origins_at(range(len(table)), placed.other_name)
    # A play on another seat's river is a foul, so it is considered only if the card was not seen to leave this one.
    if at is not None and not any(origin.is_plain for origin in origins):
        origins += origins_at((seat for seat in range(len(table)) if seat != at), placed.card)
    origins.sort(key=lambda origin: origin.cost)
    origins = [origin for origin in origins if origin.cost < origins[0].cost + _PRUNING_MARGIN]
    plain = [*{origin.seat for origin in origins if origin.is_plain}]
    return Placement(placed, at, origins, reach.odds.sum(0), plain[0] if len(plain) == 1 else None)


def reach_for(placed: LakeCard | RiverChange, at: int | None, found: Findings) -> Reach:
    if isinstance(placed, LakeCard):
        point = placed.at
    else:
        assert at is not None
        point = found.table[at].area.columns[placed.column].top_at(placed.when.latest)
    return found.evidence.arms.reach([seat.area for seat in found.table], point, placed.when)


def at_another_time(card: int, seemed: Span, possible: Span, seat: int, cards: SeatCards) -> Iterator[Origin]:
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
                yield _origin(card, seat, source._replace(is_plain=False), came.earliest + 0.6, {why: 1})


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
