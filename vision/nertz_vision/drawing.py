"""Mark what was seen on a picture, for people to check."""

from collections.abc import Iterable

import cv2
import numpy as np

from nertz_models.pose import Image, Pose, Vector
from nertz_vision.reading.cards import UNSURE, FoundCard, card_name

Colour = tuple[int, int, int]
GREEN = (90, 220, 60)
AMBER = (0, 190, 255)
BLUE = (255, 180, 90)
RED = (60, 60, 255)
WHITE = (255, 255, 255)
_FONT = cv2.FONT_HERSHEY_DUPLEX


def mark_cards(picture: Image, cards: Iterable[FoundCard]) -> None:
    for card in sorted(cards, key=lambda card: card.whole):
        name = card_name(card.card, card.chance) if card.face_up else None
        mark_card(picture, card.pose, name, None if card.whole else card.indices[0])


def mark_card(picture: Image, pose: Pose, name: str | None, index: Vector | None) -> None:
    """Outline a whole card, or ring the `index` of a covered one. A back has no name."""
    colour = BLUE if name is None else AMBER if name.endswith(UNSURE) else GREEN
    thickness = max(1, round(pose.width / 45))
    if index is None:
        cv2.polylines(picture, [pose.corners.round().astype(np.int32)], True, colour, thickness, cv2.LINE_AA)
    else:
        cv2.circle(picture, index.round().astype(int).tolist(), round(pose.width / 7), colour, thickness, cv2.LINE_AA)
    if name:
        inward = np.sign((pose.centre - index) @ pose.across) if index is not None else 0
        at = pose.centre if index is None else index + 0.42 * inward * pose.across
        label(picture, name, at, pose.width / 5.5, colour)


def label(picture: Image, text: str, middle: Vector, height: float, colour: Colour) -> None:
    height = max(height, 9)
    thickness = max(1, round(height / 12))
    scale = cv2.getFontScaleFromHeight(_FONT, round(height), thickness)
    size = np.array(cv2.getTextSize(text, _FONT, scale, thickness)[0])
    (left, top), (right, bottom) = ((middle + side * size / 2).astype(int).tolist() for side in (-1, 1))
    cv2.rectangle(picture, (left - 2, top - 2), (right + 2, bottom + 3), (20, 20, 20), cv2.FILLED)
    cv2.putText(picture, text, (left, bottom), _FONT, scale, colour, thickness, cv2.LINE_AA)
