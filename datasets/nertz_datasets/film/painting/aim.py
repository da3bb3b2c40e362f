"""Where the camera points, and how that changes as it drifts, or is knocked or twisted."""

import math

import cv2
import numpy as np

from nertz_datasets import camera
from nertz_datasets.film.painting.look import FilmLook, any_times
from nertz_datasets.film.staging.stage import StagedGame
from nertz_datasets.film.staging.viewpoint import place_camera
from nertz_datasets.paint import Points, in_picture, project

_HEIGHT_MM = 1700.0
_SHAKE_SECONDS = 0.45
_TWIST_SECONDS = 1.2
_DRIFT_PERIODS_SECONDS = (25.0, 160.0)
_DRIFT_DEGREES_PER_MM = 0.04


class Aim:
    """The camera's geometry through a film.

    `view` is the homography from table millimetres to pixels, as the camera was set up. `viewpoint` is where it stands,
    if people rise above the table.
    """

    def __init__(self, stage: StagedGame, look: FilmLook, rng: np.random.Generator) -> None:
        self._look, self._middle = look, np.array(look.size) / 2
        self.viewpoint = place_camera(stage, look.tilt_degrees, rng) if look.raised_bodies else None
        if self.viewpoint:
            tilt, bearing, distance_mm = self.viewpoint
            # Upright, with the near side of the table at the bottom of the picture.
            lean = camera.view((0, 0), 1, tilt, 0, distance_mm) @ _turn(math.degrees(bearing) - 90)
        else:
            lean = camera.view((0, 0), 1, math.radians(look.tilt_degrees), rng.uniform(0, math.tau), _HEIGHT_MM)
        lean = _turn(rng.normal(0, 0.5 + abs(look.tilt_degrees) / 15)) @ lean
        seen = in_picture([mat.corners for mat in stage.layout.mats], lean)
        low, high = seen.min(axis=0), seen.max(axis=0)
        twisted = project(seen - (low + high) / 2, _turn(look.twist_degrees))
        extent = np.maximum(high - low, 2 * abs(twisted).max(axis=0)) if look.twist_degrees else high - low
        self.px_per_mm = look.px_per_mm or float((look.size / extent).min() * look.fill)
        scale = np.diag([self.px_per_mm] * 2 + [1])
        self.view: Points = _shift(self._middle) @ scale @ _shift(-(low + high) / 2) @ lean
        self._knocks = [
            (t, rng.normal(0, 12 * self.px_per_mm, 2), rng.normal(0, 0.8))
            for t in any_times(rng, look.knocks, stage.seconds)
        ]
        [self._twisted_at] = any_times(rng, 1, stage.seconds)
        self._drift_rates = math.tau / rng.uniform(*_DRIFT_PERIODS_SECONDS, (3, 2)) * rng.choice([-1, 1], (3, 2))

    def moved(self, t: float) -> Points:
        """Takes the picture as it was set up to the picture at that time."""
        moved: Points = self.drifted(t) @ self.knocked(t)
        return moved

    def knocked(self, t: float) -> Points:
        """How the picture has jumped by then: a knock makes it swing and leaves it a little off; a twist turns it."""
        moved = np.eye(3)
        for when, shift, degrees in self._knocks:
            age = min(max((t - when) / _SHAKE_SECONDS, 0), 1)
            share = 1 - (1 - age) * math.cos(age * 3 * math.pi)
            moved = self._about_middle(shift * share, degrees * share) @ moved
        if self._look.twist_degrees:
            age = min(max((t - self._twisted_at) / _TWIST_SECONDS, 0), 1)
            degrees = self._look.twist_degrees * (1 - math.cos(age * math.pi)) / 2
            moved = self._about_middle(np.zeros(2), degrees) @ moved
        return moved

    def drifted(self, t: float) -> Points:
        """How the picture has crept by then, as a stand sags and sways."""
        wander_mm = np.sin(self._drift_rates * t).mean(axis=1) * self._look.drift_mm
        return self._about_middle(wander_mm[:2] * self.px_per_mm, wander_mm[2] * _DRIFT_DEGREES_PER_MM)

    def _about_middle(self, shift: Points, degrees: float) -> Points:
        moved: Points = _shift(self._middle + shift) @ _turn(degrees) @ _shift(-self._middle)
        return moved


def _shift(by: Points) -> Points:
    return np.array([[1, 0, by[0]], [0, 1, by[1]], [0, 0, 1]])


def _turn(degrees: float) -> Points:
    return np.vstack([cv2.getRotationMatrix2D((0, 0), degrees, 1), (0, 0, 1)])
