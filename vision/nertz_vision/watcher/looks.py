"""Run the networks on one part of a frame."""

import math

import cv2
import numpy as np

from nertz_models import maps
from nertz_models.pose import Image, Part, Pose, Vector, project, scaling, straighten, warp
from nertz_vision.media import Frame
from nertz_vision.reading.cards import SURE, FoundCard, read_cards
from nertz_vision.reading.closer import look_closer
from nertz_vision.reading.recognizer import CardRecognizer
from nertz_vision.sightings import CELLS, CardDetection, Cells, Framing, Look, Surface
from nertz_vision.watcher.appearance import describe_back, describe_face
from nertz_vision.watcher.cells import Window
from nertz_vision.watcher.motion import Motion

_MARGIN = 2  # Cells around a window, so that the detector sees the whole of a card whose middle is in it.
_LEAST_CHANCES = {Surface.PERSON: 0.35, Surface.CARD: 0.35, Surface.TABLE: 0.5}
# Close up, a sleeve and a tablecloth are alike, so what else is known of a cell weighs the odds of each surface.
_PLAINLY_BARE = (1 / 100, 1, 100)
_LIKE_TABLE = (1 / 5, 1, 5)
_UNDER_SOMETHING = (1, 1, 0)
_CLEAR = 0.05
_SPOTS = np.array([(x, y) for x in (-0.35, 0, 0.35) for y in (-0.4, -0.15, 0.15, 0.4)])


def look_at(recognizer: CardRecognizer, frame: Frame, framing: Framing, window: Window, motion: Motion) -> Look:
    """The detector sees the window from above, and the readers see the frame's own pixels."""
    (rows, columns), steady = window, motion.steady[window]
    corner = np.array([columns.start - _MARGIN, rows.start - _MARGIN]) / CELLS
    extent = (np.array([columns.stop, rows.stop]) + _MARGIN) / CELLS - corner
    origin, picture = _crop(frame, framing, corner, extent)
    table_to_crop = scaling(1, -origin) @ framing.to_picture
    level_to_table = scaling(1 / maps.CARD_WIDTH, corner)
    level_to_crop = table_to_crop @ level_to_table
    width, height = np.round(extent * maps.CARD_WIDTH).astype(int).tolist()
    found = recognizer.detector.detect(warp(picture, level_to_crop, (width, height)), maps.CARD_WIDTH)

    surfaces = _surfaces(found.surfaces, steady, motion, window)
    is_steady = Look(frame.t, (columns.start, rows.start), steady.astype(np.uint8), ()).surface_at
    finds = [find.projected(level_to_crop) for find in found.finds if is_steady(corner + find.anchor / maps.CARD_WIDTH)]
    crop_to_table, cards = np.linalg.inv(table_to_crop), []
    if closer := look_closer(recognizer.detector, picture, finds):
        finds = [find for find in closer if is_steady(project(crop_to_table, find.anchor))]
    for card in read_cards(recognizer.reader, picture, finds):
        pose = card.pose.projected(crop_to_table)
        cards.append(_detection(card, picture, pose, _held(pose.moved(1, -corner), found.surfaces)))
    return Look(frame.t, (columns.start, rows.start), surfaces, tuple(cards))


def cost(windows: list[Window]) -> int:
    """How many cells the detector is given, to look at these."""
    return sum(math.prod(side.stop - side.start + 2 * _MARGIN for side in window) for window in windows)


def _crop(frame: Frame, framing: Framing, corner: Vector, extent: Vector) -> tuple[Vector, Image]:
    """The pixels that show a rectangle of the table, and where the first of them is."""
    outline = framing.pixel(corner + extent * np.array([(0, 0), (1, 0), (1, 1), (0, 1)]))
    left, top = outline.min(0).clip(0, np.subtract(frame.size, 8)).astype(int).tolist()
    right, bottom = np.ceil(outline.max(0)).clip((left + 8, top + 8), frame.size).astype(int).tolist()
    return np.array([left, top]), frame.crop(left, top, right, bottom)


def _surfaces(chances: Image, steady: Cells, motion: Motion, window: Window) -> Image:
    """From the detector's maps of a window and its margin, what is in each cell of the window."""
    to_maps = scaling(maps.CARD_WIDTH / maps.STRIDE / CELLS) @ scaling(1, (_MARGIN, _MARGIN))
    per_cell = warp(cv2.blur(np.ascontiguousarray(chances), (2, 2)), to_maps, (steady.shape[1], steady.shape[0]))
    like_table = motion.like_table(window)
    odds = np.ones(per_cell.shape)
    odds[motion.under_something(window)] = _UNDER_SOMETHING
    odds[like_table] = _LIKE_TABLE
    odds[motion.plainly_bare(window, like_table)] = _PLAINLY_BARE
    per_cell = per_cell * odds / (per_cell * odds + 1 - per_cell + 1e-6)
    surfaces = np.full(steady.shape, Surface.UNKNOWN, np.uint8)
    for layer, (surface, least) in reversed(list(enumerate(_LEAST_CHANCES.items()))):
        surfaces[steady & (per_cell[..., layer] > least)] = surface
    return surfaces


def _held(pose: Pose, chances: Image) -> float:
    spots = (pose.centre + _SPOTS @ (pose.across, pose.down)) * maps.CARD_WIDTH / maps.STRIDE
    x, y = np.maximum(np.minimum(spots.astype(int), (chances.shape[1] - 1, chances.shape[0] - 1)), 0).T
    return float(chances[y, x, 0].mean())


def _detection(card: FoundCard, picture: Image, pose: Pose, held: float) -> CardDetection:
    in_plain_view = card.whole and held < _CLEAR
    if not card.face_up:
        appearance = describe_back(straighten(picture, card.pose, Part.BACK)) if in_plain_view else None
        return CardDetection(pose, None, True, held=held, appearance=appearance)
    indices = tuple(pose.point(*card.pose.locate(index)) for index in card.indices)
    if not in_plain_view:
        return CardDetection(pose, card.log_chances, card.whole, indices, held)
    face = card.reads[0]
    hard_to_read = np.exp(face.log_chances.max()) < SURE
    crop = face.crop if hard_to_read else None
    return CardDetection(pose, card.log_chances, True, indices, held, crop, describe_face(face.crop))
