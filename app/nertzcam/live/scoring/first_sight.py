"""Tell the hands that a referee has watched from cards that already lay there when it first saw the table."""

import math

from nertz_engine import Hand, Lake, Play
from nertz_vision.inference.view import VisibleTable
from nertzcam.live.scoring.interrupted import is_new_deal, was_just_played
from nertzcam.live.scoring.laid_out import has_laid_out
from nertzcam.record import JudgedGame

_FIRST_LOOK_SECONDS = 3
_TAKE_UP_SECONDS = 10  # Cards that come into view later than this were not on the table when the camera started.


class FirstSight:
    def __init__(self) -> None:
        self.t = math.inf
        self._has_seen_a_deal = False

    def may_take_up(self, table: VisibleTable, now: float) -> bool:
        """Whether the cards may be those of a hand that was cut short."""
        self._has_seen_a_deal |= is_new_deal(table)
        return self.t + _FIRST_LOOK_SECONDS < now < _TAKE_UP_SECONDS and not self._has_seen_a_deal

    def is_new(self, hand: Hand, game: JudgedGame) -> bool:
        """Cards that were left lying from an earlier hand, as after a restart, must not be scored again."""
        may_be_the_last = self.was_under_way(hand) and was_just_played(game)
        return self.was_played(hand) or (has_laid_out(hand) and not may_be_the_last)

    def was_under_way(self, hand: Hand) -> bool:
        return any(t < self.t + 1 for t in _lake_times(hand))

    def was_played(self, hand: Hand) -> bool:
        return any(t > self.t + _FIRST_LOOK_SECONDS for t in _lake_times(hand))


def _lake_times(hand: Hand) -> list[float]:
    return [event.t for event in hand.events if isinstance(event, Play) and isinstance(event.target, Lake)]
