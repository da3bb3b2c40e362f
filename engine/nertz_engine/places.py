"""Where a card can come from and go to. Columns count from 0 here, and from 1 wherever people read them."""

from dataclasses import dataclass
from enum import StrEnum


class Pile(StrEnum):
    """A seat's own piles, apart from its river."""

    NERTZ = "nertz"
    WASTE = "waste"
    STREAM = "stream"


@dataclass(frozen=True, slots=True)
class Column:
    """The top of a river column; `index` is None if it is not known which. `seat` names another seat's river."""

    index: int | None
    seat: int | None = None


@dataclass(frozen=True, slots=True)
class Behind:
    """Behind one of the seat's own columns, or tucked into it."""

    index: int


@dataclass(frozen=True, slots=True)
class Lake:
    """A lake pile, by any number that stays with it for the hand; None if it is not known which."""

    pile: int | None


Source = Pile | Column | None
"""Where a card was taken from; None if that was not seen."""

Target = Lake | Column | Behind | None
"""Where a card came to rest; None if that was not seen."""


def as_seen_by(seat: int, place: Source | Target) -> Source | Target:
    """A seat's own column has one spelling, so that places can be compared."""
    return Column(place.index) if isinstance(place, Column) and place.seat == seat else place


def owner(place: Source | Target, player: int) -> int:
    """The seat to which a place belongs: the player's own, unless it is a column of another seat."""
    return place.seat if isinstance(place, Column) and place.seat is not None else player
