"""Things on a table that are not cards, as sprites at one pixel to the millimetre."""

import cv2
import numpy as np

from nertz_datasets.art.glyphs import Typeface, lettering
from nertz_datasets.art.patterns import any_word, weave
from nertz_datasets.paint import Image, any_colour, clouds, ink, opaque, sprite_of

_WHITE = (245.0, 245.0, 245.0)


def draw_clutter(rng: np.random.Generator, typeface: Typeface) -> Image:
    return (_mug, _phone, _score_pad, _score_pad, _card_box, _snack, _pen)[rng.integers(7)](rng, typeface)


def draw_lookalike(rng: np.random.Generator, typeface: Typeface) -> Image:
    """Something that a detector might take for a playing card or for the table."""
    kinds = (_chips, _chips, _chips, _other_game, _other_game, _sign, _napkin, _keys, _slogan)
    return kinds[rng.integers(len(kinds))](rng, typeface)


def _mug(rng: np.random.Generator, _: Typeface) -> Image:
    radius = int(rng.integers(18, 70))
    mug = np.zeros((radius * 2 + 2, radius * 2 + 2, 4), np.uint8)
    china = any_colour(rng, 215, 250) if rng.random() < 0.6 else any_colour(rng)
    cv2.circle(mug, (radius, radius), radius, (*china, 255), -1, cv2.LINE_AA)
    cv2.circle(mug, (radius, radius), int(radius * rng.uniform(0.6, 0.9)), (*any_colour(rng, 0, 140), 255), -1)
    return mug


def _phone(rng: np.random.Generator, _: Typeface) -> Image:
    phone = np.full((148, 72, 3), any_colour(rng, 0, 35), np.uint8)
    if rng.random() < 0.5:
        phone[6:-6, 3:-3] = any_colour(rng, 60, 255)
        for row, column in np.ndindex(6, 4):
            phone[14 + row * 20 :, 8 + column * 15 :][:10, :10] = any_colour(rng)
    return opaque(phone)


def _score_pad(rng: np.random.Generator, typeface: Typeface) -> Image:
    width = int(rng.integers(55, 140))
    pad = np.full((int(width * rng.uniform(1, 1.5)), width, 3), (rng.uniform(150, 250), 245, 248), np.uint8)
    pen, step = any_colour(rng, 10, 110), int(rng.integers(9, 24))
    ruled = rng.random() < 0.5
    for y in range(step, len(pad) - step, step):
        if ruled:
            pad[y + step // 2] = (215, 190, 170)
        if rng.random() < 0.7:
            word = any_word(rng)
            size = min(width - 10, len(word) * step * 0.45), step * 0.6
            ink(pad, lettering(word, typeface), (rng.uniform(0.3, 0.6) * width, y), size, pen)
    return opaque(pad)


def _card_box(rng: np.random.Generator, typeface: Typeface) -> Image:
    box = np.full((93, 67, 3), any_colour(rng, 0, 220), np.uint8)
    cv2.ellipse(box, (33, 52), rng.integers(12, 28, 2).tolist(), 0, 0, 360, any_colour(rng, 120, 255), -1)
    for y, word in ((12, any_word(rng)), (52, any_word(rng)), (84, "PLAYING CARDS")):
        ink(box, lettering(word, typeface), (33, y), (54, rng.uniform(6, 14)), any_colour(rng))
    return opaque(box)


def _snack(rng: np.random.Generator, _: Typeface) -> Image:
    heap = np.zeros((110, 110, 4), np.uint8)
    colour = np.array(any_colour(rng))
    for x, y in rng.normal(55, 16, (int(rng.integers(3, 30)), 2)).astype(int).tolist():
        cv2.circle(heap, (x, y), int(rng.integers(4, 11)), (*(colour * rng.uniform(0.6, 1)).tolist(), 255), -1)
    return heap


def _pen(rng: np.random.Generator, _: Typeface) -> Image:
    width, length = rng.integers(4, 12), rng.integers(130, 400)
    return opaque(np.full((length, width, 3), any_colour(rng), np.uint8))


def _chips(rng: np.random.Generator, typeface: Typeface) -> Image:
    """Poker chips or coasters: round, and patterned much as a card's back is."""
    radius, count = int(rng.uniform(17, 34)), int(rng.choice([1, 1, 2, 4]))
    side = 6 * radius
    heap = np.zeros((side, side, 4), np.uint8)
    for x, y in rng.integers(radius + 2, side - radius - 2, (count, 2)).tolist():
        colour = any_colour(rng, 0, 220)
        inlay = _WHITE if rng.random() < 0.8 else any_colour(rng)
        cv2.circle(heap, (x, y), radius, (*colour, 255), -1, cv2.LINE_AA)
        for share, marks in ((0.88, int(rng.integers(4, 13))), (0.62, int(rng.integers(6, 20)))):
            ring, thickness = (int(radius * share),) * 2, int(rng.integers(2, 6))
            for start in (np.arange(marks) * 360 / marks + rng.uniform(0, 90)).tolist():
                cv2.ellipse(heap, (x, y), ring, 0, start, start + 130 / marks, (*inlay, 255), thickness)
        if rng.random() < 0.6:
            cv2.circle(heap, (x, y), radius // 2, (*inlay, 255), -1, cv2.LINE_AA)
            value = lettering(str(rng.choice([1, 5, 10, 25, 100])), typeface)
            ink(heap[..., :3], value, (x, y), (radius * 0.7, radius * 0.5), colour)
    return heap


def _other_game(rng: np.random.Generator, typeface: Typeface) -> Image:
    """A card with a coloured field and a large number, and no suit."""
    card = np.full((176, 116, 3), 245, np.uint8)
    colour = any_colour(rng, 0, 240)
    rim = int(rng.integers(3, 10))
    card[rim:-rim, rim:-rim] = colour
    if oval := rng.random() < 0.6:
        cv2.ellipse(card, (58, 88), (36, 66), rng.uniform(0, 35), 0, 360, _WHITE, -1, cv2.LINE_AA)
    number = lettering(str(rng.integers(13)), typeface)
    ink(card, number, (58, 88), (44, 66), colour if oval else _WHITE)
    for _ in range(2):
        ink(card, number, (22, 26), (15, 22), _WHITE)
        card[:] = card[::-1, ::-1].copy()
    return opaque(cv2.resize(card, (58, 88), interpolation=cv2.INTER_AREA))


def _sign(rng: np.random.Generator, typeface: Typeface) -> Image:
    """A label, a caption or a printed code."""
    width, height = int(rng.uniform(50, 200)), int(rng.uniform(30, 90))
    paper, pen = (_WHITE, any_colour(rng, 0, 90))[:: rng.choice([1, -1])]
    sign = np.full((height, width, 3), paper, np.uint8)
    if rng.random() < 0.35:
        code = cv2.resize(rng.integers(0, 2, (6, 6), np.uint8) * 255, (60, 60), interpolation=cv2.INTER_NEAREST)
        ink(sign, code, (width / 2, height / 2), (0.7 * min(width, height),) * 2, pen)
    else:
        for y in (0.3, 0.7):
            words = lettering(f"{any_word(rng)} {any_word(rng)}", typeface)
            ink(sign, words, (width / 2, height * y), (0.85 * width, 0.25 * height), pen)
    return opaque(sign)


def _keys(rng: np.random.Generator, typeface: Typeface) -> Image:
    """A keyboard or a remote control, which has light letters on black as a dark deck does."""
    pitch, rows, columns = int(rng.integers(13, 24)), int(rng.integers(3, 7)), int(rng.integers(5, 16))
    shade, pen = rng.uniform(5, 50), any_colour(rng, 90)
    board = np.full((rows * pitch + 8, columns * pitch + 8, 3), shade * rng.uniform(0.3, 2), np.uint8)
    for row, column in np.ndindex(rows, columns):
        key = board[5 + row * pitch :, 5 + column * pitch :][: pitch - 3, : pitch - 3]
        key[:] = shade
        ink(key, lettering(any_word(rng)[0], typeface), (pitch * 0.4, pitch * 0.4), (pitch * 0.3, pitch * 0.4), pen)
    return opaque(board)


def _slogan(rng: np.random.Generator, typeface: Typeface) -> Image:
    """Large letters printed on the cloth."""
    word, height = any_word(rng), int(rng.uniform(20, 70))
    letters = cv2.resize(lettering(word, typeface), (int(height * 0.8 * len(word)), height))
    return sprite_of(np.full((*letters.shape, 3), (_WHITE, any_colour(rng))[rng.integers(2)], np.uint8), letters)


def _napkin(rng: np.random.Generator, _: Typeface) -> Image:
    size = int(rng.uniform(70, 220)), int(rng.uniform(70, 220))
    cloth = weave(rng, size, (any_colour(rng), any_colour(rng)), rng.uniform(6, 60))
    x, y = np.meshgrid(*(np.linspace(-1, 1, side) for side in size))
    return sprite_of(cloth, (x**2 + y**2 + 0.2 * clouds(rng, size, (4, 4)) < 0.6).astype(np.uint8) * 255)
