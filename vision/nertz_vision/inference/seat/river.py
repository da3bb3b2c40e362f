"""What came into a seat's river, what moved within it and what left."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

from nertz_vision.inference.deck import GOES_UNDER
from nertz_vision.tracking import Span

_QUICKEST_PLAY_SECONDS = 0.6
_SLOWEST_PLAY_SECONDS = 2.5
_OVERLOOKED_SECONDS = 4.0
_GONE_SECONDS = 8.0

Run = tuple[int, ...]


class RiverChange(NamedTuple):
    """A run came to `column`, or was taken off it.

    Once it is among a river's `landings`, `source` is the column that it came from, if any, `order` is the number of
    this change, and `lifted` is that of the run's leaving. `SeatCards` says which `seat` the river is at.
    """

    run: Run
    column: int
    when: Span
    came: bool
    behind: bool = False
    foul: bool = False
    dealt: bool = False
    source: int | None = None
    order: int = 0
    lifted: float = 0
    seat: int = 0

    @property
    def card(self) -> int:
        return self.run[0]


class RiverCard(NamedTuple):
    """A card's time in the river. `order` is the number of the change by which it left its last column."""

    column: int
    came: Span
    left: Span | None = None
    order: float = math.inf

    @property
    def was_brief(self) -> bool:
        """Whether it went again so soon that, if it was seen nowhere else, it was only taken back."""
        return self.left is not None and self.left.earliest < self.came.latest + _SLOWEST_PLAY_SECONDS


class River(NamedTuple):
    """One seat's river, from the deal on. Its `landings` are the changes that were plays to a column."""

    dealt: tuple[Run, ...]
    changes: tuple[RiverChange, ...]
    landings: tuple[RiverChange, ...]
    cards: Mapping[int, RiverCard]

    def after(self, change: RiverChange) -> River:
        dealt, landings, cards = list(self.dealt), self.landings, dict(self.cards)
        order, before = len(self.changes), cards.get(change.card)
        if not change.came:
            for depth, card in enumerate(reversed(change.run)):
                cards[card] = cards[card]._replace(left=change.when, order=order + depth / 100)
            return River(self.dealt, (*self.changes, change), landings, cards)
        if before and before.left and before.left.latest < change.when.earliest - _GONE_SECONDS:
            before = None  # It may be another deck's copy.
        if change.dealt and not before:
            column = dealt[change.column]
            dealt[change.column] = (*change.run, *column) if change.behind else (*column, *change.run)
        elif not before:
            landings += (change._replace(order=order),)
        elif before.column != change.column or change.behind:
            landings += (change._replace(source=before.column, order=order, lifted=min(before.order, order)),)
        for card in change.run:
            cards[card] = RiverCard(change.column, cards[card].came if card in cards else change.when)
        return River(tuple(dealt), (*self.changes, change), landings, cards)

    @property
    def entries(self) -> list[RiverChange]:
        """The cards that came from the Nertz pile or the waste."""
        return [landing for landing in self.landings if landing.source is None]

    def fouls(self) -> list[Span]:
        return [landing.when for landing in self.landings if landing.foul]

    def could_take(self, card: int, when: Span) -> bool:
        """Whether a card would have fitted on, or behind, one that lay in the river at that time."""
        lying = (
            other
            for other, one in self.cards.items()
            if one.came.earliest < when.latest and not (one.left and one.left.latest < when.earliest)
        )
        return any(other in GOES_UNDER[card] or card in GOES_UNDER[other] for other in lying)

    def slot_may_have_been_open(self, behind: RiverChange) -> bool:
        """Whether a column may have been empty, out of sight, at the moment when a card went behind another."""
        hidden, down = behind.when
        # If no arm was seen over the column, the card came earlier and was overlooked.
        soonest = min(down, hidden + _SLOWEST_PLAY_SECONDS) if hidden < down else down - _OVERLOOKED_SECONDS
        columns = [set[int]() for _ in self.dealt]
        emptied = [-math.inf] * len(self.dealt)
        for other in self.changes:
            fills_slot = other.came and not other.dealt and not columns[other.column]
            if fills_slot and emptied[other.column] < down and soonest < other.when.latest + _QUICKEST_PLAY_SECONDS:
                return True
            for number, cards in enumerate(columns):
                if cards and cards <= set(other.run):
                    # A run that is found elsewhere left about a play earlier.
                    emptied[number] = other.when.earliest - (_QUICKEST_PLAY_SECONDS if other.came else 0)
                cards -= set(other.run)
            columns[other.column] |= set(other.run) if other.came else set()
        return any(not cards and since < down for cards, since in zip(columns, emptied, strict=True))
