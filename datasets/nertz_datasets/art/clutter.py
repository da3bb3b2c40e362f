"""Things on a table that are not cards, as sprites at one pixel to the millimetre."""

import cv2
import numpy as np

from nertz_datasets.art.glyphs import Typeface, lettering
from nertz_datasets.art.patterns import any_word
from nertz_datasets.paint import Image, any_colour, ink, opaque


def draw_clutter(rng: np.random.Generator, typeface: Typeface) -> Image:
    return (_mug, _phone, _score_pad, _score_pad, _card_box, _snack, _pen)[rng.integers(7)](rng, typeface)


def _mug(rng: np.random.Generator, _: Typeface) -> Image:
    radius = int(rng.integers(18, 70))
    mug = np.zeros((radius * 2 + 2, radius * 2 + 2, 4), np.uint8)
    china = any_colour(rng, 215, 250) if rng.random() < 0.6 else any_colour(rng)
    cv2.circle(mug, (radius, radius), radius, (*china, 255), -1, cv2.LINE_AA)
    cv2.circle(mug, (radius, radius), int(radius * rng.uniform(0.6, 0.9)), (*any_colour(rng, 0, 140), 255), -1)
    return mug


def _phone(rng: np.random.Generator, _: Typeface) -> Image:
    phone = _slab((72, 148), any_colour(rng, 0, 35))
    if rng.random() < 0.5:
        phone[6:-6, 3:-3] = any_colour(rng, 60, 255)
        for row, column in np.ndindex(6, 4):
            phone[14 + row * 20 :, 8 + column * 15 :][:10, :10] = any_colour(rng)
    return opaque(phone)


def _score_pad(rng: np.random.Generator, typeface: Typeface) -> Image:
    width = int(rng.integers(55, 140))
    pad = _slab((width, int(width * rng.uniform(1, 1.5))), (rng.uniform(150, 250), 245, 248))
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
    box = _slab((67, 93), any_colour(rng, 0, 220))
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
    return opaque(_slab((int(rng.integers(4, 12)), int(rng.integers(130, 400))), any_colour(rng)))


def _slab(size: tuple[int, int], colour: tuple[float, float, float]) -> Image:
    return np.full((size[1], size[0], 3), colour, np.uint8)
