"""What the referee says of a hand's calls: the one that ended it, and any that came too soon."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nertz_engine import Call, Event, Foul, Note
from nertz_vision.inference.call.activity import moves
from nertz_vision.inference.call.choice import STILL_SECONDS, CallOptions, FoundCall
from nertz_vision.inference.call.stoppages import premature
from nertz_vision.inference.hand import HandTracker
from nertz_vision.tracking import Span


def called(call: FoundCall | None, numbers: Sequence[int]) -> Iterator[Event]:
    if call and call.seat is not None:
        # A voice does not say whose it was, so this call is not firm enough to accuse anyone of making it too soon.
        yield Call(call.t, numbers[call.seat], doubtful=True)


def too_soon(
    hand: HandTracker, call: FoundCall | None, options: CallOptions, numbers: Sequence[int]
) -> Iterator[Event]:
    """Calls that were made too soon. If play went on, it is only a note: loudness does not say who shouted or what."""
    if call and call.seat is not None and call.is_out:
        others = (place for seat, tracker in enumerate(hand.table) if seat != call.seat for place in tracker.places)
        moved = moves(others, Span(call.t - 2 * STILL_SECONDS, call.t + STILL_SECONDS))
        yield from (Call(t, numbers[call.seat]) for t in premature(call, options, hand.table[call.seat], moved))
    for t, seat in hand.stoppages:
        if seat < len(numbers) and not (call and t > call.t - STILL_SECONDS):
            text = f"Play stopped at a shout, and went on. Seat {numbers[seat]} was nearly out"
            yield Note(t, f"{text}, so it may have called too soon.", numbers[seat], Foul.PREMATURE_NERTZ)
