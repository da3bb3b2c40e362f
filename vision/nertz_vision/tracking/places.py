"""Cluster tracklets into the places where piles lie, before anyone knows what those piles are."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from nertz_models.pose import Vector
from nertz_vision.reading.rows import aligned, offset
from nertz_vision.tracking.span import Span
from nertz_vision.tracking.tracklets import Tracklet

# In card widths: how far from a pile's cards another may lie and still belong to it.
_SIDEWAYS = 0.62
_LENGTHWAYS = 1.15
_ASKEW = 0.75
_LANE = 0.3
_STEP = 0.8
_LONGEST_COLUMN = 5.0

_JUST_SECONDS = 0.5
_MEMORY_SECONDS = 2.0
_YOUNG_SECONDS = 4.0
_LONG_SECONDS = 2.0


@dataclass(eq=False)
class Place:
    """A spot where one pile lies, with all its tracklets.

    `home` is the one that lasted longest. An empty place still takes cards wherever one lay for long.
    """

    home: Tracklet
    tracklets: list[Tracklet] = field(default_factory=list)
    _recent: list[Tracklet] = field(default_factory=list)
    _long_lying: list[Tracklet] = field(default_factory=list)

    @property
    def lying(self) -> list[Tracklet]:
        return [tracklet for tracklet in self._recent if tracklet.gone == math.inf]

    def during(self, span: Span) -> list[Tracklet]:
        earliest, latest = span
        return [tracklet for tracklet in self.tracklets if tracklet.gone > earliest and tracklet.first <= latest]

    def top_at(self, t: float) -> Vector:
        """The middle of a card that had just come into view at a time, or else of the pile."""
        new = [tracklet for tracklet in reversed(self.tracklets) if t - _JUST_SECONDS < tracklet.first <= t]
        return max(new, key=lambda tracklet: tracklet.whole, default=self.home).pose.centre

    def add(self, tracklet: Tracklet) -> None:
        self.home = max([self.home, *self._recent], key=_lasted)
        for other in self._recent:
            if _lasted(other) > _LONG_SECONDS and all(math.dist(other.at, one.at) > _LANE for one in self._long_lying):
                self._long_lying.append(other)
        self._recent = [other for other in self._recent if other.gone > tracklet.first - _MEMORY_SECONDS] + [tracklet]
        self.tracklets.append(tracklet)

    def distance(self, tracklet: Tracklet) -> float:
        """Below 1 if the tracklet could be part of this pile."""
        if math.dist(self.home.at, tracklet.at) > _LONGEST_COLUMN:
            return math.inf
        near = [
            other
            for other in self._recent
            if other.gone > tracklet.first - _MEMORY_SECONDS and math.dist(other.at, tracklet.at) < _LENGTHWAYS
            # An index, or a card in the hand, may lengthen a pile but not widen it: it would bridge two columns.
            if (other.whole and other.let_go) or abs(offset(other.pose, tracklet.pose)[0]) < _LANE
        ]
        near += [other for other in (self.home, *self._long_lying) if math.dist(other.at, tracklet.at) < _LENGTHWAYS]
        return min((_distance(other, tracklet) for other in near), default=math.inf)

    def is_in_line(self, tracklet: Tracklet) -> bool:
        """Whether the tracklet overlaps one of the cards that lie here now, as in a column."""
        near = [other for other in self.lying if math.dist(other.at, tracklet.at) < _STEP]
        return any(
            aligned(other.pose, tracklet.pose) and abs(offset(other.pose, tracklet.pose)[0]) < _LANE for other in near
        )

    def absorb(self, other: Place) -> None:
        self.tracklets = sorted(self.tracklets + other.tracklets, key=lambda tracklet: tracklet.first)
        self._recent += other._recent


def faces(tracklets: Sequence[Tracklet]) -> list[Tracklet]:
    return [tracklet for tracklet in tracklets if tracklet.identity]


def tops(tracklets: Sequence[Tracklet]) -> list[Tracklet]:
    """The faces that showed whole, and so lay on top."""
    return [tracklet for tracklet in tracklets if tracklet.whole and tracklet.identity]


def bare_spans(tracklets: Sequence[Tracklet]) -> list[Span]:
    """When a place with these tracklets was seen to hold no card at all."""
    # A lone index is too often a false detection to count against a bare table.
    if not (whole := [tracklet for tracklet in tracklets if tracklet.whole]):
        return []
    spans, latest = [], whole[0]
    for tracklet in whole[1:]:
        if latest.gone < tracklet.first:
            spans.append(Span(latest.gone, tracklet.first))
        if tracklet.gone > latest.gone:
            latest = tracklet
    if latest.gone < math.inf:
        spans.append(Span(latest.gone, math.inf))
    left_bare = [tracklet for tracklet in tracklets if tracklet.left_bare]
    return [
        span
        for span in spans
        if any(span.earliest - 1 < one.gone < span.latest and one.first < span.earliest for one in left_bare)
    ]


def place_all(tracklets: Sequence[Tracklet], places: list[Place]) -> None:
    """Add one look's tracklets to their places, making new ones as needed. Nearest first, so that columns chain."""
    waiting = {tracklet: {place: place.distance(tracklet) for place in places} for tracklet in tracklets}
    while waiting:
        pairs = ((distance, tracklet, place) for tracklet, near in waiting.items() for place, distance in near.items())
        _, tracklet, place = min(
            (pair for pair in pairs if pair[0] < 1),
            key=lambda pair: pair[0],
            default=(1, max(waiting, key=lambda tracklet: tracklet.whole), None),
        )
        if place is None:
            places.append(place := Place(tracklet))
        place.add(tracklet)
        del waiting[tracklet]
        place, absorbed = _join_column(tracklet, place, places)
        for other, near in waiting.items():
            near[place] = place.distance(other)
            if absorbed:
                near.pop(absorbed, None)


def _join_column(tracklet: Tracklet, place: Place, places: list[Place]) -> tuple[Place, Place | None]:
    """Merge a new place into the column that it lines up with. Returns the place kept, and any that was absorbed.

    A run's top card may be seen before the cards under it, and so begin a place that is really a column's end.
    """
    young_since = tracklet.first - _YOUNG_SECONDS
    for other in places:
        is_young = max(place.tracklets[0].first, other.tracklets[0].first) > young_since
        if other is not place and is_young and other.is_in_line(tracklet):
            older, newer = sorted((place, other), key=lambda one: one.tracklets[0].first)
            older.absorb(newer)
            places.remove(newer)
            return older, newer
    return place, None


def _lasted(tracklet: Tracklet) -> float:
    return tracklet.last - tracklet.first if tracklet.whole else 0


def _distance(tracklet: Tracklet, other: Tracklet) -> float:
    across, along = offset(tracklet.pose, other.pose)
    if aligned(tracklet.pose, other.pose):
        return math.hypot(across / _SIDEWAYS, along / _LENGTHWAYS)
    return math.hypot(across, along) / _ASKEW
