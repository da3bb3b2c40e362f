"""The same hand or change under other seat numbers, or on another clock."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel

from nertz_engine import Column, Hand, Note, Question
from nertz_vision.inference.pile_locations import PileLocations
from nertzcam.record.wording import with_names

_SEAT_FIELDS = "seat", "by", "rival", "seats", "ayes", "noes"

_Model = TypeVar("_Model", bound=BaseModel)


def renumbered(hand: Hand, numbers: Mapping[int, int]) -> Hand:
    """The camera's account of a hand under other seat numbers. Seats that `numbers` leaves out keep theirs.

    Rulings are not renumbered, since an account has none.
    """
    if all(old == new for old, new in numbers.items()):
        return hand

    def each(items: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(_renumbered(item, numbers) for item in items)

    return replace(hand, deals=each(hand.deals), events=each(hand.events), counts=each(hand.counts))


def renumbered_change(change: _Model, numbers: Mapping[int, int], fields: Collection[str] = _SEAT_FIELDS) -> _Model:
    """The change, or its entry or command, with new numbers in these fields, at any depth."""

    def renumber(name: str, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(renumber(name, each) for each in value)
        if isinstance(value, BaseModel):
            return renumbered_change(value, numbers, fields)
        return numbers.get(value, value) if name in fields else value

    return change.model_copy(update={name: renumber(name, value) for name, value in change})


def seats_in(change: BaseModel) -> Iterator[int]:
    for name, value in change:
        if isinstance(value, BaseModel):
            yield from seats_in(value)
        elif name in _SEAT_FIELDS and value is not None:
            yield from value if isinstance(value, tuple) else (value,)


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
        name: numbers[at] for name in ("seat", "by") if (at := getattr(item, name, -1)) in numbers
    }
    for field in ("source", "target"):
        if isinstance(pile := getattr(item, field, None), Column):
            changes[field] = _renumbered(pile, numbers)
    if isinstance(item, Question):
        changes["seats"] = tuple(sorted(numbers.get(seat, seat) for seat in item.seats))
    if isinstance(item, Note | Question):  # Those that earlier releases stored name their seats.
        changes["text"] = with_names(item.text, lambda seat: f"Seat {numbers.get(seat, seat)}")
    return replace(item, **changes)
