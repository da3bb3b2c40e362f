"""The one list of what to ask the table about a hand: all that is still in doubt, and nothing that is answered."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from nertz_engine.disputes import same_moment
from nertz_engine.doubts import ClosePlay
from nertz_engine.events import Accusation, Question
from nertz_engine.possible import impossible_counts
from nertz_engine.question_text import count_again, worded
from nertz_engine.record import Ruling
from nertz_engine.replay import Replay
from nertz_engine.scoring import Tally
from nertz_engine.topics import CALL_TOPICS, COUNT_TOPICS, Doubt, Topic
from nertz_engine.verdicts import Foul

_SHOUTED = Foul.PREMATURE_NERTZ, Foul.FALSE_NERTZ


def open_questions(replay: Replay, tallies: Mapping[int, Tally], close: Sequence[ClosePlay]) -> list[Question]:
    """The record's own questions that are still open, and one for each doubt that those do not cover."""
    recorded = [event for event in replay.hand.events if isinstance(event, Question)]
    as_written = [question for question in recorded if question.topic in (None, Topic.RULING)]
    of_call = _about_the_call(replay, tallies, [question for question in recorded if question.topic in CALL_TOPICS])
    impossible = impossible_counts(replay.hand, replay.table.rules)
    asked = [*as_written, *of_call, *(count_again(replay.end, seat, why) for seat, why in impossible.items())]

    covered = {question.seat for question in as_written} | impossible.keys()
    if of_call:
        # Naming the caller often settles the seats that were out, and spares them a count.
        out = {seat for seat, tally in tallies.items() if not tally.nertz_left.value}
        covered |= {seat for seat in (*out, *replay.ending.callers) if not tallies[seat].sure}
    unasked = {seat: tally for seat, tally in tallies.items() if not covered & {seat, None}}

    of_counts = [question for question in recorded if question.topic in COUNT_TOPICS]
    still_open = [one for seat, tally in unasked.items() for one in _still_open(of_counts, seat, tally)]
    asked += still_open
    for seat, tally in unasked.items():
        if all(question.seat != seat for question in still_open):
            # If the record states this seat's range but asks another seat, that seat's answer will settle both.
            is_linked = bool(still_open or as_written) and seat in replay.counts
            asked += _about_the_counts(replay, seat, tally, close, is_linked)
    asked += (shout for shout in recorded if shout.topic is Topic.SHOUT and not _is_laid_to_a_seat(shout, replay))
    return [worded(question) for question in asked]


def _is_laid_to_a_seat(shout: Question, replay: Replay) -> bool:
    """Whether people have said whose shout it was, in an accusation or a ruling."""
    return any(
        isinstance(charge, Accusation | Ruling) and charge.foul in _SHOUTED and same_moment(charge.t, shout.t)
        for charge in (*replay.hand.events, *replay.rulings)
    )


def _about_the_call(replay: Replay, tallies: Mapping[int, Tally], recorded: Sequence[Question]) -> list[Question]:
    """The open question about the call. There is one at most, since naming the caller answers them all."""
    callers = replay.ending.callers
    may_be_out = [seat for seat, tally in tallies.items() if not (tally.sure and tally.nertz_left.range[0])]
    if any(count.nertz_left for seat in callers if (count := replay.counts.get(seat))):
        return [Question(replay.end, topic=Topic.CALLER, doubt=Doubt.CALLER_NOT_OUT)]
    for question in recorded:
        seats = tuple(seat for seat in question.seats if seat in may_be_out)
        rivals_had_cards = seats != question.seats and list(seats) == callers
        if not (question.topic is Topic.CALLER and callers and rivals_had_cards):
            return [replace(question, seats=seats)]
    # Their stated counts are 0, so a card in the pile is one that a ruling has put there.
    unsettled = (seat for seat in callers if not replay.ending.is_ruled_on(seat))
    if sent_back := tuple(seat for seat in unsettled if tallies[seat].nertz_left.value):
        return [Question(replay.end, topic=Topic.CALLED, doubt=Doubt.CARD_RETURNED, seats=sent_back)]
    return []


def _still_open(recorded: Sequence[Question], seat: int, tally: Tally) -> list[Question]:
    """The record's questions to a seat, each with the range that its count has now."""
    own = [question for question in recorded if question.seat == seat]
    if own and not tally.sure:
        first = next((question for question in own if question.topic is Topic.COUNTS), replace(own[0], text=""))
        return [replace(first, topic=Topic.COUNTS, between=None)]
    ranges = dict[Topic | None, tuple[int, int]](_ranges(tally))
    if both := next((question for question in own if question.topic is Topic.COUNTS), None):
        if len(ranges) > 1:
            return [both]
        return [replace(both, text="", topic=topic, between=bounds) for topic, bounds in ranges.items()]
    return [replace(question, between=ranges.pop(question.topic)) for question in own if question.topic in ranges]


def _about_the_counts(
    replay: Replay, seat: int, tally: Tally, close: Sequence[ClosePlay], is_linked: bool
) -> Iterator[Question]:
    ranges = _ranges(tally)
    first = next((each for each in close if each.play.seat == seat), None)
    if not tally.sure:
        yield Question(replay.end, seat=seat, topic=Topic.COUNTS)
    elif first and ranges:
        topic, bounds = ranges[0]
        play, _, why = first
        yield Question(play.t, seat=seat, topic=topic, doubt=why, card=play.cards[0], between=bounds)
    elif not is_linked:
        doubt = None if seat in replay.counts else Doubt.HIDDEN_PLAY
        for topic, bounds in ranges:
            yield Question(replay.end, seat=seat, topic=topic, doubt=doubt, between=bounds)


def _ranges(tally: Tally) -> list[tuple[Topic, tuple[int, int]]]:
    """The counts that could be more than one number."""
    ranges = ((Topic.LAKE, tally.lake.range), (Topic.NERTZ_LEFT, tally.nertz_left.range))
    return [(topic, (least, most)) for topic, (least, most) in ranges if least < most]
