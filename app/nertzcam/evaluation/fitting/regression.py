"""Find the costs under which the right options are likeliest."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from nertz_models.pose import Vector
from nertz_vision.inference.costs import Features

_REGULARISATION = 0.5  # The strength of the L2 penalty that holds each cost near its old value.
_MISLABELLED = 0.001  # Label smoothing, so that examples which nothing explains do not weaken every cost.
_LEAST = 0.01
_MEASURED = {"unlike its deck"}  # Already a cost, which was measured at the table.


class TrainingExample(NamedTuple):
    """One decision whose answer is known. `fits` says how well each of its options agrees with the truth.

    `amounts` has a row for each option, and a column for each of the features in `names`.
    """

    decision: str
    names: Sequence[str]
    amounts: Vector
    fits: Sequence[float]

    def costs(self, weights: Mapping[str, float]) -> Vector:
        return np.asarray(self.amounts @ [weights[name] for name in self.names])


def choice(decision: str, options: Sequence[Features], fits: Sequence[float]) -> TrainingExample:
    names = sorted({name for option in options for name, amount in option.items() if amount})
    amounts = np.array([[option.get(name, 0) for name in names] for option in options], np.float32)
    return TrainingExample(decision, names, amounts, fits)


def yes_or_no(decision: str, features: Features, is_true: bool) -> TrainingExample:
    return choice(decision, (features, {}), (is_true, not is_true))


def fit(examples: Sequence[TrainingExample], old: Mapping[str, float]) -> dict[str, float]:
    """Multinomial logistic regression, for examples about one decision. Each must have an option that fits.

    A cost keeps its sign, which says what its feature means. One that is fitted to almost 0 can be deleted.
    """
    sizes = [len(example.fits) for example in examples]
    starts = np.cumsum([0, *sizes[:-1]])
    features = _stacked(examples, list(old), starts)
    prior = np.array(list(old.values()))
    misfits = -np.log(
        np.concatenate([np.add(one.fits, _MISLABELLED * max(one.fits) / len(one.fits)) for one in examples])
    )

    def total_and_chances(costs: Vector) -> tuple[float, Vector]:
        least = np.minimum.reduceat(costs, starts)
        odds = np.exp(np.repeat(least, sizes) - costs)
        totals = np.add.reduceat(odds, starts)
        return float((np.log(totals) - least).sum()), odds / np.repeat(totals, sizes)

    def loss(weights: Vector) -> tuple[float, Vector]:
        costs, moved = features @ weights, weights - prior
        every, expected = total_and_chances(costs)
        right, wanted = total_and_chances(costs + misfits)
        gradient = (wanted - expected) @ features + _REGULARISATION * moved
        return every - right + _REGULARISATION * moved @ moved / 2, gradient

    limits = [_limits(name, cost) for name, cost in old.items()]
    best = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=limits, options={"ftol": 1e-6}).x
    return dict(zip(old, best.round(2).tolist(), strict=True))


def _stacked(examples: Sequence[TrainingExample], names: Sequence[str], starts: Vector) -> csr_array:
    column = {name: number for number, name in enumerate(names)}
    rows, columns, amounts = [], [], []
    for example, start in zip(examples, starts, strict=True):
        # What all the options share says nothing, so leaving it out keeps the matrix sparse.
        differences = example.amounts - example.amounts[0]
        options, features = np.nonzero(differences)
        rows.append(start + options)
        columns.append(np.array([column[name] for name in example.names], int)[features])
        amounts.append(differences[options, features])
    cells = np.concatenate(amounts).astype(float), (np.concatenate(rows), np.concatenate(columns))
    return csr_array(cells, (starts[-1] + len(examples[-1].fits), len(names)))


def _limits(name: str, cost: float) -> tuple[float | None, float | None]:
    if name in _MEASURED:
        return cost, cost
    return _LEAST if cost > 0 else None, -_LEAST if cost < 0 else None
