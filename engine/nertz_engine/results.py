"""What judging gives: verdicts, flags and scores. All of it is derived from the record, and none of it is stored."""

from dataclasses import dataclass
from enum import StrEnum

from nertz_engine.cards import Card
from nertz_engine.events import Event, Note, Question, Stall
from nertz_engine.record import Basis, Game, Hand
from nertz_engine.verdicts import Foul, Judgement


@dataclass(frozen=True, slots=True)
class Judged:
    """An event with its verdict. `counted` is False for cards that came down too late to count."""

    event: Event
    judgement: Judgement
    counted: bool = True


class Status(StrEnum):
    OPEN = "open"
    UPHELD = "upheld"
    DISMISSED = "dismissed"


@dataclass(frozen=True, slots=True)
class Flag:
    """A foul, with its evidence. It changes no score until a ruling upholds it."""

    t: float
    seat: int
    kind: Foul
    card: Card | None
    reason: str
    penalty: int
    """The points that the rules propose: zero or fewer."""
    status: Status = Status.OPEN


@dataclass(frozen=True, slots=True)
class SeatScore:
    """A seat's score in one hand, and how it adds up. Each range holds the least and the most that is possible."""

    seat: int
    lake: int
    nertz_left: int
    kings: int
    bonus: int
    penalty: int
    score: int
    sure: bool
    lake_range: tuple[int, int]
    nertz_range: tuple[int, int]
    score_range: tuple[int, int]
    plays_a_minute: float | None
    points: int | None = None
    """What its cards score, if that was given as one number. Its counts are then unknown, and all 0."""
    rests_on: Basis = Basis.FOLLOWED


class Feat(StrEnum):
    BURNED = "burned"
    MISSED_PLAY = "missed_play"
    MEGA_STACK = "mega_stack"
    STACK_OF_THE_CENTURY = "stack_of_the_century"
    WHITE_HORSE = "white_horse"
    PERFECT_WHITE_HORSE = "perfect_white_horse"
    QUICK_NERTZ = "quick_nertz"
    MEANINGLESS_NERTZ = "meaningless_nertz"
    SET_BACK = "set_back"


@dataclass(frozen=True, slots=True)
class Highlight:
    """Something that players like to be told."""

    t: float
    seat: int
    kind: Feat
    text: str


@dataclass(frozen=True, slots=True)
class HandResult:
    hand: Hand
    call_t: float | None
    callers: tuple[int, ...]
    """Empty if no one called; several for a dead heat."""
    scores: tuple[SeatScore, ...]
    judged: tuple[Judged, ...]
    """The moves, calls and disputes, in order of time."""
    flags: tuple[Flag, ...]
    notes: tuple[Note, ...]
    questions: tuple[Question, ...]
    """All that is still to be asked, in order of time."""
    highlights: tuple[Highlight, ...]
    void: bool
    counted: bool
    """Whether the hand adds to the totals: a warm-up, a void hand and one played after the game is won do not."""
    stalls: tuple[Stall, ...] = ()
    """In order of time. An `until` of None means that the table is still stuck."""

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats with the highest score, whoever called."""
        best = max((score.score for score in self.scores), default=0)
        return tuple(score.seat for score in self.scores if score.score == best)


@dataclass(frozen=True, slots=True)
class Standing:
    seat: int
    total: int = 0
    total_range: tuple[int, int] = (0, 0)
    hands_won: int = 0
    sure: bool = True


@dataclass(frozen=True, slots=True)
class GameResult:
    game: Game
    hands: tuple[HandResult, ...]
    standings: tuple[Standing, ...]
    """One for each seat, in order of seat."""
    winner: int | None
    """None while the game goes on, and while a doubt could change who won."""
    outcome: str
    """How the game stands, in one sentence."""
