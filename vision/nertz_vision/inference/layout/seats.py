"""Find the seats: a row of piles that is used like a river, and the Nertz pile beside it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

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


@dataclass(eq=False)
class SeatArea:
    """One reading of some places as a player's piles. It is believed if the cost of its `features` is negative.

    `at` is the middle of the row, and `outward` the unit vector from there to its player. Once it is believed, `margin`
    is how much more the best other reading of its piles costs, and `waste` has the other places that it has used.
    """

    columns: tuple[Place, ...]
    nertz: Place | None
    at: Vector
    outward: Vector
    features: Features
    margin: float = 0.0
    waste: Sequence[Place] = ()

    @property
    def dealt(self) -> tuple[Place, ...]:
        return (*self.columns, self.nertz) if self.nertz else self.columns

    @property
    def places(self) -> tuple[Place, ...]:
        return (*self.dealt, *self.waste)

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


def rows_dealt(lying: Sequence[Tracklet], columns: int) -> list[list[Tracklet]]:
    """The rows that lie on the table, one for each seat that has one."""
    faces = [tracklet for tracklet in lying if tracklet.face_up]
    found: dict[tuple[float, ...], list[Tracklet]] = {}
    for numbers in rows([tracklet.pose for tracklet in faces], columns):
        middle = tuple(np.mean([faces[n].at for n in numbers], axis=0))
        if all(math.dist(middle, other) > columns for other in found):
            found[middle] = [faces[n] for n in numbers]
    return list(found.values())


def candidates(
    usages: Sequence[PlaceUsage], columns: int, playing: float, so_far: Sequence[SeatArea]
) -> Iterator[SeatArea]:
    """Each row, with each Nertz pile near it or with none. It may face either way. `playing` is when play began."""
    dealt = [one for one in usages if one.dealt and not one.only_rises]
    usage_of = {one.place: one for one in dealt}
    found = [tuple(dealt[n].place for n in row) for row in rows([one.dealt_pose for one in dealt], columns, choices=2)]
    # A row that is followed is weighed even if a card of it has since been pushed out of line.
    followed = [seat.columns for seat in so_far if usage_of.keys() >= set(seat.columns)]
    for places in dict.fromkeys(found + followed):
        row = [usage_of[place] for place in places]
        poses = [one.dealt_pose for one in row]
        at, (x, y) = np.mean([pose.centre for pose in poses], axis=0), poses[-1].centre - poses[0].centre
        normal, features = np.array([-y, x]) / math.hypot(x, y), _as_row(row, playing)
        yield SeatArea(places, None, at, normal, {**features, "no Nertz pile": 1})
        for pile in dealt:
            end = min(poses[0], poses[-1], key=lambda pose: math.dist(pose.centre, pile.dealt_pose.centre))
            if pile not in row and math.dist(end.centre, pile.dealt_pose.centre) < _NERTZ_REACH:
                yield SeatArea(places, pile.place, at, normal, {**features, **_as_nertz(pile, end, row, at)})


def choose_seats(among: Sequence[SeatArea], so_far: Sequence[SeatArea], middle: Vector) -> list[SeatArea]:
    """The cheapest candidates that do not overlap, turned to face the lake.

    `middle` is that of the picture, which says where the lake is when everyone sits on one side.
    """
    followed = {seat.dealt for seat in so_far}
    costs = {one: _COSTS.of(one.features) - (_HYSTERESIS if one.dealt in followed else 0) for one in among}
    ranked, seats = sorted(costs, key=costs.__getitem__), list[SeatArea]()
    for one in ranked:
        if costs[one] < 0 and not any(_clash(one, seat) for seat in seats):
            rivals = (costs[other] for other in ranked if other is not one and _clash(one, other))
            seats.append(replace(one, margin=min(next(rivals, 0), 0) - costs[one]))
    lake = np.mean([middle, *(seat.at for seat in seats)], axis=0)
    for seat in seats:
        seat.outward = seat.outward * math.copysign(1, seat.outward @ (seat.at - lake))
    return sorted(seats, key=lambda seat: seat.columns[0].tracklets[0].at)


def _clash(one: SeatArea, other: SeatArea) -> bool:
    return math.dist(one.at, other.at) < len(one.columns) or not set(one.dealt).isdisjoint(other.dealt)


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
        for name, amount in one.signs(_COSTS, "column ").items():
            features[name] = features.get(name, 0) + amount
    return features


def _as_nertz(pile: PlaceUsage, end: Pose, row: Sequence[PlaceUsage], middle: Vector) -> Features:
    """Features for a pile being a row's Nertz pile. Most lie in line with it, set a little apart from one end."""
    assert pile.dealt
    across, along = offset(end, pile.dealt_pose)
    pitch = math.dist(end.centre, middle) * 2 / (len(row) - 1)
    beyond = math.dist(pile.dealt_pose.centre, middle) > math.dist(end.centre, middle)
    seconds_apart = abs(pile.dealt.first - _dealt_at(row)) if pile.dealt.since > 0 else 0
    return {
        **pile.signs(_COSTS, "Nertz pile "),
        "Nertz pile far to the side": clamp(abs(across) - 2, 2),
        "Nertz pile set apart": clamp(abs(across) - pitch, 0.3),
        "Nertz pile out of line": clamp(abs(along), 1.5),
        "Nertz pile far out of line": clamp(abs(along) - 1.5, 2),
        "Nertz pile not beyond the row": not beyond or abs(across) < 0.8,
        "Nertz pile dealt face down": not pile.place.tracklets[0].face_up,
        "Nertz pile dealt at another time": math.log1p(seconds_apart),
        "Nertz pile only paused": clamp(5 - pile.dealt.weight, 3),
    }


def _dealt_at(row: Sequence[PlaceUsage]) -> float:
    return median(one.dealt.first for one in row if one.dealt)
