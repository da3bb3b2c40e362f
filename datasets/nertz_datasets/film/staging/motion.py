"""Where things are on the table, and how they get from one place to the next.

A point is a complex number x + iy in millimetres from the table's middle, with y running down the picture. So
`abs(a - b)` is a distance, and a positive angle turns clockwise.
"""

from __future__ import annotations

import cmath
import math
from bisect import bisect_right
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

import numpy as np

T = TypeVar("T")


class TablePose(NamedTuple):
    """A point and a turn in radians. It is also a frame in which other poses can be given."""

    at: complex
    angle: float = 0.0

    def point(self, local: complex) -> complex:
        return self.at + local * cmath.rect(1, self.angle)

    def place(self, local: TablePose) -> TablePose:
        return TablePose(self.point(local.at), self.angle + local.angle)

    def local(self, other: TablePose) -> TablePose:
        """The inverse of `place`."""
        return TablePose((other.at - self.at) * cmath.rect(1, -self.angle), other.angle - self.angle)

    def towards(self, other: TablePose, share: float) -> TablePose:
        turn = math.remainder(other.angle - self.angle, math.tau)
        return TablePose(self.at + (other.at - self.at) * share, self.angle + turn * share)


class PathSegment(NamedTuple, Generic[T]):
    start: float
    end: float
    to: T


class Trajectory(Generic[T]):
    """The path of one thing through time, as segments that never overlap."""

    def __init__(self, first: T) -> None:
        self.segments = [PathSegment(-math.inf, -math.inf, first)]

    @property
    def last(self) -> T:
        return self.segments[-1].to

    @property
    def free_at(self) -> float:
        return self.segments[-1].end

    def add(self, start: float, end: float, to: T) -> None:
        """Add a segment. If the last has not ended by `start`, this one waits for it and is then quicker."""
        start = max(start, self.free_at)
        self.segments.append(PathSegment(start, max(start, end), to))

    def at(self, t: float) -> tuple[T, T, float]:
        """Where it comes from, where it is going, and the share of the way that it has gone."""
        number = bisect_right(self.segments, t, key=attrgetter("start")) - 1
        start, end, to = self.segments[number]
        if t >= end:
            return to, to, 1.0
        return self.segments[number - 1].to, to, _eased((t - start) / (end - start))


def scatter(rng: np.random.Generator, mm: float, radians: float = 0.0) -> TablePose:
    """A small error, of those standard deviations but never more than two of them."""
    x, y, turn = rng.standard_normal(3).clip(-2, 2).tolist()
    return TablePose(complex(x, y) * mm, turn * radians)


def happens(rng: np.random.Generator, chance: float) -> bool:
    """Draws no number for a chance of 0, so that a seed's game does not depend on traits that are off."""
    return chance > 0 and rng.random() < chance


def now_and_then(start: float, end: float, seconds_apart: float, rng: np.random.Generator) -> list[float]:
    return sorted(rng.uniform(start, end, rng.poisson((end - start) / seconds_apart)).tolist())


def _eased(share: float) -> float:
    return share * share * (3 - 2 * share)
