"""Turning and burning cards. Each function makes the move, and says whether it was allowed."""

from nertz_engine.events import Burn, TakeBack, Turn, TurnOver
from nertz_engine.piles import Layout, could_be
from nertz_engine.places import Pile
from nertz_engine.rules import Rules
from nertz_engine.taking import unless_missed
from nertz_engine.verdicts import FairPlay, Foul, Judgement, illegal, legal

_IN_ORDER = legal("The stream was turned in order.")


def work(layout: Layout, move: Turn | TurnOver | TakeBack | Burn, rules: Rules) -> Judgement:
    match move:
        case Turn():
            judgement = _turn(layout, move, rules.stream_turn_for(move.seat))
        case TurnOver():
            judgement = _turn_over(layout)
        case TakeBack():
            judgement = _take_back(layout)
        case Burn():
            judgement = _burn(layout, move.pile)
    return unless_missed(judgement, layout)


def _turn(layout: Layout, move: Turn, at_a_time: int) -> Judgement:
    if not layout.stream:
        layout.gather_stream()  # Turning the waste over need not be written down.
    due = min(at_a_time, len(layout.stream))
    count = due if move.count is None else min(move.count, len(layout.stream))
    layout.waste += layout.stream[:count]
    del layout.stream[:count]
    layout.last_turn = count

    judgement = _IN_ORDER
    if count != due:
        judgement = illegal(f"The stream was turned by {count} where {due} were due.", Foul.STREAM_ORDER)
    if move.top is not None and layout.waste:
        expected = layout.waste[-1]
        if not could_be(expected, move.top):
            judgement = illegal(f"The {move.top} turned up where the {expected} was due.", Foul.STREAM_ORDER, move.top)
            layout.forget_stream()  # One shuffle is one foul, however many turns it upsets.
        layout.waste[-1] = move.top
    return judgement


def _turn_over(layout: Layout) -> Judgement:
    left = len(layout.stream) if layout.waste else 0
    layout.gather_stream()
    if left:
        return illegal(f"The waste was turned over with {left} of the stream still to turn.", Foul.STREAM_ORDER)
    return _IN_ORDER


def _take_back(layout: Layout) -> Judgement:
    if count := min(layout.last_turn or 0, len(layout.waste)):
        layout.stream[:0] = layout.waste[-count:]
        del layout.waste[-count:]
        layout.last_turn = 0
    else:
        layout.forget_stream()
    return illegal("Cards that had been turned were put back on the stream.", Foul.TURN_TAKEN_BACK)


def _burn(layout: Layout, pile: Pile) -> Judgement:
    """Move the top card of a pile to the bottom. `Replay` judges whether the other seats burned too."""
    if pile is Pile.NERTZ:
        layout.nertz = layout.nertz[1:] + layout.nertz[:1]
        return legal("The top Nertz card went to the bottom.", FairPlay.NERTZ_BURN)
    layout.gather_stream()
    layout.stream = layout.stream[1:] + layout.stream[:1]
    return legal("The top stream card went to the bottom.", FairPlay.STREAM_BURN)
