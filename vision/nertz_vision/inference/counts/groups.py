"""Gather the unknowns that compete for something that a hand has just one of, and list their joint outcomes."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from nertz_engine import Pile
from nertz_models.pose import Vector
from nertz_vision.inference.costs import COSTS, chances_of
from nertz_vision.inference.counts.outcomes import Outcome, Unknown
from nertz_vision.inference.counts.solver import Choice

PRUNING_MARGIN = 9.0
"""An outcome that costs this much more than the best is dropped."""

_TWICE = COSTS["play"]["used twice"]  # Family decks get mixed, and cards get taken back.
_MOST_ROWS = 64

Row = tuple[Outcome | None, ...]
"""An outcome for each unknown of a group, or None for one that has dropped out."""


class Group(NamedTuple):
    """Unknowns that bear on each other. The options of the `choice` are the `rows`, and the likeliest is first."""

    unknowns: list[Unknown]
    rows: list[Row]
    choice: Choice


class _Option(NamedTuple):
    """An outcome, with how much more it costs than its unknown's best."""

    cost: float
    outcome: Outcome


class _PartialRow(NamedTuple):
    cost: float
    row: Row
    used: frozenset[Hashable]


def group(unknowns: Sequence[Unknown], seats: int, margin: float = PRUNING_MARGIN) -> list[Group]:
    """An unknown that needs something must follow those that may use it. Those that can drop out must come last."""
    # An outcome that makes an unknown drop out saves its cost. Counting that at once lets partial rows be compared.
    savings = {one.unless: min(outcome.cost for outcome in one.outcomes) for one in unknowns if one.unless}
    options = [_options(unknown, {} if unknown.unless else savings) for unknown in unknowns]
    bests = [() if one.unless else some[0].outcome.uses for one, some in zip(unknowns, options, strict=True)]
    wanted = Counter(used for uses in bests for used in uses)
    linked, users = DisjointSet(range(len(unknowns))), dict[Hashable, int]()
    for number, unknown in enumerate(unknowns):
        # If the best outcomes cannot all be true, poorer ones must be kept.
        clashes = [_TWICE + savings.get(used, 0) for used in bests[number] if wanted[used] > 1]
        options[number] = [one for one in options[number] if one.cost < margin + max([0, *clashes])]
        for used in {unknown.unless, *(used for _, one in options[number] for used in (*one.uses, one.needs))} - {None}:
            linked.merge(number, users.setdefault(used, number))
    groups = []
    for numbers in map(sorted, linked.subsets()):
        some = [unknowns[number] for number in numbers]
        costs, rows, _ = zip(*_rows(some, [options[number] for number in numbers], savings, margin), strict=True)
        groups.append(Group(some, list(rows), Choice(chances_of(costs), _adds(rows, seats))))
    return groups


def narrowed(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Without those that could hardly be in a row. One that needs nothing is always kept."""
    least = min(outcome.cost for outcome in outcomes if not outcome.needs)
    return [outcome for outcome in outcomes if outcome.cost < least + PRUNING_MARGIN]


def used_twice(row: Row) -> int:
    """How many of a row's outcomes use something that an earlier one did."""
    used, twice = set[Hashable](), 0
    for outcome in filter(None, row):
        twice += not used.isdisjoint(outcome.uses)
        used.update(outcome.uses)
    return twice


def _options(unknown: Unknown, savings: Mapping[Hashable, float]) -> list[_Option]:
    """Cheapest first."""
    net = [_Option(one.cost - sum([savings.get(used, 0) for used in one.uses]), one) for one in unknown.outcomes]
    least = min(cost for cost, outcome in net if not outcome.needs)
    return sorted((_Option(cost - least, outcome) for cost, outcome in net), key=lambda option: option.cost)


def _rows(
    unknowns: Sequence[Unknown], options: Sequence[Sequence[_Option]], savings: Mapping[Hashable, float], margin: float
) -> list[_PartialRow]:
    """A beam search through the unknowns."""
    rows = [_PartialRow(0.0, (), frozenset())]
    for unknown, some in zip(unknowns, options, strict=True):
        longer = []
        for so_far, row, used in rows:
            if unknown.unless in used:
                longer.append(_PartialRow(so_far, (*row, None), used))
                continue
            for cost, outcome in some:
                if outcome.needs is None or outcome.needs in used:
                    again = used.intersection(outcome.uses)
                    # Only the first use of a thing saves anything.
                    lost = 0 if unknown.unless else sum([savings.get(one, 0) for one in again])
                    total = so_far + cost + (_TWICE + lost if again else 0)
                    longer.append(_PartialRow(total, (*row, outcome), used.union(outcome.uses)))
        longer.sort(key=lambda one: one.cost)
        rows = [one for one in longer[:_MOST_ROWS] if one.cost < longer[0].cost + margin + 2 * _TWICE]
    return [one for one in rows if one.cost < rows[0].cost + margin]


def _adds(rows: Sequence[Row], seats: int) -> Vector:
    adds = np.zeros((len(rows), seats, 2), int)
    for added, row in zip(adds, rows, strict=True):
        lake, played = added.T
        for outcome in row:
            if outcome and outcome.origin and outcome.in_time:
                if outcome.scores is not None:
                    lake[outcome.scores] += 1
                if outcome.origin.pile is Pile.NERTZ:
                    played[outcome.origin.seat] += 1
    return adds
