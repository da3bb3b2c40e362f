"""The changes in the log that concern one hand, and what has become of each."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from nertzcam.record.changes import Change, Swapped, Typed
from nertzcam.record.renumbering import renumbered_change


class Effect(StrEnum):
    STANDS = "stands"
    REPLACED = "replaced"
    """A later change says otherwise."""
    LAPSED = "lapsed"
    """What it was about is no longer so."""
    UNDONE = "undone"


@dataclass(frozen=True)
class LoggedChange:
    """A change, with the number of its entry and its index in that entry."""

    entry: int
    index: int
    change: Change

    @property
    def key(self) -> tuple[int, int]:
        return self.entry, self.index


Effects = dict[tuple[int, int], Effect]
"""What became of each change, by `LoggedChange.key`. A change that is left out stands."""


def seated(logged: Iterable[LoggedChange]) -> tuple[dict[int, int], list[LoggedChange]]:
    """Apply the swaps: give the seat in each place that they affect, and the other changes.

    What was said before a swap of a seat with no name is renumbered, since it can only have been about the cards.
    """
    seat_at: dict[int, int] = {}
    changes: list[LoggedChange] = []
    for each in logged:
        if isinstance(each.change, Swapped):
            if each.change.named and any(isinstance(old.change, Typed) for old in changes):
                continue  # People said whose counts these are, wherever they sat.
            one, other = each.change.seats
            swap = {one: other, other: one}
            seat_at = {place: swap.get(seat, seat) for place, seat in ({one: one, other: other} | seat_at).items()}
            nameless = {old: new for old, new in swap.items() if old not in each.change.named}
            changes = [replace(old, change=renumbered_change(old.change, nameless)) for old in changes]
        else:
            changes.append(each)
    return seat_at, changes


def place_of(seat: int, seat_at: Mapping[int, int]) -> int:
    return next((place for place, there in seat_at.items() if there == seat), seat)


def replaced(subjects: Sequence[tuple[LoggedChange, Iterable[Hashable]]]) -> Effects:
    """Mark as replaced each change whose subjects are all covered by later changes."""
    covered: set[Hashable] = set()
    effects: Effects = {}
    for each, its_subjects in reversed(subjects):
        if covered.issuperset(own := set(its_subjects)):
            effects[each.key] = Effect.REPLACED
        covered |= own
    return effects
