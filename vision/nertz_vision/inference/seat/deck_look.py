"""Tell decks apart by their paper and print, as learned from each seat's own cards."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from nertz_models.pose import Vector
from nertz_vision.inference.costs import Features, clamp

_LEAST_CARDS = 5
_COLOURS = 3  # The first numbers of an appearance are for colour.
_FURTHEST_PAPER = 4.0
_FURTHEST_INK = 1.0  # On film, ink differs almost as much from card to card as from deck to deck.


class DeckAppearance:
    """The mean and the spread of the appearances of one seat's faces."""

    def __init__(self) -> None:
        self.cards = 0
        self._sum: Vector | float = 0.0
        self._squares: Vector | float = 0.0

    def add(self, appearance: Vector) -> None:
        self.cards += 1
        self._sum = self._sum + appearance
        self._squares = self._squares + appearance.astype(float) ** 2

    @property
    def mean(self) -> Vector:
        return np.asarray(self._sum / self.cards)

    @property
    def variance(self) -> Vector:
        return np.asarray(self._squares / self.cards - self.mean**2)


def unlikeness(appearance: Vector | None, decks: Sequence[DeckAppearance]) -> list[Features]:
    """For each seat, how much further a face is from its deck than from the nearest deck."""
    if appearance is None or any(one.cards < _LEAST_CARDS for one in decks):
        return [{} for _ in decks]
    variance = np.mean([one.variance for one in decks], axis=0) + 1e-6
    misfits = np.array([(appearance - one.mean) ** 2 / variance for one in decks])
    paper, ink = (part.mean(1) - part.mean(1).min() for part in (misfits[:, :_COLOURS], misfits[:, _COLOURS:]))
    return [
        {"unlike its paper": clamp(by_paper, _FURTHEST_PAPER), "unlike its print": clamp(by_ink, _FURTHEST_INK)}
        for by_paper, by_ink in zip(paper.tolist(), ink.tolist(), strict=True)
    ]
