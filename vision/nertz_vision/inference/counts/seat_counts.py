"""Each seat's counts: what people, its spreads and the sight of its Nertz pile say of them, and how they are stated."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nertz_engine import Basis, Count
from nertz_models.pose import Vector
from nertz_vision.inference.counts.laid_out import spread_likelihoods
from nertz_vision.inference.counts.solver import VALUES, CountTable, SeatChances, answered, peaked
from nertz_vision.inference.findings import Findings
from nertz_vision.inference.spreads.seat_spreads import SeatSpreads
from nertz_vision.tracking import Tracklet

_MISDEALT = (0.02, 0.002)  # Likelihoods of a pile dealt one card off, and further off.
_MOST_UNSEEN = 3  # A pile that went bare with more cards than this uncounted was picked up, not played out.
_LANDING_SECONDS = 2.0
_RULED_OUT = 1e-3
_MOST = 0.75


@dataclass(frozen=True)
class Answer:
    """One seat's own counts, and whether it was the first to call. None is "don't know"."""

    lake: int | None = None
    nertz_left: int | None = None
    called: bool = False


class SeatCounts:
    """One seat's lake count and Nertz count. `played` is how many cards were seen to leave its Nertz pile."""

    def __init__(self, seat: int, found: Findings, played: int, answer: Answer, spreads: SeatSpreads) -> None:
        pile, size = found.table[seat].nertz, found.table[seat].tracker.nertz_size
        self._seat, self.size, self._played, self.answer, self.spreads = seat, size, played, answer, spreads
        call, call_t = found.call, found.call_t
        taken = max((top.last for top in pile.tops), default=0)
        self.was_emptied = pile.emptied < math.inf and taken < call_t and not spreads.nertz
        nearly_all = played >= size - _MOST_UNSEEN
        self._is_down_to_one = self.was_emptied and nearly_all
        # A pile that is picked up to be laid out looks just like one that was played out.
        has_cards = spreads.nertz is not None and spreads.nertz.count > 1 and not answer.called
        is_caller = call is not None and call.seat == seat and call.is_out and not has_cards
        self.is_out = is_caller or (self._is_down_to_one and taken < call_t - _LANDING_SECONDS)
        self.was_picked_up = self.was_emptied and not nearly_all and not is_caller
        self._still_shows = taken > call_t

    @property
    def knows_lake(self) -> bool:
        return self.answer.lake is not None

    @property
    def knows_nertz(self) -> bool:
        """Whether someone has counted the Nertz pile, or it is plainly empty."""
        return self.answer.nertz_left is not None or self.is_out

    @property
    def _heeded(self) -> SeatSpreads:
        """A number that was typed overrules a spread."""
        nertz, lake = self.spreads
        return SeatSpreads(None if self.knows_nertz else nertz, None if self.knows_lake else lake)

    def likelihoods(self, *, with_spreads: bool) -> CountTable:
        """What is known directly, as the solver takes it."""
        spreads = self._heeded if with_spreads else SeatSpreads()
        return np.asarray(self._stated() * spread_likelihoods(spreads, self.size, self._played))

    def lake_likelihoods(self, support: Mapping[Tracklet, float]) -> Vector:
        """With no help from the plays."""
        if self.answer.lake is not None:
            return answered(self.answer.lake)[:, 0]
        return self.spreads.lake.likelihoods_given(support) if self.spreads.lake else np.ones(len(VALUES))

    def by_spreads_alone(self, solved: SeatChances, lake: Vector) -> SeatChances:
        """For a hand whose plays cannot be relied on. A count with no spread may then be anything."""
        left = self.size - VALUES
        played = (left >= 0) * (self.spreads.nertz.likelihoods[left] if self.spreads.nertz else 1 + solved.table.sum(0))
        return SeatChances(np.outer(lake if self.spreads.lake else 1 + solved.table.sum(1), played))

    def is_contradicted(self, solved: SeatChances) -> bool:
        """Whether a spread shows plainly more cards than the hand leaves room for."""
        limits = zip(self._heeded, (self.left(solved.fewest.played), solved.most.lake), strict=True)
        return any(spread and spread.likelihoods[: most + 1].max() < _RULED_OUT for spread, most in limits)

    def left(self, played: int) -> int:
        return max(self.size - played, 0)

    def chances(self, solved: SeatChances) -> SeatChances:
        """With no doubt left in a count that is known, whatever the plays add up to."""
        table = solved.table
        if self.knows_nertz:
            table = np.outer(table.sum(1), solved.likeliest.played == VALUES)
        if self.knows_lake:
            table = np.outer(self.answer.lake == VALUES, table.sum(0))
        return SeatChances(table)

    def count(self, solved: SeatChances, is_incomplete: bool) -> Count:
        """If the hand `is_incomplete`, some of its plays were never in view, so only an upper limit is known."""
        chances = self.chances(solved)
        (lake, played), fewest, most = chances.likeliest, chances.fewest, chances.most
        left, left_range = self.left(played), (self.left(most.played), self.left(fewest.played))
        if self.knows_nertz:
            left = self.answer.nertz_left or 0
            left_range = left, left
        elif (is_incomplete and not self.spreads.nertz) or self.was_picked_up:
            left_range = min(int(self._still_shows), left), left_range[1]
        lake_range = None if self.knows_lake else (fewest.lake, most.lake)
        rests_on = self._basis(lake, left)
        return Count(self._seat, lake, left, lake_range=lake_range, nertz_range=left_range, rests_on=rests_on)

    def _basis(self, lake: int, left: int) -> Basis:
        if self.knows_lake or self.answer.nertz_left is not None:
            return Basis.TYPED
        counts = zip(self.spreads, (left, lake), strict=True)
        shows_most = any(spread and spread.count >= _MOST * count for spread, count in counts)
        return Basis.LAID_OUT if shows_most else Basis.FOLLOWED

    def _stated(self) -> CountTable:
        lake, left, size = self.answer.lake, self.answer.nertz_left, self.size
        if left is not None:
            return answered(lake, max(size - left, 0))
        if self.is_out:
            return answered(lake) * peaked(size, _MISDEALT)
        if self._is_down_to_one:
            return np.asarray(answered(lake) * np.maximum(peaked(size, _MISDEALT), peaked(size - 1, _MISDEALT)))
        return answered(lake) * np.where((size - 1 if self._still_shows else size) >= VALUES, 1, _MISDEALT[1])
