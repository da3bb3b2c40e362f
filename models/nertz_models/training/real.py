"""Examples for the readers from real photos, whose labels are boxes. The shipped detector supplies the poses."""

import json
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from nertz_datasets.camera import photographed
from nertz_engine import DECK
from nertz_models.detector import Detector, Find
from nertz_models.pose import Image, Vector
from nertz_models.reader import Read, Reader
from nertz_models.training.examples import NOT_A_CARD, Example, jittered, reader_example

_COPIES = 5
_LEAST_AGREEMENT = 0.02  # Below this the label is wrong, or the pose is.
_Box = tuple[str, float, float, float, float]


def real_examples(photos: Path, detector: Detector, rng: np.random.Generator) -> Iterator[Example]:
    """`photos` holds folders with a `boxes.json` each. A box labelled with a rank alone is around a whole card."""
    reader = Reader()
    listed = {file.parent: json.loads(file.read_text()) for file in photos.glob("*/boxes.json")}
    for path, boxes in sorted((folder / name, boxes) for folder in listed for name, boxes in listed[folder].items()):
        picture = cv2.imread(str(path))
        if picture is None or not boxes or np.ptp(picture[::4, ::4], axis=2).max() < 16:
            continue
        width = _card_width(boxes)
        reads = reader.read(picture, detector.detect(picture, width).finds)
        labelled = [(read.find, label) for read in reads if (label := _label(read, boxes)) is not None]
        yield from _crops(picture, width, labelled, rng)


def _is_rank(label: str) -> bool:
    return any(str(card)[:-1] == label for card in DECK)


def _card_width(boxes: list[_Box]) -> float:
    side = float(np.median([np.sqrt((right - left) * (bottom - top)) for _, left, top, right, bottom in boxes]))
    return side * (0.72 if _is_rank(boxes[0][0]) else 3.4)


def _label(read: Read, boxes: list[_Box]) -> int | None:
    """The find's card, or that it is none, or None if the boxes do not say. The reader fills in a suit."""
    find, whole_cards = read.find, _is_rank(boxes[0][0])
    spots = [find.pose.point(*find.part.anchor)]
    if not find.part.is_index and not whole_cards:
        spots = [find.pose.point(0.1, 0.11), find.pose.point(0.9, 0.89)]
    names = {box[0] for box in boxes if any(_within(spot, box) for spot in spots)}
    if not names:
        return NOT_A_CARD if whole_cards and read.is_card * np.exp(read.log_chances.max()) < 0.8 else None
    chances = np.exp(read.log_chances) * [str(card) in names or str(card)[:-1] in names for card in DECK]
    likely = chances.max() > (0.5 if whole_cards else _LEAST_AGREEMENT)
    return int(chances.argmax()) if likely and find.score > 0.45 and read.is_card > 0.5 else None


def _within(point: Vector, box: _Box) -> bool:
    return bool(box[1] <= point[0] <= box[3] and box[2] <= point[1] <= box[4])


def _crops(picture: Image, width: float, finds: list[tuple[Find, int]], rng: np.random.Generator) -> Iterator[Example]:
    """Crop each find several times, as a poorer camera further away would have seen it."""
    for _ in range(_COPIES if finds else 0):
        scale = min(1, rng.uniform(50, 130) / width)
        small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        small = photographed(small, rng) if rng.random() < 0.5 else small
        for find, label in finds:
            yield from reader_example(small, jittered(find.pose.moved(scale), find.part, rng, 0.5), find.part, label)
