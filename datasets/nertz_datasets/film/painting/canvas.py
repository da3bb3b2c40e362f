"""The table with the cards that lie still on it, repainted only where they have changed."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from nertz_datasets.art import Deck
from nertz_datasets.film.painting.props import quad
from nertz_datasets.film.staging.moment import PileId, PileKind, Piles, PlacedCard, bottom_first
from nertz_datasets.paint import Image, Points, Shadow, paste

_DEEPEST_SEEN = 7
"""Cards below this many in a heap hardly show, and are not painted."""
_THINNEST = 0.04


class _Patch(NamedTuple):
    """A painted card, and the box (left, top, right, bottom) that it and its shadow lie in."""

    sprite: Image
    corners: Points
    box: tuple[int, int, int, int]


def card_sprite(card: PlacedCard, decks: Sequence[Deck], view: Points) -> tuple[Image, Points]:
    """The side of the card that shows, and its corners in the picture."""
    deck = decks[card.owner]
    size = deck.size_mm[0] * max(card.breadth, _THINNEST), deck.size_mm[1]
    return deck.face(card.card) if card.face_up else deck.back, quad(card.pose, size, view)


class Canvas:
    def __init__(self, room: Image, decks: Sequence[Deck], view: Points, shadow: Shadow) -> None:
        self.view = view
        self._room, self._decks, self._shadow = room, decks, shadow
        self._reach = int(max(map(abs, shadow.offset)) + shadow.softness) + 3
        self._picture = room.copy()
        self._piles: Piles = {}
        self._patches: dict[PlacedCard, _Patch] = {}

    def show(self, piles: Piles) -> Image:
        """A picture of those piles, which the caller may paint over."""
        if piles is not self._piles:
            before, self._piles = self._patches, piles
            self._patches = {card: before.get(card) or self._patch(card) for card in _seen(piles)}
            changed: dict[PileId, list[tuple[int, int, int, int]]] = {}
            # The order of repainting shows where boxes overlap, so it must not be that of a set.
            for card, patch in (before | self._patches).items():
                if (card in before) != (card in self._patches):
                    changed.setdefault(card.place, []).append(patch.box)
            for boxes in changed.values():
                self._repaint(*np.min(boxes, axis=0)[:2].tolist(), *np.max(boxes, axis=0)[2:].tolist())
        return self._picture.copy()

    def _patch(self, card: PlacedCard) -> _Patch:
        sprite, corners = card_sprite(card, self._decks, self.view)
        left, top = (corners.min(axis=0) - self._reach).astype(int).clip(0).tolist()
        right, bottom = (corners.max(axis=0) + self._reach).astype(int).clip(0).tolist()
        return _Patch(sprite, corners, (left, top, right, bottom))

    def _repaint(self, left: int, top: int, right: int, bottom: int) -> None:
        # A card just outside the box may cast its shadow inside, so paint a larger one and keep the middle.
        x, y = max(left - self._reach, 0), max(top - self._reach, 0)
        window = self._room[y : bottom + self._reach, x : right + self._reach].copy()
        for sprite, corners, box in self._patches.values():
            if box[0] < right and box[2] > left and box[1] < bottom and box[3] > top:
                paste(window, sprite, corners - (x, y), self._shadow)
        self._picture[top:bottom, left:right] = window[top - y : bottom - y, left - x : right - x]


def _seen(piles: Piles) -> tuple[PlacedCard, ...]:
    tops = (pile if place.kind is PileKind.COLUMN else pile[-_DEEPEST_SEEN:] for place, pile in piles.items())
    return bottom_first(chain.from_iterable(tops))
