"""Each seat's counts: what people and the sight of its Nertz pile say of them, and how they are stated."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from nertz_engine import Count
from nertz_models.pose import Vector
from nertz_vision.inference.call.choice import FoundCall
from nertz_vision.inference.counts.answers import Answer
from nertz_vision.inference.counts.beliefs import VALUES
from nertz_vision.inference.counts.owners import LAKE, NERTZ
from nertz_vision.inference.counts.posterior import answered, bounds, peaked
from nertz_vision.inference.seat.tracker import Holdings

_MISDEALT = (0.02, 0.002)  # Likelihoods of a pile dealt one card off, and further off.
_MOST_UNSEEN = 3  # A pile that went bare with more cards than this uncounted was picked up, not played out.
_LANDING_SECONDS = 2.0


class SeatCounts:
    """One seat's lake count and Nertz count. `gone` is how many cards were seen to leave a Nertz pile of `size`."""

    def __init__(
        self, seat: int, holdings: Holdings, size: int, gone: int, call: FoundCall | None, answer: Answer
    ) -> None:
        self._seat, self._size, self._answer = seat, size, answer
        tops, call_t = holdings.nertz.tops, call.t if call else np.inf
        taken = tops[-1].last if tops else 0
        self.was_emptied = holdings.nertz.emptied < np.inf and taken < call_t
        nearly_all = gone >= size - _MOST_UNSEEN
        self._is_down_to_one = self.was_emptied and nearly_all
        is_caller = call is not None and call.seat == seat and call.is_out
        self.is_out = is_caller or (self._is_down_to_one and taken < call_t - _LANDING_SECONDS)
        self.was_picked_up = self.was_emptied and not nearly_all and not is_caller
        self._still_shows = bool(tops) and taken > call_t

    def evidence(self) -> dict[int, Vector]:
        """For each count of which something is known directly, the likelihood of each value."""
        answer = self._answer
        size = self._size
        lake = 2 * self._seat + LAKE
        nertz = 2 * self._seat + NERTZ
        evidence = {} if answer.lake is None else {lake: answered(answer.lake)}
        if answer.nertz_left is not None:
            evidence[nertz] = answered(max(size - answer.nertz_left, 0))
        elif self.is_out:
            evidence[nertz] = peaked(size, _MISDEALT)
        elif self._is_down_to_one:
            evidence[nertz] = np.maximum(peaked(size, _MISDEALT), peaked(size - 1, _MISDEALT))
        elif self._still_shows:
            evidence[nertz] = np.where(size > VALUES, 1, _MISDEALT[1])
        return evidence

    @property
    def unanswered(self) -> list[int]:
        """The counts that no one has given, and that are not plain to see."""
        lake = self._answer.lake is None
        nertz = self._answer.nertz_left is None and not self.is_out
        return [2 * self._seat + LAKE] * lake + [2 * self._seat + NERTZ] * nertz

    def count(self, values: Sequence[Vector], is_incomplete: bool) -> Count:
        """If the hand `is_incomplete`, some of its plays were never in view, so only an upper limit is known."""
        answer = self._answer
        lake = values[2 * self._seat + LAKE]
        gone = values[2 * self._seat + NERTZ]
        fewest, most = bounds(gone)
        left = max(self._size - int(gone.argmax()), 0)
        left_range = (max(self._size - most, 0), max(self._size - fewest, 0))
        if answer.nertz_left is not None or self.is_out:
            left = answer.nertz_left or 0
            left_range = left, left
        elif is_incomplete or self.was_picked_up:
            left_range = min(int(self._still_shows), left), left_range[1]
        if answer.lake is not None:
            return Count(self._seat, answer.lake, left, nertz_range=left_range)
        return Count(self._seat, int(lake.argmax()), left, lake_range=bounds(lake), nertz_range=left_range)
