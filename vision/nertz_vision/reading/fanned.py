"""Pick out the indices that stand in a row, as those of a fan or ribbon do.

Elsewhere two indices that lie close and read alike are one that was found twice. In a row they are two cards.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components

from nertz_engine.cards import KING, Suit
from nertz_models.detector import Find
from nertz_models.pose import CARD_ASPECT, Pose, Vector
from nertz_models.reader import Read

_LEAST_IN_ROW = 3
_PARALLEL = 0.8  # A cosine.
_LEAST_IS_CARD = 0.88
_VAGUE = 0.4  # Found only once, and with no name as likely as this, it is usually a pip.
# In card widths. An index is tall and narrow, so its place is surer across the card than down it.
_SAME_ACROSS = 0.05
_SAME_DOWN = 0.16
_SAME_IF_ALIKE = 0.15
_NEXT_IN_ROW = 0.65  # Two indices that are further apart may be on one card.
_TIGHT = 0.42  # A row has a step this short. Cards side by side have none, even if a pip passes for an index.
_RAGGED = 0.1
_ALIKE = 0.3  # The chance that two reads have one rank.


def steps_between(indices: Sequence[Find]) -> tuple[Vector, Vector]:
    """For each pair, how many card widths apart they are across and down. Infinite unless they point the same way."""
    anchors = np.array([index.anchor for index in indices])
    sides = np.array([(index.pose.across, index.pose.down / CARD_ASPECT) for index in indices])
    headings = sides[:, 1] / np.linalg.norm(sides[:, 1], axis=1, keepdims=True)
    steps = abs((anchors - anchors[:, None]) @ np.linalg.inv(sides))
    steps[headings @ headings.T < _PARALLEL] = np.inf
    across, down = (steps + steps.transpose(1, 0, 2)).transpose(2, 0, 1) / 2
    return across, down


def are_in_line(across: Vector, down: Vector) -> Vector:
    """Whether each step is one along a row."""
    in_line: Vector = (across < _NEXT_IN_ROW) & (down < across / 2 + _RAGGED)
    return in_line


def index_rows(indices: Sequence[Find], alike: Vector | bool) -> list[list[list[int]]]:
    """Each row, as its indices, each as the places of all its finds. The best find must come first, and stays first.

    `alike` says for each pair whether they read as one card.
    """
    if len(indices) < _LEAST_IN_ROW:
        return []
    across, down = steps_between(indices)
    same = (across < np.where(alike, _SAME_IF_ALIKE, _SAME_ACROSS)) & (down < _SAME_DOWN)
    repeats: dict[int, list[int]] = {}
    for n, (same_as, away) in enumerate(zip(same.tolist(), across.tolist(), strict=True)):
        first = min((first for first in repeats if same_as[first]), key=away.__getitem__, default=n)
        repeats.setdefault(first, []).append(n)
    firsts, parts = np.array(list(repeats)), np.array([index.part for index in indices])
    beside = (are_in_line(across, down) & (parts == parts[:, None]))[np.ix_(firsts, firsts)]
    if beside.sum(1).max() < _LEAST_IN_ROW:  # As in nearly every picture, and quicker to tell.
        return []
    count, numbers = connected_components(beside, directed=False)
    rows = [row for number in range(count) if len(row := firsts[numbers == number].tolist()) >= _LEAST_IN_ROW]
    tight = (row for row in rows if any(across[pair] < _TIGHT for pair in combinations(row, 2)))
    return [[repeats[first] for first in row] for row in tight]


def fanned_reads(reads: Sequence[Read]) -> dict[Read, list[Read]]:
    """For each index in a row, one read that sums it up, and the `reads` that it stands for."""
    indices = [read for read in reads if read.find.part.is_index and read.is_card > _LEAST_IS_CARD]
    # A suit is small, so two finds of one index often differ in that.
    ranks = np.exp([read.log_chances for read in indices]).reshape(-1, len(Suit), KING).sum(1)
    rows = index_rows([read.find for read in indices], ranks @ ranks.T > _ALIKE)
    repeated = ([indices[n] for n in repeats] for row in rows for repeats in row)
    return {
        _summed_up(repeats): repeats
        for repeats in repeated
        if len(repeats) > 1 or math.exp(repeats[0].log_chances.max()) > _VAGUE
    }


def are_neighbours(reads: Sequence[Read], fanned: Collection[Read]) -> bool:
    """Whether two of the reads are side by side in a row, and so cannot be of one card."""
    pairs = combinations((read.find for read in reads if read in fanned), 2)
    return any(math.dist(one.anchor, other.anchor) < _NEXT_IN_ROW * one.pose.width for one, other in pairs)


def is_seen_through(face: Pose, fanned: Collection[Read]) -> bool:
    """Whether a row runs over the face. Where edges are faint, the strips of several cards pass for one card."""
    places = (np.subtract(face.locate(read.find.anchor), 0.5) for read in fanned)
    return sum(bool(abs(x) < 0.28 and abs(y) < 0.5) for x, y in places) >= 2


def _summed_up(repeats: list[Read]) -> Read:
    """A crop that is a little off reads vaguely, or as the next card, so the sharper reads count for more."""
    chances = np.exp([read.log_chances for read in repeats], dtype=float)
    return replace(repeats[0], log_chances=np.log(np.average(chances, axis=0, weights=chances.max(1) ** 2)))
