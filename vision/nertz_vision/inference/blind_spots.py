"""Reasons for which no count in a hand can be sure, however well its plays fit."""

import math
from collections.abc import Sequence
from enum import Enum

from nertz_engine import Note
from nertz_vision.inference.counts.placements import Origin
from nertz_vision.inference.counts.posterior import Chosen
from nertz_vision.inference.findings import Findings
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.tracking import Span

_MOST_FROM_NOWHERE = 0.25  # The share of lake cards that may come from no seat in view.
_PRIOR_CARDS = 8  # Added to the number of lake cards, so that a few such in a short hand prove nothing.
_CARRY_SECONDS = 2.5
# In card widths.
_HALF_A_CARD = 0.7
_NEXT_PILE = 1.6


class BlindSpot(Enum):
    """Each is named as the engine's `Doubt`."""

    JOINED_LATE = "The hand was under way when the camera first saw it"
    GAP = "Much of the hand went unseen"
    SEAT_UNSEEN = "Many lake cards came from nowhere in view; a seat may be out of the picture"
    LAKE_CUT_OFF = "The lake reaches the edge of the picture, so some of it may be out of view"
    CAMERA_MOVED = "The table was lost during the hand; fix the camera in place, and keep its lens clear"
    NO_CALL = "No call was seen, so these are the counts so far"
    SORT_DISAGREES = "The cards that were laid out are more than the plays allow"

    @property
    def hides_plays(self) -> bool:
        return self in (BlindSpot.JOINED_LATE, BlindSpot.GAP, BlindSpot.CAMERA_MOVED)

    def note(self, played: Span) -> Note:
        t = played.latest if self is BlindSpot.NO_CALL else played.earliest
        return Note(t, f"{self.value}. No count is sure by the plays alone.")


def blind_spots(found: Findings, chosen: Sequence[Chosen]) -> list[BlindSpot]:
    evidence, played = found.evidence, found.played
    lake = [(card, outcome.origin) for card, outcome, _ in chosen if isinstance(card, LakeCard)]
    from_nowhere = sum(card.rested and not (origin and origin.left) for card, origin in lake)
    rested = [card.at for card, _ in lake if card.rested and not card.depth]
    room = min((float(evidence.framing.to_edge(at)) for at in rested), default=math.inf)
    holds = {
        BlindSpot.JOINED_LATE: found.was_under_way,
        BlindSpot.GAP: evidence.lost_track(played),
        BlindSpot.SEAT_UNSEEN: from_nowhere > _MOST_FROM_NOWHERE * (len(lake) + _PRIOR_CARDS),
        BlindSpot.LAKE_CUT_OFF: room < _HALF_A_CARD or (room < _NEXT_PILE and _has_ace_vanished(found.table, lake)),
        BlindSpot.CAMERA_MOVED: evidence.lost_at < played.latest + 1,
        BlindSpot.NO_CALL: not found.call,
    }
    return [spot for spot in BlindSpot if holds.get(spot)]


def _has_ace_vanished(table: Sequence[SeatCards], lake: Sequence[tuple[LakeCard, Origin | None]]) -> bool:
    """One that landed in view just afterwards has not, whoever is taken to have played it."""

    def has_landed(seat: int, ace: int, left: float) -> bool:
        copies = ((card.when.latest, origin) for card, origin in lake if card.card == ace)
        return any((origin and origin.seat == seat) or 0 < landed - left < _CARRY_SECONDS for landed, origin in copies)

    aces = ((seat, *ace) for seat, cards in enumerate(table) for ace in cards.aces_last_on_waste())
    return any(shown.let_go and not has_landed(seat, ace, shown.last) for seat, ace, shown in aces)
