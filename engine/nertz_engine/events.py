"""What can happen in a hand. An event states what happened, legal or not; None stands for what was not seen."""

import math
from dataclasses import dataclass

from nertz_engine.cards import Card
from nertz_engine.errors import InputError
from nertz_engine.places import Lake, Pile, Source, Target, as_seen_by
from nertz_engine.topics import CALL_TOPICS, COUNT_TOPICS, Doubt, Topic
from nertz_engine.verdicts import Foul

Cards = tuple[Card | None, ...]
"""Cards in order; None is a card that is there but was not read."""


def keep_to_milliseconds(value: object, field: str) -> None:
    """Round a frozen value's time, so that it is the same after being written down and read again."""
    if (seconds := getattr(value, field)) is None:
        return
    if not math.isfinite(seconds):
        raise InputError(f"{seconds} is not a time: give a number of seconds.")
    object.__setattr__(value, field, round(float(seconds), 3))


@dataclass(frozen=True)
class Timed:
    t: float
    """Seconds, on any clock that runs through the hand. For a card, the moment at which it was put down."""

    def __post_init__(self) -> None:
        keep_to_milliseconds(self, "t")


@dataclass(frozen=True)
class Play(Timed):
    """A card, or a run from a column with its most covered card first, that came to rest somewhere else."""

    seat: int
    cards: Cards
    source: Source
    target: Target
    lifted: float | None = None
    """When it was picked up, which decides whether it was on its way at the call."""
    doubtful: bool = False
    """The play may have been seen wrongly, so a foul in it is a note and never a flag."""

    def __post_init__(self) -> None:
        super().__post_init__()
        keep_to_milliseconds(self, "lifted")
        object.__setattr__(self, "source", as_seen_by(self.seat, self.source))
        object.__setattr__(self, "target", as_seen_by(self.seat, self.target))
        if not self.cards:
            raise InputError("A play needs a card: give None for one that was not read.")

    @property
    def sources(self) -> tuple[Source, ...]:
        return (self.source,) * len(self.cards)


@dataclass(frozen=True)
class Stack(Timed):
    """Cards gathered from several places and laid on one lake pile together, lowest first."""

    seat: int
    cards: Cards
    sources: tuple[Source, ...]
    target: Lake
    lifted: float | None = None
    doubtful: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        keep_to_milliseconds(self, "lifted")
        object.__setattr__(self, "sources", tuple(as_seen_by(self.seat, source) for source in self.sources))
        if len(self.cards) < 2 or len(self.cards) != len(self.sources):
            raise InputError("A stack needs two or more cards, and a source for each.")


@dataclass(frozen=True)
class LostRace(Timed):
    """A card that was beaten to a lake pile and taken back."""

    seat: int
    card: Card | None
    target: Lake


@dataclass(frozen=True)
class Turn(Timed):
    """A turn of the stream. `count` is None for the usual number; `top` is the card that then showed."""

    seat: int
    top: Card | None = None
    count: int | None = None


@dataclass(frozen=True)
class TurnOver(Timed):
    """The waste is turned over to become the stream."""

    seat: int


@dataclass(frozen=True)
class TakeBack(Timed):
    """The last turn of the stream is taken back."""

    seat: int


@dataclass(frozen=True)
class Burn(Timed):
    """The top card of the Nertz pile, or of the stream with the waste gathered into it, goes to the bottom."""

    seat: int
    pile: Pile = Pile.STREAM

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.pile is Pile.WASTE:
            raise InputError("The waste cannot be burned: name the stream or the Nertz pile.")


@dataclass(frozen=True)
class Stall(Timed):
    """Every seat is stuck from `t`. It is no one's foul, and nor is any burn that comes of it."""

    until: float | None = None
    """When play went on. None means at the next play or call, or not yet."""

    def __post_init__(self) -> None:
        super().__post_init__()
        keep_to_milliseconds(self, "until")
        if self.until is not None and self.until < self.t:
            raise InputError("A stall cannot end before it starts: correct one of its times.")


@dataclass(frozen=True)
class DeadPile(Timed):
    """A finished lake pile is turned face down or taken away."""

    pile: int


@dataclass(frozen=True)
class LakeSeen(Timed):
    """A lake pile shows this card, however it got there. It counts for no seat."""

    pile: int
    top: Card | None


@dataclass(frozen=True)
class ColumnSeen(Timed):
    """A column holds exactly these cards, most covered first; None if nothing is known of it any longer."""

    seat: int
    index: int
    cards: Cards | None


@dataclass(frozen=True)
class Call(Timed):
    """A seat calls Nertz to end the hand. Calls with the same time are a dead heat."""

    seat: int
    doubtful: bool = False


@dataclass(frozen=True)
class FalseNertz(Timed):
    """A seat calls the word by itself, with no claim to end the hand."""

    seat: int


@dataclass(frozen=True)
class Timeout(Timed):
    seat: int
    reason: str = ""


@dataclass(frozen=True)
class Accusation(Timed):
    """A person says that `seat` fouled at `t`. `by` is the accuser's seat, or None for a referee or an onlooker."""

    seat: int
    foul: Foul
    card: Card | None = None
    by: int | None = None


@dataclass(frozen=True)
class Audit(Timed):
    """A count of a seat's piles: its Nertz pile before play starts, or its `extra` piles at any time."""

    seat: int
    nertz: int | None = None
    extra: int | None = None
    declined: bool = False


@dataclass(frozen=True)
class Note(Timed):
    """A remark or a suspicion, which accuses no one. `kind` is the foul suspected, if there is one."""

    text: str
    seat: int | None = None
    kind: Foul | None = None


@dataclass(frozen=True)
class Question(Timed):
    """What a person should be asked, to settle a doubt. With a `topic` it needs no `text`: judging words it."""

    text: str = ""
    seat: int | None = None
    topic: Topic | None = None
    doubt: Doubt | None = None
    card: Card | None = None
    """The card that is in doubt, if there is one."""
    seats: tuple[int, ...] = ()
    """Those that may have called; empty if any may have."""
    between: tuple[int, int] | None = None
    """The least and the most that the count could be. Judging sets it, from the seat's range."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.topic is None and (self.doubt or self.card or self.seats):
            raise InputError("A question with a doubt, a card or seats needs a topic: add one.")
        if self.topic in COUNT_TOPICS and self.seat is None:
            raise InputError("A question about a count is put to one seat: name it.")
        if self.topic in (*CALL_TOPICS, Topic.SHOUT) and self.seat is not None:
            raise InputError("A question about the call is put to the whole table: leave its seat out.")


Move = Play | Stack | LostRace | Turn | TurnOver | TakeBack | Burn | DeadPile | LakeSeen | ColumnSeen
"""The events that concern the cards on the table."""

Event = Move | Stall | Call | FalseNertz | Timeout | Accusation | Audit | Note | Question
