"""What is in doubt about a hand, and why. The engine decides from this what to ask, and words it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nertz_engine import DECK, Call, Doubt, Event, Hand, Note, Play, Question, Stack, Topic
from nertz_vision.inference.call.choice import STILL_SECONDS, FoundCall
from nertz_vision.inference.call.progress import HandProgress
from nertz_vision.inference.counts.outcomes import Vanished
from nertz_vision.inference.counts.posterior import Posterior
from nertz_vision.inference.counts.seat_counts import SeatCounts
from nertz_vision.inference.counts.solver import SeatChances, answered
from nertz_vision.inference.hand import HandTracker
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.spreads.lake_total import LakeTops
from nertz_vision.inference.spreads.seat_spreads import SeatSpreads
from nertz_vision.tracking import Span

_LEAD_IN_SECONDS = 3.0
_QUICKEST_PLAY_SECONDS = 0.7


def about_the_call(call: FoundCall, numbers: Sequence[int]) -> Iterator[Question]:
    if call.seat is None:
        yield Question(call.t, topic=Topic.CALLER, doubt=Doubt.CALLER_NOT_OUT)
    elif call.rivals or not call.is_sure:
        callers = tuple(sorted(numbers[seat] for seat in (call.seat, *call.rivals)))
        topic, doubt = (Topic.CALLER, Doubt.SEVERAL_OUT) if call.rivals else (Topic.CALLED, Doubt.CALL_UNCLEAR)
        yield Question(call.t, topic=topic, doubt=doubt, seats=callers)


def about_shouts(hand: HandTracker, call: FoundCall | None, numbers: Sequence[int]) -> Iterator[Question]:
    """A call that came too soon accuses no one, since a voice does not say whose it was."""
    asked = -math.inf
    for stoppage in hand.stoppages:
        t, seats = stoppage
        if t > asked + STILL_SECONDS and max(seats) < len(numbers) and stoppage.was_too_soon(call, hand.table):
            asked = t
            yield Question(t, topic=Topic.SHOUT, seats=tuple(sorted(numbers[seat] for seat in seats)))


def about_the_counts(
    posterior: Posterior, seats: Sequence[SeatCounts], hand: HandTracker, played: Span
) -> Iterator[Question]:
    """The fewest counts that would settle every seat. One card in doubt spoils two seats, and either settles both."""
    solver = posterior.solver
    for seat in sorted(range(len(seats)), key=lambda seat: seats[seat].chances(solver.seats[seat]).table.max()):
        counts = seats[seat]
        chances = counts.chances(solver.seats[seat])
        is_unseen = counts.was_picked_up and not counts.knows_nertz
        if is_unseen or not (chances.is_sure or counts.chances(posterior.solver.seats[seat]).is_sure):
            topic = _topic(chances, is_unseen)
            doubt, card = (Doubt.PILE_UNSEEN, None) if is_unseen else _why(seat, topic, posterior, hand, played)
            named = None if card is None else DECK[card]
            yield Question(played.latest, seat=seat, topic=topic, doubt=doubt, card=named)
            lake, nertz = chances.likeliest
            asked = answered(None if topic is Topic.NERTZ_LEFT else lake, None if topic is Topic.LAKE else nertz)
            solver = solver.given(seat, asked)


def about_every_seat(
    doubt: Doubt, seats: Sequence[SeatCounts], solved: Sequence[SeatChances], played: Span
) -> Iterator[Question]:
    """For a hand whose plays settle nothing."""
    for seat, counts in enumerate(seats):
        chances = counts.chances(solved[seat])
        if any(counts.spreads) and not chances.is_sure:
            yield Question(played.latest, seat=seat, topic=_topic(chances, needs_nertz=False), doubt=doubt)
        elif not (any(counts.spreads) or (counts.knows_lake and counts.knows_nertz)):
            yield Question(played.latest, seat=seat, topic=Topic.COUNTS, doubt=doubt)


def about_a_spread(question: Question, spreads: Sequence[SeatSpreads], lake: LakeTops) -> Question:
    """If the cards that a question asks for have been laid out, it says why that did not settle it."""
    assert question.seat is not None
    pile, cards = spreads[question.seat]
    if (question.topic is not Topic.LAKE and not pile) or (question.topic is not Topic.NERTZ_LEFT and not cards):
        return question
    if question.topic is not Topic.NERTZ_LEFT and (card := lake.missing_from(spreads)) is not None:
        return replace(question, doubt=Doubt.SPREAD_SHORT, card=DECK[card])
    return replace(question, doubt=Doubt.SPREAD_UNCLEAR, card=None)


def _topic(chances: SeatChances, needs_nertz: bool) -> Topic:
    """The one count that would settle the seat, if one would. A Nertz pile is the quicker to count."""
    table, (lake, played) = chances.table, chances.likeliest
    if SeatChances(table * answered(played=played)).is_sure:
        return Topic.NERTZ_LEFT
    return Topic.LAKE if not needs_nertz and SeatChances(table * answered(lake)).is_sure else Topic.COUNTS


def _why(seat: int, topic: Topic, posterior: Posterior, hand: HandTracker, played: Span) -> tuple[Doubt, int | None]:
    """The main reason for which a seat is unsure, and the card that it is about. Only a card that was seen is named."""
    if topic is not Topic.LAKE and not hand.table[seat].area.nertz:
        return Doubt.PILE_UNSEEN, None
    if not (rival := posterior.main_rival(seat)):
        return Doubt.GAP if hand.evidence.unwatched(played) else Doubt.HARD_TO_FOLLOW, None
    (subject, _, _, _), best, other = rival
    was_seen = subject.seen if isinstance(subject, LakeCard) else not isinstance(subject, Vanished)
    card = subject.card if was_seen and best.origin else None
    if hand.evidence.unwatched(subject.when):
        return Doubt.GAP, None
    if best.in_time != other.in_time:
        return Doubt.LATE_CARD, card
    has_two = best.origin and other.origin and best.origin.seat != other.origin.seat
    return Doubt.TWO_OWNERS if has_two else Doubt.HIDDEN_PLAY, card


def after_buttons(hand: Hand, progress: HandProgress, watched_until: float) -> Hand:
    """The hand with the doubts that live play adds.

    The referee weighs a gap in the pictures itself, but it learns of one only from the picture that ends it.
    """
    plays = [event.t for event in hand.events if isinstance(event, Play | Stack)]
    call = next((event.t for event in hand.events if isinstance(event, Call)), math.inf)
    if call < math.inf and progress.rejects(call):
        events = tuple(event for event in hand.events if not isinstance(event, Call | Question))
        why = "Play went on after a call, and no other was seen."
        return unsure(replace(hand, events=events), call, why, Doubt.NO_CALL)
    if progress.played_until > watched_until + _QUICKEST_PLAY_SECONDS:
        return unsure(hand, watched_until, "The end of this hand has not been seen, so no count is sure.")
    if moved := [t for t in plays for start, end in progress.pauses if start + _LEAD_IN_SECONDS < t < end]:
        return unsure(hand, min(moved), "Cards moved during a pause, so no count is sure.")
    return hand


def without_early_question(hand: Hand, now: float) -> Hand:
    """Do not ask whether there was a call until the table has had time to be still, which usually answers it."""

    def is_early(event: Event) -> bool:
        return isinstance(event, Question) and event.topic is Topic.CALLED and now < event.t + STILL_SECONDS

    return replace(hand, events=tuple(event for event in hand.events if not is_early(event)))


def unsure(hand: Hand, since: float, why: str, doubt: Doubt = Doubt.GAP) -> Hand:
    """No seat is sure, and nothing from then on can be held against anyone."""

    def excused(event: Event) -> Event:
        return replace(event, doubtful=True) if isinstance(event, Play | Stack) and event.t >= since else event

    counts = (replace(count, sure=False) for count in hand.counts)
    asked = (Question(since, seat=count.seat, topic=Topic.COUNTS, doubt=doubt) for count in hand.counts)
    return replace(hand, events=(*map(excused, hand.events), Note(since, why), *asked), counts=tuple(counts))
