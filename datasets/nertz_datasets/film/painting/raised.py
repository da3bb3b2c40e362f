"""Paint people who rise above the table, and the shadows that they cast on it."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from nertz_datasets.art.arms import ARM_MM
from nertz_datasets.film.painting.props import ARM_SCALE, Figure
from nertz_datasets.film.staging.moment import Arm, StagedMoment, UpperBody
from nertz_datasets.film.staging.solids import FOREARM_MM, BodyPart, joints
from nertz_datasets.film.staging.viewpoint import Viewpoint
from nertz_datasets.paint import Image, Points, in_picture, paste

_LAMP_MM = (1300.0, 2200.0)
_LAMP_TILT = (0.1, 0.65)
_PENUMBRA_MM = (8.0, 35.0)
_SHADOW_CELLS = 240
"""Shadows are soft, so they are drawn this many pixels wide and then enlarged."""


def forearm(arm: Arm, body: UpperBody, figure: Figure, viewpoint: Viewpoint, view: Points) -> tuple[Image, Points]:
    """The sprite from fingertips to elbow, and its corners in the picture."""
    _, elbow = joints(arm, body)
    fingertips, behind = in_picture([arm.pose.at, viewpoint.behind(elbow)], view) @ (1, 1j)
    # An arm is round, so unlike a card it is no narrower for being seen at a slant.
    half_width = _px_per_mm(arm.pose.at, view) * ARM_MM[0] * ARM_SCALE / 2
    near = -1j * half_width * np.exp(1j * np.angle(behind - fingertips))
    far = near * viewpoint.magnification(elbow)
    corners = np.array([fingertips - near, fingertips + near, behind + far, behind - far])
    sprite = (figure.left_arm if arm.is_left else figure.right_arm)[: round(FOREARM_MM / ARM_SCALE)]
    return sprite, np.column_stack([corners.real, corners.imag])


def paint_bodies(
    picture: Image, moment: StagedMoment, figures: Sequence[Figure], viewpoint: Viewpoint, view: Points
) -> None:
    """Paint every part of every person but the forearms."""
    for solid, middle, across, down in viewpoint.silhouettes(moment):
        if solid.part is not BodyPart.FOREARM:
            figure = figures[solid.player]
            # The corners of a large ellipse could pass behind the camera, so it is enlarged once it is projected.
            centre, x, y = in_picture([middle, middle + across / 100, middle + down / 100], view)
            corners = centre + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) @ (np.array([x, y]) - centre) * 100
            paste(picture, figure.head if solid.part is BodyPart.HEAD else figure.shoulders, corners)


class Lamp:
    def __init__(self, darkness: float, rng: np.random.Generator) -> None:
        self._darkness = darkness
        self._viewpoint = Viewpoint(rng.uniform(*_LAMP_TILT), rng.uniform(0, math.tau), rng.uniform(*_LAMP_MM))
        self._penumbra_mm = rng.uniform(*_PENUMBRA_MM)

    def shade(self, picture: Image, moment: StagedMoment, view: Points) -> None:
        height, width = picture.shape[:2]
        scale = min(_SHADOW_CELLS / width, 1)
        small_view = np.diag([scale, scale, 1]) @ view
        light = np.full((math.ceil(height * scale), round(width * scale)), 255, np.uint8)
        for silhouette in self._viewpoint.silhouettes(moment):
            outline = (in_picture(silhouette.outline, small_view) * 16).astype(np.int32)
            cv2.fillConvexPoly(light, outline, (255 * (1 - self._darkness),), cv2.LINE_8, 4)
        soft = cv2.GaussianBlur(light, (0, 0), self._penumbra_mm * _px_per_mm(0j, small_view) / 2)
        cv2.multiply(picture, cv2.cvtColor(cv2.resize(soft, (width, height)), cv2.COLOR_GRAY2BGR), picture, 1 / 255)


def _px_per_mm(point: complex, view: Points) -> float:
    """In the direction that is not foreshortened."""
    seen = in_picture([point, point + 1, point + 1j], view)
    return float(np.linalg.norm(seen[1:] - seen[0], 2))
