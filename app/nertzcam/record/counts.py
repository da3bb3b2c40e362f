"""A hand's counts and callers as people have given them, and what follows from those."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from nertz_engine import (
    Basis,
    Call,
    Count,
    Doubt,
    Event,
    Foul,
    Hand,
    HandResult,
    Question,
    Rules,
    Ruling,
    Topic,
    judge_hand,
)
from nertz_engine.disputes import same_moment
from nertz_engine.moved import MOVING_REMEDIES
from nertz_engine.topics import CALL_TOPICS
from nertzcam.record.changes import Called, Counted, LeftOut, PlayedOn, Ruled
from nertzcam.record.logged import Effect, Effects, LoggedChange, replaced


@dataclass
class HandAnswers:
    """The counts and callers that people have given for one hand, with later answers in place of earlier ones."""

    counts: dict[int, Counted] = field(default_factory=dict)
    callers: tuple[int, ...] | None = None
    """None until someone says."""
    call_t: float | None = None
    is_call_disputed: bool = False
    has_returned_a_card: bool = False
    is_call_upheld: bool = False
    """The callers were named after the last ruling that sent a card back, so their call stands all the same."""
    left_out: set[int] = field(default_factory=set)
    emptied: set[int] = field(default_factory=set)
    """The seats that have been counted out since the callers were last named."""

    def __bool__(self) -> bool:
        return bool(self.counts or self.left_out) or self.callers is not None

    def has_cards_left(self, seat: int) -> bool:
        return seat in self.counts and bool(self.counts[seat].nertz_left)

    def add(self, change: Called | Counted | LeftOut) -> list[Hashable]:
        """Take in an answer, and return what it is about."""
        if isinstance(change, Called):
            self.callers = tuple(dict.fromkeys(change.seats))
            self.call_t, self.is_call_disputed = change.t, change.disputed
            self.is_call_upheld = self.has_returned_a_card and not change.disputed
            self.emptied.clear()
            return [Called]
        seat = change.seat
        both: list[Hashable] = [(seat, "lake"), (seat, "nertz_left")]
        if isinstance(change, LeftOut):
            self.left_out.add(seat)
            self.counts.pop(seat, None)
            self.emptied.discard(seat)
            return both
        self.left_out.discard(seat)
        before = self.counts.get(seat, Counted(seat=seat))
        if change.nertz_left:
            self.emptied.discard(seat)
        elif change.nertz_left == 0 and before.nertz_left != 0:
            self.emptied.add(seat)
        if change.points is not None:
            self.counts[seat] = change
            return both
        self.counts[seat] = before.model_copy(update={"points": None, **change.given()})
        return [(seat, name) for name in change.given()]


def gather_answers(logged: Sequence[LoggedChange]) -> tuple[HandAnswers, Effects]:
    """The answers that stand, and what became of the changes that do not."""
    answers, lapsed = HandAnswers(), Effects()
    subjects: list[tuple[LoggedChange, list[Hashable]]] = []
    for each in logged:
        match change := each.change:
            case Called() | Counted() | LeftOut():
                subjects.append((each, answers.add(change)))
            case Ruled() if change.remedy in MOVING_REMEDIES:
                answers.has_returned_a_card, answers.is_call_upheld = True, False
            case PlayedOn():
                lapsed |= {earlier.key: Effect.LAPSED for earlier, _ in subjects}
                answers, subjects = HandAnswers(), []
    return answers, lapsed | replaced(subjects)


def with_callers(hand: Hand, answers: HandAnswers, rules: Rules) -> Hand:
    """The hand with the callers that people named.

    The new calls are marked doubtful, so that a slip in typing them accuses no one of a premature Nertz.
    """
    if answers.callers is None:
        return hand
    t = _ending_time(hand, rules) if answers.call_t is None else answers.call_t
    kept = (e for e in hand.events if not ((isinstance(e, Call) and e.t >= t) or asks_who_called(e)))
    said: list[Event] = [Call(t, seat, doubtful=True) for seat in answers.callers]
    if answers.is_call_disputed:
        said.append(Question(t, topic=Topic.CALLER, doubt=Doubt.SEVERAL_OUT, seats=answers.callers))
    upheld = _upholding(hand, t, answers.callers) if answers.is_call_upheld else ()
    return replace(hand, events=(*kept, *said), rulings=(*hand.rulings, *upheld))


def _upholding(hand: Hand, t: float, callers: Sequence[int]) -> Iterator[Ruling]:
    """A ruling that lets each call stand, unless the referee has ruled on it already."""
    premature = [one for one in hand.rulings if isinstance(one, Ruling) and one.foul is Foul.PREMATURE_NERTZ]
    ruled = {one.seat for one in premature if same_moment(one.t, t)}
    return (Ruling(t, seat, Foul.PREMATURE_NERTZ, remedy=None) for seat in callers if seat not in ruled)


def with_counts(hand: Hand, answers: HandAnswers, rules: Rules) -> Hand:
    """The hand with the counts that people gave, and any others that those settle."""
    settled = _settled_lakes(hand, answers.counts, rules)
    counts = {count.seat: count for count in hand.counts}
    for seat, lake in settled.items():
        counts[seat] = replace(counts[seat], lake=lake, lake_range=None)
    for seat, counted in answers.counts.items():
        counts[seat] = _counted(counts.get(seat, Count(seat, sure=False)), counted)
    return replace(hand, counts=tuple(counts.values()))


def missing_call(result: HandResult, answers: HandAnswers) -> Question | None:
    """The doubt that arises when people count a seat out, in a hand with no call."""
    if result.callers or not answers.emptied or any(map(asks_who_called, result.questions)):
        return None
    seats = tuple(sorted(answers.emptied))
    return Question(last_moment(result.hand), topic=Topic.CALLED, doubt=Doubt.OUT_WITHOUT_CALL, seats=seats)


def asks_who_called(event: Event) -> bool:
    return isinstance(event, Question) and event.topic in CALL_TOPICS


def last_moment(hand: Hand) -> float:
    return max((event.t for event in hand.events), default=hand.start)


def unknown_count(seat: int) -> Count:
    return Count(seat, lake=0, nertz_left=0, sure=False)


def _ending_time(hand: Hand, rules: Rules) -> float:
    has_call = any(isinstance(event, Call) for event in hand.events)
    called_at = judge_hand(hand, rules).call_t if has_call else None
    return last_moment(hand) if called_at is None else called_at


def _counted(count: Count, counted: Counted) -> Count:
    if counted.points is not None:
        return Count(count.seat, points=counted.points, rests_on=Basis.TYPED)
    if counted.lake is not None:
        count = replace(count, lake=counted.lake, lake_range=None)
    if counted.nertz_left is not None:
        count = replace(count, nertz_left=counted.nertz_left, nertz_range=None)
    if counted.kings is not None:
        count = replace(count, kings=counted.kings)
    return replace(count, sure=count.sure or None not in (counted.lake, counted.nertz_left), rests_on=Basis.TYPED)


def is_wide(bounds: tuple[int, int] | None) -> bool:
    return bounds is not None and bounds[0] < bounds[1]


def _settled_lakes(hand: Hand, counted: Mapping[int, Counted], rules: Rules) -> dict[int, int]:
    """The lake counts of other seats that follow from those that people gave.

    A lake card whose owner is in doubt is still someone's, so some seats' counts may leave the rest one choice. That
    holds only if the camera asked fewer seats than it doubts, which is how it says that their doubts are linked.
    """
    ranges = {c.seat: c.lake_range for c in hand.counts if c.lake_range and is_wide(c.lake_range)}
    given = {seat: lake for seat, count in counted.items() if seat in ranges and (lake := count.lake) is not None}
    rest = {seat: bounds for seat, bounds in ranges.items() if seat not in given}
    asked = {event.seat for event in hand.events if isinstance(event, Question)} & ranges.keys()
    as_foreseen = all(ranges[seat][0] <= lake <= ranges[seat][1] for seat, lake in given.items())
    if not (given and rest and len(asked) <= len(given) and as_foreseen and all(count.sure for count in hand.counts)):
        return {}
    cards = sum(score.lake for score in judge_hand(hand, rules).scores if score.seat in ranges) - sum(given.values())
    return forced_counts(rest, cards)


def forced_counts(ranges: Mapping[int, tuple[int, int]], cards: int) -> dict[int, int]:
    """The lake counts that are sure, when all that is known is each seat's range and how many `cards` they share."""
    spare = cards - sum(least for least, _ in ranges.values())
    short = sum(most for _, most in ranges.values()) - cards
    bounds = {seat: (max(least, most - short), min(most, least + spare)) for seat, (least, most) in ranges.items()}
    return {seat: least for seat, (least, most) in bounds.items() if least == most}
