"""Suit signs and lettering, as grey masks cropped to their ink."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as PillowImage
from PIL import ImageDraw, ImageFont

from nertz_datasets.paint import UNIT_SQUARE, Image, Points

_SIDE = 128
_TURN = np.linspace(0, 2 * np.pi, 120)


@dataclass(frozen=True)
class Typeface:
    """A font file, or Pillow's own font if None, thickened by `weight` pixels."""

    file: Path | None = None
    weight: int = 0


@lru_cache(maxsize=4096)
def lettering(text: str, typeface: Typeface) -> Image:
    font = ImageFont.truetype(typeface.file, 64) if typeface.file else ImageFont.load_default(64)
    page = PillowImage.new("L", (90 * len(text) + 40, 130))
    ImageDraw.Draw(page).text((20, 20), text, fill=255, font=font, stroke_width=typeface.weight)
    return cropped(np.asarray(page))


def cropped(mask: Image) -> Image:
    left, top, width, height = cv2.boundingRect(mask)
    return mask[top : top + height, left : left + width].copy() if width else mask


def suit_signs(rng: np.random.Generator) -> list[Image]:
    """Clubs, diamonds, hearts and spades in one random style."""
    heart = _heart(rng.uniform(1.6, 3.0))
    spade = heart * (1, -0.8) + (0, -0.2)
    lobe = rng.uniform(0.4, 0.48)
    club = [_circle(x, y, lobe) for x, y in ((0, lobe - 1), (lobe - 1, 0.2), (1 - lobe, 0.2))]
    stem = _stem(rng.uniform(0.22, 0.45))
    shapes = ([*club, _circle(0, 0, 0.22), stem], [_diamond(rng.uniform(2.0, 2.6))], [heart], [spade, stem])
    return [_filled(parts) for parts in shapes]


def foreign_sign(rng: np.random.Generator) -> Image:
    """A suit that is not French, such as a coin, a bell, a cup or a sword: discs and bars about an upright."""
    parts = [_circle(x, y, rng.uniform(0.15, 0.5)) for x, y in rng.uniform((0, -0.5), 0.5, (rng.integers(1, 4), 2))]
    parts += [(UNIT_SQUARE - 0.5) * rng.uniform((0.6, 0.1), (2, 0.4)) + (0, y) for y in rng.uniform(-0.8, 0.8, 2)]
    sign = _filled([*parts, *(part * (-1, 1) for part in parts), (UNIT_SQUARE - 0.5) * (0.15, 2)])
    return cv2.subtract(sign, cv2.erode(sign, np.ones((19, 19), np.uint8))) if rng.random() < 0.5 else sign


def _circle(x: float, y: float, radius: float) -> Points:
    return np.stack([x + radius * np.cos(_TURN), y + radius * np.sin(_TURN)], 1)


def _heart(pointedness: float) -> Points:
    x = np.sign(np.sin(_TURN)) * np.abs(np.sin(_TURN)) ** pointedness
    y = -(13 * np.cos(_TURN) - 5 * np.cos(2 * _TURN) - 2 * np.cos(3 * _TURN) - np.cos(4 * _TURN))
    return np.stack([x, (y - y.min()) / np.ptp(y) * 2 - 1], 1)


def _diamond(hollowness: float) -> Points:
    circle = _circle(0, 0, 1)
    outline: Points = np.sign(circle) * np.abs(circle) ** hollowness
    return outline


def _stem(foot: float) -> Points:
    down = np.linspace(0, 1, 12)
    side = np.stack([0.04 + foot * down**3, down], 1)
    return np.concatenate([side, side[::-1] * (-1, 1)])


def _filled(parts: list[Points]) -> Image:
    mask = np.zeros((_SIDE, _SIDE), np.uint8)
    for part in parts:
        cv2.fillPoly(mask, [((part * 0.48 + 0.5) * _SIDE).round().astype(np.int32)], (255,), cv2.LINE_AA)
    return cropped(mask)
