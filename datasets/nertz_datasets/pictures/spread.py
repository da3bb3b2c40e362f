"""Pictures of chosen cards in chosen places, for tests and measurements."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from nertz_datasets import camera
from nertz_datasets.art import Art, Deck, faces
from nertz_datasets.art.glyphs import suit_signs
from nertz_datasets.art.patterns import draw_back
from nertz_datasets.paint import Image, Shadow, paste, project, rectangle
from nertz_datasets.pictures.piles import ribbon
from nertz_engine import Card

DUTCH = ("A", *faces.ENGLISH[1:10], "B", "V", "H")
"""No deck in training has these court letters, and their V is a queen where a French one is a jack."""

Lying = tuple[Image, tuple[float, float], float]
"""A sprite, its middle in millimetres from the picture's, and its turn in radians."""


def spread(table: Image, cards: Iterable[Lying], px_per_mm: float, tilt: float = 0) -> Image:
    """Lay poker-sized sprites on a copy of `table`, first to last, as a phone leaning by `tilt` would see them."""
    picture, size = table.copy(), (table.shape[1], table.shape[0])
    view = camera.view(size, px_per_mm, tilt, 0, max(size) / px_per_mm)
    for sprite, (x, y), angle in cards:
        quad = project(rectangle(np.array([x, y]), (63, 88), angle), view)
        paste(picture, sprite, quad, Shadow((0.4 * px_per_mm, 0.6 * px_per_mm), px_per_mm, 0.4))
    return cv2.GaussianBlur(picture, (0, 0), 0.5)


def in_rows(deck: Deck, cards: Sequence[Card], rng: np.random.Generator, per_row: int = 13) -> list[Lying]:
    """Lay cards out in neat rows, as a careful person would."""
    rows, columns = np.divmod(np.arange(len(cards)), per_row)
    places = np.column_stack([(columns - columns.max() / 2) * 76, (rows - rows.max() / 2) * 104])
    places += rng.normal(0, 1.5, places.shape)
    return [(deck.face(card), (x, y), rng.normal(0, 0.03)) for card, (x, y) in zip(cards, places.tolist(), strict=True)]


def in_ribbon(
    deck: Deck,
    cards: Sequence[Card],
    rng: np.random.Generator,
    step_mm: float,
    bend: float = 0,
    middle: tuple[float, float] = (0, 0),
) -> list[Lying]:
    """Spread cards about evenly from left to right. A `bend`, in radians a millimetre, makes a fan of them."""
    places = ribbon(rng, (step_mm * rng.uniform(0.93, 1.07, len(cards) - 1)).tolist(), bend)
    return [
        (deck.face(card), (middle[0] + place.x, middle[1] + place.y), place.angle)
        for card, place in zip(cards, places, strict=True)
    ]


def lettered_deck(rng: np.random.Generator, ranks: tuple[str, ...] = faces.ENGLISH, **style: object) -> Deck:
    """A drawn deck with the given letters for its ranks, and any other part of its `faces.PrintStyle` as given."""
    typeface = Art().typeface(rng)
    signs = suit_signs(rng)
    seed = int(rng.integers(2**32))
    house = replace(faces.any_style(rng, typeface, signs, plain=True), ranks=ranks, **style)  # type: ignore[arg-type]

    def face(card: Card) -> Image:
        own = faces.card_rng(seed, card)
        court = faces.draw_court(card, house, own)
        return faces.print_face(card, house, lambda _: court, own)

    return Deck(face, draw_back(rng, typeface), rng, house.four_indices)
