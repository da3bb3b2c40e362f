"""Find the seats: a row of piles that is used like a river, and the Nertz pile beside it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from nertz_engine.cards import ACE
from nertz_models.pose import Pose, Vector
from nertz_vision.inference.costs import COSTS, Features, clamp
from nertz_vision.inference.layout.usage import PlaceUsage
from nertz_vision.reading.rows import offset, rows
from nertz_vision.tracking import Tracklet
from nertz_vision.tracking.places import Place

_COSTS = COSTS["seat"]
_NERTZ_REACH = 3.6  # In card widths, from the end of the row.
_PAST_NERTZ = 1.4
_HYSTERESIS = 1.0  # The advantage of a seat that is already followed, so that near ties do not flicker.


@dataclass(frozen=True, eq=False)
class SeatArea:
    """Where one player's piles lie.

    `at` is the middle of the row, and `outward` the unit vector from there to its player. `margin` is how much more the
    best other reading of its piles costs.
    """

    columns: tuple[Place, ...]
    nertz: Place | None
    at: Vector
    outward: Vector
    margin: float

    @property
    def dealt(self) -> tuple[Place, ...]:
        return (*self.columns, self.nertz) if self.nertz else self.columns

    @property
    def along(self) -> Vector:
        return np.array([-self.outward[1], self.outward[0]])

    def locate(self, at: Vector) -> tuple[float, float]:
        """How far a point lies beyond the ends of the row, and how far towards the player."""
        (x, y), (out_x, out_y) = (at - self.at).tolist(), self.outward.tolist()
        return max(0, abs(y * out_x - x * out_y) - 0.65 * (len(self.columns) - 1)), x * out_x + y * out_y

    def as_waste(self, at: Vector) -> float:
        """How far a point lies from where a waste may be. Between two seats, it is seldom beyond the Nertz pile."""
        beyond, outward = self.locate(at)
        is_past_nertz = self.nertz and (at - self.at) @ (self.nertz.home.pose.centre - self.at) > 0
        return math.hypot(beyond * (_PAST_NERTZ if is_past_nertz else 1), outward)


class SeatCandidate(NamedTuple):
    """One reading of some places as a seat. It is believed if its cost is negative."""

    columns: tuple[PlaceUsage, ...]
    nertz: PlaceUsage | None
    at: Vector
    features: Features

    @property
    def places(self) -> tuple[Place, ...]:
        return tuple(usage.place for usage in (*self.columns, self.nertz) if usage)


def rows_dealt(lying: Sequence[Tracklet], columns: int) -> list[list[Tracklet]]:
    """The rows that lie on the table, one for each seat that has one."""
    faces = [tracklet for tracklet in lying if tracklet.face_up]
    found: dict[tuple[float, ...], list[Tracklet]] = {}
    for numbers in rows([tracklet.pose for tracklet in faces], columns):
        middle = tuple(np.mean([faces[n].at for n in numbers], axis=0))
        if all(math.dist(middle, other) > columns for other in found):
            found[middle] = [faces[n] for n in numbers]
    return list(found.values())


def candidates(usages: Sequence[PlaceUsage], columns: int, playing: float) -> Iterator[SeatCandidate]:
    """Each row, with each Nertz pile near it or with none. `playing` is when play began."""
    dealt = [one for one in usages if one.dealt and not one.only_rises]
    for numbers in rows([one.dealt_pose for one in dealt], columns, choices=2):
        row = tuple(dealt[n] for n in numbers)
        poses = [one.dealt_pose for one in row]
        at = np.mean([pose.centre for pose in poses], axis=0)
        features = _as_row(row, playing)
        yield SeatCandidate(row, None, at, {**features, "no Nertz pile": 1})
        for pile in dealt:
            end = min(poses[0], poses[-1], key=lambda pose: math.dist(pose.centre, pile.dealt_pose.centre))
            if pile not in row and math.dist(end.centre, pile.dealt_pose.centre) < _NERTZ_REACH:
                yield SeatCandidate(row, pile, at, {**features, **_as_nertz(pile, end, row, at)})


def choose_seats(among: Sequence[SeatCandidate], so_far: Sequence[SeatArea], middle: Vector) -> list[SeatArea]:
    """The cheapest candidates that do not overlap.

    `middle` is that of the picture, which says where the lake is when everyone sits on one side.
    """
    followed = {seat.dealt for seat in so_far}
    costs = [_COSTS.of(one.features) - (_HYSTERESIS if one.places in followed else 0) for one in among]
    chosen: list[tuple[SeatCandidate, float]] = []
    ranked = sorted(zip(costs, among, strict=True), key=lambda pair: pair[0])
    for cost, one in ranked:
        if cost < 0 and not any(_clash(one, other) for other, _ in chosen):
            rivals = (more for more, other in ranked if other is not one and _clash(one, other))
            chosen.append((one, min(next(rivals, 0), 0) - cost))
    lake = np.mean([middle, *(one.at for one, _ in chosen)], axis=0)
    seats = [_seat(one, margin, lake) for one, margin in chosen]
    return sorted(seats, key=lambda seat: seat.columns[0].tracklets[0].at)


def _clash(one: SeatCandidate, other: SeatCandidate) -> bool:
    return math.dist(one.at, other.at) < len(one.columns) or not set(one.places).isdisjoint(other.places)


def _seat(chosen: SeatCandidate, margin: float, lake: Vector) -> SeatArea:
    x, y = chosen.columns[-1].dealt_pose.centre - chosen.columns[0].dealt_pose.centre
    normal = np.array([-y, x]) / math.hypot(x, y)
    outward = normal * math.copysign(1, normal @ (chosen.at - lake))
    columns = tuple(usage.place for usage in chosen.columns)
    return SeatArea(columns, chosen.nertz.place if chosen.nertz else None, chosen.at, outward, margin)


def _as_row(row: Sequence[PlaceUsage], playing: float) -> Features:
    steps = [offset(one.dealt_pose, other.dealt_pose) for one, other in pairwise(row)]
    pitch = median(abs(across) for across, _ in steps)
    dealt = [one.dealt for one in row if one.dealt]
    laid = [tracklet for tracklet in dealt if tracklet.since > 0]
    features = {
        "a row": 1,
        "uneven gaps": clamp(sum((abs(across) - pitch) ** 2 for across, _ in steps) ** 0.5, 0.8),
        "out of line": clamp(sum(along**2 for _, along in steps) ** 0.5, 1.2),
        "wide gaps": clamp(pitch - 1.3, 1),
        "dealt at different times": sum(math.log1p(abs(tracklet.first - _dealt_at(row))) for tracklet in laid),
        "dealt during play": sum(tracklet.first > playing for tracklet in laid),
        "an ace dealt during play": sum(tracklet.first >= playing and tracklet.card.rank == ACE for tracklet in laid),
        "a dealt card only paused": sum(clamp(5 - tracklet.weight, 3) for tracklet in dealt),
    }
    for one in row:
        for name, amount in one.as_column().items():
            features[name] = features.get(name, 0) + amount
    return features


def _as_nertz(pile: PlaceUsage, end: Pose, row: Sequence[PlaceUsage], middle: Vector) -> Features:
    """Features for a pile being a row's Nertz pile. Most lie in line with it, set a little apart from one end."""
    assert pile.dealt
    across, along = offset(end, pile.dealt_pose)
    pitch = math.dist(end.centre, middle) * 2 / (len(row) - 1)
    beyond = math.dist(pile.dealt_pose.centre, middle) > math.dist(end.centre, middle)
    seconds_apart = abs(pile.dealt.first - _dealt_at(row)) if pile.dealt.since > 0 else 0
    backs_first = not pile.place.tracklets[0].face_up
    return {
        **pile.as_nertz(),
        "Nertz pile far to the side": clamp(abs(across) - 2, 2),
        "Nertz pile set apart": clamp(abs(across) - pitch, 0.3),
        "Nertz pile out of line": clamp(abs(along), 1.5),
        "Nertz pile far out of line": clamp(abs(along) - 1.5, 2),
        "Nertz pile not beyond the row": not beyond or abs(across) < 0.8,
        "Nertz pile dealt face down": backs_first,
        "Nertz pile dealt at another time": math.log1p(seconds_apart),
        "Nertz pile only paused": clamp(5 - pile.dealt.weight, 3),
    }


def _dealt_at(row: Sequence[PlaceUsage]) -> float:
    return median(one.dealt.first for one in row if one.dealt)
