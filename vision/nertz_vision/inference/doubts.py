"""What is in doubt about a hand, and why. The engine decides from this what to ask, and words it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nertz_engine import DECK, Call, Doubt, Event, Hand, Note, Play, Question, Stack, Topic
from nertz_vision.inference.account import Account
from nertz_vision.inference.call.choice import STILL_SECONDS, FoundCall
from nertz_vision.inference.call.progress import HandProgress
from nertz_vision.inference.counts.outcomes import Vanished
from nertz_vision.inference.counts.solver import SeatChances, Solver, answered
from nertz_vision.inference.lake.piles import LakeCard

_LEAD_IN_SECONDS = 3.0
_QUICKEST_PLAY_SECONDS = 0.7

_Asked = tuple[int, Topic, Doubt, int | None]
"""A seat, what it is asked to count, why, and the card that that is about."""


def questions(account: Account) -> Iterator[Question]:
    found, numbers = account.found, account.numbers
    yield from _about_shouts(account)
    if found.call:
        yield from _about_the_call(found.call, numbers)
    elif found.gathered == math.inf:
        return
    for seat, topic, doubt, card in _every_count(account) if account.blind_spots else _fewest_counts(account):
        # If the cards that a question asks for have been laid out, it says why that did not settle it.
        pile, lake = account.spreads[seat]
        if (pile or topic is Topic.LAKE) and (lake or topic is Topic.NERTZ_LEFT):
            card = None if topic is Topic.NERTZ_LEFT else account.lake_tops.missing_from(account.spreads)
            doubt = Doubt.SPREAD_UNCLEAR if card is None else Doubt.SPREAD_SHORT
        named = None if card is None else DECK[card]
        yield Question(found.played.latest, seat=numbers[seat], topic=topic, doubt=doubt, card=named)


def _about_the_call(call: FoundCall, numbers: Sequence[int]) -> Iterator[Question]:
    if call.seat is None:
        yield Question(call.t, topic=Topic.CALLER, doubt=Doubt.CALLER_NOT_OUT)
    elif call.rivals or not call.is_sure:
        callers = tuple(sorted(numbers[seat] for seat in (call.seat, *call.rivals)))
        topic, doubt = (Topic.CALLER, Doubt.SEVERAL_OUT) if call.rivals else (Topic.CALLED, Doubt.CALL_UNCLEAR)
        yield Question(call.t, topic=topic, doubt=doubt, seats=callers)


def _about_shouts(account: Account) -> Iterator[Question]:
    """A call that came too soon accuses no one, since a voice does not say whose it was."""
    asked, hand, call, numbers = -math.inf, account.tracker, account.found.call, account.numbers
    for stoppage in hand.stoppages:
        t, seats = stoppage
        if t > asked + STILL_SECONDS and max(seats) < len(numbers) and stoppage.was_too_soon(call, hand.table):
            asked = t
            yield Question(t, topic=Topic.SHOUT, seats=tuple(sorted(numbers[seat] for seat in seats)))


def _fewest_counts(account: Account) -> Iterator[_Asked]:
    """The fewest counts that would settle every seat. One card in doubt spoils two seats, and either settles both."""
    solver: Solver = account.posterior
    unasked = [counts.chances(solved) for counts, solved in zip(account.seats, solver.seats, strict=True)]
    for seat in sorted(range(len(unasked)), key=lambda seat: unasked[seat].table.max()):
        counts = account.seats[seat]
        chances, is_unseen = counts.chances(solver.seats[seat]), counts.was_picked_up and not counts.knows_nertz
        if is_unseen or not (chances.is_sure or unasked[seat].is_sure):
            topic = _topic(chances, is_unseen)
            doubt, card = (Doubt.PILE_UNSEEN, None) if is_unseen else _why(seat, topic, account)
            yield seat, topic, doubt, card
            lake, nertz = chances.likeliest
            asked = answered(None if topic is Topic.NERTZ_LEFT else lake, None if topic is Topic.LAKE else nertz)
            solver = solver.given(seat, asked)


def _every_count(account: Account) -> Iterator[_Asked]:
    """For a hand whose plays settle nothing."""
    doubt = Doubt[account.blind_spots[0].name]
    for seat, counts in enumerate(account.seats):
        chances = counts.chances(account.chances[seat])
        if any(counts.spreads) and not chances.is_sure:
            yield seat, _topic(chances, needs_nertz=False), doubt, None
        elif not (any(counts.spreads) or (counts.knows_lake and counts.knows_nertz)):
            yield seat, Topic.COUNTS, doubt, None


def _topic(chances: SeatChances, needs_nertz: bool) -> Topic:
    """The one count that would settle the seat, if one would. A Nertz pile is the quicker to count."""
    table, (lake, played) = chances.table, chances.likeliest
    if SeatChances(table * answered(played=played)).is_sure:
        return Topic.NERTZ_LEFT
    return Topic.LAKE if not needs_nertz and SeatChances(table * answered(lake)).is_sure else Topic.COUNTS


def _why(seat: int, topic: Topic, account: Account) -> tuple[Doubt, int | None]:
    """The main reason for which a seat is unsure, and the card that it is about. Only a card that was seen is named."""
    found = account.found
    if topic is not Topic.LAKE and not found.table[seat].area.nertz:
        return Doubt.PILE_UNSEEN, None
    if not (rival := account.posterior.main_rival(seat)):
        return Doubt.GAP if found.evidence.unwatched(found.played) else Doubt.HARD_TO_FOLLOW, None
    (subject, _, _), best, other = rival
    was_seen = subject.seen if isinstance(subject, LakeCard) else not isinstance(subject, Vanished)
    card = subject.card if was_seen and best.origin else None
    if found.evidence.unwatched(subject.when):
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
