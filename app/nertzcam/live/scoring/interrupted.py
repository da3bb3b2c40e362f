"""A hand that was being played when the camera last stopped, and whose cards are still on the table."""

import math
import time
from dataclasses import replace

from nertz_engine import Call, Count, Event, Hand, Lake, Note, Play, Question, Stall
from nertz_vision.inference.doubts import unsure
from nertz_vision.inference.pile_locations import PileLocations
from nertz_vision.inference.view import VisibleTable
from nertzcam.live.scoring.laid_out import with_laid_out
from nertzcam.record import HandRecord, JudgedGame, Stage
from nertzcam.record.renumbering import shifted

_LONGEST_BREAK_SECONDS = 15 * 60
_BREAK_SECONDS = 10  # What the break is given on the hand's clock, since the camera's starts again from 0.
_LEAST_FACES = 8  # Two rivers.
_SHARE_LEFT_BY_A_SWEEP = 1 / 3
_CLEARED_SECONDS = 2.0


class Interrupted:
    """Joins the part before the break to whatever the new referee makes of the rest, which may be nothing."""

    def __init__(self, hand: HandRecord, faces: int) -> None:
        self.id, self.clock_shift = hand.id, hand.span[1] + _BREAK_SECONDS
        self._earlier, self._faces, self._cleared_at = hand, faces, math.inf
        piles = (e.target.pile for e in hand.account.events if isinstance(e, Play) and isinstance(e.target, Lake))
        self._first_new_pile = max((pile or 0 for pile in piles), default=0) + 1

    @staticmethod
    def find(game: JudgedGame, faces: int) -> "Interrupted | None":
        """`faces` is how many cards lie face up."""
        if not (was_just_played(game) and game.hands[-1].stage is Stage.CUT and faces >= _LEAST_FACES):
            return None
        hand = game.hands[-1]
        has_same_places = all(first <= hand.id for first in game.guessed.values())
        return Interrupted(hand.record, faces) if has_same_places else None

    def is_cleared(self, t: float, table: VisibleTable, faces: int) -> bool:
        looks_so = is_new_deal(table) or faces < self._faces * _SHARE_LEFT_BY_A_SWEEP
        self._cleared_at = min(self._cleared_at, t) if looks_so else math.inf
        return t >= self._cleared_at + _CLEARED_SECONDS

    def joined(self, rest: Hand, where: PileLocations | None) -> tuple[Hand, PileLocations | None]:
        """The whole hand. The `rest` is left out if it has other seats, as it may from another camera."""
        earlier, known = self._earlier.account, self._earlier.where
        if not set(rest.seats) <= set(earlier.seats):
            rest, where = Hand(), None
        rest = shifted(rest, self.clock_shift)
        events = (
            *(event for event in earlier.events if not isinstance(event, Call | Question | Note)),
            *(self._on_new_pile(event) for event in rest.events if isinstance(event, Play | Call | Stall)),
        )
        hand = replace(earlier, events=events, counts=tuple(Count(seat) for seat in earlier.seats))
        if known and where:
            known = replace(known, lake=known.lake | {n + self._first_new_pile: at for n, at in where.lake.items()})
        hand = unsure(hand, self.clock_shift, "The camera stopped in mid-hand, so the plays give no sure count.")
        return with_laid_out(hand, rest, self._earlier.dealt_under), known

    def _on_new_pile(self, event: Event) -> Event:
        """The referee numbers the lake's piles afresh."""
        if isinstance(event, Play) and isinstance(event.target, Lake) and event.target.pile is not None:
            return replace(event, target=Lake(event.target.pile + self._first_new_pile))
        return event


def was_just_played(game: JudgedGame) -> bool:
    """Whether the cards of its last hand may well be on the table still."""
    return bool(game.hands) and time.time() < game.record.touched + _LONGEST_BREAK_SECONDS


def is_new_deal(table: VisibleTable) -> bool:
    return bool(table.seats) and not table.lake
