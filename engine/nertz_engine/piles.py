"""The piles on the table, each holding what is known of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from nertz_engine.cards import ACE, DECK, KING, Card
from nertz_engine.events import Cards
from nertz_engine.record import Deal
from nertz_engine.rules import Rules

ACES = frozenset(card for card in DECK if card.rank == ACE)


def could_be(known: Card | None, stated: Card | None) -> bool:
    return known is None or stated is None or known == stated


def next_up(card: Card) -> Card | None:
    """The card that follows this one on a lake pile."""
    return None if card.rank == KING else Card(card.rank + 1, card.suit)


@dataclass(slots=True)
class RiverColumn:
    cards: list[Card | None]
    """Most covered first."""
    owners: list[int]
    """The deck that each card is from, since one played on another seat's river still scores for its own."""
    whole: bool = True
    """False if there may be more cards behind these."""

    @staticmethod
    def of(cards: Cards | None, seat: int) -> RiverColumn:
        return RiverColumn(list(cards or ()), [seat] * len(cards or ()), whole=cards is not None)

    @property
    def is_slot(self) -> bool:
        return self.whole and not self.cards

    def ends_with(self, run: Cards) -> bool:
        """Whether that run could be the top of this column."""
        if self.whole and len(run) > len(self.cards):
            return False
        return all(map(could_be, reversed(self.cards), reversed(run)))

    def cut(self, start: int, stop: int | None = None) -> list[int]:
        """Remove cards, and return their owners."""
        owners = self.owners[start:stop]
        del self.cards[start:stop], self.owners[start:stop]
        return owners

    def forget(self) -> None:
        self.cut(0)
        self.whole = False


@dataclass(slots=True)
class LakePile:
    cards: list[Card | None] = field(default_factory=list)
    """The cards known to have landed, lowest first."""
    tops: tuple[Card, ...] = ()
    """The cards on which the next may be built; none if that is not known.

    After a wrong card there are three: it, the card under it, and the card that it passed for. An innocent player
    may follow any of them.
    """
    last_seat: int | None = None
    last_t: float = 0.0

    @property
    def is_finished(self) -> bool:
        return any(top.rank == KING for top in self.tops)

    def takes(self, card: Card) -> bool:
        return any(card.fits_lake(top) for top in self.tops)

    def tops_after(self, card: Card | None) -> tuple[Card, ...]:
        if card is not None and (not self.tops or self.takes(card)):
            return (card,)
        expected = tuple(filter(None, map(next_up, self.tops)))
        if card is None:
            return expected
        return tuple(dict.fromkeys((card, *self.tops, *expected)))


@dataclass(slots=True)
class Layout:
    """One seat's cards."""

    seat: int
    river: list[RiverColumn]
    nertz: list[Card | None]
    """Top first."""
    stream: list[Card | None]
    """Top first."""
    complete: bool
    """Whether every move of this seat is on record, from its deal."""
    waste: list[Card | None] = field(default_factory=list)
    """Top last."""
    lake: list[Card | None] = field(default_factory=list)
    """This deck's cards in the lake."""
    last_turn: int | None = None
    """How many cards of the last turn are still on the waste; None until a turn is on record."""
    strays: list[Card | None] = field(default_factory=list)
    """Cards that left for a place that was not seen."""
    maybe_in_lake: int = 0
    """How many of its cards may have gone to the lake unseen."""
    maybe_from_nertz: int = 0
    """How many cards were played from a place that was not seen, which may have been the Nertz pile."""

    @staticmethod
    def dealt(deal: Deal, rules: Rules, complete: bool) -> Layout:
        unseen = (None,) * (rules.columns - len(deal.river))
        river = [RiverColumn.of(cards, deal.seat) for cards in (*deal.river, *unseen)]
        nertz_size = nertz_dealt(deal, rules)
        stream_size = len(DECK) - nertz_size - sum(len(column.cards) if column.whole else 1 for column in river)
        return Layout(deal.seat, river, _padded(deal.nertz, nertz_size), _padded(deal.stream, stream_size), complete)

    def column(self, index: int) -> RiverColumn:
        """A column, which is taken to have been there unseen if the deal did not have it."""
        while index >= len(self.river):
            self.river.append(RiverColumn([], [], whole=False))
        return self.river[index]

    def gather_stream(self) -> None:
        self.stream = self.waste + self.stream
        self.waste = []
        if self.last_turn is not None:
            self.last_turn = 0

    def forget_stream(self) -> None:
        self.stream = [None] * len(self.stream)
        self.waste = [None] * len(self.waste)


def nertz_dealt(deal: Deal, rules: Rules) -> int:
    """The size of the Nertz pile: as counted, or as listed if the whole deck is, or else as the rules have it."""
    if deal.nertz_count is not None:
        return deal.nertz_count
    listed = len(deal.nertz) + len(deal.stream) + sum(len(cards or ()) for cards in deal.river)
    return len(deal.nertz) if listed == len(DECK) else max(len(deal.nertz), rules.nertz_pile_for(deal.seat))


def _padded(cards: Sequence[Card | None], size: int) -> list[Card | None]:
    return [*cards[:size], *(None,) * (size - len(cards))]
