"""Find the parts of cards, and people, in a picture. The detector knows no ranks."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from nertz_models import maps
from nertz_models.pose import Image, Part, Pose, Vector, halved
from nertz_models.runtime import WEIGHTS, open_network

# Low, because the readers throw out most false finds and nothing brings back a missed one.
_LEAST_SCORE = 0.27
_LEAST_LOGIT = math.log(_LEAST_SCORE / (1 - _LEAST_SCORE))
_SIZE_STEP = 16
_USUAL_INPUTS = [(1, height, width, 3) for height in (128, 160, 192) for width in (128, 176)]


@dataclass(frozen=True)
class Find:
    part: Part
    pose: Pose
    score: float

    @cached_property
    def anchor(self) -> Vector:
        """Where the part itself is."""
        return self.pose.point(*self.part.anchor)

    def projected(self, homography: Vector) -> Find:
        return Find(self.part, self.pose.projected(homography, self.part.anchor), self.score)


@dataclass(frozen=True)
class Detection:
    """The maps are on a coarse grid that spans the picture.

    `surfaces` (rows, columns, 3) holds the chances of a person, of a card's paper and of the table.
    `owners` (rows, columns, 2) holds, where paper shows, the way in pixels to the middle of its card.
    """

    finds: list[Find]
    surfaces: Image
    owners: Image

    @property
    def paper(self) -> Image:
        return self.surfaces[..., maps.SURFACES.index(maps.PAPER)]


class Detector:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._network = open_network(weights / "detector.onnx", _USUAL_INPUTS)

    def detect(self, picture: Image, card_width: float) -> Detection:
        """Look for cards that are about `card_width` pixels wide. Poses are in the picture's pixels."""
        scale = maps.CARD_WIDTH / card_width
        shrunk = _scaled(picture, scale)
        height, width = shrunk.shape[:2]
        padded = cv2.copyMakeBorder(shrunk, 0, -height % _SIZE_STEP, 0, -width % _SIZE_STEP, cv2.BORDER_REPLICATE)
        (output,) = self._network(padded[None])
        output = output[0, :, : -(-height // maps.STRIDE), : -(-width // maps.STRIDE)]
        finds = [
            Find(part, maps.decode(part, (x, y), output[maps.GEOMETRY, y, x]).moved(1 / scale), score)
            for part in Part
            for x, y, score in _peaks(output[part], 3 if part.is_index else 5)
        ]
        surfaces, owners = (output[layers].transpose(1, 2, 0) for layers in (maps.SURFACES, maps.OWNER))
        return Detection(finds, _chance(surfaces), owners * card_width)


def _scaled(picture: Image, scale: float) -> Image:
    while scale <= 0.5 and min(picture.shape[:2]) > 1:
        picture, scale = halved(picture), 2 * scale
    scale = max(scale, 1 / min(picture.shape[:2]))
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR)


def _peaks(logits: Image, apart: int) -> list[tuple[int, int, float]]:
    if logits.max() <= _LEAST_LOGIT:
        return []
    highest = cv2.dilate(logits, np.ones((apart, apart), np.uint8))
    rows, columns = np.nonzero((logits == highest) & (logits > _LEAST_LOGIT))
    return list(zip(columns.tolist(), rows.tolist(), _chance(logits[rows, columns]).tolist(), strict=True))


def _chance(logits: Image) -> Image:
    chance: Image = 0.5 + 0.5 * np.tanh(logits / 2)
    return chance
