"""One hand as the referee counts it, tied to its record in the game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from nertz_engine import Call, Hand, Question, Stall
from nertz_vision.inference import Answer
from nertz_vision.inference.call.progress import HandProgress
from nertz_vision.inference.doubts import unsure
from nertz_vision.inference.pile_locations import PileLocations
from nertz_vision.inference.view import VisibleSpread
from nertzcam.live.recording.recorder import Segment
from nertzcam.live.scoring.interrupted import Interrupted
from nertzcam.live.scoring.laid_out import with_laid_out
from nertzcam.record import JudgedHand, Stage
from nertzcam.record.changes import Called, Change, Counted, PlayedOn
from nertzcam.record.counts import unknown_count
from nertzcam.record.renumbering import renumbered, shifted
from nertzcam.session import Session
from nertzcam.session.places import ask_about_strangers
from nertzcam.session.reports import begin_hand, revise_hand

_FILM_ON_SECONDS = 45  # After the call, which is long enough to show the counting.
_FILM_IN_DOUBT_SECONDS = 180  # Sorting the lake and laying it out takes longer.


@dataclass(eq=False)
class WatchedHand:
    session: Session
    index: int
    """The referee's number for this hand, from 0."""
    game_id: str
    hand_id: int | None = None
    """The hand's id in the game, or None until it has first been reported."""
    interrupted: Interrupted | None = None
    progress: HandProgress = field(default_factory=HandProgress)
    place_of: dict[int, int] = field(default_factory=dict)
    """Each row's place in the game, by the referee's number for the row."""
    account: Hand | None = None
    """The referee's latest account of the hand."""
    told: dict[int, Answer] = field(default_factory=dict)
    """What the referee has been told, by its number for each row."""
    ends_later: bool = False
    """People have ended it with a button, at a moment that the referee has yet to reach."""

    @property
    def stage(self) -> Stage:
        return Stage.CALLED if self.progress.is_over or self.ends_later else Stage.PLAYING

    @property
    def is_catching_up(self) -> bool:
        """Whether the account is only of the first part of a hand that is over."""
        return self.ends_later and not self.progress.is_over

    @property
    def is_at_the_table(self) -> bool:
        return self.session.current.id == self.game_id

    @property
    def judged(self) -> JudgedHand | None:
        game = self.session.current
        return game.hand(self.hand_id) if game.id == self.game_id else None

    @property
    def clock_shift(self) -> float:
        return self.interrupted.clock_shift if self.interrupted else 0.0

    def report(self, hand: Hand, stage: Stage, where: PileLocations | None) -> None:
        if self.interrupted:
            hand, where = self.interrupted.joined(hand, where)
        if self.hand_id is None:
            self.hand_id = self.session.write(begin_hand, self.game_id, hand, stage, where)
        else:
            self.session.write(revise_hand, self.game_id, self.hand_id, hand, stage, where)
        self.session.write(ask_about_strangers, self.game_id)

    def report_stage(self, stage: Stage) -> None:
        """The plays stay as they were last reported."""
        if hand := self.judged:
            later = shifted(renumbered(self.account or Hand(), self.place_of), self.clock_shift)
            account = with_laid_out(hand.record.account, later, hand.rules)
            self.session.write(revise_hand, self.game_id, hand.id, account, stage)

    def filmed_in(self, segment: Segment, now: float) -> Segment | None:
        """The segment, marked as this hand's, or None once enough has been filmed."""
        if not (hand := self.judged):
            return None
        if now >= self.progress.quiet_since + (_FILM_IN_DOUBT_SECONDS if hand.questions else _FILM_ON_SECONDS):
            return None
        segment.clock_shift, segment.hand = self.clock_shift, (self.game_id, hand.id)
        return segment

    def by_seat(self, spreads: Iterable[VisibleSpread]) -> list[VisibleSpread]:
        seat_at = hand.seat_at if (hand := self.judged) else {}
        places = ((spread, self.place_of[spread.seat]) for spread in spreads if hand and spread.seat in self.place_of)
        return [replace(spread, seat=seat_at.get(place, place)) for spread, place in places]

    def withdraw_answers(self) -> list[Change]:
        """Take away the counts and callers that people gave, and return them."""
        given = self.judged.standing() if self.judged else []
        if answers := [change for change in given if isinstance(change, Counted | Called)]:
            self.log([PlayedOn()])
        return list(answers)

    def log(self, changes: Sequence[Change]) -> None:
        self.session.write(lambda draft: draft.log(draft.game(self.game_id), changes, self.hand_id))

    def answers(self) -> dict[int, Answer]:
        """What people have said of each row, once it is known whose the rows are and the referee has seen the end."""
        if not (hand := self.judged) or hand.inputs.guessed or self.is_catching_up:
            return self.told
        first_caller = (hand.answers.callers or ())[:1]
        answers = {}
        for row, place in self.place_of.items():
            seat = hand.seat_at.get(place, place)
            lake, left = (count.lake, count.nertz_left) if (count := hand.answers.counts.get(seat)) else (None, None)
            if (answer := Answer(lake, left, seat in first_caller)) != Answer():
                answers[row] = answer
        return answers


def uncounted(hand: Hand, now: float) -> Hand:
    """The plays so far. Their counts are left blank, since those at the end will be others."""
    events = tuple(event for event in hand.events if not isinstance(event, Call | Question | Stall))
    blank = replace(hand, events=events, counts=tuple(map(unknown_count, hand.seats)))
    return unsure(blank, now, "The referee has not watched this hand to its end.")
