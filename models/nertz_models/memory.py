"""What the readers have been taught about one household's decks, on top of their training."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from nertz_engine import DECK
from nertz_models.pose import Image, Vector

# Of a likeness from -1 to 1. Few crops of another print pass the first, and few of the same print fall short of it.
ALIKE = 0.9
_LOG_CHANCE_PER_LIKENESS = 300.0
_THUMBNAIL_STEP = 4
_SHIFTS = [(x, y) for x in (-1.5, 0, 1.5) for y in (-1.5, 0, 1.5)]


@dataclass(frozen=True, eq=False)
class Example:
    """A straightened crop of a known card. Crops are kept, and not embeddings, so that they outlive the weights."""

    card: int
    crop: Image
    is_index: bool


class Memory:
    """Examples of one kind of crop. `embed` gives the reader's embeddings of a batch."""

    def __init__(self, examples: Sequence[Example], embed: Callable[[Image], Vector]) -> None:
        crops = [example.crop for example in examples]
        cards = [example.card for example in examples]
        if not examples[0].is_index:
            crops, cards = crops + [crop[::-1, ::-1] for crop in crops], cards * 2
        embeddings = np.repeat(embed(np.stack(crops)), len(_SHIFTS), axis=0)
        self._prints = describe([_shifted(crop, shift) for crop in crops for shift in _SHIFTS], embeddings)
        self._cards = np.repeat(cards, len(_SHIFTS))

    def likeness(self, crops: Sequence[Image], embeddings: Vector) -> Vector:
        """Shape (crops, 52): how like each crop is to the best example of each card."""
        best = np.zeros((len(DECK), len(crops)), np.float32)
        np.maximum.at(best, self._cards, self._prints @ describe(crops, embeddings).T)
        return best.T

    def recall(self, crops: Sequence[Image], embeddings: Vector) -> Vector:
        """What to add to each crop's log chances: nothing at all, unless it looks like an example."""
        return np.maximum(self.likeness(crops, embeddings) - ALIKE, 0) * _LOG_CHANCE_PER_LIKENESS


def describe(crops: Sequence[Image], embeddings: Vector) -> Vector:
    """Unit vectors. The embedding is trained to ignore the brand of a card, so a thumbnail is added to tell it."""
    step = 1 / _THUMBNAIL_STEP
    thumbnails = np.stack([cv2.resize(crop, None, fx=step, fy=step, interpolation=cv2.INTER_AREA) for crop in crops])
    inner = thumbnails[:, 2:-2, 2:-2].astype(np.float32)  # The rim shows the table.
    pixels = (inner / (inner.mean((1, 2), keepdims=True) + 1) - 1).reshape(len(crops), -1)
    halves = [half / (np.linalg.norm(half, axis=1, keepdims=True) + 1e-6) for half in (pixels, embeddings)]
    prints: Vector = np.hstack(halves) / np.float32(np.sqrt(2))
    return prints


def _shifted(crop: Image, shift: tuple[float, float]) -> Image:
    warp = np.column_stack([np.eye(2), shift])
    return cv2.warpAffine(np.ascontiguousarray(crop), warp, crop.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
