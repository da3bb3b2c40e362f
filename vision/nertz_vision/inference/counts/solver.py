"""The solver for counts: belief propagation over choices that are independent, but for what they add up to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nertz_engine import DECK
from nertz_models.pose import Vector

VALUES = np.arange(len(DECK) + 1)
"""All that a count can be."""
SURE = 0.97
"""A seat's ranges hold this much of its chance, and a seat whose two counts hold it alone is sure."""

CountTable = Vector
"""The chance or the likelihood of each of a seat's `Counts`, shaped (lake cards, Nertz cards played)."""

_ROUNDS = 2
_NOTHING = np.ones((1, 1))
_MISCOUNTED = (1e-7, 1e-9)  # Likelihoods of an answer that is one off, and further off.


class Counts(NamedTuple):
    """How many of a seat's cards are in the lake, and how many have been `played` from its Nertz pile."""

    lake: int
    played: int


class Choice(NamedTuple):
    """Options that exclude each other. `adds`, shaped (options, seats, 2), has the `Counts` that each one adds."""

    chances: Vector
    adds: Vector


class SeatChances:
    """What one seat's counts may be. `fewest` and `most` bound the likeliest pairs that together are sure."""

    def __init__(self, table: CountTable) -> None:
        self.table = table / table.sum()
        order = np.argsort(-self.table, axis=None)
        enough = order[: np.searchsorted(np.cumsum(self.table.take(order)), SURE) + 1]
        pairs = np.column_stack(np.unravel_index(enough, table.shape))
        self.likeliest, self.fewest, self.most = (
            Counts(*pair.tolist()) for pair in (pairs[0], pairs.min(0), pairs.max(0))
        )

    @property
    def is_sure(self) -> bool:
        return self.fewest == self.most


class Solver:
    """The chances of each choice's options, and of each seat's counts, given `evidence` about some seats' counts."""

    def __init__(self, seats: int, choices: Sequence[Choice], evidence: Mapping[int, CountTable]) -> None:
        self._choices, self._evidence = choices, evidence
        least = [choice.adds.min(0) for choice in choices]
        self._known = sum(least, np.zeros((seats, 2), int))
        self._more = [choice.adds - fewest for choice, fewest in zip(choices, least, strict=True)]
        touches = np.array([more.any((0, 2)) for more in self._more]).reshape(-1, seats)
        self._touching: list[list[int]] = [np.flatnonzero(on).tolist() for on in touches.T]
        self._messages: list[dict[int, Vector]] = [{} for _ in choices]
        for _ in range(_ROUNDS):
            for seat in evidence:
                self._send_messages(seat)

    def given(self, seat: int, likelihoods: CountTable) -> Solver:
        evidence = {**self._evidence, seat: likelihoods * self._evidence.get(seat, 1)}
        return Solver(len(self._known), self._choices, evidence)

    def chances(self, choice: int, without: int | None = None) -> Vector:
        """The chance of each of a choice's options, leaving out what is known of the seat `without`."""
        belief = self._choices[choice].chances
        for seat, message in self._messages[choice].items():
            if seat != without:
                belief = belief * message
                belief /= belief.sum()
        return belief

    def doubts(self) -> list[float]:
        """For each choice that can change a count, the chance that it does so for the seat that it bears on most."""
        doubts = []
        for choice in sorted({choice for choices in self._touching for choice in choices}):
            chances, more = self.chances(choice), self._more[choice]
            doubts.append(float((chances @ (more != more[chances.argmax()]).any(2)).max()))
        return doubts

    @cached_property
    def seats(self) -> list[SeatChances]:
        return [SeatChances(self.table(seat) * self._evidence.get(seat, 1)) for seat in range(len(self._known))]

    def table(self, seat: int) -> CountTable:
        """The chances of a seat's counts, before its own evidence."""
        sums = reduce(_convolved, self._shares(seat), _NOTHING)
        table = np.zeros((len(VALUES), len(VALUES)))
        np.add.at(table, self._cells(seat, sums.shape), sums)
        return table

    def _send_messages(self, seat: int) -> None:
        shares = self._shares(seat)
        before = list(accumulate(shares, _convolved, initial=_NOTHING))
        likelihoods = self._evidence[seat][self._cells(seat, before[-1].shape)]
        for choice, share, others in reversed(list(zip(self._touching[seat], shares, before, strict=False))):
            if_added = _correlated(likelihoods, others)
            self._messages[choice][seat] = if_added[*self._more[choice][:, seat].T] / if_added.max()
            likelihoods = _correlated(likelihoods, share)

    def _shares(self, seat: int) -> list[Vector]:
        """For each choice that bears on the seat, the chance of its adding each pair of numbers from 0 up."""
        shares = []
        for choice in self._touching[seat]:
            more = self._more[choice][:, seat]
            shares.append(share := np.zeros(more.max(0) + 1))
            np.add.at(share, tuple(more.T), self.chances(choice, without=seat))
        return shares

    def _cells(self, seat: int, shape: tuple[int, ...]) -> tuple[Vector, ...]:
        sums = (known + np.arange(size) for known, size in zip(self._known[seat], shape, strict=True))
        return np.ix_(*(values.clip(0, VALUES[-1]) for values in sums))


def _correlated(values: Vector, weights: Vector) -> Vector:
    """Wherever the weights fit whole. `scipy.signal` does this too, but costs every start a second and 30 MB."""
    sums: Vector = np.einsum("ijkl,kl", sliding_window_view(values, weights.shape), weights)
    return sums


def _convolved(values: Vector, weights: Vector) -> Vector:
    sums = np.zeros(np.add(values.shape, weights.shape) - 1)
    for (row, column), weight in np.ndenumerate(weights):
        sums[row : row + len(values), column : column + values.shape[1]] += weight * values
    return sums


def answered(lake: int | None = None, played: int | None = None) -> CountTable:
    """The likelihoods that follow from someone having counted."""
    return np.outer(
        *(np.ones(len(VALUES)) if count is None else peaked(count, _MISCOUNTED) for count in (lake, played))
    )


def peaked(count: int, off: tuple[float, float]) -> Vector:
    """For each of the `VALUES`: 1 at a count, and those given for one off and for further off."""
    return np.choose(abs(VALUES - count).clip(max=2), (1, *off))
