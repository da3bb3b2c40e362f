"""What a camera and a living room do to a picture of a table."""

import cv2
import numpy as np

from nertz_datasets.paint import Image, Points, clouds


def view(size: tuple[int, int], px_per_mm: float, tilt: float, towards: float, distance_mm: float) -> Points:
    """The homography from table millimetres, with the origin at the picture's middle, to pixels.

    The camera leans `tilt` radians from overhead, in the direction `towards`.
    """
    cos, sin = np.cos(towards), np.sin(towards)
    turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    lean = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, -np.sin(tilt) / distance_mm, 1]])
    lens = np.array([[px_per_mm, 0, size[0] / 2], [0, px_per_mm, size[1] / 2], [0, 0, 1]])
    homography: Points = lens @ turn @ lean @ turn.T
    return homography


def any_light(rng: np.random.Generator, size: tuple[int, int]) -> tuple[Image, Image]:
    """Uneven, tinted light as a float BGR gain, and glare as BGR to add."""
    coarse = size[0] // 8, size[1] // 8
    level = np.exp(clouds(rng, coarse, (3, 3)) * rng.uniform(0.02, 0.2))
    if rng.random() < 0.3:
        level *= 1 - rng.uniform(0.15, 0.5) * np.clip(clouds(rng, coarse, (4, 4)) * rng.uniform(2, 12), 0, 1)
    warmth = rng.normal(0.03, 0.11)
    tint = np.exp(np.array([-warmth, 0, warmth * 0.7]) + rng.normal(0, 0.025, 3))
    exposure = rng.uniform(0.7, 1.15) if rng.random() < 0.7 else rng.uniform(0.22, 0.7)
    glare = np.full(level.shape, rng.uniform(0, 45) * (rng.random() < 0.4) * exposure, np.float32)
    if rng.random() < 0.3:
        y, x = np.indices(level.shape) - rng.uniform(0, coarse[::-1])[:, None, None]
        glare += rng.uniform(40, 190) * np.exp(-(x**2 + y**2) / (min(coarse) * rng.uniform(0.05, 0.25)) ** 2)
    gain = (level * (1 - glare / 330))[..., None] * tint * exposure
    return cv2.resize(gain.astype(np.float32), size), cv2.resize(np.dstack([glare] * 3).astype(np.uint8), size)


def _compressed(picture: Image, quality: int) -> Image:
    _, packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))


def _smeared(picture: Image, motion: tuple[float, float]) -> Image:
    """Blurred along `motion`, in pixels."""
    reach = int(max(map(abs, motion)) / 2) + 1
    kernel = np.zeros((reach * 2 + 1, reach * 2 + 1), np.float32)
    x, y = round(motion[0] / 2), round(motion[1] / 2)
    cv2.line(kernel, (reach - x, reach - y), (reach + x, reach + y), (1,))
    return cv2.filter2D(picture, -1, kernel / kernel.sum())


def streamed(picture: Image, rng: np.random.Generator) -> Image:
    """The picture as a poor video shows it: too few pixels, a colour cast and clipped whites."""
    height, width = picture.shape[:2]
    fewer = (np.array([width, height]) * rng.uniform((0.5, 0.7), 1)[:: rng.choice([1, -1])]).astype(int).tolist()
    cast = np.exp(rng.normal(0, 0.08, 3) + np.array([-1, -0.4, 0.3]) * rng.exponential(0.12)) * rng.uniform(0.85, 1.3)
    small = cv2.transform(cv2.resize(picture, fewer, interpolation=cv2.INTER_AREA), np.diag(cast))
    return cv2.resize(_compressed(small, int(rng.integers(40, 90))), (width, height))


def photographed(picture: Image, rng: np.random.Generator) -> Image:
    """The picture as seen through a random lens, sensor and codec."""
    gain, glare = any_light(rng, (picture.shape[1], picture.shape[0]))
    picture = cv2.add(cv2.multiply(picture, gain, dtype=cv2.CV_8U), glare)
    picture = cv2.GaussianBlur(picture, (0, 0), 0.3 + min(rng.exponential(0.35), 1.3))
    if rng.random() < 0.08:
        picture = _smeared(picture, (rng.normal(0, 2), rng.normal(0, 2)))
    if rng.random() < 0.3:
        amount = rng.uniform(0.3, 1.2)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), 1.5), -amount, 0)
    grey = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    saturation = rng.uniform(0.55, 1.3)
    picture = cv2.addWeighted(picture, saturation, grey, 1 - saturation, 0)
    picture = cv2.LUT(picture, (np.linspace(0, 1, 256) ** rng.uniform(0.7, 1.4) * 255).astype(np.uint8))
    grain = np.frombuffer(rng.bytes(picture.size), np.uint8).reshape(picture.shape)
    strength = min(rng.exponential(0.03), 0.12)
    picture = cv2.addWeighted(picture, 1, grain, strength, -127 * strength)
    return _compressed(picture, int(rng.integers(35, 96)))
