"""Reasons for which no count in a hand can be sure, however well its plays fit."""

from __future__ import annotations

import math
from collections.abc import Sequence

from nertz_vision.inference.call.choice import FoundCall
from nertz_vision.inference.counts.posterior import Chosen
from nertz_vision.inference.deck import ACES
from nertz_vision.inference.evidence import Evidence
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.remarks import BlindSpot
from nertz_vision.inference.seat.tracker import Holdings
from nertz_vision.tracking import Span

_MOST_STRAYS = 0.25  # The share of lake cards that may come from no seat in view.
_PRIOR_CARDS = 8  # Added to the number of lake cards, so that a few strays in a short hand prove nothing.
# In card widths.
_HALF_A_CARD = 0.7
_NEXT_PILE = 1.6


def blind_spots(
    evidence: Evidence,
    chosen: Sequence[Chosen],
    table: Sequence[Holdings],
    played: Span,
    was_under_way: bool,
    call: FoundCall | None,
) -> list[BlindSpot]:
    lake = [(card, claim) for (card, _, _), (claim, _), _ in chosen if isinstance(card, LakeCard)]
    strays = sum(card.rested and not (claim and claim.source.left) for card, claim in lake)
    rested = [card.at for card, _ in lake if card.rested and not card.depth]
    room = min((float(evidence.framing.to_edge(at)) for at in rested), default=math.inf)
    owned = {(claim.seat, card.card) for card, claim in lake if claim}
    holds = {
        BlindSpot.JOINED_LATE: was_under_way,
        BlindSpot.SEAT_UNSEEN: strays > _MOST_STRAYS * (len(lake) + _PRIOR_CARDS),
        BlindSpot.LAKE_CUT_OFF: room < _HALF_A_CARD or (room < _NEXT_PILE and _has_ace_vanished(table, owned)),
        BlindSpot.CAMERA_MOVED: evidence.lost_at < played.latest + 1,
        BlindSpot.NO_CALL: not call,
    }
    return [spot for spot in BlindSpot if holds[spot]]


def _has_ace_vanished(table: Sequence[Holdings], in_lake: set[tuple[int, int]]) -> bool:
    """Whether an ace was last seen on top of a waste. Few players turn past one."""
    lasts = (
        shown[-1]
        for seat, holdings in enumerate(table)
        for ace in ACES
        if (seat, ace) not in in_lake and ace not in holdings.river.cards and (shown := holdings.shown(ace))
    )
    return any(tracklet.whole and tracklet.let_go and tracklet.gone < math.inf for tracklet in lasts)
