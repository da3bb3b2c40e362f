"""One hand's truth, set beside the inference's view of it."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nertz_engine import DECK, Card
from nertz_models.pose import Vector
from nertz_vision.inference.counts.outcomes import Vanished
from nertz_vision.inference.counts.solver import Counts
from nertz_vision.inference.findings import Placed
from nertz_vision.inference.hand import HandTracker
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.layout.seats import SeatArea
from nertz_vision.tracking import Span
from nertz_vision.tracking.places import Place, tops
from nertzcam.output.game_json import Json

# In card widths.
RIGHT_ROW = 0.55
SAME_SEAT = 4.0

_LEEWAY = Span(1.5, 1.0)  # A card may land so long before its pile is known to be hidden, or after it is seen.
NOTICED_SECONDS = 5.0
_CARRY_SECONDS = 2.5


class TruePlay(NamedTuple):
    t: float
    seat: int
    card: int
    source: str
    target: str
    counted: bool


class TrueHand:
    """`json` is the hand in the `truth` that overlaps most with the one that was followed."""

    def __init__(self, truth: Json, followed: HandTracker) -> None:
        self._truth, self._framing = truth, followed.evidence.framing
        watched = Span(followed.evidence.opened, followed.evidence.now)
        self.json: Json = max(truth["hands"], key=lambda hand: _plays_during(hand, watched))
        self.was_watched = _plays_during(self.json, watched) > len(self.json["plays"]) / 2
        self.call_t: float = self.json["call"]["t"] if self.json["call"] else math.inf
        in_time = self.call_t + followed.rules.last_card
        late = self.json.get("uncounted", [play for play in self.json["plays"] if play["t"] > in_time])
        self.plays = [
            TruePlay(p["t"], p["seat"], DECK.index(Card.parse(p["card"])), p["from"], p["to"], p not in late)
            for p in self.json["plays"]
            if p["card"]
        ]

    @property
    def hand_piles(self) -> list[tuple[str, int | None]]:
        """Each seat's Nertz pile and waste, as a play's source and seat."""
        return [(pile, score["seat"]) for pile in ("nertz", "waste") for score in self.json["seats"]]

    def nearest_seat(self, at: Vector) -> tuple[int, float]:
        """With how far off its row's middle is, in card widths."""
        seat = min(self._truth["seats"], key=lambda seat: math.dist(seat["at"], self._framing.whole_pixel(at)))
        return seat["seat"], math.dist(seat["at"], self._framing.whole_pixel(at)) / self._framing.card_pixels

    def seats(self, seats: Sequence[SeatArea]) -> list[int]:
        """The true number of each seat, if they were all found and no other was."""
        nearest = [self.nearest_seat(seat.at) for seat in seats]
        found = {seat for seat, apart in nearest if apart < SAME_SEAT / 2}
        return [seat for seat, _ in nearest] if len(found) == len(seats) == len(self.json["seats"]) else []

    def plays_shown(self, place: Place | None, seat: int | None, source: str) -> float:
        """How many of a seat's cards showed at a place before they left that source. No place at all scores a fifth."""
        plays = [play for play in self.plays if (play.seat, play.source) == (seat, source)]
        if not place:
            return len(plays) / 5
        before = ((play.card, tops(place.during(Span(0, play.t - 0.3)))[-3:]) for play in plays)
        return sum(any(tracklet.chances[card] > 0.5 for tracklet in tracklets) for card, tracklets in before)

    def landed(self, card: int, target: str, when: Span) -> list[TruePlay]:
        """The plays that may be that of a card which was seen to land."""
        earliest = when.earliest - _LEEWAY.earliest
        latest = when.latest + _LEEWAY.latest
        return [
            play for play in self.plays if (play.card, play.target) == (card, target) and earliest < play.t < latest
        ]

    def plays_of(self, placed: Placed) -> list[TruePlay]:
        """A card's true plays at that time or, failing that, near it: a card may be noticed late or mistaken."""
        target = "lake" if isinstance(placed, LakeCard) else "river"
        earliest, latest = placed.when
        for when in (placed.when, Span(earliest - NOTICED_SECONDS, latest + NOTICED_SECONDS)):
            if plays := [play for play in self.landed(placed.card, target, when) if play.source != target]:
                return plays
        return []

    @staticmethod
    def plays_near(subject: Placed | Vanished, among: Iterable[TruePlay]) -> list[TruePlay]:
        """The plays that may be that of a card which was misread, or was only seen to leave."""
        earliest, latest = subject.when
        near = (play for play in among if earliest - 0.5 < play.t < latest + _CARRY_SECONDS)
        card = DECK[subject.card]
        return sorted(play for play in near if DECK[play.card].rank == card.rank or DECK[play.card].suit is card.suit)

    def counts(self, seat: int) -> Counts:
        lake = next(score["lake"] for score in self.json["seats"] if score["seat"] == seat)
        return Counts(lake, sum((play.seat, play.source, play.counted) == (seat, "nertz", True) for play in self.plays))

    def flagged(self, seat: int, kind: str) -> Sequence[Json]:
        return [flag for flag in self.json["flags"] if (flag["seat"], flag["kind"]) == (seat, kind)]


def _plays_during(hand: Json, span: Span) -> int:
    return sum(span.earliest <= play["t"] <= span.latest for play in hand["plays"])
