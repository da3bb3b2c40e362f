"""Decks that break with custom: other inks and papers, giant indices, and backs that might pass for faces."""

from collections.abc import Sequence

import cv2
import numpy as np

from nertz_datasets.art.faces import HEIGHT, WIDTH, Faces, PrintStyle, card_rng
from nertz_datasets.art.glyphs import Typeface, lettering
from nertz_datasets.art.patterns import any_word
from nertz_datasets.paint import Colour, Image, any_colour, clouds, ink, to_bytes
from nertz_engine import Card, Suit

Palette = tuple[Colour, Sequence[Colour]]
"""The colour of the paper, and that of each suit."""

_WHITE, _BLACK, _RED = (255, 255, 255), (25, 25, 25), (40, 35, 210)
_GREEN, _BLUE, _ORANGE = (55, 140, 25), (200, 95, 25), (20, 145, 235)
_GOLD, _SILVER = (75, 165, 210), (200, 200, 200)
# Clubs, diamonds, hearts and spades.
_FOUR_COLOURS = (
    *[(_GREEN, _BLUE, _RED, _BLACK)] * 3,
    (_BLUE, _ORANGE, _RED, _BLACK),
    (_GREEN, _ORANGE, _RED, _BLUE),
    (_BLACK, _ORANGE, _RED, _GREEN),
)


def reinked(faces: Faces, rng: np.random.Generator, palette: Palette | None = None) -> Faces:
    """The same faces in four colours, or in light or metallic inks on dark paper, or on tinted paper or foil."""
    paper, inks = (np.array(colours, np.float32) for colours in palette or _any_palette(rng))
    metal = (_GOLD, _SILVER)[rng.integers(2)] if paper.max() < 130 and rng.random() < 0.7 else None
    sheen, seed = rng.uniform(0, 0.22) * (paper.min() < 200), int(rng.integers(2**32))

    def face(card: Card) -> Image:
        old = faces(card).astype(np.float32)
        blue, green, red = cv2.split(old)
        own = red - np.maximum(blue, green) - 10 if card.is_red else 235 - np.maximum(np.maximum(blue, green), red)
        own = np.clip(own / max(np.quantile(own[::2, ::2], 0.995), 1), 0, 1)[..., None]
        rest = np.clip(1 - np.minimum(np.minimum(blue, green), red)[..., None] / 240 - own, 0, 1)
        picture = old if metal is None else (0.3 + green[..., None] / 255) * np.array(metal, np.float32)
        shine = 1 + sheen * clouds(card_rng(seed, card), old.shape[1::-1], (3, 4))
        printed = own * inks[list(Suit).index(card.suit)] + rest * picture
        return to_bytes(paper * (1 - own - rest) + printed * shine[..., None])

    return face


def _any_palette(rng: np.random.Generator) -> Palette:
    kind = rng.random()
    paper: Colour = _WHITE
    inks: Sequence[Colour]
    if kind < 0.52:
        paper = any_colour(rng, 0, 25) if rng.random() < 0.8 else any_colour(rng, 0, 110)
        red = (_GOLD, _GOLD, _RED, _RED, _SILVER, any_colour(rng, 110))[rng.integers(6)]
        black = (_SILVER, _SILVER, _SILVER, _WHITE, _GOLD, any_colour(rng, 110))[rng.integers(6)]
        inks = black, red, red, black
    elif kind < 0.62:
        paper, inks = (_GOLD, _SILVER, any_colour(rng, 150))[rng.integers(3)], (_BLACK, _RED, _RED, _BLACK)
    elif kind < 0.92:
        inks = _FOUR_COLOURS[rng.integers(len(_FOUR_COLOURS))]
    else:
        inks = [any_colour(rng, 0, 190) for _ in Suit]
    return paper, (np.array(inks) * rng.uniform(0.7, 1.15) + rng.normal(0, 10, (4, 3))).tolist()


def giant_faces(style: PrintStyle, rng: np.random.Generator) -> Faces:
    """Faces with no pips or courts, as made for weak eyes and for casinos' cameras."""
    layout = ("beside", "beside", "below", "middle")[rng.integers(4)]
    height = style.letter[1] if layout == "middle" else rng.uniform(48, 82)
    width = min(height * rng.uniform(0.6, 0.95), 62)
    side = min(height * rng.uniform(*(0.75, 1) if layout == "beside" else (0.5, 0.75)), 66)
    x, y = style.margin[0] + width / 2, style.margin[1] + height / 2
    sign_at = (WIDTH - style.margin[0] - side / 2, y) if layout == "beside" else (x, y + height / 2 + side * 0.6 + 3)
    large, mark, seed = rng.uniform(50, 75), rng.uniform(25, 55, 2) * (rng.random() < 0.6), int(rng.integers(2**32))

    def face(card: Card) -> Image:
        sheet = np.full((HEIGHT, WIDTH, 3), 255, np.uint8)
        rank, sign, colour = style.ranks[card.rank - 1], style.sign(card), style.colour(card)
        letter, stretch = lettering(rank, style.typeface), {"10": 1.2, "1": 0.55, "J": 0.75}.get(rank, 1.0)
        for _ in range(2):
            ink(sheet, letter, (x, y), (width * stretch, height), colour)
            ink(sheet, sign, sign_at, (side, side * 1.12), colour)
            sheet = sheet[::-1, ::-1].copy()
        if layout == "middle":
            ink(sheet, letter, (WIDTH / 2, HEIGHT / 2 - large * 0.6), (large * stretch * 0.8, large * 1.1), colour)
            ink(sheet, sign, (WIDTH / 2, HEIGHT / 2 + large * 0.6), (large * 0.9, large), colour)
        elif mark.any():
            code = card_rng(seed, card).integers(0, 2, ((18, 1), (1, 18), (9, 9))[seed % 3], np.uint8) * 255
            ink(sheet, code if seed % 4 else sign, (WIDTH / 2, HEIGHT / 2), (mark[0], mark[1]), style.black)
        return sheet

    return face


def draw_novelty_back(rng: np.random.Generator, typeface: Typeface, signs: Sequence[Image]) -> Image:
    """Small pips or line work, most often on white or black, with or without an emblem and a name."""
    paper = (_WHITE, _WHITE, _WHITE, _BLACK, any_colour(rng))[rng.integers(5)]
    pens: list[Colour] = [_RED, _BLACK] if paper == _WHITE else [_GOLD, _SILVER]
    pens = pens if rng.random() < 0.5 else [any_colour(rng), any_colour(rng)][: rng.integers(1, 3)] * 2
    back = np.full((HEIGHT, WIDTH, 3), paper, np.uint8)
    kind = rng.random()
    if kind < 0.55:
        pitch, scatter = rng.uniform(15, 42), rng.choice([0, 0, 4])
        size, stagger, suits = min(pitch * rng.uniform(0.2, 0.6), 17), rng.integers(2) / 2, rng.choice([1, 4, 4])
        for row, y in enumerate(np.arange(rng.uniform(8, 20), HEIGHT - 8, pitch)):
            for x in np.arange(12 + pitch * stagger * (row % 2), WIDTH - 8, pitch):
                suit = int(pitch) + int(rng.integers(suits))
                at = x + rng.normal(0, scatter), y + rng.normal(0, scatter)
                ink(back, signs[suit % 4], at, (size, size * 1.15), pens[suit % 4 in (0, 3)])
    elif kind < 0.88:
        for x, y, across, down, turn in rng.integers(2, (80, 112, 30, 30, 180), (rng.integers(6, 70), 5)).tolist():
            cv2.ellipse(back, (x, y), (across, down), turn, 0, 250, pens[turn % 2], 1 + turn % 3 // 2, cv2.LINE_AA)
        back[:, WIDTH // 2 :] = back[:, WIDTH // 2 - 1 :: -1]
        back[HEIGHT // 2 :] = back[HEIGHT // 2 - 1 :: -1]
    if rng.random() < 0.3:
        radius = int(rng.integers(22, 50))
        cv2.circle(back, (WIDTH // 2, HEIGHT // 2), radius, pens[0], -1, cv2.LINE_AA)
        ink(back, signs[int(rng.integers(4))], (WIDTH / 2, HEIGHT / 2), (radius, radius * 1.1), paper)
    elif rng.random() < 0.6 or kind >= 0.88:
        band = int(rng.integers(12, 36))
        back[HEIGHT // 2 - band : HEIGHT // 2 + band] = paper
        name = lettering(any_word(rng) + any_word(rng), typeface)
        ink(back, name, (WIDTH / 2, HEIGHT / 2), (rng.uniform(70, 135), band * rng.uniform(0.6, 1.2)), pens[1])
    if rng.random() < 0.4:
        rim = int(rng.integers(5, 14))
        cv2.rectangle(back, (0, 0), (WIDTH, HEIGHT), paper, rim * 2)
        cv2.rectangle(back, (rim, rim), (WIDTH - rim, HEIGHT - rim), pens[0], int(rng.integers(1, 4)))
    return back
