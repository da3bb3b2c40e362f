"""Belief propagation over choices that are independent, but for the counts that they add up to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from nertz_engine import DECK
from nertz_models.pose import Vector

VALUES = np.arange(len(DECK) + 1)
"""All that a count can be."""

_ROUNDS = 2
_SUM_OF_NONE = np.ones(1)


class Choice(NamedTuple):
    """Options that exclude each other. `adds`, of shape (options, counts), is what each option adds to each count."""

    chances: Vector
    adds: Vector


class Beliefs:
    """The marginals of the choices and of the counts.

    Each count is its part of `known`, which may be negative, plus what the choices add. `evidence` gives, for some of
    the counts, the likelihood of each of the `VALUES`.
    """

    def __init__(self, known: Vector, choices: Sequence[Choice], evidence: Mapping[int, Vector]) -> None:
        self._known, self._choices, self._evidence = known, choices, evidence
        touches = np.array([choice.adds.any(0) for choice in choices]).reshape(-1, len(known))
        self._touching: list[list[int]] = [np.flatnonzero(on).tolist() for on in touches.T]
        self._messages: list[dict[int, Vector]] = [{} for _ in choices]
        for _ in range(_ROUNDS):
            for count in evidence:
                self._send_messages(count)

    def chances(self, choice: int, without: int | None = None) -> Vector:
        """The chance of each of a choice's options, leaving out the message from the count `without`."""
        belief = self._choices[choice].chances
        for count, message in self._messages[choice].items():
            if count != without:
                belief = belief * message
                belief /= belief.sum()
        return belief

    def values(self, count: int) -> Vector:
        """The chance of each of the `VALUES`."""
        sums = reduce(np.convolve, self._shares(count), _SUM_OF_NONE)
        chances = np.bincount(self._values(count, len(sums)), sums, len(VALUES)) * self._evidence.get(count, 1)
        return np.asarray(chances / chances.sum())

    def _send_messages(self, count: int) -> None:
        shares = self._shares(count)
        before = list(accumulate(shares, np.convolve, initial=_SUM_OF_NONE))
        likelihood = self._evidence[count][self._values(count, len(before[-1]))]
        for number, share, others in reversed(list(zip(self._touching[count], shares, before, strict=False))):
            if_added = np.correlate(likelihood, others)
            self._messages[number][count] = if_added[self._choices[number].adds[:, count]] / if_added.max()
            likelihood = np.correlate(likelihood, share)

    def _shares(self, count: int) -> list[Vector]:
        """For each choice that can add to the count, the chance of its adding each number from 0 up."""
        return [
            np.bincount(self._choices[number].adds[:, count], self.chances(number, without=count))
            for number in self._touching[count]
        ]

    def _values(self, count: int, sums: int) -> Vector:
        return np.asarray((self._known[count] + np.arange(sums)).clip(0, VALUES[-1]))
