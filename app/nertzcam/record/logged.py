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
    swaps: list[Swapped] = []
    changes: list[LoggedChange] = []
    for each in logged:
        if not isinstance(swap := each.change, Swapped):
            changes.append(each)
        # In a hand that was typed in, people said whose the counts are, wherever they sat.
        elif not (swap.named and any(isinstance(old.change, Typed) for old in changes)):
            swaps.append(swap)
            nameless = {old: new for old, new in (swap.seats, swap.seats[::-1]) if old not in swap.named}
            changes = [replace(old, change=renumbered_change(old.change, nameless)) for old in changes]
    return seating_after(swaps), changes


def seating_after(swaps: Iterable[Swapped]) -> dict[int, int]:
    seat_at: dict[int, int] = {}
    for one, other in (swap.seats for swap in swaps):
        seat_at |= {place_of(one, seat_at): other, place_of(other, seat_at): one}
    return seat_at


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
