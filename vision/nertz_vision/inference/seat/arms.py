"""Follow each reach for a pile back along its arm to a seat, and back in time to the pile that its hand came from."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from nertz_models.pose import Vector
from nertz_vision.inference.costs import COSTS, Features
from nertz_vision.inference.layout.seats import SeatArea
from nertz_vision.sightings import CELLS, Cells, Cover, cell_of
from nertz_vision.tracking import Span
from nertz_vision.tracking.grids import around, corrected

_COSTS = COSTS["reach"]

# In card widths.
_SHOULDERS = np.array([(8.0, side) for side in np.arange(-8, 8.1, 0.8)])
"""Where a shoulder may be: outwards from the middle of a seat's row, and along it. Partners sit wide apart."""
_USUAL_SHOULDERS = np.exp(-((_SHOULDERS[:, 1] / 5) ** 2) / 2)
_USUAL_SHOULDERS /= _USUAL_SHOULDERS.sum()
_ALONG_ARM = np.array([-2.4, -1.8, 0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.75, 5.5, 6.25, 7])
_BEYOND, _HAND, _FOREARM, _UPPER_ARM, _LOWER_ARM = slice(2), slice(2, 5), slice(5, 10), slice(10, 15), slice(2, 10)
_BESIDE_ARM = 1.3

_REACH_SECONDS = 0.8  # From a seat to the lake, or back.
_CARRY_SECONDS = np.array([0.45, 0.65, 0.9, 1.2])
_ALONG_CARRY = np.linspace(0.2, 1, 5)
_MOST_MOMENTS = 20  # A long span is sampled down to this many covers.
_PRIOR_REACHES = 2  # The usual shoulders count for as much as this many of a seat's own reaches.

ReachOdds = Vector
"""The odds of a reach having come from each shoulder at any of its moments, shaped (seats, shoulders)."""


class Arms:
    """A hand's history of covered cells, which are mostly arms. At a byte a cell, it would grow by 6 MB a minute."""

    def __init__(self) -> None:
        self._times: list[float] = []
        self._covers: list[Vector] = []
        self._columns = 0
        self._correction: Vector | None = None

    def add(self, cover: Cover) -> None:
        if self._correction is not None:
            moved = (corrected(self._cells(bits), self._correction, cover.cells.shape) for bits in self._covers)
            self._covers = [np.packbits(cells, 1) for cells in moved]
            self._correction = None
        self._times.append(cover.t)
        self._covers.append(np.packbits(cover.cells, 1))
        self._columns = cover.cells.shape[1]

    def correct(self, correction: Vector) -> None:
        self._correction = correction

    def reach(self, seats: Sequence[SeatArea], at: Vector, when: Span) -> Reach:
        # An empty span means that no arm was noticed over the pile, so look further back.
        since = when.earliest if when.earliest < when.latest else when.latest - _REACH_SECONDS
        during = Span(since, when.latest)
        moments = np.array(self._times[self._between(during)] or [when.latest])
        if len(moments) > _MOST_MOMENTS and (is_hidden := self.hiding(at, during) > 0.5).any():
            moments = moments[is_hidden]
        moments = moments[:: len(moments) // _MOST_MOMENTS + 1]
        near = self._between(Span(since - 2 * _REACH_SECONDS, when.latest))
        near = slice(min(near.start, len(self._times) - 1), near.stop + 1)
        covers = _Covers(np.array(self._times[near]), np.array(self._covers[near]), self._columns)
        return Reach(covers, seats, at, moments)

    def hiding(self, at: Vector, when: Span) -> Vector:
        """At each moment of a span, from 0 to 1: how much of the middle of a card at that point was hidden."""
        covers, cell = self._covers[self._between(when)], cell_of(at)
        return np.array([around(self._cells(bits), cell).sum() / 9 for bits in covers] or [1.0])

    def _cells(self, bits: Vector) -> Cells:
        return np.unpackbits(bits, 1, self._columns).view(bool)

    def _between(self, span: Span) -> slice:
        return slice(bisect_left(self._times, span.earliest), bisect_right(self._times, span.latest))


class _Covers(NamedTuple):
    """Some covers in a row. `bits` is shaped (times, rows, bytes)."""

    times: Vector
    bits: Vector
    columns: int

    def at(self, times: Vector, points: Vector) -> Vector:
        """Whether each point was covered at its time. The two are broadcast together."""
        _, rows, width = self.bits.shape
        x, y = np.moveaxis((points * CELLS).astype(int), -1, 0)
        x, y = x.clip(0, self.columns - 1), y.clip(0, rows - 1)
        frames = np.searchsorted(self.times, times - 0.01).clip(max=len(self.times) - 1)
        covered: Vector = self.bits.take(frames * rows * width + (y * width + x // 8)) & (128 >> x % 8) > 0
        return covered


class Reach:
    """The reach that brought a card to a point. It ended at one of the `moments`, and came from some seat's shoulder.

    Each of the `features`, and the `odds`, are shaped (moments, seats, shoulders).
    """

    def __init__(self, covers: _Covers, seats: Sequence[SeatArea], at: Vector, moments: Vector) -> None:
        self._covers, self._at, self.moments = covers, at, moments
        ways = np.array([seat.at + _SHOULDERS @ (seat.outward, seat.along) for seat in seats]) - at
        ways /= np.linalg.norm(ways, axis=-1, keepdims=True)
        arm = at + ways[:, :, None] * _ALONG_ARM[:, None]
        beside = _BESIDE_ARM * ways[:, :, None, ::-1] * (-1, 1)
        t = moments[:, None, None, None]
        now, just_before, before = (covers.at(t - earlier, arm) for earlier in (0, 0.2, 0.4))
        left, right = (covers.at(t, arm[:, :, _FOREARM] + side).mean(-1) for side in (beside, -beside))
        self.features = {
            "a hand": now[..., _HAND].mean(-1),
            "a forearm": now[..., _FOREARM].mean(-1),
            "an upper arm": now[..., _UPPER_ARM].mean(-1),
            "it goes on beyond the pile": now[..., _BEYOND].mean(-1),
            "it is wider than an arm": (left + right) / 2,
            "it was on its way": just_before[..., _FOREARM].mean(-1),
            "it had just come": (now & ~before)[..., _LOWER_ARM].mean(-1),
        }
        costs = sum((_COSTS[name] * amounts for name, amounts in self.features.items()), np.zeros(1))
        self.odds: Vector = np.exp(costs.min() - costs)

    def moment_chances(self, seat: int) -> Vector:
        """The chance of each of the `moments`, if the reach was that seat's."""
        odds: Vector = self.odds[:, seat] @ _USUAL_SHOULDERS
        return odds / float(odds.sum())

    def carried_from(self, source: Vector, chances: Vector) -> Features:
        """How well a hand can be followed here from a point, given the chance of each moment."""
        way = self._at + (source - self._at) * _ALONG_CARRY[:, None]
        times = self.moments[:, None, None] - _CARRY_SECONDS[:, None] * _ALONG_CARRY - 0.05
        covered, already = (self._covers.at(times - earlier, way) for earlier in (0, 0.3))
        return {
            "its way was clear": 1 - float(covered.mean(-1).max(-1) @ chances),
            "a hand moved along its way": float((covered & ~already).mean(-1).max(-1) @ chances),
        }


class Shoulders:
    """Where each seat's arms come from, as learned from reaches that are known to be its own."""

    def __init__(self, seats: int, known: Iterable[tuple[int, ReachOdds]]) -> None:
        own: list[list[Vector]] = [[] for _ in range(seats)]
        for seat, odds in known:
            own[seat].append(odds[seat])
        self.chances = np.array([_learned(np.reshape(some, (-1, len(_SHOULDERS)))) for some in own])

    def seat_costs(self, odds: ReachOdds) -> Vector:
        """For each seat, the cost of the reach being its own."""
        by_seat = (odds * self.chances ** _COSTS["an unusual shoulder"]).sum(1)
        return np.asarray(-np.log(by_seat / by_seat.sum()))


def _learned(reaches: Vector) -> Vector:
    """The mixture of shoulders that best explains some reaches, by expectation maximisation."""
    chances: Vector = _USUAL_SHOULDERS
    for _ in range(3):
        shares = reaches * chances
        shares /= shares.sum(1, keepdims=True)
        chances = (shares.sum(0) + _PRIOR_REACHES * _USUAL_SHOULDERS) / (len(reaches) + _PRIOR_REACHES)
    return chances
