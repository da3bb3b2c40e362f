"""Look again along each row of indices, stretched. At its usual scale the detector runs close indices together."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from nertz_models.detector import Detector, Find
from nertz_models.maps import CARD_WIDTH
from nertz_models.pose import CARD_ASPECT, Image, Part, Pose, Vector, project, scaling, warp
from nertz_vision.reading.fanned import are_in_line, index_rows, steps_between

_CLEAR_SCORE = 0.4
_STRETCHES = ((1.25, 1.2), (1.55, 1.1), (1.85, 1.25))  # Along the row, and square to it.
# In card widths.
_MARGIN = (0.9, 0.7)
_FOUND_AGAIN = 0.14


def look_closer(detector: Detector, picture: Image, finds: Sequence[Find]) -> list[Find]:
    """The finds, with those in rows replaced by better ones. None at all if there is no row."""
    indices = [find for find in finds if find.part.is_index]
    clear = sorted((index for index in indices if index.score > _CLEAR_SCORE), key=lambda index: -index.score)
    # Nothing is read yet, so any two that lie close may be one index.
    rows = [[clear[repeats[0]] for repeats in row] for row in index_rows(clear, alike=True)]
    closer = [index for row in rows for index in _along(detector, picture, row)]
    if not closer:
        return []
    apart: Vector = np.hypot(*steps_between(indices + closer))[: len(indices), len(indices) :].min(1)
    return [
        *(find for find in finds if not find.part.is_index),
        *closer,
        *compress(indices, (apart > _FOUND_AGAIN).tolist()),
    ]


def _along(detector: Detector, picture: Image, row: Sequence[Find]) -> list[Find]:
    to_picture = _from_above(row)
    places = project(np.linalg.inv(to_picture), np.array([index.anchor for index in row]))
    to_picture = to_picture @ scaling(1, places.min(0) - _MARGIN)
    extent = np.ptp(places, axis=0) + np.multiply(_MARGIN, 2)
    found = [
        index
        for stretch in _STRETCHES
        for index in _stretched(detector, picture, to_picture, extent, stretch, row[0].part)
    ]
    in_line = are_in_line(*steps_between([*row, *found]))[len(row) :, : len(row)]
    return [index for index, with_row in zip(found, in_line, strict=True) if with_row.any()]


def _from_above(row: Sequence[Find]) -> Vector:
    """The homography to the picture from an overhead view in card widths, in which the row runs from side to side."""
    sides = np.array([(index.pose.across, index.pose.down / CARD_ASPECT) for index in row])
    # However a card is turned, this product of its sides depends only on the camera.
    to_picture = np.linalg.cholesky((sides.transpose(0, 2, 1) @ sides).mean(0))
    x, y = np.linalg.solve(to_picture, sides[:, 0].T).sum(1)
    handed = np.sign(np.linalg.det(sides[0]))
    homography = np.eye(3)
    homography[:2, :2] = to_picture @ [[x, -y * handed], [y, x * handed]] / np.hypot(x, y)
    return homography


def _stretched(
    detector: Detector, picture: Image, to_picture: Vector, extent: Vector, stretch: tuple[float, float], part: Part
) -> Iterator[Find]:
    """Only each index's place and heading are kept. So narrow a view does not show its card's shape, or its side."""
    pixels = np.multiply(stretch, CARD_WIDTH)
    width, height = np.ceil(extent * pixels).astype(int).tolist()
    view = warp(picture, to_picture @ np.diag([*(1 / pixels), 1]), (width, height))
    for find in detector.detect(view, CARD_WIDTH).finds:
        if find.part.is_index:
            down = find.pose.down / pixels
            x, y = down / np.hypot(*down)
            pose = Pose.anchored(part, find.anchor / pixels, np.array([y, -x]), CARD_ASPECT * np.array([x, y]))
            yield Find(part, pose, find.score).projected(to_picture)
