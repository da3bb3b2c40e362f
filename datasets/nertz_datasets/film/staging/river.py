"""How a seat's columns lie: fanned unevenly, wandering, and squeezed when they outgrow their room."""

from collections.abc import Sequence

import numpy as np

from nertz_datasets.film.staging.layout import FAN_ROOM, SLIDE_ROOM, Mat
from nertz_datasets.film.staging.motion import TablePose, scatter
from nertz_datasets.film.staging.setting import Habits

_LEAST_STEP_MM = 11.0
_SLIDE_STEP_MM = 22.0
"""Enough to leave the index of a card that was slid behind a column showing."""
_SQUEEZED = 0.9
_EVENING = 0.7
"""How far a squeeze evens out the gaps between a column's cards."""
_PULL_TO_LINE = 0.25


class StagedRiver:
    """Lays out one seat's columns. Poses are on the table, and run from a column's most covered card to its top."""

    def __init__(self, mat: Mat, habits: Habits, rng: np.random.Generator) -> None:
        self._mess, self._rng = habits.mess, rng
        self._step = rng.uniform(21, 31)
        # In a column's own frame it always fans towards +y.
        self._frames = [mat.frame.place(TablePose(head, np.pi * habits.fans_to_lake)) for head in mat.columns]

    def with_cards(self, column: int, poses: Sequence[TablePose], count: int, *, behind: bool) -> list[TablePose]:
        """The whole column once `count` cards have joined it."""
        frame = self._frames[column]
        local = [frame.local(pose) for pose in poses]
        for _ in range(count):
            if not local:
                local.append(self._first())
            elif behind:
                local.insert(0, self._beside(local[0], -_SLIDE_STEP_MM * self._rng.uniform(1, 1.25)))
            else:
                unevenness = self._rng.uniform(1 - 0.3 * self._mess, 1 + 0.5 * self._mess)
                local.append(self._beside(local[-1], self._step * unevenness))
        return [frame.place(pose) for pose in _fitted(local)]

    def nudge(self, column: int, top: TablePose) -> complex:
        """How far a column moves when it is touched: a little, and mostly back towards its line."""
        frame = self._frames[column]
        return frame.point(scatter(self._rng, 3).at - frame.local(top).at.real / 2) - frame.at

    def _first(self) -> TablePose:
        error = scatter(self._rng, 1 + 4 * self._mess, 0.015 + 0.07 * self._mess)
        return TablePose(complex(error.at.real * 0.7, error.at.imag * 1.5), error.angle)

    def _beside(self, neighbour: TablePose, step: float) -> TablePose:
        error = scatter(self._rng, 0.6 + 4 * self._mess, 0.012 + 0.06 * self._mess)
        across = neighbour.at.real * (1 - _PULL_TO_LINE) + error.at.real
        return TablePose(complex(across, neighbour.at.imag + step), neighbour.angle / 2 + error.angle)


def _fitted(column: list[TablePose]) -> list[TablePose]:
    first, last = column[0].at.imag, column[-1].at.imag
    if first >= -SLIDE_ROOM - _SLIDE_STEP_MM / 3 and last <= FAN_ROOM:
        return column
    new_first = max(first, -SLIDE_ROOM)
    length = max(min(last - first, (FAN_ROOM - new_first) * _SQUEEZED), _LEAST_STEP_MM * (len(column) - 1))
    as_they_lay = np.interp([pose.at.imag for pose in column], (first, last), (0, length))
    depths = new_first + _EVENING * np.linspace(0, length, len(column)) + (1 - _EVENING) * as_they_lay
    return [TablePose(complex(pose.at.real, depth), pose.angle) for pose, depth in zip(column, depths, strict=True)]
