"""Where lake piles are started, and how cards land on them."""

import math

import numpy as np

from nertz_datasets.film.staging.layout import Mat, TablePlan
from nertz_datasets.film.staging.motion import TablePose, scatter
from nertz_datasets.paint import Points

_PILE_RADIUS_MM = 52.0
_TOUCHING_RADIUS_MM = 34.0
_MARGIN_MM = 60.0
"""Piles may be started this far outside the lake, where no seat's mat is."""
_AWAY_FROM_RIM = 0.8
_TRIES = 250


class LakePiles:
    """One hand's lake. Piles are known by their numbers."""

    def __init__(self, layout: TablePlan, rng: np.random.Generator, *, piles_touch: bool) -> None:
        self._layout, self._rng = layout, rng
        self._radius = _TOUCHING_RADIUS_MM if piles_touch else _PILE_RADIUS_MM
        self._piles: dict[int, TablePose] = {}
        self._heaps: list[complex] = []

    def landing(self, pile: int, mat: TablePose, mess: float) -> TablePose:
        """Where a card from the seat at `mat` comes to rest. It starts the pile if there is none."""
        rng = self._rng
        if pile not in self._piles:
            self._piles[pile] = TablePose(self._free_point(mat.at, mess), mat.angle + rng.normal(0, 0.15 + 1.2 * mess))
        middle, heading = self._piles[pile]
        error = scatter(rng, 1.5 + 9 * mess, 0.05 + 0.35 * mess)
        angle = rng.uniform(0, math.pi) if rng.random() < 0.5 * mess else heading + error.angle
        # A card looks much the same either way up, so no one spins it further than a quarter turn.
        return TablePose(middle + error.at, mat.angle + math.remainder(angle - mat.angle, math.pi))

    def nudge(self, pile: int) -> complex:
        """Move a pile a little, but not into its neighbours. Returns by how much."""
        middle, heading = self._piles.pop(pile)
        points = middle + np.array([*(scatter(self._rng, 9).at for _ in range(3)), 0])
        point = complex(points[self._clearance(points).clip(max=0).argmax()])
        self._piles[pile] = TablePose(point, heading)
        return point - middle

    def clear(self, pile: int) -> None:
        del self._piles[pile]

    def set_aside(self, mat: Mat) -> TablePose:
        """A place near the front of that mat, clear of every pile, for a heap of sorted cards."""
        points = self._any_points(self._layout.table * _AWAY_FROM_RIM)
        preferred = mat.frame.point(mat.far_left.imag * 1j)
        shortfall = (2 * (_PILE_RADIUS_MM - self._radius) - self._clearance(points)).clip(0)
        self._heaps.append(complex(points[(100 * shortfall + abs(points - preferred)).argmin()]))
        return TablePose(self._heaps[-1], mat.frame.angle)

    def _free_point(self, seat: complex, mess: float) -> complex:
        """A point handy for that seat and clear of the other piles. In a full lake, the point with the most room."""
        lake, table = self._layout.lake, self._layout.table
        corner = complex(min(lake.real + _MARGIN_MM, table.real), min(lake.imag + _MARGIN_MM, table.imag))
        points = self._any_points(corner)
        shortfall = (self._rng.uniform(0, 12) + 16 * (1 - mess) - self._clearance(points)).clip(0)
        preferred = seat * self._rng.uniform(0.1, 0.55) + scatter(self._rng, 60).at
        return complex(points[(100 * shortfall + abs(points - preferred)).argmin()])

    def _any_points(self, corner: complex) -> Points:
        """Random points in the box that has that corner or, at a round table, in the oval that fits it."""
        x, y = self._rng.uniform(-1, 1, (2, _TRIES))
        points: Points = x * corner.real + 1j * y * corner.imag
        return points[np.hypot(x, y) < 1] if self._layout.is_round else points

    def _clearance(self, points: Points) -> Points:
        clearance = self._layout.distance_to_mats(points) - _PILE_RADIUS_MM
        for middle in (*(pile.at for pile in self._piles.values()), *self._heaps):
            clearance = np.minimum(clearance, abs(points - middle) - 2 * self._radius)
        return clearance
