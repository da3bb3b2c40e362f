"""Players, and how their hands and bodies move."""

import cmath
import math
from collections.abc import Callable, Sequence

import numpy as np

from nertz_datasets.film.staging.moment import UpperBody
from nertz_datasets.film.staging.motion import TablePose, Trajectory, scatter

_SHOULDER_MM = 175.0
_EASY_REACH_MM = 680.0
"""A hand that goes further than this from its shoulder draws the body after it."""
_GRIP_MM = 10.0
_LINGER_SECONDS = 0.07
_SWAY_MM = 2.0
_BACK_OFF_MM = 85.0
_BACK_OFF_SECONDS = 0.3
_LONGEST_HOVER_SECONDS = 6.0
_RESTLESSNESS = 0.2
"""How far a hunched player rocks, as a share of how far they lean."""
_ROCKING_RATE = 0.6
_NECK_MM = 50.0
_HEAD_LEAD = 1.22
"""A head goes this many times as far as the shoulders when its owner leans."""


def _travel_seconds(distance_mm: float) -> float:
    return 0.14 + 0.02 * math.sqrt(distance_mm)


class PlayerHand:
    """One of a player's hands, and the path of its fingertips."""

    def __init__(self, chair: TablePose, is_left: bool, rest: complex, rng: np.random.Generator) -> None:
        self.is_left = is_left
        self.shoulder = chair.point(-_SHOULDER_MM if is_left else _SHOULDER_MM)
        self.rest = rest
        self.hover_point: Callable[[], complex | None] = lambda: None
        """Chooses where to spend the next moment of a wait. None is at rest."""
        self._rng = rng
        self._trajectory = Trajectory(rest)
        self._sway_rates = rng.uniform(0.7, 2.0, 2).tolist()

    @property
    def free_at(self) -> float:
        return self._trajectory.free_at

    def grip(self, card: complex) -> complex:
        """Where the fingertips go to hold a card that is at that point."""
        return self._drawn_back(card, _GRIP_MM)

    def reach(self, to: complex, by: float) -> None:
        """Arrive at a point just in time, from wherever the hand was left. With time to spare, it draws back first."""
        here = self._trajectory.last
        start = min(self.free_at + _LINGER_SECONDS, (self.free_at + by) / 2)
        way_home, way_out = (_travel_seconds(abs(self.rest - point)) for point in (here, to))
        if by - start > way_out + _BACK_OFF_SECONDS and (over := self.hover_point()) is not None:
            start = self._hover(over, start, by - way_out)
        elif by - start > way_home + way_out:
            self.withdraw()
            start = by - way_out
        elif abs(to - here) < _BACK_OFF_MM and by - start > _BACK_OFF_SECONDS:
            self.go(start, start + _BACK_OFF_SECONDS / 2, self._drawn_back(here, _BACK_OFF_MM))
            start = by - _BACK_OFF_SECONDS / 2
        self.go(start, by, to)

    def go(self, start: float, end: float, to: complex) -> None:
        self._trajectory.add(start, end, to)

    def withdraw(self) -> None:
        start = self.free_at + _LINGER_SECONDS
        seconds = _travel_seconds(abs(self.rest - self._trajectory.last))
        self.go(start, start + seconds, self.rest + scatter(self._rng, 7).at)

    def pose(self, t: float) -> TablePose:
        before, after, share = self._trajectory.at(t)
        sway = complex(math.sin(t * self._sway_rates[0]), math.sin(t * self._sway_rates[1])) * _SWAY_MM
        fingertips = before + (after - before) * share + sway
        return TablePose(fingertips, cmath.phase(self.shoulder - fingertips) - math.pi / 2)

    def _hover(self, over: complex, start: float, until: float) -> float:
        """Wander from point to point, never quite still. Returns when that ends."""
        if start < until - _LONGEST_HOVER_SECONDS - 1:
            self.withdraw()
            start = until - _LONGEST_HOVER_SECONDS
        while (arrival := start + _travel_seconds(abs(over - self._trajectory.last))) < until:
            self.go(start, arrival, over)
            start = min(arrival + self._rng.uniform(0.5, 1.6), until)
            self.go(arrival, start, over + scatter(self._rng, 8).at)
            over = self.hover_point() or self.rest
        return start

    def _drawn_back(self, point: complex, mm: float) -> complex:
        return point + cmath.rect(mm, cmath.phase(self.shoulder - point))


class Player:
    """One person at a seat. `chair` is between the shoulders, with y running backwards."""

    def __init__(
        self, seat: int, chair: TablePose, rests: tuple[complex, complex], hunch_mm: float, rng: np.random.Generator
    ) -> None:
        self.seat, self.chair = seat, chair
        self._hunch = cmath.rect(hunch_mm, chair.angle - math.pi / 2)
        self.hands = PlayerHand(chair, True, rests[0], rng), PlayerHand(chair, False, rests[1], rng)
        self._peering = Trajectory(0j)

    def peer(self, start: float, rng: np.random.Generator) -> None:
        """Lean in for a closer look at the lake."""
        direction, seconds = cmath.phase(-self.chair.at) + rng.normal(0, 0.2), rng.uniform(0.4, 2.5)
        self._peering.add(start, start + 0.7, cmath.rect(rng.uniform(240, 500), direction))
        self._peering.add(start + 0.7 + seconds, start + 1.5 + seconds, 0j)

    def lean(self, t: float, fingertips: Sequence[TablePose]) -> complex:
        """How far the body has moved from the chair."""
        before, after, share = self._peering.at(t)
        # The chair's place is the phase, so that no two people rock together.
        phase = t * _ROCKING_RATE + self.chair.at.real
        rocking = complex(math.sin(phase), math.sin(0.7 * phase)) * _RESTLESSNESS
        lean = before + (after - before) * share + self._hunch * (1 + rocking)
        for hand, pose in zip(self.hands, fingertips, strict=True):
            distance, direction = cmath.polar(pose.at - hand.shoulder - lean)
            lean += cmath.rect(max(0.0, distance - _EASY_REACH_MM), direction)
        return lean

    def body(self, number: int, lean: complex) -> UpperBody:
        head = self.chair.point(-_NECK_MM * 1j) + lean * _HEAD_LEAD
        return UpperBody(self.seat, number, TablePose(self.chair.at + lean, self.chair.angle), head, self.chair.at)
