"""Heads and shoulders from above, at about one pixel to the millimetre."""

import cv2
import numpy as np

from nertz_datasets.art.patterns import draw_cloth
from nertz_datasets.paint import Image, clouds, sprite_of, to_bytes

_HEAD_MM = (170, 200)
_SHOULDERS_MM = (440, 380)
_HAIR = np.array([(18, 18, 22), (25, 38, 60), (45, 75, 120), (35, 75, 165), (110, 170, 205), (185, 185, 190)])
_SEATED_HAIR = np.array([(25, 25, 30), (30, 45, 70), (45, 75, 120), (100, 160, 200), (165, 165, 170), (35, 70, 150)])


def draw_head(rng: np.random.Generator) -> Image:
    """Hair that is combed one way, falls from the crown or curls."""
    cells = ((5, 60), (60, 5), (90, 6), (30, 30))[rng.integers(4)]
    strands = clouds(rng, _HEAD_MM, cells)
    if rng.random() < 0.5:
        crown = rng.uniform(0.3, 0.7, 2) * _HEAD_MM
        strands = cv2.warpPolar(strands, _HEAD_MM, crown.tolist(), 220, cv2.WARP_INVERSE_MAP | cv2.WARP_FILL_OUTLIERS)
    colour = _HAIR[rng.integers(len(_HAIR))] * rng.uniform(0.5, 1.2)
    return _rounded((1 + rng.uniform(0.03, 0.3) * strands)[..., None] * colour)


def draw_shoulders(rng: np.random.Generator) -> Image:
    cloth = draw_cloth(rng, _SHOULDERS_MM)
    folds = clouds(rng, _SHOULDERS_MM, (6, 24)) + 0.4 * clouds(rng, _SHOULDERS_MM, (50, 70))
    return _rounded(cloth * (1 + rng.uniform(0.02, 0.2) * folds)[..., None])


def draw_seated(rng: np.random.Generator, shirt: Image) -> tuple[Image, Image]:
    """The shoulders and head of a player in a film. They are unlike those above, which the networks learn from."""
    hair = _SEATED_HAIR[rng.choice(len(_SEATED_HAIR))]
    return _streaked(rng, (240, 110), shirt, (12, 6)), _streaked(rng, (190, 220), hair, (70, 9))


def _rounded(colour: Image) -> Image:
    depth = _dome((colour.shape[1], colour.shape[0]))
    alpha = cv2.blur(to_bytes((depth > 0.03) * 255.0), (3, 3))
    return sprite_of(to_bytes(colour * (0.6 + 0.4 * np.sqrt(depth))[..., None]), alpha)


def _streaked(rng: np.random.Generator, size: tuple[int, int], colour: Image, cells: tuple[int, int]) -> Image:
    depth = _dome(size)
    shading = 0.55 + 0.5 * np.sqrt(depth) + 0.08 * clouds(rng, size, cells)
    return sprite_of(to_bytes(colour * shading[..., None]), to_bytes(depth * 255 * 15))


def _dome(size: tuple[int, int]) -> Image:
    """1 in the middle of an oval, falling to 0 at its edge."""
    x, y = np.meshgrid(*(np.linspace(-1, 1, side) for side in size))
    depth: Image = np.clip(1 - x**2 - y**2, 0, 1)
    return depth
