"""How people play, apart from which cards they choose."""

import math
from dataclasses import dataclass
from enum import Enum

from nertz_engine import Column, Pile


@dataclass(frozen=True)
class Manner:
    """How one seat plays. The defaults are one quick, attentive player."""

    thinking: float = 1.0
    """Multiplies the time between one move and the next, and before the call. The moves themselves take no longer."""
    overlooks: float = 0.1
    """The chance of not seeing a play that is open."""
    pauses: float = 0.0
    """The chance, after each move, of stopping for several seconds."""
    slips: float = 0.0
    """The chance of trying a lake card in the wrong suit, when there is one, and taking it straight back."""
    run_on_seconds: float = 0.0
    """How long after another's call the seat may still begin a move. If above 0, a card on its way is laid too."""
    partners: bool = False
    """Whether two people play the seat's cards at once."""


@dataclass(frozen=True)
class Patience:
    """When a table takes itself to be stuck, and how long it then stops.

    A table is also stuck once every stream has gone round twice with no play.
    """

    idle_seconds: float = math.inf
    """How long it goes with no play by anyone."""
    stall_seconds: float = 0.0
    """About how long everyone then stops, to agree on a burn."""


class Role(Enum):
    """Which of a seat's piles a player takes cards from."""

    ALONE = "alone"
    EXTERMINATOR = "exterminator"
    """The partner who plays the Nertz pile and the river."""
    RUNNER = "runner"
    """The partner who turns the stream and plays the waste."""

    def works(self, source: Pile | Column) -> bool:
        return self is Role.ALONE or (source in (Pile.STREAM, Pile.WASTE)) == (self is Role.RUNNER)
