"""What the rest of the hand says of where a card came from. Each of a deck's cards is in one place at a time."""

import math
from collections.abc import Iterable

from nertz_engine import Pile
from nertz_vision.inference.costs import Features, clamp
from nertz_vision.inference.counts.placements import Origin
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.river import Landing
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.tracking import Span, Tracklet

_LANDING_SECONDS = 0.7
_STAYED_SECONDS = 4.0
_MANY_LOOKS = 5
_SUREST_READ = 7.0  # No one tracklet counts for more than this, as it may be a misread that stuck.


def in_hindsight(placed: LakeCard | Landing, origin: Origin, seat: SeatCards) -> Features:
    if origin.pile is None:
        return _from_river(origin, seat)
    return _from_nertz(placed, origin, seat) if origin.pile is Pile.NERTZ else _from_waste(origin, seat)


def weight_of(card: int, tracklets: Iterable[Tracklet]) -> float:
    """The cost of saying that none of the tracklets was of the card."""
    return sum(min(-math.log(1.001 - one.chances[card]), one.weight, _SUREST_READ) for one in tracklets)


def shown_again(origin: Origin, owner: SeatCards, until: float, to_lake: bool) -> Features:
    """A deck that still shows a card did not play it. People move cards after a hand, so only `until` then."""
    since = origin.landed + _LANDING_SECONDS
    later = [
        tracklet
        for pile, tracklet in owner.shown(origin.card)
        if since < min(tracklet.last, until) and tracklet.first < until and (pile or to_lake)
    ]
    whole = weight_of(origin.card, (tracklet for tracklet in later if tracklet.whole))
    partly = weight_of(origin.card, (tracklet for tracklet in later if not tracklet.whole))
    return {"showed again": clamp(whole, 3 * _SUREST_READ), "index showed again": clamp(partly, 2 * _SUREST_READ)}


def _from_river(origin: Origin, seat: SeatCards) -> Features:
    river_card = seat.river.cards.get(origin.card)
    if not river_card or river_card.came.earliest > origin.landed:
        return {"river did not hold it": 1}
    is_kept = river_card.left is None
    rested = (one for pile, one in seat.shown(origin.card) if pile is None and one.let_go)
    stayed = any(one.last > origin.landed + _STAYED_SECONDS and one.looks >= _MANY_LOOKS for one in rested)
    return {"river kept it": is_kept, "river kept it, in plain view": is_kept and stayed}


def _from_nertz(placed: LakeCard | Landing, origin: Origin, seat: SeatCards) -> Features:
    features = {"Nertz card seen in the stream": clamp(seat.tracker.stream.seen[origin.card], 8)}
    features["Nertz card to the lake"] = isinstance(placed, LakeCard)
    if not origin.seen:
        features["unseen Nertz card, nothing stirred"] = placed.when.earliest == placed.when.latest
    return features


def _from_waste(origin: Origin, seat: SeatCards) -> Features:
    stream = seat.tracker.stream
    features: dict[str, float] = {}
    if "waste out of sight" in origin.features:
        features["waste out of sight, though often seen"] = clamp(len(stream.times) / 10, 1)
    if not origin.seen:
        features["stream kept its order"] = stream.came_round(origin.landed - 0.5)
        features["unseen waste card, the stream came round without it"] = stream.passed_over(
            Span(origin.landed - 1.5, origin.landed)
        )
    return features
