"""The decks for one film, each with backs of its own, and as yellowed and bent as the look has them."""

import copy
from functools import cache

import cv2
import numpy as np

from nertz_datasets.art import Art, Deck
from nertz_datasets.art.patterns import draw_back
from nertz_datasets.film.painting.look import FilmLook
from nertz_datasets.paint import Image, to_bytes
from nertz_engine import DECK

_LEAST_BACK_DIFFERENCE = 45
_SPARE_BACKS = 20
_YELLOWING = np.array([0.24, 0.09, 0.02])
"""The share of blue, green and red that the most yellowed paper has lost."""
_COLOUR_CAST = 0.09
_MOST_BOW = 0.045
"""How far a side may curve, as a share of the card's width."""
_MOST_SHADE = 0.16


def choose_decks(art: Art, seats: int, look: FilmLook, rng: np.random.Generator) -> list[Deck]:
    decks = [art.deck(rng, plain=True)]
    for _ in range(seats - 1):
        deck = art.deck(rng, plain=True) if look.mixed_decks else copy.copy(decks[0])
        # People choose decks that they can tell apart.
        for _ in range(_SPARE_BACKS):
            if all(_difference(deck.back, other.back) > _LEAST_BACK_DIFFERENCE for other in decks):
                break
            deck.back = deck.cut(draw_back(rng, art.typeface(rng)))
        decks.append(deck)
    return [_worn(deck, look, rng) for deck in decks]


def _worn(deck: Deck, look: FilmLook, rng: np.random.Generator) -> Deck:
    lost = (_YELLOWING * rng.random() + rng.uniform(0, _COLOUR_CAST, 3)) * look.deck_tint
    paper = np.append(1 - lost, 1).astype(np.float32)
    bends = dict(zip(DECK, rng.uniform(-1, 1, len(DECK)) * look.bend, strict=True))
    worn = copy.copy(deck)
    worn.back = to_bytes(deck.back * paper)
    worn.face = cache(lambda card: _bent(to_bytes(deck.face(card) * paper), bends[card]))
    return worn


def _bent(sprite: Image, bend: float) -> Image:
    """A card that arches along its length has bowed sides, and one end turned from the light. `bend` is -1 to 1."""
    rows, columns = np.mgrid[: sprite.shape[0], : sprite.shape[1]].astype(np.float32)
    along, width = rows * 2 / (len(sprite) - 1) - 1, sprite.shape[1]
    room = _MOST_BOW * abs(bend) * width
    left = room * (along**2 if bend > 0 else 1 - along**2)
    across = ((columns - left) * width / (width - room)).astype(np.float32)
    bent: Image = cv2.remap(sprite, across, rows, cv2.INTER_LINEAR)
    bent[..., :3] = bent[..., :3] * (1 - _MOST_SHADE * (abs(bend) + bend * along) / 2)[..., None]
    return bent


def _difference(back: Image, other: Image) -> float:
    return float(np.linalg.norm(np.subtract(cv2.mean(back), cv2.mean(other))))
