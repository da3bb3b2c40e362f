"""Playing cards, and the two ways in which one goes on another."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from nertz_engine.errors import InputError, quoted

ACE = 1
KING = 13
_RANK_NAMES = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")


class Suit(StrEnum):
    CLUBS = "C"
    DIAMONDS = "D"
    HEARTS = "H"
    SPADES = "S"


_RED = frozenset({Suit.DIAMONDS, Suit.HEARTS})
_RANKS_AS_TYPED = {name: rank for rank, name in enumerate(_RANK_NAMES, ACE)} | {"T": 10}
_SUITS_AS_TYPED = {sign: suit for suit, signs in zip(Suit, ("C♣♧", "D♦♢", "H♥♡", "S♠♤"), strict=True) for sign in signs}


@dataclass(frozen=True, slots=True)
class Card:
    """A rank from 1 (ace) to 13 (king) and a suit. Every deck has the same 52, so a card does not know its owner."""

    rank: int
    suit: Suit

    def __post_init__(self) -> None:
        if not ACE <= self.rank <= KING:
            raise InputError(f"There is no card of rank {self.rank}: use 1 (ace) to 13 (king).")

    @staticmethod
    def parse(text: str) -> Card:
        """Read a card as people type it.

        >>> Card.parse("10h") == Card.parse("TH") == Card.parse("10♥")
        True
        """
        # Phones follow a suit sign with an invisible selector that makes it an emoji.
        typed = text.strip().rstrip("\ufe0e\ufe0f").upper()
        rank = _RANKS_AS_TYPED.get(typed[:-1])
        suit = _SUITS_AS_TYPED.get(typed[-1:])
        if rank is None or suit is None:
            raise InputError(f"{quoted(text)} is not a card: write a rank (A, 2-10, J, Q, K) and a suit, as in 10H.")
        return Card(rank, suit)

    @property
    def is_red(self) -> bool:
        return self.suit in _RED

    def fits_lake(self, top: Card | None) -> bool:
        """Whether this card may go on a lake pile with that top card, or start a pile if there is none."""
        if top is None:
            return self.rank == ACE
        return self.suit is top.suit and self.rank == top.rank + 1

    def fits_river(self, top: Card) -> bool:
        """Whether this card may go on that river card: the other colour and one rank lower, down to a 2."""
        return self.rank != ACE and self.rank == top.rank - 1 and self.is_red != top.is_red

    def __str__(self) -> str:
        return _RANK_NAMES[self.rank - 1] + self.suit.value

    def __repr__(self) -> str:
        return f"<{self}>"


DECK = tuple(Card(rank, suit) for suit in Suit for rank in range(ACE, KING + 1))
"""The 52 cards, suit by suit: AC to KC, then diamonds, hearts and spades."""


def named(card: Card | None) -> str:
    """A card as a sentence has it."""
    return "an unread card" if card is None else f"the {card}"
