"""Where a card lies in a picture, and the straightened crops that the readers see."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
Vector = NDArray[Any]

CARD_ASPECT = 1.45
"""Height over width, between a poker card's and a bridge card's."""


class Part(IntEnum):
    """What the detector finds. Only decks with four indices have a right index."""

    FACE = 0
    BACK = 1
    INDEX = 2
    RIGHT_INDEX = 3

    @property
    def is_index(self) -> bool:
        return self >= Part.INDEX

    @property
    def anchor(self) -> tuple[float, float]:
        """The part's place on its card, in shares of the card's width and height."""
        return ((0.5, 0.5), (0.5, 0.5), (0.1, 0.11), (0.9, 0.11))[self]


@dataclass(frozen=True)
class Window:
    """What a reader sees: the card's own coordinates about a part's anchor, and the crop's size in pixels."""

    left: float
    top: float
    right: float
    bottom: float
    size: tuple[int, int]


FACE_WINDOW = Window(-0.55, -0.54, 0.55, 0.54, (64, 88))
INDEX_WINDOW = Window(-0.18, -0.15, 0.32, 0.25, (40, 44))


@dataclass(frozen=True, eq=False)
class Pose:
    """A card as a parallelogram, which is what a slanted camera makes of it. All three vectors are in pixels."""

    centre: Vector
    across: Vector
    down: Vector

    @staticmethod
    def anchored(part: Part, at: Vector, across: Vector, down: Vector) -> Pose:
        return Pose.of_complex(part.anchor, *(complex(*vector.tolist()) for vector in (at, across, down)))

    @staticmethod
    def of_complex(anchor: tuple[float, float], at: complex, across: complex, down: complex) -> Pose:
        """The card whose `anchor` is `at`. Python's own numbers are several times quicker than arrays of two."""
        centre = at + (0.5 - anchor[0]) * across + (0.5 - anchor[1]) * down
        return Pose(*(np.array((vector.real, vector.imag)) for vector in (centre, across, down)))

    @cached_property
    def width(self) -> float:
        """The width of an unslanted card of the same area."""
        (ax, ay), (dx, dy) = self.across.tolist(), self.down.tolist()
        return math.sqrt(abs(ax * dy - ay * dx) / CARD_ASPECT)

    @property
    def corners(self) -> Vector:
        return np.array([self.point(x, y) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))])

    def point(self, x: float, y: float) -> Vector:
        (cx, cy), (ax, ay), (dx, dy) = self.centre.tolist(), self.across.tolist(), self.down.tolist()
        return np.array((cx + (x - 0.5) * ax + (y - 0.5) * dx, cy + (x - 0.5) * ay + (y - 0.5) * dy))

    def locate(self, point: Vector) -> tuple[float, float]:
        """The inverse of `point`: both results run from 0 to 1 on the card."""
        (ax, ay), (dx, dy), (x, y) = self.across.tolist(), self.down.tolist(), (point - self.centre).tolist()
        area = ax * dy - ay * dx
        return (x * dy - y * dx) / area + 0.5, (y * ax - x * ay) / area + 0.5

    def turned(self) -> Pose:
        """The same card, seen from its other end."""
        return Pose(self.centre, -self.across, -self.down)

    def moved(self, scale: float = 1.0, shift: Vector | tuple[float, float] = (0, 0)) -> Pose:
        return Pose(self.centre * scale + shift, self.across * scale, self.down * scale)

    def projected(self, homography: Vector, anchor: tuple[float, float] = (0.5, 0.5)) -> Pose:
        """A parallelogram does not stay one, so it is exact only at the `anchor`."""
        (a, b, c), (d, e, f), (g, h, i) = homography.tolist()

        def mapped(point: complex) -> complex:
            x, y = point.real, point.imag
            return complex(a * x + b * y + c, d * x + e * y + f) / (g * x + h * y + i or math.nan)

        centre, across, down = (complex(*vector.tolist()) for vector in (self.centre, self.across, self.down))
        at = centre + (anchor[0] - 0.5) * across + (anchor[1] - 0.5) * down
        there = mapped(at)
        return Pose.of_complex(anchor, there, *((mapped(at + side / 100) - there) * 100 for side in (across, down)))


def project(homography: Vector, points: Vector) -> Vector:
    """Shapes (..., 3, 3) and (..., 2), which broadcast."""
    mapped = (homography[..., :2] @ points[..., None])[..., 0] + homography[..., 2]
    with np.errstate(divide="ignore", invalid="ignore"):
        flat: Vector = mapped[..., :2] / mapped[..., 2:]
    return flat


def scaling(scale: float, shift: Vector | tuple[float, float] = (0, 0)) -> Vector:
    """The homography that scales, and then shifts."""
    return np.array([[scale, 0, shift[0]], [0, scale, shift[1]], [0, 0, 1]])


def flipping(width: float) -> Vector:
    """The homography that swaps left and right."""
    return np.array([[-1, 0, width], [0, 1, 0], [0, 0, 1]])


def halved(picture: Image) -> Image:
    """OpenCV averages areas quickly only when it halves."""
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def warp(picture: Image, to_picture: Vector, size: tuple[int, int]) -> Image:
    """A new picture of `size`, whose points `to_picture` takes to the old one. Pixels have their middles at halves."""
    # Warping alone would alias, so a much finer picture is first halved.
    middle = Pose(np.divide(size, 2), np.array([1.0, 0]), np.array([0, CARD_ASPECT]))
    for _ in range(int(math.log2(max(middle.projected(to_picture).width / 0.9, 1)))):
        if min(picture.shape[:2]) > 1:
            picture = halved(picture)
            to_picture = scaling(0.5) @ to_picture
    by_index = scaling(1, (-0.5, -0.5)) @ to_picture @ scaling(1, (0.5, 0.5))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, by_index, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def straighten(picture: Image, pose: Pose, part: Part) -> Image:
    """The upright crop of one part of a card."""
    window = INDEX_WINDOW if part.is_index else FACE_WINDOW
    x, y = part.anchor
    step_x = complex(*pose.across.tolist()) * (window.right - window.left) / window.size[0]
    step_y = complex(*pose.down.tolist()) * (window.bottom - window.top) / window.size[1]
    # A large card is sampled finely and then averaged, since warping alone would alias.
    fine = min(max(round(abs(step_y)), 1), 6)
    step_x, step_y = step_x / fine, step_y / fine
    origin = complex(*pose.point(x + window.left, y + window.top).tolist()) + (step_x + step_y - 1 - 1j) / 2
    crop = cv2.warpAffine(
        picture,
        np.array([(step_x.real, step_y.real, origin.real), (step_x.imag, step_y.imag, origin.imag)]),
        (window.size[0] * fine, window.size[1] * fine),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return crop if fine == 1 else cv2.resize(crop, window.size, interpolation=cv2.INTER_AREA)
