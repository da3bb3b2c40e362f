"""All that was seen and heard of one hand, before any of it is explained."""

import math
from bisect import bisect_left
from collections.abc import Sequence

from nertz_models.pose import Vector
from nertz_vision.inference.layout.table import TableLayout
from nertz_vision.inference.seat.arms import Arms
from nertz_vision.media.sound import Loudness
from nertz_vision.sightings import Cover, Framing, Sighting, TableLost, Word
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import faces

_GAP_SECONDS = 0.7  # A shorter break in the video is too brief to hide a play.
_LONG_GAP_SECONDS = 10.0


class Evidence:
    """The observations of one hand, up to `now`.

    `opened` is when rows were first on the table, and `framing` is as of then. In the `gaps`, nothing was seen.
    """

    def __init__(self, opened: float, framing: Framing, layout: TableLayout, now: float) -> None:
        self.opened, self.framing, self.layout, self.now, self.arms = opened, framing, layout, now, Arms()
        self.sound: list[Loudness] = []
        self.words: list[Word] = []
        self.gaps: list[Span] = []
        self.faces: list[Tracklet] = []
        """In the order in which they were first seen. They go on after the sweep, since spreads may."""
        self.seen = now
        """When any of the table was last in view."""
        self.lost_at = math.inf
        """When the camera first moved so far that the table was lost."""

    def feed(self, sighting: Sighting) -> None:
        match sighting:
            case Cover():
                self._cover(sighting)
            case TableLost():
                self.lost_at = min(self.lost_at, sighting.t)
            case Loudness():
                self.sound.append(sighting)
            case Word():
                self.words.append(sighting)

    def add(self, tracklets: Sequence[Tracklet]) -> None:
        self.layout.add(tracklets)
        self.faces += faces(tracklets)

    def unwatched(self, during: Span) -> float:
        """How many seconds of a span lie in gaps."""
        return sum(max(min(gap.latest, during.latest) - max(gap.earliest, during.earliest), 0) for gap in self.gaps)

    def has_sound(self, t: float) -> bool:
        """A microphone may be muted for part of a hand."""
        first, last = (bisect_left(self.sound, t + apart, key=lambda window: window.t) for apart in (-0.5, 0.5))
        return first < last

    def lost_track(self, during: Span) -> bool:
        """Whether so much of a span went unwatched that the plays which were missed cannot be worked out."""
        return self.unwatched(during) > _LONG_GAP_SECONDS

    def correct(self, correction: Vector, framing: Framing) -> None:
        """Move all that was seen to where a better measurement of the table puts it."""
        self.framing = framing
        self.arms.correct(correction)
        for face in self.faces:
            face.correct(correction)
        for place in self.layout.places:
            for tracklet in place.tracklets:
                tracklet.correct(correction)
            self.layout.usage(place).review_deal()

    def _cover(self, cover: Cover) -> None:
        """A picture that is covered all over shows no more than a missing one."""
        if cover.t > self.seen + _GAP_SECONDS:
            goes_on = bool(self.gaps) and self.gaps[-1].earliest == self.seen
            self.gaps[len(self.gaps) - goes_on :] = [Span(self.seen, cover.t)]
        self.now = cover.t
        self.seen = self.seen if cover.cells.all() else cover.t
        self.arms.add(cover)
