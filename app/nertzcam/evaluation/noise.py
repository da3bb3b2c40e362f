"""Simulate the errors of the networks, without running them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from nertz_datasets.film.staging.moment import PlacedCard
from nertz_datasets.film.staging.voices import Shout
from nertz_engine import DECK, Card, Suit
from nertz_models.pose import Vector
from nertz_models.reader import normalised
from nertz_vision.sightings import Word

_SAME_COLOUR = {
    Suit.CLUBS: Suit.SPADES,
    Suit.SPADES: Suit.CLUBS,
    Suit.HEARTS: Suit.DIAMONDS,
    Suit.DIAMONDS: Suit.HEARTS,
}
_LOOKS_LIKE = {1: 4, 2: 3, 3: 8, 4: 1, 5: 6, 6: 8, 7: 9, 8: 10, 9: 6, 10: 8, 11: 12, 12: 13, 13: 11}


@dataclass(frozen=True)
class Errors:
    """The chances of a look missing a card, and of its misreading one."""

    missed: float
    misread: float


FACE = Errors(0.01, 0.01)
HELD_FACE = Errors(0.15, 0.03)
INDEX = Errors(0.2, 0.06)
GHOSTS = 0.04
"""The chance that a look finds an index where there is none."""

_WORDS_MISSED = 0.1
_SECONDS_A_FALSE_WORD = 600
_WORD_BLUR_SECONDS = 0.1
_ECHO_SECONDS = 6.0
_ECHOES = 0.15  # The share of what is said just after a call that holds the word,
_MENTIONS = 0.04  # and of other talk.

_TRAITS = 8
_APPEARANCE_NOISE = 0.02


class Noise:
    """Draws misses and misreads, at `level` times the usual rates.

    Half of all misreads stick to a card where it lies, as those from glare or odd print do.
    """

    def __init__(self, rng: np.random.Generator, level: float) -> None:
        self.rng, self._level = rng, level
        self._stuck: dict[object, bool] = {}

    def happens(self, chance: float) -> bool:
        return self.rng.random() < chance * self._level

    def read(self, card: Card, errors: Errors, spot: object) -> Vector:
        if (spot, errors) not in self._stuck:
            self._stuck[spot, errors] = self.happens(errors.misread / 2)
        twins = Card(card.rank, _SAME_COLOUR[card.suit]), Card(_LOOKS_LIKE[card.rank], card.suit)
        twin = DECK.index(twins[(card.rank + DECK.index(card) // 13) % 2])
        logits = self.rng.normal(-11, 1, len(DECK))
        logits[DECK.index(card)] = 0
        if self._stuck[spot, errors] or self.happens(errors.misread / 2):
            logits[twin] = self.rng.exponential(2.5)
        else:
            logits[twin] = -min(self.rng.gamma(3, 2 if errors is INDEX else 4), 11)
        return normalised(logits)

    def ghost(self) -> Vector:
        return normalised(self.rng.normal(0, 3, len(DECK)))


def words_heard(shouts: Iterable[Shout], seconds: float, rng: np.random.Generator) -> list[Word]:
    """What a spotter reports. People also say the word in talk, and above all just after someone has called."""
    starts, last_call = rng.uniform(0, seconds, rng.poisson(seconds / _SECONDS_A_FALSE_WORD)).tolist(), -math.inf
    for shout in shouts:
        if shout.says_nertz:
            last_call = shout.t
        said = shout.says_nertz or rng.random() < (_ECHOES if shout.t < last_call + _ECHO_SECONDS else _MENTIONS)
        if said and rng.random() > _WORDS_MISSED:
            starts.append(shout.t + rng.normal(0, _WORD_BLUR_SECONDS))
    return [Word(t, rng.uniform(0.5, 1)) for t in sorted(starts)]


class DeckAppearances:
    """How the decks look. A third of tables use one brand, and the light across the table tints every card."""

    def __init__(self, rng: np.random.Generator, decks: int) -> None:
        self._rng = rng
        brands_apart = rng.uniform(0.3, 1.2) * (rng.random() > 0.35)
        self._faces = rng.normal(0, brands_apart, (decks, 1, _TRAITS)) + rng.normal(0, 0.7, (len(DECK), _TRAITS))
        self._backs = rng.normal(0, 10, (decks, _TRAITS))
        self._light = rng.normal(0, 0.08, (2, _TRAITS)) * (np.arange(_TRAITS) < 3)

    def appearance(self, card: PlacedCard, at: Vector) -> Vector:
        own = self._faces[card.owner, DECK.index(card.card)] if card.face_up else self._backs[card.owner]
        seen: Vector = _APPEARANCE_NOISE * (own + at @ self._light + self._rng.normal(0, 1, _TRAITS))
        return seen
