"""Turn rendered pictures into training examples."""

from collections.abc import Iterator

import cv2
import numpy as np

from nertz_datasets.paint import UNIT_SQUARE, project
from nertz_datasets.pictures import Picture, Studio
from nertz_engine import DECK
from nertz_models import maps
from nertz_models.detector import Detector, Find
from nertz_models.pose import Image, Part, Pose, Vector, straighten

SIDE = 256
NOT_A_CARD = len(DECK)

Example = tuple[str, Image]
"""One of a network's inputs or targets, and the name of its kind."""

_MOST_PARTS = 96
_MOST_CARDS = 127
_LETTER = UNIT_SQUARE * (0.13, 0.11) + (0.04, 0.04)
# Between these shares of a part in view, the detector is neither asked to find it nor blamed if it does.
_IN_VIEW = {Part.FACE: (0.5, 0.72), Part.BACK: (0.35, 0.6), Part.INDEX: (0.4, 0.8), Part.RIGHT_INDEX: (0.4, 0.8)}


def rendered_examples(studio: Studio, detector: Detector, rng: np.random.Generator) -> Iterator[Example]:
    """One picture, shrunk for the detector, and cropped at its full size for the readers."""
    px_per_mm = float(np.exp(rng.normal(0.08, 0.3)).clip(0.55, 2.1))
    card_width = maps.CARD_WIDTH * np.exp(rng.normal(0.03, 0.15)).clip(0.7, 1.5)
    picture = studio.shoot(round(SIDE * px_per_mm * 61 / card_width), px_per_mm)
    parts = list(_parts_in_view(picture))
    finds = detector.detect(picture.bgr, maps.CARD_WIDTH * len(picture.bgr) / SIDE).finds
    yield from _for_detector(picture, parts)
    yield from _for_readers(picture, parts, finds, rng)


def reader_example(bgr: Image, pose: Pose, part: Part, label: int) -> Iterator[Example]:
    name = "index" if part.is_index else "face"
    yield f"{name}_crops", straighten(bgr, pose, part)
    yield f"{name}_labels", np.array(label, np.int16)


def jittered(pose: Pose, part: Part, rng: np.random.Generator, strength: float = 1) -> Pose:
    """The pose, off by about as much as the detector is."""
    error = strength * rng.uniform(0.3, 1.3) * (1.5 if part.is_index else 1)
    spin = rng.normal(0, 0.03 * error)
    scale = np.exp(rng.normal(0, 0.03 * error))
    warp = scale * np.array([[1, -spin], [spin, 1]]) + rng.normal(0, 0.018 * error, (2, 2))
    at = pose.point(*part.anchor) + rng.normal(0, 0.018 * pose.width, 2)
    return Pose.anchored(part, at, warp @ pose.across, warp @ pose.down)


_Found = tuple[int, Part, Pose, bool]


def _parts_in_view(picture: Picture) -> Iterator[_Found]:
    """Each part as its card's number, its kind, its pose and whether it is clearly in view."""
    for number, card in enumerate(picture.cards):
        ends = [(UNIT_SQUARE, Part.FACE if card.face_up else Part.BACK)]
        if card.face_up:
            kinds = (Part.INDEX, Part.RIGHT_INDEX) if card.four_indices else (Part.INDEX,)
            ends += [(end, kind) for end in (UNIT_SQUARE, 1 - UNIT_SQUARE) for kind in kinds]
        for end, part in ends:
            region = {Part.INDEX: _LETTER, Part.RIGHT_INDEX: _LETTER * (-1, 1) + (1, 0)}.get(part, UNIT_SQUARE)
            seen = picture.share_seen(number, region if end is UNIT_SQUARE else 1 - region)
            if seen > _IN_VIEW[part][0]:
                joker = card.face_up and card.card is None
                yield number, part, _pose_at(part, end, card.quad), seen > _IN_VIEW[part][1] and not joker


def _pose_at(part: Part, end: Vector, quad: Vector) -> Pose:
    on_card = cv2.getPerspectiveTransform(end, quad.astype(np.float32))
    at, right, below = project(np.array(part.anchor) + np.array([(0, 0), (0.01, 0), (0, 0.01)]), on_card)
    return Pose.anchored(part, at, (right - at) * 100, (below - at) * 100)


def _for_detector(picture: Picture, parts: list[_Found]) -> Iterator[Example]:
    scale = SIDE / len(picture.bgr)
    yield "pictures", cv2.resize(picture.bgr, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    uppermost = cv2.resize(picture.uppermost, (SIDE, SIDE), interpolation=cv2.INTER_NEAREST_EXACT)
    yield "uppermost", uppermost.clip(max=_MOST_CARDS - 1).astype(np.int8)
    middles = np.zeros((_MOST_CARDS, 2), np.float32)
    for middle, card in zip(middles, picture.cards, strict=False):
        middle[:] = card.quad.mean(0) * scale
    yield "middles", middles
    rows = np.full((_MOST_PARTS, 8), -1, np.float32)
    for row, (_, part, pose, clear) in zip(rows, parts, strict=False):
        small = pose.moved(scale)
        row[:] = part, clear, *small.point(*part.anchor), *small.across, *small.down
    yield "parts", rows


def _for_readers(
    picture: Picture, parts: list[_Found], finds: list[Find], rng: np.random.Generator
) -> Iterator[Example]:
    crops: list[tuple[Pose, Part, int]] = []
    indices = [pose.point(*part.anchor) for _, part, pose, _ in parts if part.is_index]
    for number, part, pose, clear in parts:
        pictured = picture.cards[number]
        # An index that is half covered will be found in a tight fan, so the reader must learn how much it says.
        if pictured.card and (clear or part.is_index):
            crops.append((pose, part, DECK.index(pictured.card)))
        elif not pictured.card and (pictured.face_up or rng.random() < 0.3):
            crops.append((pose, part, NOT_A_CARD))
        if not part.is_index and rng.random() < 0.35:
            crops.extend(_false_finds(pose, indices, rng))
    for quad in picture.decoys:
        crops.append((_pose_at(Part.FACE, UNIT_SQUARE, quad), Part(int(rng.choice([0, 0, 2]))), NOT_A_CARD))
    crops = [(jittered(pose, part, rng), part, label) for pose, part, label in crops]
    for crop in [*crops, *_as_found(picture, parts, finds)]:
        yield from reader_example(picture.bgr, *crop)


def _as_found(picture: Picture, parts: list[_Found], finds: list[Find]) -> Iterator[tuple[Pose, Part, int]]:
    """What the shipped detector finds, with the errors of pose and the false finds that the readers will meet."""
    for find in (find for find in finds if find.part is not Part.BACK):
        near = [
            (_off(find, part, pose), picture.cards[number].card, clear)
            for number, part, pose, clear in parts
            if part.is_index == find.part.is_index
        ]
        off, card, clear = min(near, key=lambda found: found[0], default=(np.inf, None, False))
        if off < 1 and card and (clear or find.part.is_index):
            yield find.pose, find.part, DECK.index(card)
        elif off > (1.25 if find.part.is_index else 1.7) or not card:  # A pip may be very near an index.
            yield find.pose, find.part, NOT_A_CARD


def _off(find: Find, part: Part, pose: Pose) -> float:
    """Below 1 if the find is of this part."""
    apart = np.linalg.norm(find.pose.point(*find.part.anchor) - pose.point(*part.anchor)) / pose.width
    cosine = find.pose.down @ pose.down / np.linalg.norm(find.pose.down) / np.linalg.norm(pose.down)
    turn = np.arccos(np.clip(cosine if part.is_index else abs(cosine), -1, 1))
    return float(max(apart / (0.1 if part.is_index else 0.2), turn / 0.45))


def _false_finds(card: Pose, indices: list[Vector], rng: np.random.Generator) -> Iterator[tuple[Pose, Part, int]]:
    """What a detector might take for an index: a pip, a court's crown, a bare corner."""
    at = card.point(*((0.9, 0.11) if rng.random() < 0.25 else rng.uniform(0, 1, 2)))
    if all(np.linalg.norm(at - index) > 0.22 * card.width for index in indices):
        yield Pose.anchored(Part.INDEX, at, card.across, card.down), Part.INDEX, NOT_A_CARD
