"""How often the camera's counts stood, in the hands that it watched."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from nertz_engine import Basis
from nertzcam.record.changes import Added, Corrected
from nertzcam.record.game import Stage
from nertzcam.record.judged_game import JudgedGame
from nertzcam.record.judged_hand import JudgedHand, judge_with_changes

Outcome = Literal["stood", "corrected", "in_doubt"]


def tally(games: Iterable[JudgedGame]) -> Counter[Outcome]:
    """One outcome for each seat in each hand that counts."""
    hands = (hand for game in games if not game.record.demo for hand in game.hands)
    ended = (hand for hand in hands if hand.result.counted and hand.stage is not Stage.PLAYING)
    return Counter(outcome for hand in ended if hand.record.account.events for outcome in _outcomes(hand))


def _outcomes(hand: JudgedHand) -> Iterator[Outcome]:
    """Any typed count is a correction. The referee takes it into its account, so its own guess is not on record."""
    logged = tuple(each for each in hand.inputs.logged if not isinstance(each.change, Corrected | Added))
    as_seen = hand if logged == hand.inputs.logged else judge_with_changes(replace(hand.inputs, logged=logged))
    seen = {score.seat: (score.lake, score.nertz_left) for score in as_seen.result.scores}
    for score in hand.result.scores:
        if score.rests_on is Basis.TYPED or seen.get(score.seat) != (score.lake, score.nertz_left):
            yield "corrected"
        else:
            yield "stood" if score.sure else "in_doubt"
