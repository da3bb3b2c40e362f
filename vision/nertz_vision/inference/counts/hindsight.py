"""What the rest of the hand says of a card that a search found: where it came from, or that it was never played.

Each of a deck's cards is in one place at a time. One that was never played was misread, or taken back.
"""

import math
from collections.abc import Iterable, Sequence

from nertz_engine import Pile
from nertz_engine.cards import KING
from nertz_vision.inference.costs import Features, clamp
from nertz_vision.inference.counts.placements import Origin
from nertz_vision.inference.deck import RANK
from nertz_vision.inference.findings import Placed
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.river import RiverChange
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import tops

_LANDING_SECONDS = 0.7
_STAYED_SECONDS = 4.0
_SEEN_TO_LAND_SECONDS = 2.5
_TOUCHING = 1.6  # In card widths, between the middles of two piles.
_MANY_LOOKS = 5
_SUREST_READ = 7.0  # No one tracklet counts for more than this, as it may be a misread that stuck.


def in_hindsight(placed: Placed, origin: Origin, seat: SeatCards) -> Features:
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


def imagined_in_lake(card: LakeCard, lake: Sequence[LakeCard]) -> Features:
    if card.is_guess:
        return {"guessed lake card": 1, "guessed king of a pile that went": RANK[card.card] == KING}
    others = (other for other in lake if other.card == card.card and other.pile != card.pile and other.seen)
    is_double = any(other.when < card.when and math.dist(other.at, card.at) < _TOUCHING for other in others)
    hidden = card.when.latest - card.when.earliest
    if card.wrong:
        return {
            "imagined wrong card": 1,
            "imagined wrong card, and the right one came": any(
                (other.pile, other.card) == (card.pile, card.due) and other.depth > card.depth for other in lake
            ),
            "imagined wrong card, but seen at rest": card.rested,
            "imagined wrong card, but built on": card.built_on,
            "imagined double": is_double,
        }
    return {
        "imagined lake card": 1,
        "imagined double": is_double,
        "imagined, but seen at rest": card.rested,
        "imagined, but seen to land": card.rested
        and card.seen
        and 0 < hidden < _SEEN_TO_LAND_SECONDS
        and not is_double,
        "imagined, but seen and built on": card.built_on and card.seen,
        "imagined, but its index showed": card.peeps_out and not card.seen,
        "imagined, but long hidden": 0 if card.seen else clamp(hidden - 0.8, 1),
    }


def imagined_in_river(landing: RiverChange, seat: SeatCards) -> Features:
    there = seat.shown_in_river(landing.card)
    column = seat.area.columns[landing.column].tracklets
    after = [one for one in there if one.first >= landing.when.earliest]
    return {
        "imagined river card": 1,
        "imagined river card, but often seen": clamp(math.log1p(sum(one.looks for one in after)), 3),
        "imagined river card, but seen whole": any(tracklet.whole for tracklet in after),
        "imagined river card that was there before": clamp(weight_of(landing.card, set(there) - set(after)), 10),
        "imagined river card that was dealt": all(top.first >= landing.when.earliest for top in tops(column)[:1]),
        "imagined river card that did not fit": landing.foul,
    }


def _from_river(origin: Origin, seat: SeatCards) -> Features:
    river_card = seat.river.cards.get(origin.card)
    if not river_card or river_card.came.earliest > origin.landed:
        return {"river did not hold it": 1}
    is_kept = river_card.left is None
    rested = (one for one in seat.shown_in_river(origin.card) if one.let_go)
    stayed = any(one.last > origin.landed + _STAYED_SECONDS and one.looks >= _MANY_LOOKS for one in rested)
    return {"river kept it": is_kept, "river kept it, in plain view": is_kept and stayed}


def _from_nertz(placed: Placed, origin: Origin, seat: SeatCards) -> Features:
    return {
        "Nertz card seen in the stream": clamp(seat.tracker.stream.seen[origin.card], 8),
        "Nertz card to the lake": isinstance(placed, LakeCard),
        "unseen Nertz card, nothing stirred": not origin.seen and placed.when.earliest == placed.when.latest,
    }


def _from_waste(origin: Origin, seat: SeatCards) -> Features:
    if origin.seen:
        return {}
    stream, is_out_of_sight = seat.tracker.stream, "waste out of sight" in origin.features
    lifted = Span(origin.landed - 1.5, origin.landed)
    return {
        "waste out of sight, though often seen": clamp(len(stream.times) / 10, 1) if is_out_of_sight else 0,
        "stream kept its order": stream.came_round(origin.landed - 0.5),
        "unseen waste card, the stream came round without it": stream.passed_over(lifted),
    }
