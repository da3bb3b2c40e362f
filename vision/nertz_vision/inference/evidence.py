"""All that was seen and heard of one hand, before any of it is explained."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from nertz_models.pose import Vector
from nertz_vision.inference.layout.table import TableLayout
from nertz_vision.inference.seat.arms import Arms
from nertz_vision.media.sound import Loudness
from nertz_vision.sightings import Cover, Framing
from nertz_vision.tracking import Span

_GAP_SECONDS = 0.7  # A shorter break in the video is too brief to hide a play.


@dataclass(eq=False)
class Evidence:
    """The observations of one hand, up to `now`.

    `opened` is when rows were first on the table, and `framing` is as of then. In the `gaps`, nothing was seen.
    """

    opened: float
    framing: Framing
    layout: TableLayout
    now: float
    arms: Arms = field(default_factory=Arms)
    sound: list[Loudness] = field(default_factory=list)
    gaps: list[Span] = field(default_factory=list)
    lost_at: float = math.inf
    """When the camera first moved so far that the table was lost."""

    def cover(self, cover: Cover) -> None:
        if cover.t > self.now + _GAP_SECONDS:
            self.gaps.append(Span(self.now, cover.t))
        self.now = cover.t
        self.arms.add(cover)

    def unwatched(self, during: Span) -> float:
        """How many seconds of a span lie in gaps."""
        return sum(max(min(gap.latest, during.latest) - max(gap.earliest, during.earliest), 0) for gap in self.gaps)

    def correct(self, correction: Vector, framing: Framing) -> None:
        """Move all that was seen to where a better measurement of the table puts it."""
        self.framing = framing
        self.arms.correct(correction)
        for place in self.layout.places:
            for tracklet in place.tracklets:
                tracklet.correct(correction)
            self.layout.usage(place).review_deal()
