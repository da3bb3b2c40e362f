"""Find the costs under which the right options are likeliest."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from nertz_models.pose import Vector
from nertz_vision.inference.costs import ONLY_FAVOURS, Features

_REGULARISATION = 0.5  # The strength of the L2 penalty that holds each cost near its old value.
_MISLABELLED = 0.003  # Label smoothing, so that examples which nothing explains do not weaken every cost.


class TrainingExample(NamedTuple):
    """One decision whose answer is known. `fits` says how well each of its options agrees with the truth."""

    decision: str
    options: Sequence[Features]
    fits: Sequence[float]


def yes_or_no(decision: str, features: Features, is_true: bool) -> TrainingExample:
    return TrainingExample(decision, (features, {}), (is_true, not is_true))


def fit(examples: Sequence[TrainingExample], old: Mapping[str, float]) -> dict[str, float]:
    """Multinomial logistic regression, for examples about one decision. Each must have an option that fits."""
    options = [option for example in examples for option in example.options]
    names = sorted({*old, *(name for option in options for name, amount in option.items() if amount)})
    column = {name: number for number, name in enumerate(names)}
    cells = [(row, column[name], amount) for row, one in enumerate(options) for name, amount in one.items() if amount]
    rows, columns, amounts = np.array(cells, float).reshape(-1, 3).T
    features = csr_array((amounts, (rows.astype(int), columns.astype(int))), (len(options), len(names)))
    sizes = [len(example.options) for example in examples]
    starts = np.cumsum([0, *sizes[:-1]])
    prior = np.array([old.get(name, 0.0) for name in names])
    fits = np.concatenate([np.add(one.fits, _MISLABELLED * max(one.fits) / len(one.fits)) for one in examples])
    misfits = -np.log(fits)

    def total_and_chances(costs: Vector) -> tuple[float, Vector]:
        totals = np.logaddexp.reduceat(-costs, starts)
        return float(totals.sum()), np.exp(-costs - np.repeat(totals, sizes))

    def loss(weights: Vector) -> tuple[float, Vector]:
        costs, moved = features @ weights, weights - prior
        every, expected = total_and_chances(costs)
        right, wanted = total_and_chances(costs + misfits)
        gradient = (wanted - expected) @ features + _REGULARISATION * moved
        return every - right + _REGULARISATION * moved @ moved / 2, gradient

    limits = [(None, 0 if name.startswith(ONLY_FAVOURS) else None) for name in names]
    best = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=limits).x
    return dict(zip(names, best.round(2).tolist(), strict=True))
