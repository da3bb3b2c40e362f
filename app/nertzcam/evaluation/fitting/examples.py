"""Referee a game whose truth is known, and make a training example of each decision on the way."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from nertz_vision.inference import Referee
from nertz_vision.inference.account import Account
from nertz_vision.inference.hand import HandTracker
from nertz_vision.sightings import Sighting
from nertzcam.evaluation.fitting.play_examples import play_examples
from nertzcam.evaluation.fitting.regression import TrainingExample
from nertzcam.evaluation.fitting.table_examples import DecisionPoint, table_examples
from nertzcam.evaluation.true_hand import TrueHand
from nertzcam.output.game_json import Json

_AFTER_START_SECONDS = (1.5, 10.0)
_AFTER_CALL_SECONDS = (-3.0, 2.0, 3.5, 5.0)
_POINTS_APART_SECONDS = 25


def examples_in(truth: Json, referee: Referee, sightings: Iterable[Sighting]) -> list[TrainingExample]:
    points: dict[HandTracker, list[DecisionPoint]] = defaultdict(list)
    times = iter(sorted(t for hand in truth["hands"] for t in _times(hand)))
    due = next(times, math.inf)
    for sighting in sightings:
        referee.feed(sighting)
        if sighting.t >= due:
            due = next(times, math.inf)
            if hand := referee.in_play:
                referee.tracker.catch_up()
                points[hand].append(DecisionPoint.of(hand))
    referee.tracker.catch_up()
    found = (example for hand, some in points.items() for example in _of_hand(hand, some, TrueHand(truth, hand)))
    return [example for example in found if len(example.fits) > 1 and max(example.fits) > 1e-9]


def _times(hand: Json) -> Iterator[float]:
    end = max((play["t"] for play in hand["plays"]), default=hand["start"])
    yield from (hand["start"] + seconds for seconds in _AFTER_START_SECONDS)
    yield from range(int(hand["start"]) + _POINTS_APART_SECONDS, int(end), _POINTS_APART_SECONDS)
    yield from (hand["call"]["t"] + seconds for seconds in _AFTER_CALL_SECONDS if hand["call"])


def _of_hand(hand: HandTracker, points: Sequence[DecisionPoint], true: TrueHand) -> Iterator[TrainingExample]:
    if true.was_watched:
        yield from table_examples([*points, DecisionPoint.of(hand)], true)
        if seats := true.seats(hand.layout.seats):
            yield from play_examples(Account(hand, range(len(seats)), {}, None), seats, true)
