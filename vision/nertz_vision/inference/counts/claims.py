"""Weigh each seat's claim to each card that was put down.

What was seen at the time is measured once and kept. What the rest of the hand says is added whenever it is asked for.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nertz_engine import Pile
from nertz_vision.inference.costs import COSTS, Features, clamp
from nertz_vision.inference.counts.sources import CandidateSource, sources
from nertz_vision.inference.evidence import Evidence
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.deck_look import unlikeness
from nertz_vision.inference.seat.river import Landing
from nertz_vision.inference.seat.tracker import Holdings
from nertz_vision.inference.timing import carry_cost
from nertz_vision.tracking import Span

_COSTS = COSTS["source"]
_PRUNING_MARGIN = 15.0  # A claim that costs this much more than the best is dropped.
_PLAIN = 2.0  # A claim that costs less than this is beyond reasonable doubt.
_NEARBY_SECONDS = 15.0
_OVERLOOKED_SECONDS = 6.0
_MOST_CONTRADICTION = 7.0


class Claim(NamedTuple):
    """The hypothesis that a card came from one of a seat's piles."""

    seat: int
    source: CandidateSource
    cost: float
    features: tuple[Features, ...]


def is_plainly_from(claim: Claim | None) -> bool:
    """Whether the very card was seen to leave just then, and so was read twice."""
    return claim is not None and claim.source.left is not None and max(claim.source.cost, claim.cost / 2) < _PLAIN


class Contest(NamedTuple):
    """The claims to a card that came to the lake, or to the river of the seat `at`. The likeliest is first."""

    placed: LakeCard | Landing
    at: int | None
    claims: list[Claim]

    def as_played(self) -> Features:
        """Features for someone having played it. A card that was seen at rest needs no good claim to be believed."""
        assert isinstance(self.placed, LakeCard)
        cost = self.claims[0].cost if self.claims else math.inf
        poorly, well = clamp(cost, 10), clamp(_PLAIN - cost, 4)
        is_plain = self.placed.rested and not self.placed.wrong
        return {
            **self.placed.as_played(),
            "poorly explained" + ", but plain" * is_plain: poorly,
            "wrong, but well explained": self.placed.wrong * well,
            "well explained": well,
            "wrong, but seen to leave a seat": self.placed.wrong
            and is_plainly_from(self.claims[0] if self.claims else None),
        }

    @property
    def denial(self) -> float:
        """The cost of no one having played it, beside those of the claims."""
        if not isinstance(self.placed, LakeCard):
            return math.inf
        return (self.claims[0].cost if self.claims else 0) - COSTS["lake card"].of(self.as_played())


class _Clues(NamedTuple):
    """For one seat and one card: how the card was `brought`, and each place that it may be from."""

    seat: int
    brought: Features
    cost: float
    sources: list[CandidateSource]


class Claims:
    """Makes a hand's contests, and keeps what was measured for each card that has settled."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._kept: dict[tuple[int | None, int, Span], list[_Clues]] = {}

    def settle(self, lake: Sequence[LakeCard], table: Sequence[Holdings], until: float) -> None:
        for at, placed in _placed(lake, table):
            if placed.when.latest <= until and (key := (at, placed.card, placed.when)) not in self._kept:
                self._kept[key] = self._clues(at, placed, lake, table)

    def contests(self, lake: Sequence[LakeCard], table: Sequence[Holdings], until: float) -> list[Contest]:
        """One for each card put down. What showed after `until` is ignored, as people move cards after a hand."""
        contests, stacked = [], dict[tuple[int, Span], Claim]()
        for at, placed in reversed(list(_placed(lake, table))):
            clues = self._kept.get((at, placed.card, placed.when)) or self._clues(at, placed, lake, table)
            stack = (placed.pile, placed.when) if isinstance(placed, LakeCard) else None
            claims = _claims(placed, clues, table, until, stacked.get(stack) if stack else None)
            if stack and claims:
                stacked.setdefault(stack, claims[0])
            contests.append(Contest(placed, at, claims))
        return contests[::-1]

    def _clues(
        self, at: int | None, placed: LakeCard | Landing, lake: Sequence[LakeCard], table: Sequence[Holdings]
    ) -> list[_Clues]:
        found = {}
        for seat, holdings in enumerate(table):
            if at is None:
                found[seat] = self._sources(placed, holdings, lake)
            # A play on another seat's river is a foul, so it is considered only if the card was seen to leave.
            elif seat == at or _was_seen_to_leave(placed, holdings):
                found[seat] = [
                    one for one in self._sources(placed, holdings, lake) if one.pile and (seat == at or one.left)
                ]
        brought = self._brought(at, placed, table, len(found) > 1)
        return [_Clues(seat, brought[seat], _COSTS.of(brought[seat]), options) for seat, options in found.items()]

    def _sources(
        self, placed: LakeCard | Landing, holdings: Holdings, lake: Sequence[LakeCard]
    ) -> list[CandidateSource]:
        card, (hidden, shown) = placed.card, placed.when
        landed: list[LakeCard | Landing] = [*lake, *holdings.river.entries]
        played = [(one.card, one.when) for one in landed if one.when.latest > hidden - _NEARBY_SECONDS]
        options = sources(card, placed.when, holdings, self._evidence, played)
        if hidden == shown:
            # No arm was seen over the pile, so the card came earlier and was overlooked.
            came = Span(shown - _OVERLOOKED_SECONDS, shown)
            why = "overlooked at first"
        elif isinstance(placed, LakeCard) and placed.tracklet and placed.on_unseen and placed.tracklet.last > shown + 1:
            # The card under it may have been misread as this one, which then landed later with no change seen.
            came = Span(shown + 1, min(placed.tracklet.last, shown + _OVERLOOKED_SECONDS))
            why = "mistaken at first"
        else:
            return options
        for source in sources(card, came, holdings, self._evidence, played):
            if source.left and not any(other.left == source.left and other.cost < _PLAIN for other in options):
                features = {**source.features, why: 1}
                options.append(source._replace(cost=_COSTS.of(features), features=features, came=came))
        return options

    def _brought(
        self, at: int | None, placed: LakeCard | Landing, table: Sequence[Holdings], contested: bool
    ) -> list[Features]:
        if not contested:
            return [{}] * len(table)
        if isinstance(placed, LakeCard):
            spot = placed.at
            appearance = placed.tracklet.appearance if placed.tracklet else None
        else:
            assert at is not None
            spot, appearance = table[at].seat.columns[placed.change.column].home.pose.centre, None
        arms = self._evidence.arms.brought([holdings.seat for holdings in table], spot, placed.when)
        decks = unlikeness(appearance, [holdings.tracker.deck for holdings in table])
        return [
            {**arms[seat], **decks[seat], "to another's river": at not in (None, seat)} for seat in range(len(table))
        ]


def _placed(lake: Sequence[LakeCard], table: Sequence[Holdings]) -> Iterator[tuple[int | None, LakeCard | Landing]]:
    yield from ((None, card) for card in lake)
    yield from ((seat, entry) for seat, holdings in enumerate(table) for entry in holdings.river.entries)


def _claims(
    placed: LakeCard | Landing, clues: Sequence[_Clues], table: Sequence[Holdings], until: float, above: Claim | None
) -> list[Claim]:
    """The claims to a card, cheapest first. `above` is the best claim to a card that came on top of it at once."""
    claims = list[Claim]()
    limit = min(one.cost + source.cost for one in clues for source in one.sources) + _PRUNING_MARGIN
    for seat, brought, cost, options in clues:
        holdings = table[seat]
        in_river = placed.card in holdings.river.cards
        for source in options:
            if source.pile is None and not (in_river or source.left):
                continue
            if (source.pile and cost + source.cost > limit) or not _is_still_a_top(source, holdings):
                continue
            came = source.came or placed.when
            later = {
                **_shown_later(placed, came.latest, holdings, until),
                **_in_hindsight(placed, came, source, holdings),
            }
            later["river kept it, and it showed again"] = later.get("river kept it", 0) * later["showed again"]
            if above and above.seat == seat:
                later["in one stack"] = 1
                later["unseen, under the card that followed it"] = (
                    not source.left and is_plainly_from(above) and above.source.pile is source.pile
                )
            claims.append(Claim(seat, source, cost + source.cost + _COSTS.of(later), (brought, source.features, later)))
    return sorted(claims, key=lambda claim: claim.cost)


def _was_seen_to_leave(placed: LakeCard | Landing, holdings: Holdings) -> bool:
    shown = holdings.shown(placed.card)
    return any(carry_cost(Span(tracklet.last, tracklet.gone), placed.when) < 2 for tracklet in shown)


def _is_still_a_top(source: CandidateSource, holdings: Holdings) -> bool:
    return source.top is None or source.top in holdings.top_tracklets


def _shown_later(placed: LakeCard | Landing, came: float, holdings: Holdings, until: float) -> Features:
    """A deck has one of each card, so a seat that still shows it did not play it."""
    card = placed.card
    t = came + 0.7
    whole = 0.0
    partly = 0.0
    if isinstance(placed, LakeCard):
        for tracklet in holdings.shown(card):
            if tracklet.last > t and tracklet.first < until and t < until:
                weight = min(-math.log(1.001 - tracklet.chances[card]), tracklet.weight, _MOST_CONTRADICTION)
                whole = whole + weight * tracklet.whole
                partly = partly + weight * (not tracklet.whole)
    return {"showed again": clamp(whole, 2 * _MOST_CONTRADICTION), "index showed again": clamp(partly, 10)}


def _in_hindsight(placed: LakeCard | Landing, came: Span, source: CandidateSource, holdings: Holdings) -> Features:
    card, stream = placed.card, holdings.tracker.stream
    to_lake = isinstance(placed, LakeCard)
    river_card = holdings.river.cards.get(card) if to_lake else None
    if source.pile is None:
        if not river_card or river_card.came.earliest > came.latest:
            return {"river did not hold it": 1}
        if not river_card.left:
            return {"river kept it": 1}
        return {"river lost it at another time": clamp(carry_cost(river_card.left, came), 6)}
    features: dict[str, float] = {"lay in the river": river_card is not None}
    if source.pile is Pile.NERTZ:
        features["Nertz card seen in the stream"] = clamp(stream.seen[card], 8)
        features["Nertz card to the lake"] = to_lake
    else:
        features["stream kept its order"] = stream.kept_order(came.latest - 0.5)
        if "waste out of sight" in source.features:
            features["waste out of sight, though often seen"] = clamp(len(stream.times) / 10, 1)
        if not source.left:
            features["unseen waste card, known from the stream"] = clamp(stream.seen[card], 4)
    if not source.left and source.pile is Pile.NERTZ:
        features["unseen Nertz card, nothing stirred"] = came.earliest == came.latest
        features["unseen Nertz card, slid behind"] = isinstance(placed, Landing) and placed.change.behind
    if not source.top:
        features["unseen, but known from the Nertz pile"] = card in holdings.top_cards
    return features
