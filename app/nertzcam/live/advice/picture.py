"""What to change about the camera and the light, in plain words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from nertz_models.pose import CARD_ASPECT
from nertz_vision.media import Frame
from nertzcam.live.visible_cards import VisibleCard

GOOD_CARD_PIXELS = 55
LEAST_FRAME_RATE = 12

_WIDTH = 240
_DARK = 80  # Of 255, for the brightest part of the picture, which is white card.
_BURNT_OUT = 252
_GLARE_SHARE = 0.015
_SQUASHED = 0.53  # At 55 degrees, the steepest that reads well, a card is squashed to 0.57.
_TAPERED = 2.2


@dataclass(frozen=True)
class Advice:
    kind: str
    text: str


NO_PICTURE = Advice("no_picture", "The laptop has no picture yet.")


def on_picture(frame: Frame, visible_cards: Sequence[VisibleCard]) -> Iterator[Advice]:
    small = frame.small(_WIDTH)
    if is_dark(small):
        yield Advice("dark", "The picture is too dark. Turn on more lights, or check that the lens is uncovered.")
    elif _glare(small, visible_cards, _WIDTH / frame.size[0]) > _GLARE_SHARE:
        yield Advice("glare", "Glare is wiping out part of the table. Move the lamp to one side, or lay a plain cloth.")
    if not visible_cards:
        yield Advice("no_cards", "No cards are in view yet.")
    else:
        yield from _on_cards(visible_cards)


def is_dark(picture: np.ndarray) -> bool:
    return bool(np.percentile(picture.max(2), 99.5) < _DARK)


def on_frame_rate(rate: float | None) -> Iterator[Advice]:
    if rate and rate < LEAST_FRAME_RATE:
        yield Advice(
            "slow",
            f"The camera gives only {rate:.0f} pictures a second, so quick plays will be missed. Add light, "
            "and plug it straight into the laptop or move it nearer the Wi-Fi.",
        )


def _on_cards(visible_cards: Sequence[VisibleCard]) -> Iterator[Advice]:
    poses = [card.pose for card in visible_cards]
    narrow, width, wide = np.quantile([pose.width for pose in poses], (0.1, 0.5, 0.9))
    if width < GOOD_CARD_PIXELS:
        yield Advice(
            "small",
            f"The cards are too small: {width:.0f} pixels wide, and {GOOD_CARD_PIXELS} or more read well. "
            "Lower the camera, or sit closer together.",
        )
    axes = np.linalg.svd(np.array([(pose.across, pose.down / CARD_ASPECT) for pose in poses]), compute_uv=False)
    if np.median(axes[:, 1] / axes[:, 0]) < _SQUASHED or wide > _TAPERED * narrow:
        yield Advice("slanted", "The camera is too slanted. Raise it, or bring it nearer the table.")


def _glare(small: np.ndarray, visible_cards: Sequence[VisibleCard], scale: float) -> float:
    """The share of the picture that is burnt out, apart from the cards, which may be pure white and still read."""
    burnt = (small.min(2) >= _BURNT_OUT).astype(np.uint8)
    for card in visible_cards:
        if card.card or not card.face_up:
            cv2.fillConvexPoly(burnt, (card.pose.corners * scale).round().astype(np.int32), (0,))
    return float(cv2.erode(burnt, np.ones((3, 3), np.uint8)).mean())
