"""Name a card from a straightened crop of its face or of one index."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from nertz_models.detector import Find
from nertz_models.memory import Example, Memory
from nertz_models.pose import FACE_WINDOW, INDEX_WINDOW, Image, Vector, straighten
from nertz_models.runtime import WEIGHTS, open_network


@dataclass(frozen=True, eq=False)
class Read:
    """`log_chances` follows the order of `DECK`, and supposes that this is a card; `is_card` is the chance of that."""

    find: Find
    log_chances: Vector
    is_card: float
    crop: Image


class Reader:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._networks = {
            is_index: open_network(weights / name, [(batch, *window.size[::-1], 3) for batch in (1, 2, 3, 5)])
            for is_index, name, window in ((False, "face.onnx", FACE_WINDOW), (True, "index.onnx", INDEX_WINDOW))
        }
        self._memories: dict[bool, Memory] = {}

    def remember(self, examples: Sequence[Example]) -> None:
        """From now on, lean towards these examples, and no others."""
        kinds = {is_index: [one for one in examples if one.is_index == is_index] for is_index in self._networks}
        self._memories = {
            kind: Memory(some, partial(self.embed, is_index=kind)) for kind, some in kinds.items() if some
        }

    def embed(self, crops: Image, is_index: bool) -> Vector:
        return self._networks[is_index](crops)[-1]

    def read(self, picture: Image, finds: Sequence[Find]) -> list[Read]:
        """Read faces and indices. The faces come first in the result."""
        reads: list[Read] = []
        for is_index, network in self._networks.items():
            if batch := [find for find in finds if find.part.is_index == is_index]:
                crops = [straighten(picture, find.pose, find.part) for find in batch]
                ranks, suits, embeddings = network(np.stack(crops))
                cards = (normalised(suits)[:, :, None] + normalised(ranks[:, :-1])[:, None, :]).reshape(len(batch), -1)
                no_card = normalised(ranks)[:, -1]
                if memory := self._memories.get(is_index):
                    recalled = memory.recall(crops, embeddings)
                    cards, no_card = normalised(cards + recalled), no_card - recalled.max(1)
                reads += map(Read, batch, cards, (1 - np.exp(no_card)).tolist(), crops)
        return reads


def normalised(logits: Vector) -> Vector:
    """Log chances that add up to one along the last axis."""
    shifted = logits - logits.max(-1, keepdims=True)
    log_chances: Vector = shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
    return log_chances
