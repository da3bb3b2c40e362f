"""The likeliest outcome of each unknown, and the rivals that leave a seat's counts open."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from nertz_models.pose import Vector
from nertz_vision.inference.counts.groups import Group
from nertz_vision.inference.counts.outcomes import Outcome, Unknown, Vanished
from nertz_vision.inference.counts.solver import Choice, CountTable, Solver
from nertz_vision.inference.findings import Placed


class Chosen(NamedTuple):
    """The likeliest outcome of an unknown. `margin` is the cost of saying that another seat played it, or none did."""

    subject: Placed | Vanished
    outcome: Outcome
    margin: float


def likeliest(groups: Sequence[Group]) -> list[Chosen]:
    """By the plays alone, with nothing known of any count."""
    return [one for group in groups for one in _chosen_in(group, group.choice.chances)]


def _chosen_in(group: Group, chances: Vector) -> Iterator[Chosen]:
    weights: list[float] = chances.tolist()
    best = group.rows[weights.index(max(weights))]
    for column, (unknown, outcome) in enumerate(zip(group.unknowns, best, strict=True)):
        if outcome:
            rivals = (w for w, row in zip(weights, group.rows, strict=True) if _player(row[column]) != _player(outcome))
            yield Chosen(unknown.subject, outcome, -math.log(sum(rivals) + 1e-4))


def _player(outcome: Outcome | None) -> int | None:
    return outcome.origin.seat if outcome and outcome.origin else None


class Posterior(Solver):
    """Solves the groups together with each seat's `unseen` plays, and with any `evidence` about its counts."""

    def __init__(self, groups: Sequence[Group], unseen: Sequence[Choice], evidence: Mapping[int, CountTable]) -> None:
        self._groups = groups
        super().__init__(len(unseen), [*(group.choice for group in groups), *unseen], evidence)

    @cached_property
    def chosen(self) -> list[Chosen]:
        return [one for n, group in enumerate(self._groups) for one in _chosen_in(group, self.chances(n))]

    def main_rival(self, seat: int) -> tuple[Unknown, Outcome, Outcome] | None:
        """The unknown that does most to leave a seat's counts open, if any does much, its best outcome and a rival."""
        worst, doubt = None, (1 - float(self.seats[seat].table.max())) / 3
        for number, (unknowns, rows, (_, adds)) in enumerate(self._groups):
            chances = self.chances(number)
            differs = chances * (adds[:, seat] != adds[chances.argmax(), seat]).any(1)
            if differs.sum() > doubt:
                pairs = zip(unknowns, rows[chances.argmax()], rows[differs.argmax()], strict=True)
                rivals = ((one, best, other) for one, best, other in pairs if best and other and best is not other)
                worst, doubt = next(rivals, None), differs.sum()
        return worst
