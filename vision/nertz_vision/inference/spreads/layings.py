"""Gather the faces that were put down after the call into layings, and fuse all the looks at each."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from nertz_models.pose import Vector
from nertz_vision.reading.spreads import Spread, find_spreads
from nertz_vision.tracking import Span, Tracklet

# In card widths.
_TOGETHER = 1.7  # Between the middles of two cards, or of two rows, that one person laid.
_SAME_INDEX = 0.09
_UNMOVED = 0.5
_ONE_PILE = 0.8

_ALIKE = 0.1
_AT_ONCE = 0.6
_MOST_BURIED = 0.2
_RESTED_SECONDS = 0.8
_STAYED = 1 / 3  # A look misses some cards, so a laying goes on while this share of them is found again.


@dataclass(eq=False)
class Laying:
    """Cards that lay still together. Cards that are taken up or slid apart make a new laying."""

    tracklets: list[Tracklet] = field(default_factory=list)
    lying: Sequence[Tracklet] = ()
    """As of the last look that found anything new."""
    _most_at_once: int = 0
    _sorted: tuple[list[Tracklet], list[Spread]] | None = None

    def see(self, tracklets: Sequence[Tracklet], lying: Sequence[Tracklet]) -> None:
        self.lying, self._most_at_once = lying, max(self._most_at_once, len(lying))
        if new := [tracklet for tracklet in dict.fromkeys(tracklets) if tracklet not in self.tracklets]:
            self.tracklets += new
            self._sorted = None

    def beside(self, other: Laying) -> Laying:
        """The two as one."""
        both = Laying()
        both.see([*self.tracklets, *other.tracklets], [*self.lying, *other.lying])
        return both

    @property
    def cards(self) -> list[Tracklet]:
        """The best tracklet of each card."""
        return self._cards_and_rows()[0]

    @property
    def rows(self) -> list[Spread]:
        return self._cards_and_rows()[1]

    @property
    def when(self) -> Span:
        """From when most of it was down, until most of it was last in view."""
        return Span(
            median(one.first for one in self.tracklets[: len(self.lying)]), median(one.last for one in self.lying)
        )

    @property
    def has_rested(self) -> bool:
        is_let_go = 2 * sum(tracklet.let_go for tracklet in self.lying) > len(self.lying)
        return is_let_go and self.when.latest > self.when.earliest + _RESTED_SECONDS

    @property
    def is_heap(self) -> bool:
        """Whether its cards showed by turns, as when each is dealt onto the last. In a row, only the top is whole."""
        buried = sum(self.cards[number].whole for row in self.rows for number in row.cards[:-1])
        return buried > _MOST_BURIED * len(self.cards) or self._most_at_once < _AT_ONCE * len(self.cards)

    @property
    def is_on_table(self) -> bool:
        return sum(tracklet.gone == math.inf for tracklet in self.lying) >= _STAYED * len(self.lying)

    @property
    def middle(self) -> Vector:
        middle: Vector = np.mean([card.at for card in self.cards], axis=0)
        return middle

    def _cards_and_rows(self) -> tuple[list[Tracklet], list[Spread]]:
        """A whole card that lies on its own beside a row is the top of some other pile."""
        if not self._sorted:
            rows = find_spreads(cards := _distinct(self.tracklets))
            apart = {row.cards[0] for row in rows if len(row.cards) == 1 and cards[row.cards[0]].whole}
            if apart and any(len(row.cards) > 1 for row in rows):
                rows = find_spreads(cards := [card for number, card in enumerate(cards) if number not in apart])
            self._sorted = cards, rows
        return self._sorted


class LayingFinder:
    """Takes a hand's faces in the order in which they were first seen. Those that came before `since` are not laid."""

    def __init__(self, since: float) -> None:
        self.since, self._taken = since, 0
        self._layings: list[Laying] = []
        self._lying: list[Tracklet] = []
        self._before: list[Tracklet] = []

    def layings(self, faces: Sequence[Tracklet]) -> list[Laying]:
        """Those that have rested, but for heaps. `faces` must begin with all that were given before."""
        for number in range(self._taken, len(faces)):
            face = faces[number]
            if face.first <= self.since:
                if face.gone > self.since:
                    self._before.append(face)
            elif not any(_was_there(face, old) for old in self._before):
                self._lying.append(face)
            is_last_of_its_look = number + 1 == len(faces) or faces[number + 1].first > face.first
            if is_last_of_its_look and self._lying and self._lying[-1].first == face.first:
                self._see(face.first)
        self._taken = len(faces)
        return [laying for laying in self._layings if laying.has_rested and not laying.is_heap]

    def _see(self, t: float) -> None:
        self._lying = [tracklet for tracklet in self._lying if tracklet.gone > t]
        for cluster in clusters(self._lying, _TOGETHER):
            laying, *joined = [one for one in self._layings if _goes_on(one, cluster)] or [Laying()]
            self._layings = [*(one for one in self._layings if one not in (laying, *joined)), laying]
            laying.see([*(tracklet for one in joined for tracklet in one.tracklets), *cluster], cluster)


def clusters(lying: Sequence[Tracklet], reach: float) -> Iterator[list[Tracklet]]:
    """Groups in which each card's middle is within `reach` of another's."""
    at = np.reshape([tracklet.at for tracklet in lying], (-1, 2))
    count, numbers = connected_components(cdist(at, at) < reach, directed=False)
    return ([lying[n] for n in np.flatnonzero(numbers == number).tolist()] for number in range(count))


def _was_there(face: Tracklet, old: Tracklet) -> bool:
    """Whether a face is an old one found again, or peeps out from under an old one that still shows whole."""
    apart = math.dist(face.at, old.at)
    is_under = apart < _ONE_PILE and old.whole and old.last >= face.first and not face.whole
    return is_under or (apart <= _UNMOVED and face.card == old.card)


def _goes_on(laying: Laying, cluster: Sequence[Tracklet]) -> bool:
    return len(set(laying.lying).intersection(cluster)) >= _STAYED * len(laying.lying)


def _distinct(tracklets: Sequence[Tracklet]) -> list[Tracklet]:
    """One spot holds one card, however it was read, and a card that was nudged is still one."""
    cards: list[Tracklet] = []
    for tracklet in sorted(tracklets, key=lambda one: -one.chance * one.looks):
        if not any(_is_same(tracklet, card) for card in cards):
            cards.append(tracklet)
    return cards


def _is_same(one: Tracklet, other: Tracklet) -> bool:
    if one.gone <= other.first or other.gone <= one.first:
        if one.chances @ other.chances > _ALIKE and math.dist(one.at, other.at) < _UNMOVED:
            return True
        return any(math.dist(index, another) < _SAME_INDEX for index in one.indices for another in other.indices)
    return False
