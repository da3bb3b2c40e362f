"""What the referee says about a hand besides its plays: the call, what it could not see, and what it asks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum

from nertz_engine import DECK, Call, Doubt, Event, Foul, Note, Question, Topic
from nertz_vision.inference.call.activity import moves
from nertz_vision.inference.call.choice import STILL_SECONDS, CallOptions, FoundCall
from nertz_vision.inference.call.stoppages import premature
from nertz_vision.inference.costs import Features
from nertz_vision.inference.counts.owners import NERTZ, span_of
from nertz_vision.inference.counts.posterior import CountPosterior
from nertz_vision.inference.counts.seat_counts import SeatCounts
from nertz_vision.inference.counts.sort import disagrees
from nertz_vision.inference.hand import HandTracker
from nertz_vision.tracking import Span


class BlindSpot(Enum):
    """A reason for which no count in a hand is sure. Each is named as the engine's `Doubt`."""

    JOINED_LATE = "The hand was under way when the camera first saw it"
    SEAT_UNSEEN = "Many lake cards came from nowhere in view; a seat may be out of the picture"
    LAKE_CUT_OFF = "The lake reaches the edge of the picture, so some of it may be out of view"
    CAMERA_MOVED = "The camera moved during the hand, and the table was lost; fix the camera so that it stays put"
    NO_CALL = "No call was seen, so these are the counts so far"

    @property
    def hides_plays(self) -> bool:
        return self in (BlindSpot.JOINED_LATE, BlindSpot.CAMERA_MOVED)

    def note(self, played: Span) -> Note:
        return Note(played.latest if self is BlindSpot.NO_CALL else played.earliest, f"{self.value}. No count is sure.")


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


def questions(
    posterior: CountPosterior,
    signs: Sequence[Features],
    seats: Sequence[SeatCounts],
    hand: HandTracker,
    call: FoundCall | None,
    blind_spots: Sequence[BlindSpot],
    numbers: Sequence[int],
    played: Span,
) -> Iterator[Question]:
    t = played.latest
    if call and call.seat is None:
        yield Question(t, topic=Topic.CALLER, doubt=Doubt.CALLER_NOT_OUT)
    elif call and call.seat is not None and (call.rivals or not call.is_sure):
        callers = tuple(sorted(numbers[seat] for seat in (call.seat, *call.rivals)))
        topic, doubt = (Topic.CALLER, Doubt.SEVERAL_OUT) if call.rivals else (Topic.CALLED, Doubt.CALL_UNCLEAR)
        yield Question(t, topic=topic, doubt=doubt, seats=callers)
    if blind_spots:
        unsure = (number for number, seat in zip(numbers, seats, strict=True) if seat.unanswered)
        yield from (Question(t, seat=seat, topic=Topic.COUNTS, doubt=Doubt[blind_spots[0].name]) for seat in unsure)
        return
    picked_up = [2 * seat + NERTZ for seat, counts in enumerate(seats) if counts.was_picked_up]
    for count in dict.fromkeys([*picked_up, *posterior.to_ask([count for seat in seats for count in seat.unanswered])]):
        doubt, card = (Doubt.PILE_UNSEEN, None) if count in picked_up else _why(count, posterior, hand, played)
        doubt = Doubt.SORT_DISAGREES if disagrees(signs[count]) else doubt
        topic = Topic.NERTZ_LEFT if count % 2 == NERTZ else Topic.LAKE
        yield Question(t, seat=numbers[count // 2], topic=topic, doubt=doubt, card=None if card is None else DECK[card])


def _why(count: int, posterior: CountPosterior, hand: HandTracker, played: Span) -> tuple[Doubt, int | None]:
    """The main reason for which a count is open, and the card that it is about."""
    if count % 2 == NERTZ and not hand.table[count // 2].seat.nertz:
        return Doubt.PILE_UNSEEN, None
    if not (doubted := posterior.most_doubted(count)):
        return Doubt.GAP if hand.evidence.unwatched(played) else Doubt.HARD_TO_FOLLOW, None
    unknown, best, rival = doubted
    if hand.evidence.unwatched(span_of(unknown)):
        return Doubt.GAP, unknown.subject.card
    if best.in_time != rival.in_time:
        return Doubt.LATE_CARD, unknown.subject.card
    has_two = best.claim and rival.claim and best.claim.seat != rival.claim.seat
    return Doubt.TWO_OWNERS if has_two else Doubt.HIDDEN_PLAY, unknown.subject.card
