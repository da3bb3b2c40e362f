"""One hand's truth, set beside the inference's view of it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from nertz_engine import DECK, Card
from nertz_models.pose import Vector
from nertz_vision.inference.hand import HandTracker
from nertz_vision.tracking import Span
from nertzcam.output.game_json import Json

_LEEWAY = Span(1.5, 1.0)  # A card may land so long before its pile is known to be hidden, or after it is seen.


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

    def nearest_seat(self, at: Vector) -> tuple[int, float]:
        """With how far off its row's middle is, in card widths."""
        seat = min(self._truth["seats"], key=lambda seat: math.dist(seat["at"], self._framing.whole_pixel(at)))
        return seat["seat"], math.dist(seat["at"], self._framing.whole_pixel(at)) / self._framing.card_pixels

    def landed(self, card: int, target: str, when: Span) -> list[TruePlay]:
        """The plays that may be that of a card which was seen to land."""
        earliest = when.earliest - _LEEWAY.earliest
        latest = when.latest + _LEEWAY.latest
        return [
            play for play in self.plays if (play.card, play.target) == (card, target) and earliest < play.t < latest
        ]

    def flagged(self, seat: int, kind: str) -> Sequence[Json]:
        return [flag for flag in self.json["flags"] if (flag["seat"], flag["kind"]) == (seat, kind)]


def _plays_during(hand: Json, span: Span) -> int:
    return sum(span.earliest <= play["t"] <= span.latest for play in hand["plays"])
