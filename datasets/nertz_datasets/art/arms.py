"""Arms as sprites, at one pixel to the millimetre, with the fingers pointing up."""

import cv2
import numpy as np

from nertz_datasets.art.patterns import draw_cloth
from nertz_datasets.paint import Image, Points, clouds, rectangle, sprite_of, to_bytes

ARM_MM = (200, 900)
_HAND_LENGTH = 200
_SKINS = np.array([(190, 205, 240), (150, 180, 225), (105, 145, 195), (65, 100, 150), (35, 52, 85)], np.float32)


def arm_quad(fingertips: Points, shoulder: Points, scale: float = 1.0) -> Points:
    """Where an arm sprite's corners go, in millimetres, for it to reach `fingertips` from the side of `shoulder`."""
    back = (shoulder - fingertips) / np.linalg.norm(shoulder - fingertips)
    size = ARM_MM[0] * scale, ARM_MM[1] * scale
    return rectangle(fingertips + back * size[1] / 2, size, float(np.arctan2(-back[0], back[1])))


def make_arm(rng: np.random.Generator, cut_out: Image | None) -> Image:
    """An arm of any skin and sleeve, ending in the BGRA `cut_out` of a hand, or else in a drawn one."""
    shading, alpha = _drawn_hand(rng) if cut_out is None else _photographed_hand(cut_out)
    shading, alpha = _with_forearm(shading, alpha, rng)
    tone = rng.uniform(0, len(_SKINS) - 1)
    skin = np.array([np.interp(tone, range(len(_SKINS)), channel) for channel in _SKINS.T], np.float32)
    colour = to_bytes(shading * skin * rng.uniform(0.9, 1.08, 3).astype(np.float32))
    if rng.random() < 0.65:
        _add_sleeve(colour, alpha, rng)
    arm = sprite_of(colour, alpha)
    return np.ascontiguousarray(arm[:, ::-1]) if rng.random() < 0.5 else arm


def _photographed_hand(cut_out: Image) -> tuple[Image, Image]:
    # The wrist is where the photograph's edge cuts the hand.
    hand = max((np.rot90(cut_out, turns) for turns in range(4)), key=lambda turned: int(turned[-4:, :, 3].sum()))
    left, top, width, height = cv2.boundingRect((hand[..., 3] > 127).astype(np.uint8))
    hand = np.ascontiguousarray(hand[top : top + height - 3, left : left + width])
    width = min(ARM_MM[0] - 2, round(width * _HAND_LENGTH / height))
    hand = cv2.resize(hand, (width, _HAND_LENGTH))
    spare = ARM_MM[0] - width
    hand = cv2.copyMakeBorder(hand, 0, 0, spare // 2, spare - spare // 2, cv2.BORDER_CONSTANT)
    alpha = cv2.erode(hand[..., 3], np.ones((3, 3), np.uint8))
    return (hand[..., :3] / hand[alpha > 127][:, :3].mean(axis=0)).astype(np.float32), alpha


def _drawn_hand(rng: np.random.Generator) -> tuple[Image, Image]:
    alpha = np.zeros((_HAND_LENGTH, ARM_MM[0]), np.uint8)
    spread, curl = rng.uniform(0.8, 1.7), rng.uniform(0, 35)
    for x, tip in ((-30, 22), (-10, 10), (10, 16 + curl), (29, 40 + curl)):
        cv2.line(alpha, (100 + x, 105), (int(100 + x * spread), int(tip)), (255,), 17, cv2.LINE_AA)
    cv2.line(alpha, (80, 160), (int(rng.uniform(30, 55)), 85), (255,), 21, cv2.LINE_AA)
    cv2.ellipse(alpha, (100, 125), (42, 55), 0, 0, 360, (255,), -1, cv2.LINE_AA)
    cv2.line(alpha, (100, 160), (100, _HAND_LENGTH), (255,), 56, cv2.LINE_AA)
    depth = np.minimum(cv2.distanceTransform(alpha, cv2.DIST_L2, 3) / 9, 1)
    shading = 0.68 + 0.36 * np.sqrt(depth) + 0.04 * clouds(rng, (ARM_MM[0], _HAND_LENGTH), (16, 12))
    return np.dstack([shading] * 3), alpha


def _with_forearm(shading: Image, alpha: Image, rng: np.random.Generator) -> tuple[Image, Image]:
    """Draw the wrist out into a forearm that widens towards the elbow."""
    rows, columns = np.mgrid[: ARM_MM[1], : ARM_MM[0]].astype(np.float32)
    wrist = float(np.average(np.arange(ARM_MM[0]), weights=alpha[-1] + 1e-6))
    along = np.clip((rows - _HAND_LENGTH) / 300, 0, 1)
    x = wrist + (columns - wrist - (ARM_MM[0] / 2 - wrist) * along) / (1 + along * np.float32(rng.uniform(0.15, 0.55)))
    y = np.minimum(rows, _HAND_LENGTH - 1)
    shading = cv2.remap(shading, x, y, cv2.INTER_LINEAR) * (1 + 0.035 * clouds(rng, ARM_MM, (14, 30)))[..., None]
    return shading, cv2.remap(alpha, x, y, cv2.INTER_LINEAR)


def _add_sleeve(colour: Image, alpha: Image, rng: np.random.Generator) -> None:
    cuff = int(rng.uniform(190, 480))
    size = ARM_MM[0], ARM_MM[1] - cuff
    cloth = draw_cloth(rng, size)
    alpha[cuff:] = cv2.dilate(alpha[cuff:], np.ones((1, int(rng.integers(5, 28))), np.uint8))
    roundness = 0.6 + 0.4 * cv2.blur(alpha[cuff:], (35, 1)) / 255
    colour[cuff:] = to_bytes(cloth * (roundness + rng.uniform(0.02, 0.12) * clouds(rng, size, (6, 36)))[..., None])
