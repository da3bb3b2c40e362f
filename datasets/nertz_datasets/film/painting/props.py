"""The art for one film: its room and people."""

from dataclasses import dataclass

import cv2
import numpy as np

from nertz_datasets.art import Art
from nertz_datasets.art.bodies import draw_seated
from nertz_datasets.film.painting.look import FilmLook
from nertz_datasets.film.staging.layout import TablePlan
from nertz_datasets.film.staging.motion import TablePose
from nertz_datasets.paint import Image, Points, Shadow, any_colour, paste, project, rectangle, sprite_of

ARM_SCALE = 0.88
_SKIN_SPREAD = 70


@dataclass(frozen=True)
class Figure:
    """One player's sprites, at about a pixel to the millimetre."""

    left_arm: Image
    right_arm: Image
    shoulders: Image
    head: Image


def quad(pose: TablePose, size_mm: tuple[float, float], view: Points) -> Points:
    """The corners in the picture of a rectangle that lies on the table."""
    return project(rectangle(np.array([pose.at.real, pose.at.imag]), size_mm, pose.angle), view)


def make_figure(art: Art, rng: np.random.Generator) -> Figure:
    arm = art.arm(rng)
    parts = arm[100:180], arm[-100:]
    hand, upper_arm = (part[part[..., 3] == part[..., 3].max()][:, :3].mean(axis=0) for part in parts)
    is_bare = np.linalg.norm(hand - upper_arm) < _SKIN_SPREAD
    shirt = np.array(any_colour(rng, 20, 220)) if is_bare else upper_arm
    mirrored = np.ascontiguousarray(arm[:, ::-1])
    left, right = (mirrored, arm) if _thumb_is_left(arm) else (arm, mirrored)
    return Figure(left, right, *draw_seated(rng, shirt))


def paint_room(
    art: Art, layout: TablePlan, look: FilmLook, view: Points, px_per_mm: float, rng: np.random.Generator
) -> Image:
    """The floor, the table and its clutter, as the camera sees them."""
    width, height = 2 * layout.table.real, 2 * layout.table.imag
    fineness = min(px_per_mm, max(look.size) / width * 1.5)
    top = art.table(rng, (round(width * fineness), round(height * fineness)), fineness)
    outline = np.full(top.shape[:2], 0 if layout.is_round else 255, np.uint8)
    cv2.ellipse(outline, ((top.shape[1] / 2, top.shape[0] / 2), top.shape[1::-1], 0), (255,), -1, cv2.LINE_AA)
    floor = art.table(rng, (look.size[0] // 4, look.size[1] // 4), px_per_mm / 8)
    room = cv2.resize(cv2.convertScaleAbs(floor, alpha=0.35), look.size)
    edge = Shadow((0, 0), 40 * px_per_mm, 0.7)
    paste(room, sprite_of(top, outline), quad(TablePose(0j), (width, height), view), edge)
    shadow = Shadow((px_per_mm, 2 * px_per_mm), 3 * px_per_mm, 0.45)
    for sprite, pose in _clutter(art, layout, look.clutter, rng):
        paste(room, sprite, quad(pose, sprite.shape[1::-1], view), shadow)
    return room


def _clutter(art: Art, layout: TablePlan, count: int, rng: np.random.Generator) -> list[tuple[Image, TablePose]]:
    """As many of `count` things as there is room for, out of the way of play."""
    x, y = rng.uniform(-0.93, 0.93, (2, 200))
    points = (x * layout.table.real + 1j * y * layout.table.imag)[np.hypot(x, y) < (0.9 if layout.is_round else 2)]
    beyond_lake = np.maximum(abs(points.real) - layout.lake.real, abs(points.imag) - layout.lake.imag)
    room = np.minimum(layout.distance_to_mats(points), beyond_lake - 40)
    things = []
    for _ in range(count):
        sprite = art.clutter(rng)
        radius = max(sprite.shape[:2]) / 2
        if (room > radius).any():
            point = complex(points[(room > radius).argmax()])
            things.append((sprite, TablePose(point, rng.uniform(0, 2 * np.pi))))
            room = np.minimum(room, abs(points - point) - radius)
    return things


def _thumb_is_left(arm: Image) -> bool:
    """Whether the palm's centroid is left of the fingers', as it is on the thumb's side."""
    fingers, palm = (cv2.moments(np.ascontiguousarray(arm[rows, :, 3])) for rows in (np.s_[:70], np.s_[70:160]))
    return bool(palm["m10"] * fingers["m00"] < fingers["m10"] * palm["m00"])
