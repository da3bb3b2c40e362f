"""How cards lie in relation to each other."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from nertz_models.pose import CARD_ASPECT, Pose, Vector

# In card widths, between the middles of neighbours in a row.
_NEAREST = 0.85
_FURTHEST = 2.1
_OUT_OF_LINE = 0.95
_ALIGNED = math.cos(math.radians(28))


def offset(pose: Pose, other: Pose) -> tuple[float, float]:
    """Where another card lies, in card widths across and along this one. The camera's slant cancels out."""
    x, y = pose.locate(other.centre)
    return x - 0.5, (y - 0.5) * CARD_ASPECT


def aligned(pose: Pose, other: Pose) -> bool:
    (x, y), (other_x, other_y) = pose.down.tolist(), other.down.tolist()
    return bool(abs(x * other_x + y * other_y) > _ALIGNED * math.hypot(x, y) * math.hypot(other_x, other_y))


def rows(poses: Sequence[Pose], length: int, choices: int = 1) -> Iterator[list[int]]:
    """Every run of `length` cards that lie side by side, as places in `poses`.

    Each card in a run is one of the so many `choices` nearest to the one before.
    """
    if len(poses) < length:
        return
    beside = _beside(poses, choices)

    def runs(row: list[int], heading: Vector) -> Iterator[list[int]]:
        if len(row) < length:
            for following in beside[row[-1]][bool(poses[row[-1]].across @ heading > 0)]:
                yield from runs([*row, following], heading)
        elif row[0] < row[-1]:
            yield row

    for first, pose in enumerate(poses):
        for heading in (pose.across, -pose.across):
            yield from runs([first], heading)


def _beside(poses: Sequence[Pose], choices: int) -> list[tuple[list[int], list[int]]]:
    """For each card, its nearest neighbours on the left and on the right."""
    centres, across, down = np.array([(pose.centre, pose.across, pose.down) for pose in poses]).transpose(1, 0, 2)
    apart = (centres - centres[:, None]) @ np.linalg.inv(np.stack([across, down], 1)) * (1, CARD_ASPECT)
    unit = down / np.linalg.norm(down, axis=1, keepdims=True)
    sideways, along = abs(apart).transpose(2, 0, 1)
    fits = (abs(unit @ unit.T) > _ALIGNED) & (along < _OUT_OF_LINE) & (sideways > _NEAREST) & (sideways < _FURTHEST)
    beside = [(list[int](), list[int]()) for _ in poses]
    for one, other in np.argwhere(fits)[np.argsort(np.hypot(sideways, along)[fits], kind="stable")].tolist():
        if len(side := beside[one][bool(apart[one, other, 0] > 0)]) < choices:
            side.append(other)
    return beside
