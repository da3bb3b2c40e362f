"""Whether decisions come true as often as their chances say."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from nertz_vision.inference.costs import Costs, chances_of
from nertzcam.evaluation.fitting.regression import TrainingExample

_BANDS = list(pairwise((0, 0.7, 0.9, 0.97, 1)))


def calibration_table(examples: Mapping[str, Sequence[TrainingExample]], costs: Mapping[str, Costs]) -> str:
    """In Markdown. An unseen play or a call has options that are partly right, so it has no row."""
    rows = [["Decision", *(f"{low:.0%} to {high:.0%}" for low, high in _BANDS)], ["---"] * (len(_BANDS) + 1)]
    for decision, some in examples.items():
        if decision != "reach" and all(fits in (0, 1) for example in some for fits in example.fits):
            chances, right = np.array([_likeliest(example, costs[decision]) for example in some]).T
            bands = (right[(low < chances) & (chances <= high)] for low, high in _BANDS)
            rows.append([decision, *(f"{band.mean():.1%} of {len(band)}" if len(band) else "" for band in bands)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _likeliest(example: TrainingExample, costs: Costs) -> tuple[float, float]:
    chances = chances_of(example.costs(costs))
    return float(chances.max()), example.fits[int(chances.argmax())]
