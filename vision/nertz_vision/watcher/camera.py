"""Follow the table in the picture as the camera drifts, is knocked or is turned."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from nertz_models.pose import Image, Vector, project, scaling, warp
from nertz_vision.media import Frame
from nertz_vision.reading.slant import Plan
from nertz_vision.sightings import CELLS, Cells, Framing
from nertz_vision.watcher.cells import CELL_PIXELS, THUMBNAIL_CARD

_LEAST_POINTS = 12
_MANY_POINTS = 40  # With fewer, or with all in one part of the table, a full homography is not pinned down.
_WIDE_SHARE = 0.15
_LEAST_AREA = 5.0  # In square card widths. Points that span less may all be on a card or a hand that moved.
_LEAST_SHIFT = 0.015  # In card widths. Less than this does not pass for a change.
_FLOW_ERROR = 0.05  # In card widths.
_MATCH_ERROR = 0.12
_KEYFRAME_CARD = 30  # In pixels.


class Camera:
    """The table's grid of cells is laid once, and stays with the table from then on."""

    def __init__(self, plan: Plan, frame: Frame) -> None:
        columns, rows = np.round(plan.extent * CELLS).astype(int).clip(2).tolist()
        self._middles = (np.dstack(np.meshgrid(range(columns), range(rows))) + 0.5) / CELLS
        self._place(plan.to_picture, frame)
        self._cells_at_first = int(self.in_view.sum())
        self.keep(frame)

    def thumbnail(self, frame: Frame) -> Image:
        """The whole grid, from above."""
        halvings = max(0, int(math.log2(self.framing.card_pixels / THUMBNAIL_CARD / 1.1)))
        small = frame.small(max(1, frame.size[0] >> halvings))
        to_small = _shrinking(frame, small) @ self.framing.to_picture @ scaling(1 / THUMBNAIL_CARD)
        rows, columns = self.in_view.shape
        return warp(small, to_small, (columns * CELL_PIXELS, rows * CELL_PIXELS))

    def follow(self, frame: Frame, before: Image, now: Image, usable: Cells) -> bool:
        """Follow a small move, from the `usable` cells of one grey thumbnail to another. True if there was one."""
        mask = cv2.resize(usable.astype(np.uint8), before.shape[::-1], interpolation=cv2.INTER_NEAREST)
        points = cv2.goodFeaturesToTrack(before, 120, 0.02, THUMBNAIL_CARD / 2, mask=mask)
        if points is None or len(points) < _LEAST_POINTS:
            return False
        moved, found, _ = cv2.calcOpticalFlowPyrLK(before, now, points, points.copy(), winSize=(13, 13), maxLevel=3)
        on_table, seen_at = ((some[found == 1] + 0.5) / THUMBNAIL_CARD for some in (points, moved))
        if len(on_table) < _LEAST_POINTS or np.median(np.hypot(*(seen_at - on_table).T)) < _LEAST_SHIFT:
            return False
        return self._fit(frame, on_table, self.framing.pixel(seen_at), _FLOW_ERROR, len(points) * 0.4)

    def share_off_grid(self) -> float:
        """How much of the picture that the grid once filled now lies beyond it."""
        return 1 - int(self.in_view.sum()) / max(self._cells_at_first, 1)

    def keep(self, frame: Frame) -> None:
        """Remember a frame in which the table's place is known, to find it again by."""
        self._keyframe = _Keyframe(frame, self.framing)

    def relocate(self, frame: Frame) -> bool:
        """Find the table after a move of any size, by its features. True if it was found."""
        kept, now = self._keyframe, _Keyframe(frame, self.framing)
        (kept_at, kept_features), (now_at, now_features) = kept.features, now.features
        if min(len(kept_at), len(now_at)) < _LEAST_POINTS:
            return False
        pairs = cv2.BFMatcher().knnMatch(kept_features, now_features, k=2)
        clear = (best for best, second in pairs if best.distance < 0.85 * second.distance)
        # Each feature keeps its closest match alone. After a cut, the pips of all the cards that are gone could
        # otherwise match a single pip, and agree that the table has shrunk to a dot.
        matches = list({match.trainIdx: match for match in sorted(clear, key=lambda match: -match.distance)}.values())
        if len(matches) < _LEAST_POINTS:
            return False
        on_table = project(np.linalg.inv(kept.framing.to_picture), kept_at[[match.queryIdx for match in matches]])
        pixels = now_at[[match.trainIdx for match in matches]]
        return self._fit(frame, on_table, pixels, _MATCH_ERROR, 2 * _LEAST_POINTS)

    def _fit(self, frame: Frame, on_table: Vector, pixels: Vector, error: float, least: float) -> bool:
        """Move the table to where at least `least` of its points are seen, if they agree."""
        expected, error = self.framing.pixel(on_table), error * self.framing.card_pixels
        similarity, agree = cv2.estimateAffinePartial2D(expected, pixels, ransacReprojThreshold=error)
        move = None if similarity is None else np.vstack([similarity, (0, 0, 1)])
        homography, agree_more = cv2.findHomography(expected, pixels, cv2.RANSAC, error)
        if homography is not None and agree_more.sum() >= _MANY_POINTS:
            is_wide = _area(on_table, agree_more) > _WIDE_SHARE * self.in_view.sum() / CELLS**2
            move, agree = (homography, agree_more) if is_wide else (move, agree)
        if move is None or agree.sum() < max(least, _LEAST_POINTS) or _area(on_table, agree) < _LEAST_AREA:
            return False
        self._place(move @ self.framing.to_picture, frame)
        return True

    def _place(self, to_picture: Vector, frame: Frame) -> None:
        self.framing = Framing(frame.t, to_picture / np.linalg.norm(to_picture), frame.size)
        self.in_view: Cells = self.framing.to_edge(self._middles) > 0


@dataclass(frozen=True)
class _Keyframe:
    frame: Frame
    framing: Framing

    @cached_property
    def features(self) -> tuple[Vector, Vector]:
        """Their pixels in the frame, and their descriptions."""
        shrink = min(1, _KEYFRAME_CARD / self.framing.card_pixels)
        small = self.frame.small(max(1, round(self.frame.size[0] * shrink)))
        points, descriptions = cv2.SIFT.create(1500).detectAndCompute(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), None)
        at = np.array([point.pt for point in points]).reshape(-1, 2) + 0.5
        return project(np.linalg.inv(_shrinking(self.frame, small)), at), descriptions


def _shrinking(frame: Frame, small: Image) -> Vector:
    return np.diag([*np.divide(small.shape[1::-1], frame.size), 1])


def _area(points: Vector, chosen: Vector) -> float:
    return cv2.contourArea(cv2.convexHull(points[chosen.ravel() == 1].astype(np.float32)))
