"""Make examples on every spare core while the networks train, and keep them where the training runs."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from multiprocessing.pool import Pool
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from nertz_datasets.art import Art
from nertz_datasets.pictures import Studio
from nertz_models.detector import Detector
from nertz_models.pose import Image
from nertz_models.training.examples import rendered_examples
from nertz_models.training.loop import DEVICE
from nertz_models.training.real import real_examples

_REAL_EVERY = 100
_SHARDS_A_BATCH = 4


@dataclass(frozen=True)
class Recipe:
    art: Path | None
    fonts: Path | None
    held_out: tuple[str, ...]
    pictures_a_shard: int


class Shards:
    """One shard of examples for each seed. Batches are drawn from those that are ready."""

    def __init__(self, workers: Pool, recipe: Recipe, seeds: Sequence[int]) -> None:
        self._coming = [workers.apply_async(_make_shard, (recipe, seed)) for seed in seeds]
        self._ready = defaultdict[str, list[Tensor]](list)
        self._coming[0].wait()

    def batch(self, size: int, *kinds: str) -> list[Tensor]:
        """The same random examples of each kind."""
        self._take_in()
        sizes = [len(shard) for shard in self._ready[kinds[0]]]
        numbers = random.choices(range(len(sizes)), sizes, k=_SHARDS_A_BATCH)
        chosen = [(n, torch.randint(sizes[n], (size // _SHARDS_A_BATCH,), device=DEVICE)) for n in numbers]
        return [torch.cat([self._ready[kind][n][rows] for n, rows in chosen]) for kind in kinds]

    def __len__(self) -> int:
        """How many pictures have been rendered."""
        return sum(map(len, self._ready["pictures"]))

    def _take_in(self) -> None:
        for done in [shard for shard in self._coming if shard.ready()]:
            self._coming.remove(done)
            for kind, examples in done.get().items():
                self._ready[kind].append(torch.from_numpy(examples).to(DEVICE))


def _make_shard(recipe: Recipe, seed: int) -> dict[str, Image]:
    art, detector = _open(recipe)
    rng = np.random.default_rng(seed)
    studio = Studio(art, rng)
    sources = [rendered_examples(studio, detector, rng) for _ in range(recipe.pictures_a_shard)]
    if recipe.art and seed % _REAL_EVERY == 1:
        sources.append(real_examples(recipe.art / "real", detector, rng))
    examples = defaultdict(list)
    for kind, example in (example for source in sources for example in source):
        examples[kind].append(example)
    return {kind: np.array(values) for kind, values in examples.items()}


@cache
def _open(recipe: Recipe) -> tuple[Art, Detector]:
    cv2.setNumThreads(1)
    return Art(recipe.art, without=recipe.held_out, fonts=recipe.fonts), Detector()
