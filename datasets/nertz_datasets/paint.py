"""Lay sprites on a picture. A sprite is BGRA with premultiplied alpha, so that its edge stays clean when warped."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Image = NDArray[Any]
Points = NDArray[Any]
Colour = tuple[float, float, float]
Stamp = tuple[tuple[slice, slice], Image]
"""Where a sprite landed: a window of the picture, and the sprite's alpha within it."""

UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)


@dataclass(frozen=True)
class Shadow:
    """What a sprite casts. Lengths are in pixels, and darkness runs from 0 to 1."""

    offset: tuple[float, float]
    softness: float
    darkness: float


def sprite_of(colour: Image, alpha: Image) -> Image:
    return np.dstack([cv2.multiply(colour, cv2.merge([alpha] * 3), scale=1 / 255), alpha])


def opaque(colour: Image) -> Image:
    return sprite_of(colour, np.full(colour.shape[:2], 255, np.uint8))


def rectangle(centre: Points, size: tuple[float, float], angle: float) -> Points:
    """The corners (4, 2), clockwise from the top left, of a rectangle turned clockwise by `angle` radians."""
    cos, sin = np.cos(angle), np.sin(angle)
    corners: Points = (UNIT_SQUARE - 0.5) * size @ np.array([[cos, sin], [-sin, cos]]) + centre
    return corners


def project(points: Points, homography: Points) -> Points:
    return cv2.perspectiveTransform(np.asarray(points, np.float64).reshape(-1, 1, 2), homography).reshape(-1, 2)


def in_picture(points: ArrayLike, view: Points) -> Points:
    """`project`, for points that are complex numbers."""
    return project(np.asarray(points, complex).reshape(-1, 1).view(float), view)


def paste(picture: Image, sprite: Image, quad: Points, shadow: Shadow | None = None) -> Stamp | None:
    """Paint `sprite` with its corners at `quad` (4, 2). Returns None if it falls outside the picture."""
    reach = 2 + (max(map(abs, shadow.offset)) + shadow.softness if shadow else 0)
    left, top = np.maximum(quad.min(0) - reach, 0).astype(int)
    right, bottom = np.minimum(quad.max(0) + reach, picture.shape[1::-1]).astype(int)
    if right - left < 2 or bottom - top < 2:
        return None
    sprite = _shrunk_to(sprite, quad)
    source = UNIT_SQUARE * sprite.shape[1::-1] - 0.5
    warp = cv2.getPerspectiveTransform(source.astype(np.float32), (quad - (left, top) - 0.5).astype(np.float32))
    layer = cv2.warpPerspective(sprite, warp, (right - left, bottom - top))
    alpha = cv2.extractChannel(layer, 3)
    clear: Image = cv2.bitwise_not(alpha)
    if shadow:
        clear = cv2.multiply(clear, _light_left_by(shadow, alpha), scale=1 / 255)
    window = np.s_[top:bottom, left:right]
    behind = cv2.multiply(picture[window], cv2.cvtColor(clear, cv2.COLOR_GRAY2BGR), scale=1 / 255)
    picture[window] = cv2.add(behind, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))
    return window, alpha


def ink(picture: Image, mask: Image, centre: tuple[float, float], size: tuple[float, float], colour: Colour) -> None:
    """Print a grey `mask`, stretched to `size` pixels, in one colour."""
    width, height = max(1, round(size[0])), max(1, round(size[1]))
    left = int(np.clip(round(centre[0] - width / 2), 0, picture.shape[1] - width))
    top = int(np.clip(round(centre[1] - height / 2), 0, picture.shape[0] - height))
    cover = cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA)[..., None] * np.float32(1 / 255)
    region = picture[top : top + height, left : left + width]
    region[:] = region * (1 - cover) + np.array(colour, np.float32) * cover


def any_colour(rng: np.random.Generator, low: float = 0, high: float = 255) -> Colour:
    blue, green, red = rng.uniform(low, high, 3)
    return float(blue), float(green), float(red)


def clouds(rng: np.random.Generator, size: tuple[int, int], cells: tuple[int, int]) -> Image:
    """Smooth noise of about unit strength, `size` and `cells` being (across, down)."""
    return cv2.resize(rng.standard_normal(cells[::-1], np.float32), size, interpolation=cv2.INTER_CUBIC)


def to_bytes(picture: Image) -> Image:
    return np.clip(picture, 0, 255).astype(np.uint8)


def _shrunk_to(sprite: Image, quad: Points) -> Image:
    """Warping only interpolates, so a sprite much finer than its place would alias."""
    width, height = np.linalg.norm(quad[[1, 3]] - quad[0], axis=1)
    if width > 0.75 * sprite.shape[1] and height > 0.75 * sprite.shape[0]:
        return sprite
    size = min(int(width * 1.25) + 1, sprite.shape[1]), min(int(height * 1.25) + 1, sprite.shape[0])
    return cv2.resize(sprite, size, interpolation=cv2.INTER_AREA)


def _light_left_by(shadow: Shadow, alpha: Image) -> Image:
    shift = np.array([[1, 0, shadow.offset[0]], [0, 1, shadow.offset[1]]], np.float32)
    side = int(shadow.softness) * 2 + 1
    cast = cv2.blur(cv2.warpAffine(alpha, shift, alpha.shape[::-1]), (side, side))
    return cv2.convertScaleAbs(cast, alpha=-shadow.darkness, beta=255)
