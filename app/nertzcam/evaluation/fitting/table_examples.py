"""Training examples about the seats, the lake's places and the call. These are decided all through a hand."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nertz_vision.inference.call.choice import RUN_ON_SECONDS, CallOptions
from nertz_vision.inference.call.phases import Phase
from nertz_vision.inference.costs import Features
from nertz_vision.inference.hand import HandTracker
from nertz_vision.inference.layout.seats import SeatArea, SeatCandidate
from nertz_vision.tracking import Span
from nertz_vision.tracking.places import Place, tops
from nertzcam.evaluation.fitting.regression import TrainingExample, yes_or_no
from nertzcam.evaluation.fitting.true_hand import TrueHand

# In card widths.
_RIGHT_ROW = 0.55
_SAME_SEAT = 4.0

_CALL_SECONDS = 0.35


class DecisionPoint(NamedTuple):
    """What the inference had to choose from at one time."""

    t: float
    seats: Sequence[SeatArea]
    candidates: Sequence[SeatCandidate]
    places: Sequence[tuple[Place, Features]]
    calls: CallOptions

    @staticmethod
    def of(hand: HandTracker) -> DecisionPoint:
        layout = hand.layout
        calls = hand.calls() if len(hand.table) > 1 else CallOptions([], {})
        if hand.phases.phase not in (Phase.DEAL, Phase.PLAY):
            return DecisionPoint(hand.evidence.now, layout.seats, (), (), calls)
        dealt = {place for seat in layout.seats for place in seat.dealt}
        places = [(place, layout.as_lake(place)) for place in layout.places if layout.seats and place not in dealt]
        return DecisionPoint(hand.evidence.now, layout.seats, layout.candidates(), places, calls)


def table_examples(points: Sequence[DecisionPoint], true: TrueHand) -> Iterator[TrainingExample]:
    for point in points:
        if point.t < true.call_t:
            yield from _seats(point.candidates, true)
        if (seats := true_seats(point.seats, true)) and point.t > true.json["start"]:
            if point.t < true.call_t:
                yield from _lake_places(point, true)
            if not 0 < point.t - true.call_t < RUN_ON_SECONDS:
                yield _call(point, seats, true)


def true_seats(seats: Sequence[SeatArea], true: TrueHand) -> list[int]:
    """The true number of each seat, if they were all found and no other was."""
    nearest = [true.nearest_seat(seat.at) for seat in seats]
    found = {seat for seat, apart in nearest if apart < _SAME_SEAT / 2}
    return [seat for seat, _ in nearest] if len(found) == len(seats) == len(true.json["seats"]) else []


def _seats(candidates: Sequence[SeatCandidate], true: TrueHand) -> Iterator[TrainingExample]:
    """One example for the candidates near each true seat, and one for all those that are near none."""
    rivals: dict[int | None, list[SeatCandidate]] = defaultdict(list)
    for candidate in candidates:
        seat, apart = true.nearest_seat(candidate.at)
        rivals[seat if apart < _SAME_SEAT else None].append(candidate)
    for near, some in rivals.items():
        rows = [one for one in some if true.nearest_seat(one.at)[1] < _RIGHT_ROW]
        if near is not None and not rows:
            continue
        piles = {one.nertz.place if one.nertz else None for one in rows}
        shown = {pile: _nertz_plays_shown(pile, near, true) for pile in piles}
        fits = [one in rows and shown[one.nertz.place if one.nertz else None] == max(shown.values()) for one in some]
        yield TrainingExample("seat", [*(one.features for one in some), {}], [*fits, not any(fits)])


def _nertz_plays_shown(place: Place | None, seat: int | None, true: TrueHand) -> float:
    """How many of a seat's Nertz cards showed at a place before they were played. No place at all scores a fifth."""
    plays = [play for play in true.plays if (play.seat, play.source) == (seat, "nertz")]
    if not place:
        return len(plays) / 5
    before = ((play.card, tops(place.during(Span(0, play.t - 0.3)))[-3:]) for play in plays)
    return sum(any(tracklet.chances[card] > 0.5 for tracklet in tracklets) for card, tracklets in before)


def _lake_places(point: DecisionPoint, true: TrueHand) -> Iterator[TrainingExample]:
    in_lake = {play.card for play in true.plays if play.target == "lake" and play.t < point.t}
    for place, features in point.places:
        tracklets = [
            tracklet
            for tracklet in tops(place.tracklets)
            if tracklet.let_go and tracklet.first < point.t and tracklet.chance > 0.8
        ]
        cards = [(int(tracklet.chances.argmax()), Span(tracklet.since, tracklet.first)) for tracklet in tracklets]
        if sum(card not in in_lake for card, _ in cards) > len(cards) / 2:
            yield yes_or_no("lake place", features, is_true=False)
        elif cards and true.landed(cards[0][0], "lake", cards[0][1]) and tracklets[0].weight > 6:
            yield yes_or_no("lake place", features, is_true=True)


def _call(point: DecisionPoint, seats: Sequence[int], true: TrueHand) -> TrainingExample:
    calls, no_call, _ = point.calls
    caller = true.json["call"]["seat"] if point.t > true.call_t else None
    fits = [(seats[c.seat] == caller) * math.exp(-(((c.t - true.call_t) / _CALL_SECONDS) ** 2)) for c in calls]
    return TrainingExample("call", [*(call.features for call in calls), no_call], [*fits, caller is None])
