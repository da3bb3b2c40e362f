"""The text form of a game, which docs/notation.md describes."""

from nertz_engine.events import Event, Question, Stall
from nertz_engine.record import Basis, Game
from nertz_engine.topics import Doubt
from nertz_engine.verdicts import Foul

FORMAT = 3


def format_for(event: Event) -> int:
    """The earliest format that has a line for this event."""
    if isinstance(event, Question) and event.doubt in (Doubt.SPREAD_UNCLEAR, Doubt.SPREAD_SHORT):
        return 3
    return 2 if isinstance(event, Stall) or (isinstance(event, Question) and event.topic) else 1


def earliest_format(game: Game) -> int:
    """The earliest format that can hold this game."""
    counts = [count for hand in game.hands for count in hand.counts]
    if any(count.rests_on is Basis.LAID_OUT for count in counts) or any(hand.last for hand in game.hands):
        return 3
    events = [event for hand in game.hands for event in hand.events]
    charges = (*events, *(ruling for hand in game.hands for ruling in hand.rulings))
    needs_2 = (
        any(handicap.head_start for handicap in game.rules.handicaps)
        or any(count.points is not None for count in counts)
        or any(getattr(charge, "foul", None) is Foul.OTHER for charge in charges)
    )
    return max((2 if needs_2 else 1, *map(format_for, events)))
