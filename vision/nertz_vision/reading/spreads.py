"""Tell which face-up cards are spread in one fan, ribbon or column, and in what order, from where they lie alone.

However a spread bends, each card's index lies a short step inward of the last one's, and points nearly the same way.
Two spreads that touch do so with their outlines, not with their rows of indices, so following the rows parts them.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations
from typing import Protocol

import numpy as np
from scipy.optimize import linear_sum_assignment

from nertz_models.pose import CARD_ASPECT, Part, Pose, Vector

# From one index to the next, in card widths across and down the card. Cards further apart lie side by side.
_STEPS_ACROSS = (-0.3, 0.88)
_STEPS_DOWN = (-0.7, 1.15)
_MOST_TURN = math.radians(50)
# What counts against a step, on a scale where 1 rules it out.
_HIDDEN_INDEX = 0.3
_COVERS_AN_INDEX = 0.3
_COVERS_A_FACE = 0.05

_EVEN = 0.2  # Of the usual step.
_LEAST_EVEN_STEPS = 4


class LyingCard(Protocol):
    @property
    def pose(self) -> Pose: ...

    @property
    def whole(self) -> bool: ...

    @property
    def indices(self) -> Sequence[Vector]: ...


@dataclass(frozen=True)
class Spread:
    """`cards` are places in the input, from the most covered to the top one. Gaps show `unnamed` more.

    A fan or ribbon runs `sideways`. A column, a cascade and a lone card do not.
    """

    cards: tuple[int, ...]
    unnamed: int = 0
    sideways: bool = False


@dataclass(frozen=True, eq=False)
class _Corner:
    """A corner of a card where an index is `seen`, or must be hidden. Both sides of `pose` lead inward from it."""

    card: int
    at: Vector
    pose: Pose
    seen: bool

    def step_to(self, point: Vector) -> Vector:
        """In card widths, across and down. The camera's slant cancels out."""
        step: Vector = np.subtract(self.pose.locate(point), self.pose.locate(self.at)) * (1, CARD_ASPECT)
        return step


def find_spreads(cards: Sequence[LyingCard]) -> list[Spread]:
    """Each of the face-up `cards` is in just one spread. A lone card is a spread of one."""
    corners = [corner for number, card in enumerate(cards) for corner in _corners(number, card)]
    fits = np.zeros((len(corners), len(corners)))
    for (one, under), (other, over) in permutations(enumerate(corners), 2):
        if under.card != over.card and math.dist(under.at, over.at) < 2 * under.pose.width:
            fits[one, other] = _fit(under, over, cards[under.card])
    spreads, left = [], set(range(len(cards)))
    # A card may be in a row at each of its corners, and belongs to the best of them.
    for row in sorted(_rows(fits), key=lambda row: -fits[row[:-1], row[1:]].sum()):
        if free := {corners[n].card: corners[n] for n in row if corners[n].card in left}:
            left -= free.keys()
            steps = np.array([_step(*pair) for pair in pairwise(free.values())]).reshape(-1, 2)
            across, down = steps.sum(0).tolist()
            spreads.append(Spread(tuple(free), _missing(np.hypot(*steps.T)), across > 2 * abs(down)))
    return spreads


def _corners(number: int, card: LyingCard) -> Iterator[_Corner]:
    pose, shown = card.pose, dict[tuple[int, int], Vector]()
    for index in card.indices:
        x, y = pose.locate(index)
        shown.setdefault((1 if x < 0.5 else -1, 1 if y < 0.5 else -1), index)
    for (across, down), index in shown.items():
        yield _Corner(number, index, Pose(pose.centre, across * pose.across, down * pose.down), seen=True)
        if across != down and len(shown) == 1 and not card.whole:
            # A left index is at times taken for a right one.
            as_left = Pose.anchored(Part.INDEX, index, down * pose.across, down * pose.down)
            yield _Corner(number, index, as_left, seen=False)
    for down, end in ((1, pose), (-1, pose.turned())):
        if (1, down) not in shown and (-1, down) not in shown:
            yield _Corner(number, end.point(*Part.INDEX.anchor), end, seen=False)


def _fit(under: _Corner, over: _Corner, covered: LyingCard) -> float:
    """From 0 to 1, how much `over` looks like the very next card in a spread."""
    (x, y), (next_x, next_y) = under.pose.down.tolist(), over.pose.down.tolist()
    turn = abs(math.atan2(x * next_y - y * next_x, x * next_x + y * next_y))
    if turn > _MOST_TURN or under.pose.across @ over.pose.across < 0 or not (under.seen or over.seen):
        return 0
    if covered.whole and not over.seen:  # A card that peeps out of a heap is not on its top.
        return 0
    against = _length(*_step(under, over)) + (turn / _MOST_TURN) ** 2 / 4
    if not (under.seen and over.seen):
        against += _HIDDEN_INDEX
    if any(abs(np.subtract(over.pose.locate(index), 0.5)).max() < 0.35 for index in covered.indices):
        against += _COVERS_AN_INDEX
    if covered.whole:
        against += _COVERS_A_FACE
    return max(1 - against, 0)


def _step(under: _Corner, over: _Corner) -> Vector:
    step: Vector = (under.step_to(over.at) - over.step_to(under.at)) / 2
    return step


def _length(across: float, down: float) -> float:
    """Squared, so that two short steps beat one long one. It is 1 for a step that no spread has."""
    hides_the_index = across < 0.04 and down < 0.12
    if hides_the_index or not (_STEPS_ACROSS[0] < across < _STEPS_ACROSS[1] and _STEPS_DOWN[0] < down < _STEPS_DOWN[1]):
        return 1
    return 0.6 * across**2 + 0.35 * down**2


def _rows(fits: Vector) -> Iterator[list[int]]:
    """The rows of corners that fit best all together. Each corner is in one."""
    following = {int(one): int(other) for one, other in zip(*linear_sum_assignment(-fits), strict=True)}
    while following:
        ring = [next(iter(following))]
        while (after := following.pop(ring[-1])) != ring[0]:
            ring.append(after)
        fit_to_last = fits[np.roll(ring, 1), ring]
        start = int(fit_to_last.argmin())
        breaks = np.flatnonzero(np.roll(fit_to_last, -start)[1:] == 0) + 1
        yield from (row.tolist() for row in np.split(np.roll(ring, -start), breaks))


def _missing(steps: Vector) -> int:
    """How many cards would fill the gaps of an even row. In an uneven one, a gap is only a card that slid further."""
    if len(steps) <= _LEAST_EVEN_STEPS:
        return 0
    steps = steps / np.median(steps)
    if (abs(steps - steps.round().clip(1)) > _EVEN * np.sqrt(steps)).any():
        return 0
    return int(steps.round().sum()) - len(steps)
