"""Describe a card in a few numbers that are alike across its deck, and differ between decks.

Both kinds of description start with three numbers for colour, and are scaled so that plain distance compares them.
"""

import cv2
import numpy as np

from nertz_models.pose import Image, Vector


def describe_face(crop: Image) -> Vector:
    """From a straightened face: its paper, and how far its index lies from the edges and how large it is."""
    card = np.array(cv2.split(crop[4:-4, 4:-4]), np.float32)  # With colour first, NumPy reduces it far faster.
    dullest = card.min(0)
    paper = card[:, dullest >= np.quantile(dullest, 0.7)].mean(1)
    ink = np.clip(1 - (card / (paper[:, None, None] + 1)).min(0) - 0.1, 0, 1)
    ink = ink + ink[::-1, ::-1]
    total = ink[:26, :10].sum() + 1
    down, across = ink[:26, :10].reshape(13, 2, 10).sum((1, 2)) / total, ink[:26, :10].sum(0) / total
    four_indices = min(ink[:16, -8:].sum() / (ink[:16, :8].sum() + 1), 1)
    return np.array([*_colour(paper), *(0.35 * down), *(0.35 * across), 0.05 * four_indices], np.float32)


def describe_back(crop: Image) -> Vector:
    """From a straightened back: its colour, the lie of its light and dark, and how busy its pattern is."""
    grey = np.log(cv2.cvtColor(crop[4:-4, 4:-4], cv2.COLOR_BGR2GRAY).astype(np.float32) + 8)
    shades = cv2.resize(grey + grey[::-1, ::-1], (7, 10), interpolation=cv2.INTER_AREA)[:5] / 2 - grey.mean()
    busy = abs(grey - cv2.blur(grey, (5, 5)))[10:-10, 8:-8].mean()
    return np.array([*_colour(crop[16:-16, 12:-12].mean((0, 1))), *shades.ravel() / 12, busy], np.float32)


def _colour(bgr: Vector) -> tuple[float, float, float]:
    """Two numbers for hue, and one for brightness. That one counts for less, as it varies across the table."""
    blue, green, red = np.log(bgr + 8).tolist()
    return blue - green, red - green, green / 4
