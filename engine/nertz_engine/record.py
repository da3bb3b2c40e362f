"""A game as it is written down: who sat where, what was dealt, what happened and what was ruled. It holds no scores."""

from dataclasses import dataclass
from enum import StrEnum

from nertz_engine.cards import Card
from nertz_engine.events import Cards, Event, Timed, keep_to_milliseconds
from nertz_engine.rules import CASUAL, Rules
from nertz_engine.verdicts import Foul


@dataclass(frozen=True, slots=True)
class Seat:
    """One deck. Its number is its index in `Game.seats`."""

    players: tuple[str, ...] = ()
    """A name, or two for a team."""
    at: tuple[float, float] | None = None
    """The middle of its river in the picture, in pixels."""


@dataclass(frozen=True, slots=True)
class Deal:
    """As much as is known of a seat's cards when the hand starts."""

    seat: int
    river: tuple[Cards | None, ...] = ()
    """Each column's cards, most covered first: `(card,)`, `(None,)` if unread, `()` for a slot, None if not seen."""
    nertz: Cards = ()
    """From the top down, as far as known."""
    stream: Cards = ()
    """From the top down, as far as known."""
    nertz_count: int | None = None
    """How many cards the Nertz pile was dealt, if they were counted."""
    doubtful: bool = False
    """The count may be wrong, so a short pile is a note and never a flag."""


class Basis(StrEnum):
    """What a seat's counts rest on."""

    FOLLOWED = "followed"
    """The plays of the hand, as they were seen or written down."""
    LAID_OUT = "laid_out"
    """Cards that were laid out face up after the call, and read by the camera."""
    TYPED = "typed"


@dataclass(frozen=True, slots=True)
class Count:
    """A seat's counts stated outright, before any ruling. Each one given replaces what the plays add up to."""

    seat: int
    lake: int | None = None
    nertz_left: int | None = None
    kings: int | None = None
    lake_range: tuple[int, int] | None = None
    """The least and the most that the count could be."""
    nertz_range: tuple[int, int] | None = None
    sure: bool = True
    points: int | None = None
    """What its cards score, given as one number. It replaces every count, and no ruling moves a card in it."""
    rests_on: Basis = Basis.FOLLOWED


class Remedy(StrEnum):
    """What follows when a ruling goes against a seat."""

    DEDUCT = "deduct"
    WARN = "warn"
    RETURN = "return"
    """The card goes to the Nertz pile."""
    TAKE_BACK = "take_back"
    """The card leaves the lake for the place from which it came."""
    VOID = "void"


@dataclass(frozen=True, slots=True)
class Vote:
    """The seats that voted for and against a ruling."""

    ayes: tuple[int, ...] = ()
    noes: tuple[int, ...] = ()


@dataclass(frozen=True)
class Ruling(Timed):
    """A decision on what `seat` did at `t`: the referee's, or the table's if it has a `vote`."""

    seat: int
    foul: Foul | None = None
    card: Card | None = None
    remedy: Remedy | None = Remedy.DEDUCT
    """None dismisses the charge."""
    points: int | None = None
    """How many points to deduct; None for the number that the rules propose."""
    vote: Vote | None = None


@dataclass(frozen=True)
class Undo(Timed):
    """Withdraws the latest ruling still standing on what `seat` did at `t`."""

    seat: int


@dataclass(frozen=True, slots=True)
class Hand:
    """One hand. The seats in it are those that it mentions, so a player may join late or leave."""

    deals: tuple[Deal, ...] = ()
    events: tuple[Event, ...] = ()
    """In any order; those with the same time are taken as listed."""
    counts: tuple[Count, ...] = ()
    rulings: tuple[Ruling | Undo, ...] = ()
    """In the order in which they were made."""
    start: float = 0.0
    warm_up: bool = False
    complete: bool = False
    """No move is missing, which a camera cannot promise. If False, a foul that a gap would explain is no flag."""
    last: bool = False
    """The table ended the game after this hand, short of its target, so the highest total of any seat wins."""

    def __post_init__(self) -> None:
        keep_to_milliseconds(self, "start")

    @property
    def seats(self) -> tuple[int, ...]:
        mentioned = {getattr(item, "seat", None) for item in (*self.deals, *self.events, *self.counts, *self.rulings)}
        return tuple(sorted(seat for seat in mentioned if seat is not None))


@dataclass(frozen=True, slots=True)
class Game:
    seats: tuple[Seat, ...]
    hands: tuple[Hand, ...] = ()
    rules: Rules = CASUAL
