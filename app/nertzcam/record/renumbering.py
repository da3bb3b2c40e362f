"""The same hand or change under other seat numbers, or on another clock."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel

from nertz_engine import Column, Hand, Note, Question
from nertz_vision.inference.pile_locations import PileLocations
from nertzcam.record.wording import with_names

_SEAT_FIELDS = ("seat", "by", "rival")
_SEATS_FIELDS = ("seats", "ayes", "noes")
_PILE_FIELDS = ("source", "target")

_Item = TypeVar("_Item")
_Model = TypeVar("_Model", bound=BaseModel)


def renumbered(hand: Hand, numbers: Mapping[int, int]) -> Hand:
    """The camera's account of a hand under other seat numbers. Seats that `numbers` leaves out keep theirs.

    Rulings are not renumbered, since an account has none.
    """
    if all(old == new for old, new in numbers.items()):
        return hand

    def each(items: tuple[_Item, ...]) -> tuple[_Item, ...]:
        return tuple(_renumbered(item, numbers) for item in items)

    return replace(hand, deals=each(hand.deals), events=each(hand.events), counts=each(hand.counts))


def renumbered_change(change: _Model, numbers: Mapping[int, int]) -> _Model:
    update: dict[str, object] = {}
    for name, value in change:
        if name in _SEAT_FIELDS:
            update[name] = numbers.get(value, value)
        elif name in _SEATS_FIELDS:
            update[name] = tuple(numbers.get(seat, seat) for seat in value)
        elif isinstance(value, BaseModel):
            update[name] = renumbered_change(value, numbers)
    return change.model_copy(update=update)


def seats_in(change: BaseModel) -> set[int]:
    seats: set[int] = set()
    for name, value in change:
        if name in _SEAT_FIELDS and value is not None:
            seats.add(value)
        elif name in _SEATS_FIELDS:
            seats.update(value)
        elif isinstance(value, BaseModel):
            seats |= seats_in(value)
    return seats


def relocated(where: PileLocations, numbers: Mapping[int, int]) -> PileLocations:
    return replace(where, seats={numbers.get(seat, seat): piles for seat, piles in where.seats.items()})


def shifted(hand: Hand, seconds: float) -> Hand:
    def later(event: Any) -> Any:
        times = {
            name: t + seconds for name in ("t", "lifted", "until") if (t := getattr(event, name, None)) is not None
        }
        return replace(event, **times)

    return replace(hand, start=hand.start + seconds, events=tuple(map(later, hand.events)))


def _renumbered(item: Any, numbers: Mapping[int, int]) -> Any:
    changes: dict[str, Any] = {
        field: numbers[seat] for field in _SEAT_FIELDS if (seat := getattr(item, field, -1)) in numbers
    }
    for field in _PILE_FIELDS:
        if isinstance(pile := getattr(item, field, None), Column):
            changes[field] = _renumbered(pile, numbers)
    if isinstance(item, Question):
        changes["seats"] = tuple(sorted(numbers.get(seat, seat) for seat in item.seats))
    if isinstance(item, Note | Question):
        changes["text"] = with_names(item.text, lambda seat: f"Seat {numbers.get(seat, seat)}")
    return replace(item, **changes)
