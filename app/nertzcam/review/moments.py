"""What a timeline is made of."""

from typing import Literal

from pydantic import BaseModel

from nertzcam.record.changes import PlayId
from nertzcam.record.fields import Origin
from nertzcam.record.question_view import QuestionView
from nertzcam.review.charges import Charge
from nertzcam.review.focus import Focus, Ring

MomentKind = Literal["play", "race", "flag", "note", "question", "stall", "call"]


def moment_key(kind: MomentKind, seat: int | None, t: float, repeat: int = 0) -> str:
    return f"{kind}-{seat}-{t:.3f}-{repeat}"


class ChargeDetail(Charge):
    """A charge, with what the table needs in order to rule on it."""

    rule: str
    certainty: str
    voters: list[int]


class Played(BaseModel):
    """The details of a play.

    `points` is what the play adds to its seat's score. Its `racers` have no vote on taking it back.
    """

    id: PlayId | None
    racers: list[int]
    origin: Origin | None
    lake_pile: int | None
    points: int


class Finisher(BaseModel):
    seat: int
    t: float
    can_be_awarded: bool


class PhotoFinish(BaseModel):
    """A race between two seats. `first` is None when it is too close to tell."""

    finishers: list[Finisher]
    first: int | None


class Moment(BaseModel):
    """One item on the timeline.

    `key` stays the same for as long as the moment does. `stills` are the times to show: before, during and after.
    """

    key: str = ""
    kind: MomentKind
    t: float
    seat: int | None
    title: str
    text: str = ""
    names_seat: bool = False
    """The text names the seat, so a list that shows the text need not."""
    cards: list[str | None] = []
    piles: list[str] = []
    focus: Focus | None = None
    ring: Ring | None = None
    stills: tuple[float, float, float] | None = None
    called: float | None = None
    """When the call began, if a card landed so close to it that people may ask which came first."""
    charge: ChargeDetail | None = None
    play: Played | None = None
    finish: PhotoFinish | None = None
    question: QuestionView | None = None
