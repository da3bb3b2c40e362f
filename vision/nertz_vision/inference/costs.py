"""What each kind of evidence is worth. Every number is in `costs.json`, which the fitting command writes.

A cost is a negative log chance: one more makes a hypothesis e times less likely.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from nertz_models.pose import Vector

PATH = Path(__file__).with_suffix(".json")

Features = Mapping[str, float]
"""Measurements of one hypothesis, by name."""


class Costs(dict[str, float]):
    """The cost of one unit of each feature, for one kind of decision. A feature with no cost is an error."""

    def of(self, features: Features) -> float:
        return sum([self[name] * amount for name, amount in features.items() if amount])


COSTS = {decision: Costs(costs) for decision, costs in json.loads(PATH.read_text()).items()}


def chances_of(costs: Iterable[float]) -> Vector:
    """The softmax of the negated costs: the chances of hypotheses of which just one is true."""
    each = np.fromiter(costs, float)
    odds: Vector = np.exp(each.min() - each)
    odds /= odds.sum()
    return odds


def clamp(value: float, most: float) -> float:
    """Limit a value to between 0 and `most`, so that no one measurement outweighs all others."""
    return 0.0 if value < 0 else most if value > most else value
