"""Choose among the outcomes, and count each seat's lake cards and Nertz pile with the doubt that is left."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nertz_models.pose import Vector
from nertz_vision.inference.counts.beliefs import VALUES, Beliefs, Choice
from nertz_vision.inference.counts.owners import NERTZ, Group, Outcome, Unknown

OVERSIGHTS = np.arange(-4, 5)
"""How far off a count may be through an error that no hypothesis covers: a missed play, a wrong layout or call."""

_ENOUGH = 0.97  # A range holds this much of the chance, and a count that holds it alone is sure.
_MISCOUNTED = (1e-7, 1e-9)  # Likelihoods of an answer that is one off, and further off.


class Chosen(NamedTuple):
    """The likeliest outcome of an unknown. `margin` is the cost of saying that another seat played it, or none did."""

    unknown: Unknown
    outcome: Outcome
    margin: float


def likeliest(groups: Sequence[Group], chances: Mapping[int, Vector]) -> Iterator[Chosen]:
    """The likeliest outcome of each unknown. `chances` replace those of some of the groups, by number."""
    for number, group in enumerate(groups):
        weights = chances.get(number, group.chances)
        best = group.picks[int(weights.argmax()) if len(weights) > 1 else 0].tolist()
        for column, (unknown, pick) in enumerate(zip(group.unknowns, best, strict=True)):
            if pick >= 0:
                seats = [outcome.claim and outcome.claim.seat for outcome in unknown.outcomes]
                doubt = 0.0
                if len(set(seats)) > 1:
                    doubt = float(weights @ np.array([seat != seats[pick] for seat in seats])[group.picks[:, column]])
                yield Chosen(unknown, unknown.outcomes[pick], -math.log(doubt + 1e-4))


class CountPosterior:
    """The distribution of each count, in `values`, and the outcomes that go with them.

    For each count, `oversights` has the chances of the `OVERSIGHTS`, and `evidence` may have a likelihood.
    """

    def __init__(self, groups: Sequence[Group], oversights: Sequence[Vector], evidence: Mapping[int, Vector]) -> None:
        self._groups, self._evidence = groups, evidence
        self._open = [number for number, group in enumerate(groups) if not group.is_settled]
        self._known = sum(
            (group.adds[0] for group in groups if group.is_settled), np.full(len(oversights), OVERSIGHTS[0])
        )
        self._choices = [Choice(groups[number].chances, groups[number].adds) for number in self._open]
        for chances, only in zip(oversights, np.eye(len(oversights), dtype=int), strict=True):
            self._choices.append(Choice(chances, np.outer(OVERSIGHTS - OVERSIGHTS[0], only)))
        self._beliefs = Beliefs(self._known, self._choices, evidence)
        self.values = [self._beliefs.values(count) for count in range(len(oversights))]

    @cached_property
    def chosen(self) -> list[Chosen]:
        chances = {number: self._beliefs.chances(choice) for choice, number in enumerate(self._open)}
        return list(likeliest(self._groups, chances))

    def to_ask(self, among: Sequence[int]) -> Iterator[int]:
        """The fewest counts to ask for. One card in doubt spoils two seats' counts, and either settles both.

        A Nertz pile is quicker to count than a share of the lake, so those come first.
        """
        evidence, beliefs = dict(self._evidence), self._beliefs
        for count in sorted(among, key=lambda count: (count % 2 != NERTZ, self.values[count].max())):
            if is_open(self.values[count]) and is_open(values := beliefs.values(count)):
                yield count
                evidence[count] = answered(int(values.argmax()))
                beliefs = Beliefs(self._known, self._choices, evidence)

    def most_doubted(self, count: int) -> tuple[Unknown, Outcome, Outcome] | None:
        """The card that does most to leave a count open, with its likeliest outcome and the rival to that."""
        doubts = []
        for choice, number in enumerate(self._open):
            group, chances = self._groups[number], self._beliefs.chances(choice)
            differs = chances * (group.adds[:, count] != group.adds[chances.argmax(), count])
            best = group.picks[chances.argmax()]
            rival = group.picks[differs.argmax()]
            for column in np.flatnonzero((best != rival) & (best >= 0) & (rival >= 0))[:1].tolist():
                unknown = group.unknowns[column]
                doubts.append((differs.sum(), unknown, unknown.outcomes[best[column]], unknown.outcomes[rival[column]]))
        worst = max(doubts, key=lambda doubt: doubt[0], default=None)
        return worst[1:] if worst and worst[0] > (1 - self.values[count].max()) / 3 else None


def bounds(values: Vector) -> tuple[int, int]:
    """The range of the fewest values that together hold enough of the chance."""
    order = np.argsort(-values)
    likely = order[: np.searchsorted(np.cumsum(values[order]), _ENOUGH) + 1]
    return int(likely.min()), int(likely.max())


def is_open(values: Vector) -> bool:
    return bool(values.max() < _ENOUGH)


def answered(count: int) -> Vector:
    return peaked(count, _MISCOUNTED)


def peaked(count: int, off: tuple[float, float]) -> Vector:
    """A likelihood of 1 at a count, with those given for one off and for further off."""
    return np.choose(abs(VALUES - count).clip(max=2), (1, *off))
