"""Where at a seat a card could have come from, by what was seen there at about the time."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nertz_engine import DECK, Pile
from nertz_vision.inference.costs import COSTS, Features, clamp
from nertz_vision.inference.deck import RANK
from nertz_vision.inference.evidence import Evidence
from nertz_vision.inference.seat.nertz_pile import NertzTop
from nertz_vision.inference.seat.tracker import Holdings
from nertz_vision.inference.timing import carry, carry_cost
from nertz_vision.inference.visibility import longest_gap
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import faces, tops

_COSTS = COSTS["source"]
_AROUND_SECONDS = 10.0
_QUICKEST_FLIP_SECONDS = 1.2  # To play a Nertz card, turn up the next and pick that one up.
_LEAST_CHANCE = 1e-3


class CandidateSource(NamedTuple):
    """A pile that a card may have come from, where None is the river.

    `left` is when the card left it, or None if it was not seen there. `top` is the first tracklet of a Nertz top.
    """

    pile: Pile | None
    cost: float
    features: Features
    left: Span | None = None
    top: Tracklet | None = None
    came: Span | None = None
    """When the card landed, if that was not when it seemed to."""


def sources(
    card: int, came: Span, holdings: Holdings, evidence: Evidence, played: Sequence[tuple[int, Span]]
) -> list[CandidateSource]:
    """A seat's possible sources for a card. `played` has every card that the seat may have put down at about then."""
    around = Span(came.earliest - _AROUND_SECONDS, came.latest + _AROUND_SECONDS / 2)
    waste = [faces(place.during(around)) for place in holdings.tracker.waste]
    columns = [tracklet for place in holdings.seat.columns for tracklet in faces(place.during(around))]
    return [
        *_nertz_tops(card, came, holdings.nertz.tops, played),
        _source(Pile.NERTZ, _unseen_nertz(came, holdings, evidence, played)),
        *_seen_on_waste(card, came, [tracklet for tracklets in waste for tracklet in tracklets]),
        _source(Pile.WASTE, _unseen_waste(came, waste, evidence)),
        _river(card, came, columns),
    ]


def _source(
    pile: Pile | None, features: Features, left: Span | None = None, top: Tracklet | None = None
) -> CandidateSource:
    return CandidateSource(pile, _COSTS.of(features), features, left, top)


def _nertz_tops(
    card: int, came: Span, pile: Sequence[NertzTop], played: Sequence[tuple[int, Span]]
) -> Iterator[CandidateSource]:
    for top in pile:
        left = top.left or Span(top.last, math.inf)
        if top.first < came.latest and left.earliest < came.latest + 1 and left.latest > came.earliest - 8:
            misread = clamp(-float(top.log_chances[card]), 9)
            features = {
                **carry(left, came),
                "Nertz top": 1,
                "Nertz top misread": misread,
                "Nertz top misread, and went nowhere else": (misread > 2) * _is_unexplained(top, played),
                "Nertz top misread, but of its rank": (misread > 2) * (RANK[top.card] == RANK[card]),
                "Nertz top misread, but of its suit": (misread > 2) * (DECK[top.card].suit is DECK[card].suit),
                "Nertz top not seen to go": top.left is None,
                "Nertz top only glimpsed": clamp(5 - top.weight, 4),
            }
            yield _source(Pile.NERTZ, features, left, top.first_tracklet)


def _is_unexplained(top: NertzTop, played: Sequence[tuple[int, Span]]) -> bool:
    left = top.left
    return bool(left and not any(top.log_chances[card] > -2 and carry_cost(left, when) < 4 for card, when in played))


def _unseen_nertz(came: Span, holdings: Holdings, evidence: Evidence, played: Sequence[tuple[int, Span]]) -> Features:
    """A card can be turned up and played while a hand hides the pile, but only between two that were seen."""
    if not (place := holdings.seat.nertz):
        return {"Nertz pile out of sight": 1}
    pile = holdings.nertz
    before = [top for top in pile.tops if top.first < came.latest - _QUICKEST_FLIP_SECONDS / 2]
    features: dict[str, float] = {
        "unseen Nertz card": 1,
        "unseen Nertz card, pile untouched": 1 - evidence.arms.touched(place.home.pose.centre, _just_before(came)),
        "unseen Nertz card, pile empty": pile.emptied < came.earliest - 1.5,
    }
    if before:
        top = before[-1]
        features |= {
            "unseen Nertz card, last one stayed": top.left is None or top.last > came.latest,
            "unseen Nertz card, too quick": clamp(top.last + 2.5 - came.latest, 2.5),
            "unseen Nertz card, long unseen": clamp(math.log1p(max(came.latest - top.last, 0)), 3),
            "unseen Nertz card, last one went nowhere": _is_unexplained(top, played),
            "unseen Nertz card, last one went since": any(
                card == top.card and came.latest < when.latest < came.latest + _AROUND_SECONDS for card, when in played
            ),
            "unseen Nertz card, back showed before": any(back.first < came.latest - 0.6 for back in top.backs),
            "unseen Nertz card, back showed after": any(back.first > came.earliest - 0.3 for back in top.backs),
        }
    return features


def _seen_on_waste(card: int, came: Span, waste: Sequence[Tracklet]) -> Iterator[CandidateSource]:
    def rough_cost(tracklet: Tracklet) -> float:
        return (
            carry_cost(Span(tracklet.last, tracklet.gone), came)
            - float(tracklet.log_chances[card])
            + 2 * (not tracklet.whole)
        )

    shown = [tracklet for tracklet in waste if tracklet.first < came.latest and tracklet.chances[card] > _LEAST_CHANCE]
    if tracklet := min(shown, key=rough_cost, default=None):
        left = Span(tracklet.last, tracklet.gone)
        turns = sum(other.let_go and tracklet.first < other.first < came.earliest - 0.5 for other in tops(waste))
        features = {
            **carry(left, came),
            "waste card": 1,
            "waste card misread": -float(tracklet.log_chances[card]),
            "waste card under another": tracklet.let_go and not tracklet.whole,
            "waste card in a hand": not tracklet.let_go,
            "waste card since covered": clamp(turns, 3),
            "waste card uncovered another": _uncovered(waste, tracklet.last),
        }
        yield _source(Pile.WASTE, features, left)


def _unseen_waste(came: Span, waste: Sequence[Sequence[Tracklet]], evidence: Evidence) -> Features:
    """To turn a card up and take it away unseen, a hand must hide the waste for a while."""
    shown = [tracklet for tracklets in waste for tracklet in tracklets]
    whole = sorted(tops(shown), key=lambda top: top.first)
    if not whole:
        return {"waste out of sight": 1}
    hidden = longest_gap(whole, Span(came.earliest - 3, came.latest - 0.2))
    busiest = max(waste, key=len)[-1].pose.centre
    before = next((tracklet for tracklet in reversed(whole) if tracklet.first < came.earliest - 2), None)
    stayed = before is not None and any(
        tracklet.last > came.latest and tracklet.chances @ before.chances > 0.5 for tracklet in whole
    )
    return {
        "unseen waste card": 1,
        "unseen waste card, waste in view": clamp(2 - hidden, 2),
        "unseen waste card, waste plainly in view": clamp(1 - hidden, 1),
        "unseen waste card, waste untouched": 1 - evidence.arms.touched(busiest, _just_before(came)),
        "unseen waste card, same top afterwards": stayed,
        "unseen waste card, hidden as it was lifted": any(
            tracklet.since < came.earliest - 0.3 and tracklet.first > came.earliest - 0.5 for tracklet in whole
        ),
        "unseen waste card uncovered another": _uncovered(shown, came.earliest - 0.5),
    }


def _uncovered(waste: Sequence[Tracklet], t: float) -> bool:
    """Whether the next top card after a time had lain under another, as it would if that one was taken."""
    after = min((top for top in tops(waste) if top.first > t), key=lambda top: top.first, default=None)
    earlier = (face for face in waste if face.first < t and not (face.whole and face.last > t - 0.5))
    return after is not None and any(tracklet.chances @ after.chances > 0.5 for tracklet in earlier)


def _river(card: int, came: Span, columns: Sequence[Tracklet]) -> CandidateSource:
    """The river as a source. Its tracklets are used directly, in case its search has gone wrong."""
    shown = [tracklet for tracklet in columns if tracklet.first < came.latest and tracklet.chances[card] > 0.3]
    if not (tracklet := max(shown, key=lambda tracklet: tracklet.last + tracklet.whole, default=None)):
        return _source(None, {"river card unseen": 1})
    left = Span(tracklet.last, tracklet.gone)
    return _source(None, {**carry(left, came), "river card": 1, "river card under another": not tracklet.whole}, left)


def _just_before(came: Span) -> Span:
    return Span(came.earliest - 1.2, came.latest - 0.1)
