"""What the arms over the table say: when a pile was touched, and from which seat a card was brought."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from nertz_models.pose import Vector
from nertz_vision.inference.costs import Features, clamp
from nertz_vision.inference.layout.seats import SeatArea
from nertz_vision.sightings import CELLS, Cover, cell_of
from nertz_vision.tracking import Span
from nertz_vision.tracking.grids import around, corrected

# In card widths.
_SHOULDERS = np.array([(out, side) for out in (5.0, 8.0) for side in np.arange(-4.2, 4.3, 0.6)])
"""Where a shoulder may be: outwards from the middle of a seat's row, and along it. Partners sit wide apart."""
_ALONG_ARM = np.linspace(0.4, 6, 15)
_FOREARM = slice(1, 7)

_REACH_SECONDS = 0.8  # From a seat to the lake, or back.
_MOST_COVERS = 20  # A long span is sampled down to this many.
_SLIGHTLY = 0.15


class Arms:
    """A hand's history of covered cells, which are mostly arms."""

    def __init__(self) -> None:
        self._times: list[float] = []
        self._covers: list[Vector] = []
        self._correction: Vector | None = None

    def add(self, cover: Cover) -> None:
        if self._correction is not None:
            self._covers = [corrected(cells, self._correction, cover.cells.shape) for cells in self._covers]
            self._correction = None
        self._times.append(cover.t)
        self._covers.append(cover.cells)

    def correct(self, correction: Vector) -> None:
        self._correction = correction

    def brought(self, seats: Sequence[SeatArea], at: Vector, when: Span) -> list[Features]:
        """For each seat, how far its evidence of having reached for a point falls short of the best seat's.

        An arm lies along a line from the point to a shoulder. One that brought a card also came and went.
        """
        # An empty span means that no arm was noticed over the pile, so look further back.
        since = when.earliest - (0.1 if when.earliest < when.latest else _REACH_SECONDS)
        first = bisect_left(self._times, since)
        last = bisect_right(self._times, when.latest + 0.1)
        if not (times := self._times[first : last : (last - first) // _MOST_COVERS + 1]):
            return [{} for _ in seats]
        x, y, inside = _lines(seats, at, self._covers[0].shape)
        during, before, after = (
            np.array([self._cover_at(t + shift) for t in times])[:, y, x] & inside
            for shift in (0, -_REACH_SECONDS, _REACH_SECONDS)
        )
        forearm = during[..., _FOREARM].mean(-1)
        whole = during.sum(-1) / np.maximum(inside.sum(-1), 4)
        moving = sum((during & ~other)[..., _FOREARM].mean(-1) for other in (before, after))
        scores = {
            "an arm": (forearm * whole).max((0, 2)),
            "an arm all the while": (forearm * whole).max(2).mean(0),
            "a forearm": forearm.max((0, 2)),
            "a moving arm": (forearm * moving).mean(2).max(0),
        }
        features: list[dict[str, float]] = [{} for _ in seats]
        for name, by_seat in scores.items():
            for own, less in zip(features, (by_seat.max() - by_seat).tolist(), strict=True):
                own |= {f"less of {name}": less, f"any less of {name}": clamp(less, _SLIGHTLY)}
        return list(features)

    def touched(self, at: Vector, when: Span) -> float:
        """From 0 to 1: how much of the middle of a card at that point was hidden, at the best moment."""
        covers = self._covers[bisect_left(self._times, when.earliest) : bisect_right(self._times, when.latest)]
        some = covers[:: len(covers) // _MOST_COVERS + 1]
        return float(around(np.array(some), cell_of(at)).sum((1, 2)).max() / 9) if some else 1.0

    def _cover_at(self, t: float) -> Vector:
        return self._covers[min(bisect_left(self._times, t), len(self._times) - 1)]


def _lines(seats: Sequence[SeatArea], at: Vector, shape: tuple[int, ...]) -> tuple[Vector, Vector, Vector]:
    """The column and row of cells from a point towards each shoulder, and whether each is on the grid.

    Each is shaped (seats, shoulders, cells).
    """
    ways = np.array([seat.at + _SHOULDERS @ (seat.outward, seat.along) for seat in seats]) - at
    ways /= np.linalg.norm(ways, axis=-1, keepdims=True)
    x, y = np.moveaxis(((at + ways[:, :, None] * _ALONG_ARM[:, None]) * CELLS).astype(int), -1, 0)
    rows, columns = shape
    return x.clip(0, columns - 1), y.clip(0, rows - 1), (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
