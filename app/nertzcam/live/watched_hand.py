"""One hand as the referee counts it, tied to its record in the game."""

from dataclasses import dataclass, field

from nertz_engine import Hand
from nertz_vision.inference import Answer
from nertz_vision.inference.call.progress import HandProgress
from nertz_vision.inference.pile_locations import PileLocations
from nertzcam.live.interrupted import Interrupted
from nertzcam.record import JudgedHand, Stage
from nertzcam.session import Session
from nertzcam.session.reports import begin_hand, revise_hand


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

    @property
    def stage(self) -> Stage:
        return Stage.CALLED if self.progress.is_over else Stage.PLAYING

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

    def report_stage(self, stage: Stage) -> None:
        if hand := self.judged:
            self.session.write(revise_hand, self.game_id, hand.id, hand.record.account, stage)

    def answers(self) -> dict[int, Answer]:
        """What people have said of each row."""
        if not (hand := self.judged):
            return self.told
        first_caller = (hand.answers.callers or ())[:1]
        answers = {}
        for row, place in self.place_of.items():
            seat = hand.seat_at.get(place, place)
            lake, left = (count.lake, count.nertz_left) if (count := hand.answers.counts.get(seat)) else (None, None)
            if (answer := Answer(lake, left, seat in first_caller)) != Answer():
                answers[row] = answer
        return answers
