"""Lay people's changes over the camera's account of one hand, which is itself never changed, and judge it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from nertz_engine import (
    Accusation,
    Audit,
    Event,
    Hand,
    HandResult,
    Question,
    Remedy,
    Rules,
    Ruling,
    Seat,
    Timeout,
    Topic,
    judge_hand,
)
from nertz_engine.disputes import same_moment
from nertz_engine.moved import MovedCard, moved_card, moved_cards
from nertz_engine.rulings import in_force
from nertzcam.record import counts
from nertzcam.record.absence import taking_part, without
from nertzcam.record.changes import Accused, Audited, Change, Finished, LeftOut, Marked, NoShout, Ruled, TimedOut
from nertzcam.record.counts import HandAnswers
from nertzcam.record.fields import HandMark
from nertzcam.record.game import HandRecord, Stage
from nertzcam.record.logged import Effect, Effects, LoggedChange, place_of, replaced, seated
from nertzcam.record.plays import KnownPlay, known_plays, parse_card, with_plays
from nertzcam.record.renumbering import renumbered
from nertzcam.record.rulings import carries, rulings_in
from nertzcam.record.unmatched import unmatched


@dataclass(frozen=True)
class HandInputs:
    """All that a hand's result depends on. While it is equal, the hand need not be judged again."""

    record: HandRecord
    logged: tuple[LoggedChange, ...]
    rules: Rules
    teams: frozenset[int]
    guessed: frozenset[int]
    """The seats whose place in this hand no one has checked."""


@dataclass(frozen=True, eq=False)
class JudgedHand:
    """One hand's result, with the changes that were applied to it and what became of each."""

    inputs: HandInputs
    result: HandResult
    """The hand judged by itself. Only `JudgedGame.result` says whether it came after the win."""
    seat_at: Mapping[int, int]
    """The seat in each place. A place is left out if it has the seat of its own number."""
    changes: Sequence[LoggedChange]
    effects: Effects
    plays: Sequence[KnownPlay]
    answers: HandAnswers
    moved: Mapping[Ruling, MovedCard]
    took_part: frozenset[int]

    @property
    def record(self) -> HandRecord:
        return self.inputs.record

    @property
    def id(self) -> int:
        return self.record.id

    @property
    def stage(self) -> Stage:
        return self.record.stage

    @property
    def rules(self) -> Rules:
        return self.inputs.rules

    @property
    def seats(self) -> list[int]:
        return [score.seat for score in self.result.scores]

    @property
    def mark(self) -> HandMark:
        return "void" if self.result.void else "warm_up" if self.result.hand.warm_up else "counts"

    @property
    def is_void_by_ruling(self) -> bool:
        return any(isinstance(one, Ruled) and one.remedy is Remedy.VOID and carries(one) for one in self.standing())

    @property
    def questions(self) -> tuple[Question, ...]:
        """The open questions. While play goes on, only those that ask for a ruling are put."""
        waits = self.stage is Stage.PLAYING
        return tuple(asked for asked in self.result.questions if not waits or asked.topic is Topic.RULING)

    @property
    def asks_who_called(self) -> bool:
        return any(map(counts.asks_who_called, self.result.questions))

    def is_blank(self, seat: int) -> bool:
        """Whether the camera saw nothing of the seat, and no one has counted it yet."""
        return counts.unknown_count(seat) in self.result.hand.counts

    def place_of(self, seat: int) -> int:
        return place_of(seat, self.seat_at)

    def standing(self) -> list[Change]:
        """The changes that are still in effect."""
        return [each.change for each in self.changes if each.key not in self.effects]


def judge_with_changes(inputs: HandInputs) -> JudgedHand:
    record, rules = inputs.record, inputs.rules
    seat_at, logged = seated(inputs.logged)
    seen = renumbered(record.account, seat_at)
    if not inputs.guessed.isdisjoint(seen.seats):
        seen = unmatched(seen, rules)
    plays, play_effects = known_plays(seen, seat_at, logged)
    hand, plays = with_plays(seen, plays, rules)
    events = (*(event for event in hand.events if not _is_denied(event, logged)), *_spoken(logged))
    rulings = rulings_in(logged, plays, events)
    hand = replace(hand, events=events, rulings=tuple(rulings.values()))

    answers, answer_effects = counts.gather_answers(logged)
    hand = counts.with_counts(counts.with_callers(hand, answers, rules), answers, rules)
    # A seat that the camera did not see needs an unsure count, or the engine would score it as an untouched deal.
    unseen = set(hand.seats) - set(seen.seats) - answers.counts.keys()
    hand = replace(hand, counts=(*hand.counts, *map(counts.unknown_count, sorted(unseen))))
    took_part = taking_part(hand)
    hand = without(hand, answers.left_out - took_part)
    hand = replace(hand, last=any(isinstance(each.change, Finished) for each in logged))

    marks = [(each, change.mark) for each in logged if isinstance(change := each.change, Marked)]
    mark: HandMark = marks[-1][1] if marks else "void" if record.stage is Stage.CUT else "counts"
    result = _judged(_marked(hand, mark), answers, inputs)

    holding, moved = _rulings_that_hold(result)
    effects = play_effects | answer_effects | replaced([(each, [Marked]) for each, _ in marks])
    effects |= {key: Effect.REPLACED for number, key in enumerate(rulings) if number not in holding}
    for each in logged:
        is_stale_ruling = isinstance(each.change, Ruled) and each.key not in rulings
        if is_stale_ruling or (isinstance(each.change, LeftOut) and each.change.seat in took_part):
            effects[each.key] = Effect.LAPSED
    return JudgedHand(inputs, result, seat_at, logged, effects, plays, answers, moved, took_part)


def _is_denied(event: Event, logged: Sequence[LoggedChange]) -> bool:
    """Whether the event asks who shouted, and people have said that no one did."""
    denials = (each.change.t for each in logged if isinstance(each.change, NoShout))
    return isinstance(event, Question) and event.topic is Topic.SHOUT and any(same_moment(t, event.t) for t in denials)


def _spoken(logged: Sequence[LoggedChange]) -> Iterator[Event]:
    for each in logged:
        match change := each.change:
            case TimedOut():
                yield Timeout(change.t, change.seat, change.reason)
            case Accused():
                yield Accusation(change.t, change.seat, change.foul, parse_card(change.card), change.by)
            case Audited():
                yield Audit(change.t, change.seat, change.nertz, change.extra, change.declined)


def _marked(hand: Hand, mark: HandMark) -> Hand:
    if mark == "void" and hand.seats:
        return replace(hand, rulings=(*hand.rulings, Ruling(hand.start, hand.seats[0], remedy=Remedy.VOID)))
    return replace(hand, warm_up=mark == "warm_up")


def _judged(hand: Hand, answers: HandAnswers, inputs: HandInputs) -> HandResult:
    seats = [Seat(("",) * (1 + (seat in inputs.teams))) for seat in range(max(inputs.teams, default=0) + 1)]
    result = judge_hand(hand, inputs.rules, seats)
    if question := counts.missing_call(result, answers):
        return judge_hand(replace(hand, events=(*hand.events, question)), inputs.rules, seats)
    return result


def _rulings_that_hold(result: HandResult) -> tuple[set[int], dict[Ruling, MovedCard]]:
    """The indices of the hand's rulings that are in effect, and the cards that they move."""
    rulings, _ = in_force(result.hand)
    moved = moved_cards(result.judged, rulings)
    holding = {n for n, ruling in rulings.items() if n in moved or not moved_card(result.judged, ruling)}
    return holding, {rulings[number]: card for number, card in moved.items()}
