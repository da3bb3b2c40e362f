"""The evidence that a card which a search found was never played. It may have been misread, or taken back."""

import math
from collections.abc import Sequence

from nertz_engine.cards import KING
from nertz_vision.inference.costs import Features, clamp
from nertz_vision.inference.counts.hindsight import weight_of
from nertz_vision.inference.deck import RANK
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.river import Landing
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.tracking.places import tops

_LANDING_SECONDS = 2.5
_TOUCHING = 1.6  # In card widths, between the middles of two piles.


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
        "imagined, but seen to land": card.rested and card.seen and 0 < hidden < _LANDING_SECONDS and not is_double,
        "imagined, but seen and built on": card.built_on and card.seen,
        "imagined, but its index showed": card.peeps_out and not card.seen,
        "imagined, but long hidden": 0 if card.seen else clamp(hidden - 0.8, 1),
    }


def imagined_in_river(landing: Landing, seat: SeatCards) -> Features:
    there = [one for pile, one in seat.shown(landing.card) if pile is None]
    column = seat.area.columns[landing.change.column].tracklets
    after = [one for one in there if one.first >= landing.when.earliest]
    return {
        "imagined river card": 1,
        "imagined river card, but often seen": clamp(math.log1p(sum(one.looks for one in after)), 3),
        "imagined river card, but seen whole": any(tracklet.whole for tracklet in after),
        "imagined river card that was there before": clamp(weight_of(landing.card, set(there) - set(after)), 10),
        "imagined river card that was dealt": all(top.first >= landing.when.earliest for top in tops(column)[:1]),
        "imagined river card that did not fit": landing.change.foul,
    }
