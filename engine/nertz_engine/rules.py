"""The settings in which one table's Nertz differs from another's, and the two rule sets that are built in."""

from dataclasses import dataclass
from typing import Literal

from nertz_engine.errors import InputError, quoted
from nertz_engine.text import suggest
from nertz_engine.verdicts import Foul


@dataclass(frozen=True, slots=True)
class Handicap:
    """One seat's own size of Nertz pile, number of stream cards turned at a time, or total at the start."""

    seat: int
    nertz_pile: int | None = None
    stream_turn: int | None = None
    head_start: int | None = None


@dataclass(frozen=True, slots=True)
class Rules:
    """A rule set. The defaults are the game as most tables play it; `nertzcam rules` explains each setting."""

    name: str = "casual"
    lake_card: int = 1
    nertz_card: int = -2
    call_bonus: int = 0
    king_bonus: int = 0
    target: int = 100
    hands: int = 0
    nertz_pile: int = 13
    columns: int = 4
    last_card: bool = False
    slots_after_call: Literal["stay_open", "end_slot", "open_slot"] = "stay_open"
    stream_turn: int = 3
    burn_alone: bool = False
    nertz_burn_after: int = 0
    warm_up_required: bool = False
    stacking: bool = True
    slide_behind: Literal["with_slot", "always", "never"] = "with_slot"
    hold_nertz_card: bool = True
    lake_dead_heat: Literal["table", "both"] = "table"
    premature_nertz: int = 0
    false_timeout: int = 0
    cheating: int = 0
    shady_play: bool = False
    handicaps: tuple[Handicap, ...] = ()

    def nertz_pile_for(self, seat: int) -> int:
        return next((h.nertz_pile for h in self.handicaps if h.seat == seat and h.nertz_pile), self.nertz_pile)

    def stream_turn_for(self, seat: int) -> int:
        return next((h.stream_turn for h in self.handicaps if h.seat == seat and h.stream_turn), self.stream_turn)

    def head_start_for(self, seat: int) -> int:
        return next((h.head_start for h in self.handicaps if h.seat == seat and h.head_start), 0)

    def penalty_for(self, foul: Foul) -> int:
        """The points, zero or fewer, that are proposed for a foul. They count once a ruling upholds it."""
        if foul is Foul.PREMATURE_NERTZ:
            return self.premature_nertz
        return self.false_timeout if foul is Foul.FALSE_TIMEOUT else self.cheating


CASUAL = Rules()
NNA = Rules(
    name="nna",
    call_bonus=10,
    target=150,
    last_card=True,
    nertz_burn_after=3,
    warm_up_required=True,
    hold_nertz_card=False,
    premature_nertz=-10,
    false_timeout=-10,
    shady_play=True,
)
BUILT_IN = {rules.name: rules for rules in (CASUAL, NNA)}

SCORE_SHEET = "score sheet"
"""The name of the rules of a game that is known only by its scores. Its real rules are unknown."""


def built_in(name: str) -> Rules:
    if rules := BUILT_IN.get(name.lower()):
        return rules
    raise InputError(f"There are no built-in rules called {quoted(name)}: {suggest(name, BUILT_IN)}")
