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
from nertz_vision.inference.layout.seats import SeatArea
from nertz_vision.tracking import Span
from nertz_vision.tracking.places import Place, tops
from nertzcam.evaluation.fitting.regression import TrainingExample, choice, yes_or_no
from nertzcam.evaluation.true_hand import RIGHT_ROW, SAME_SEAT, TrueHand

_CALL_SECONDS = 0.35


class DecisionPoint(NamedTuple):
    """What the inference had to choose from at one time."""

    t: float
    seats: Sequence[SeatArea]
    candidates: Sequence[SeatArea]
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
        if (seats := true.seats(point.seats)) and point.t > true.json["start"]:
            if point.t < true.call_t:
                yield from _lake_places(point, true)
            if not 0 < point.t - true.call_t < RUN_ON_SECONDS:
                yield _call(point, seats, true)


def _seats(candidates: Sequence[SeatArea], true: TrueHand) -> Iterator[TrainingExample]:
    """One example for the candidates near each true seat, and one for all those that are near none."""
    rivals: dict[int | None, list[SeatArea]] = defaultdict(list)
    for candidate in candidates:
        seat, apart = true.nearest_seat(candidate.at)
        rivals[seat if apart < SAME_SEAT else None].append(candidate)
    for near, some in rivals.items():
        rows = [one for one in some if true.nearest_seat(one.at)[1] < RIGHT_ROW]
        if near is not None and not rows:
            continue
        shown = {pile: true.plays_shown(pile, near, "nertz") for pile in {one.nertz for one in rows}}
        fits = [one in rows and shown[one.nertz] == max(shown.values()) for one in some]
        yield choice("seat", [*(one.features for one in some), {}], [*fits, not any(fits)])


def _lake_places(point: DecisionPoint, true: TrueHand) -> Iterator[TrainingExample]:
    in_lake = {play.card for play in true.plays if play.target == "lake" and play.t < point.t}
    for place, features in point.places:
        tracklets = [top for top in tops(place.tracklets) if top.let_go and top.first < point.t and top.chance > 0.8]
        cards = [(int(tracklet.chances.argmax()), Span(tracklet.since, tracklet.first)) for tracklet in tracklets]
        if sum(card not in in_lake for card, _ in cards) > len(cards) / 2:
            yield yes_or_no("lake place", features, is_true=False)
        elif cards and true.landed(cards[0][0], "lake", cards[0][1]) and tracklets[0].weight > 6:
            yield yes_or_no("lake place", features, is_true=True)


def _call(point: DecisionPoint, seats: Sequence[int], true: TrueHand) -> TrainingExample:
    calls, no_call = point.calls
    caller = true.json["call"]["seat"] if point.t > true.call_t else None
    fits = [(seats[c.seat] == caller) * math.exp(-(((c.t - true.call_t) / _CALL_SECONDS) ** 2)) for c in calls]
    return choice("call", [*(call.features for call in calls), no_call], [*fits, caller is None])
