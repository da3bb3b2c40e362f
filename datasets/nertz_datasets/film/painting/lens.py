"""What the camera and the light do to each picture."""

import math

import cv2
import numpy as np

from nertz_datasets import camera
from nertz_datasets.film.painting.look import FilmLook, any_times
from nertz_datasets.paint import Image

_HUNT_SECONDS = 0.7
_FLICKER_HZ = 2.3  # Mains flicker, as it beats against the frame rate.
_SPARE_GRAIN_ROWS = 97
_METERING_SECONDS = 0.4
_MOST_CORRECTION = 1.6


class Lens:
    def __init__(self, look: FilmLook, seconds: float, rng: np.random.Generator) -> None:
        self._look, self._rng = look, rng
        gain, glare = camera.any_light(rng, look.size)
        gain **= look.harsh_light
        # Multiplying bytes by bytes is several times as fast as multiplying them by floats.
        self._brightest = float(gain.max())
        self._gain = cv2.convertScaleAbs(gain, alpha=255 / self._brightest)
        self._glare = cv2.convertScaleAbs(glare, alpha=look.harsh_light) if glare.any() else None
        self._hunts = any_times(rng, look.focus_hunts, seconds)
        self._jumps = [
            (t, math.exp(rng.choice([-1, 0.5]) * rng.uniform(0.2, 0.4)))
            for t in any_times(rng, look.exposure_jumps, seconds)
        ]
        grain = rng.standard_normal((look.size[1] + _SPARE_GRAIN_ROWS, look.size[0]), np.float32) * look.noise
        self._brighter, self._darker = ((sign * grain).round().clip(0, 255).astype(np.uint8) for sign in (1, -1))
        self._usual_level = 128.0
        self._corrected_at, self._correction = -math.inf, 1.0

    def meter(self, usual: Image) -> None:
        """Have automatic exposure leave a picture like this one as it is."""
        self._usual_level = _metered(usual)

    def expose(self, picture: Image, t: float) -> Image:
        """A BGR picture as the sensor gives it, in planar YUV 4:2:0."""
        exposure = self._exposure(t) * (self._corrected(picture, t) if self._look.auto_exposure else 1)
        picture = cv2.multiply(picture, self._gain, scale=exposure * self._brightest / 255)
        if self._glare is not None:
            cv2.add(picture, self._glare, picture)
        if defocus := self._defocus_px(t):
            picture = cv2.blur(picture, (defocus * 2 + 1,) * 2)
        planes = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
        luma = planes[: len(picture)]
        if self._look.blur_px:
            cv2.GaussianBlur(luma, (0, 0), self._look.blur_px, luma)
        first = int(self._rng.integers(_SPARE_GRAIN_ROWS))
        cv2.add(luma, self._brighter[first : first + len(luma)], luma)
        cv2.subtract(luma, self._darker[first : first + len(luma)], luma)
        return planes

    def _exposure(self, t: float) -> float:
        level = next((level for when, level in reversed(self._jumps) if when <= t), 1.0)
        return level * (1 + self._look.flicker * math.sin(math.tau * _FLICKER_HZ * t))

    def _corrected(self, picture: Image, t: float) -> float:
        """Automatic exposure: a dark sleeve brightens all the rest of the picture, a moment late."""
        wanted = (self._usual_level / _metered(picture)) ** self._look.auto_exposure
        wanted = min(max(wanted, 1 / _MOST_CORRECTION), _MOST_CORRECTION)
        lag = math.exp(-abs(t - self._corrected_at) / _METERING_SECONDS)
        self._corrected_at = t
        self._correction = wanted + (self._correction - wanted) * lag
        return self._correction

    def _defocus_px(self, t: float) -> int:
        ages = ((t - when) / _HUNT_SECONDS for when in self._hunts)
        depth = max((math.sin(age * math.pi) for age in ages if 0 < age < 1), default=0)
        return math.ceil(depth * self._look.size[1] / 200)


def _metered(picture: Image) -> float:
    """The brightness of the middle of the picture, which is never quite 0."""
    height, width = picture.shape[:2]
    return float(picture[height // 6 : -height // 6 : 4, width // 6 : -width // 6 : 4].mean()) + 1
