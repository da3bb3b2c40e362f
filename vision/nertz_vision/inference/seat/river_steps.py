"""Turn the tracklets of a seat's columns into steps for the river's search."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nertz_models.pose import Vector
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.layout.seats import SeatArea
from nertz_vision.inference.visibility import Visibility
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import bare_spans, faces

_FOUND_SECONDS = 9.0  # A dealt card that was overlooked is found within this time.
# How far before a step, and after it, the evidence for it is gathered.
_BEFORE_SECONDS = 8.0
_AFTER_SECONDS = 7.0


class Surroundings(NamedTuple):
    """What showed at about the time of some steps: in each column, in the seat's other piles, in all, and the lake."""

    columns: Sequence[Visibility]
    others: Visibility
    seat: Visibility
    lake: Sequence[LakeCard]


class Shows(Enum):
    TOP = auto()
    BARE = auto()
    INDEX = auto()


@dataclass
class RiverStep:
    """A new observation of a column.

    `misreads` has the cost of each card being what was read, and `names` the likeliest cards. The last three fields
    cache costs that every hypothesis asks for.
    """

    t: float
    column: int
    shows: Shows
    when: Span
    around: Surroundings
    dealing: bool = False
    held: bool = False
    weight: float = 0.0
    misreads: Sequence[float] = ()
    names: Sequence[int] = ()
    entering: dict[int, float] = field(default_factory=dict)
    leaving: dict[int, tuple[float, float]] = field(default_factory=dict)
    staying: dict[int, list[float]] = field(default_factory=dict)

    @cached_property
    def coming(self) -> Vector:
        return self.around.seat.coming(self.when)


def river_steps(seat: SeatArea, dealt_at: float, lake: Sequence[LakeCard], during: Span) -> list[RiverStep]:
    """The steps within a span, in order."""
    since, in_columns = during.earliest - 2, (tracklet for place in seat.columns for tracklet in place.tracklets)
    if not any(since < tracklet.first or since < tracklet.gone < math.inf for tracklet in in_columns):
        return []
    near = Span(during.earliest - _BEFORE_SECONDS, during.latest + _AFTER_SECONDS)
    columns = [place.during(near) for place in seat.columns]
    others = [face for place in seat.places[len(columns) :] for face in faces(place.during(near))]
    around = Surroundings(
        [Visibility(faces(tracklets)) for tracklets in columns],
        Visibility(others),
        Visibility([*others, *(face for tracklets in columns for face in faces(tracklets))]),
        [card for card in lake if card.when.latest > near.earliest],
    )
    steps = (step for n, shown in enumerate(columns) for step in _column_steps(n, shown, around, dealt_at, during))
    return sorted(steps, key=lambda step: (step.t, step.shows.value))


def _column_steps(
    number: int, tracklets: Sequence[Tracklet], around: Surroundings, dealt_at: float, during: Span
) -> Iterator[RiverStep]:
    shown = [tracklet for tracklet in faces(tracklets) if tracklet.gone > dealt_at]
    whole = [tracklet for tracklet in shown if tracklet.whole]
    first_top = whole[0] if whole and whole[0].first < dealt_at + _FOUND_SECONDS else None
    for tracklet in (tracklet for tracklet in shown if during.earliest - 2 < tracklet.first <= during.latest):
        # As a hand draws back from a run, its indices may show before its top card does.
        uncovered = (top.first for top in whole if top.since < tracklet.first < top.first < tracklet.first + 2)
        t = tracklet.first if tracklet.whole else min(uncovered, default=tracklet.first)
        if during.earliest < t <= during.latest:
            # A long column is not all hidden at once, so the change may have begun when its last top was hidden.
            last_top = max((top.last for top in whole if top.first < tracklet.first), default=tracklet.since)
            since = max(min(tracklet.since, last_top), tracklet.since - 2) if tracklet.whole else tracklet.since
            when = Span(since, tracklet.first)
            names = [int(card) for card in np.argsort(-tracklet.chances)[:3] if tracklet.chances[card] > 5e-4]
            shows = Shows.TOP if tracklet.whole else Shows.INDEX
            was_overlooked = tracklet is first_top and tracklet.since == tracklet.first
            dealing = tracklet.first <= dealt_at or tracklet.since <= 0 or was_overlooked
            misreads = (-tracklet.log_chances).tolist()
            held = not tracklet.let_go
            yield RiverStep(t, number, shows, when, around, dealing, held, tracklet.weight, misreads, names)
    for bare, _ in bare_spans(tracklets):
        if max(dealt_at, during.earliest) < bare <= during.latest:
            earliest = max(tracklet.last for tracklet in tracklets if tracklet.gone <= bare)
            yield RiverStep(bare, number, Shows.BARE, Span(earliest, bare), around)
