"""Print the faces of a deck in a random house style."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from nertz_datasets.art.glyphs import Typeface, lettering
from nertz_datasets.paint import Colour, Image, any_colour, clouds, ink
from nertz_engine import DECK, Card, Suit

WIDTH = 160
HEIGHT = 224

Faces = Callable[[Card], Image]

_NUMBERS = ("2", "3", "4", "5", "6", "7", "8", "9", "10")
ENGLISH = ("A", *_NUMBERS, "J", "Q", "K")
_FRENCH = ("1", *_NUMBERS, "V", "D", "R")
_GERMAN = ("A", *_NUMBERS, "B", "D", "K")

_CORNERS = [(x, y) for x in (-1, 1) for y in (-1, 1)]
_SIX = [*_CORNERS, (-1, 0), (1, 0)]
_EIGHT = [*_CORNERS, *((x, y / 3) for x, y in _CORNERS)]
_PIPS: dict[int, Sequence[tuple[float, float]]] = {
    2: [(0, -1), (0, 1)],
    3: [(0, -1), (0, 0), (0, 1)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: _SIX,
    7: [*_SIX, (0, -0.5)],
    8: [*_SIX, (0, -0.5), (0, 0.5)],
    9: [*_EIGHT, (0, 0)],
    10: [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


@dataclass(frozen=True)
class PrintStyle:
    """How one brand prints its cards. Lengths are in pixels of a WIDTH x HEIGHT face."""

    ranks: tuple[str, ...]
    typeface: Typeface
    signs: Sequence[Image]
    red: Colour
    black: Colour
    margin: tuple[float, float]
    letter: tuple[float, float]
    index_sign: float
    four_indices: bool
    field: tuple[float, float]
    pip: tuple[float, float]
    frame: Colour | None
    boxed: Colour | None
    eight_in_rows: bool

    def colour(self, card: Card) -> Colour:
        return self.red if card.is_red else self.black

    def sign(self, card: Card) -> Image:
        return self.signs[list(Suit).index(card.suit)]


def card_rng(seed: int, card: Card) -> np.random.Generator:
    """Each card has its own random numbers, so that it does not matter which is printed first."""
    return np.random.default_rng([seed, DECK.index(card)])


def any_style(
    rng: np.random.Generator, typeface: Typeface, signs: Sequence[Image], *, plain: bool = False
) -> PrintStyle:
    """A `plain` style has English letters in two corners."""
    jumbo = rng.random() < 0.22
    height = rng.uniform(32, 46) if jumbo else rng.uniform(16, 31)
    letter = height * rng.uniform(0.5, 0.75), height
    margin = rng.uniform(4, 10), rng.uniform(6, 14)
    field = (
        WIDTH / 2 - margin[0] - letter[0] - rng.uniform(0, 6),
        HEIGHT / 2 - rng.uniform(*(30, 52) if jumbo else (14, 28)),
    )
    pip = min(field[0] * rng.uniform(0.52, 0.74), 38)
    return PrintStyle(
        ranks=ENGLISH if plain else (ENGLISH, _FRENCH, _GERMAN)[rng.choice(3, p=(0.76, 0.12, 0.12))],
        typeface=typeface,
        signs=signs,
        red=(rng.uniform(10, 80), rng.uniform(10, 70), rng.uniform(170, 250)),
        black=any_colour(rng, 12, 42),
        margin=margin,
        letter=letter,
        index_sign=letter[0] * rng.uniform(0.8, 1.15),
        four_indices=not plain and rng.random() < 0.25,
        field=field,
        pip=(pip, pip * rng.uniform(1.05, 1.3)),
        frame=any_colour(rng, 0, 170) if rng.random() < 0.8 else None,
        boxed=(rng.uniform(185, 255), rng.uniform(240, 255), 255) if rng.random() < (0.6 if jumbo else 0.05) else None,
        eight_in_rows=rng.random() < 0.15,
    )


def print_face(card: Card, style: PrintStyle, court: Faces, rng: np.random.Generator) -> Image:
    """The face on white paper, as BGR. `court` supplies the picture for a jack, queen or king."""
    face = np.full((HEIGHT, WIDTH, 3), 255, np.uint8)
    left = round(WIDTH / 2 - style.field[0])
    top = round(HEIGHT / 2 - style.field[1])
    field = face[top:-top, left:-left]
    if card.rank > 10:
        field[:] = cv2.resize(court(card), field.shape[1::-1], interpolation=cv2.INTER_AREA)
    else:
        field[:] = style.boxed or 255
        _print_pips(face, card, style, rng)
    if style.frame and (card.rank > 10 or style.boxed):
        cv2.rectangle(face, (left, top), (WIDTH - left, HEIGHT - top), style.frame)
    for _ in range(2):
        _print_indices(face, card, style)
        face[:] = face[::-1, ::-1].copy()
    return face


def draw_court(card: Card, style: PrintStyle, rng: np.random.Generator) -> Image:
    """A two-headed figure in a patterned robe, with its suit beside each head."""
    half = np.full((100, 120, 3), 255, np.uint8)
    palette = [(40, 40, 210), (50, 195, 235), (150, 70, 30), (25, 25, 25), (255, 255, 255), any_colour(rng)]
    robe = np.empty_like(half)
    robe[:] = palette[rng.integers(3)]
    for _ in range(36):
        start, end = rng.integers((0, 40), (120, 110), (2, 2)).tolist()
        cv2.line(robe, start, end, palette[rng.integers(6)], int(rng.integers(1, 7)), cv2.LINE_AA)
    shoulders = np.zeros(half.shape[:2], np.uint8)
    cv2.ellipse(shoulders, (60, 100), (int(rng.integers(52, 70)), 50), 0, 0, 360, (255,), -1)
    half[shoulders > 0] = robe[shoulders > 0]
    head = int(rng.integers(62, 74))
    cv2.ellipse(half, (head + 4, 38), (21, 21), 0, 0, 360, palette[rng.integers(1, 4)], -1, cv2.LINE_AA)
    cv2.ellipse(half, (head, 36), (13, 18), 0, 0, 360, (225, 235, 255), -1, cv2.LINE_AA)
    crown = np.array([(-14, 22), (-22, 2), (-7, 11), (0, 1), (9, 11), (24, 2), (16, 22)])
    cv2.fillPoly(half, [crown], palette[rng.integers(2)], cv2.LINE_AA, offset=(head, 0))
    for x, y in ((-6, 32), (4, 32), (-1, 45)):
        cv2.line(half, (head + x - 2, y), (head + x + 2, y), palette[3], 1, cv2.LINE_AA)
    ink(half, style.sign(card), (20, 22), (30, 35), style.colour(card))
    return np.concatenate([half, half[::-1, ::-1]])


def print_joker(rng: np.random.Generator, typeface: Typeface, figure: Image | None = None) -> Image:
    """A joker, about as busy as a court `figure`, but with no frame, no suit and only one head."""
    face = np.full((HEIGHT, WIDTH, 3), 255, np.uint8)
    colour = ((20.0, 20.0, 20.0), (40.0, 40.0, 210.0))[rng.integers(2)]
    if figure is not None:
        shape = clouds(rng, (WIDTH, HEIGHT), (7, 9)) + 6 * np.outer(np.hanning(HEIGHT), np.hanning(WIDTH)) > 2.2
        face[shape] = cv2.resize(figure[len(figure) // 3 :], (WIDTH, HEIGHT))[shape]
    boldest, coloured = int(rng.integers(2, 9)), rng.choice([0, 0.6])
    for _ in range(int(rng.integers(10, 60)) if figure is None else 6):
        start, end = rng.normal((80, 112), (18, 34), (2, 2)).astype(int).tolist()
        pen = any_colour(rng) if rng.random() < coloured else colour
        cv2.line(face, start, end, pen, int(rng.integers(1, boldest)), cv2.LINE_AA)
    step = rng.uniform(11, 22)
    word = ("JOKER", "JOKER", "JOKER", "*", "$")[rng.integers(5)]
    for _ in range(2):
        for row, letter in enumerate(word):
            ink(face, lettering(letter, typeface), (14, 16 + row * step), (step * 0.75, step * 0.85), colour)
        face[:] = face[::-1, ::-1].copy()
    return face


def _print_pips(face: Image, card: Card, style: PrintStyle, rng: np.random.Generator) -> None:
    middle, sign, colour = (WIDTH / 2, HEIGHT / 2), style.sign(card), style.colour(card)
    if card.rank == 1:
        grand = rng.random() < (0.8 if card.suit is list(Suit)[-1] else 0.2)
        width = style.field[0] * rng.uniform(1.0, 1.8) if grand else style.pip[0] * rng.uniform(1, 1.3)
        ink(face, _engraved(sign, rng) if grand else sign, middle, (width, width * 1.2), colour)
        if grand and rng.random() < 0.6:
            ink(face, lettering("Playing Card Co", style.typeface), (middle[0], 180), (70, 9), colour)
        return
    reach = style.field[0] - style.pip[0] / 2 - 3, style.field[1] - style.pip[1] / 2 - 3
    for x, y in _EIGHT if card.rank == 8 and style.eight_in_rows else _PIPS[card.rank]:
        at = middle[0] + x * reach[0], middle[1] + y * reach[1]
        ink(face, sign[::-1] if y > 0 else sign, at, style.pip, colour)


def _engraved(sign: Image, rng: np.random.Generator) -> Image:
    """The maker's ornament, as aces of spades have."""
    sign = cv2.copyMakeBorder(cv2.resize(sign, (100, 100)), 10, 10, 10, 10, cv2.BORDER_CONSTANT)
    if rng.random() < 0.3:
        sign = cv2.subtract(sign, cv2.erode(sign, np.ones((7, 7), np.uint8)))
    for _ in range(int(rng.integers(0, 24))):
        centre = rng.normal(60, 18, 2).astype(int).tolist()
        cv2.circle(sign, centre, int(rng.integers(3, 22)), (255 * int(rng.random() < 0.4),), int(rng.integers(1, 4)))
    return sign


def _print_indices(face: Image, card: Card, style: PrintStyle) -> None:
    rank, sign, colour = style.ranks[card.rank - 1], style.sign(card), style.colour(card)
    width, height = style.letter
    x, y = style.margin[0] + width / 2, style.margin[1] + height / 2
    stretch = {"10": 1.25, "1": 0.55, "J": 0.8}.get(rank, 1.0)
    below = y + height / 2 + style.index_sign * 0.6 + 3
    for across in (x, WIDTH - x) if style.four_indices else (x,):
        ink(face, lettering(rank, style.typeface), (across, y), (width * stretch, height), colour)
        ink(face, sign, (across, below), (style.index_sign, style.index_sign * 1.2), colour)
