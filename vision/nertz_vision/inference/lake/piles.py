"""The lake's piles and their cards, as its search has worked them out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nertz_models.pose import Vector
from nertz_vision.inference.costs import Features, clamp
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import Place


@dataclass(frozen=True, eq=False)
class LakeCard:
    """A card that came to rest in the lake, or that must have if it was not `seen`.

    `legibility` is the cost of saying that it was misread, and `weight` that of ignoring all its tracklets. `tracklet`
    is the best of those. It is `wrong` if it does not fit its pile, and `built_on` if a card that fits came after it.
    It is `on_unseen` if the card under it came at the same time, and so was never on top.
    """

    card: int
    pile: int
    depth: int
    when: Span
    at: Vector
    wrong: bool = False
    legibility: float = 0.0
    weight: float = 0.0
    tracklet: Tracklet | None = None
    built_on: bool = False
    on_unseen: bool = False

    @property
    def seen(self) -> bool:
        return self.legibility > 0.5

    @property
    def rested(self) -> bool:
        return self.tracklet is not None and self.tracklet.let_go

    def as_played(self) -> Features:
        """For the hypothesis that someone did play it."""
        return {
            "a card": 1,
            "seen": clamp(self.weight, 12),
            "seen at rest": self.rested,
            "built on": self.built_on,
            "built on, and seen": self.built_on and self.seen,
            "wrong": self.wrong,
            "wrong, but seen": self.wrong * clamp(self.weight, 20),
            "unseen, but long hidden": (not self.seen) * clamp(self.when.latest - self.when.earliest - 0.8, 1),
            "an ace": not self.depth,
        }


class TrackedPile(NamedTuple):
    """One of the lake's piles, from the bottom up. `shown` is the latest tracklet of its top card."""

    cards: tuple[LakeCard, ...]
    place: Place
    shown: Tracklet | None = None


def lake_cards(piles: Sequence[TrackedPile]) -> list[LakeCard]:
    return sorted((card for pile in piles for card in pile.cards), key=lambda card: card.when.latest)
