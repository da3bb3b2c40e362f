"""Join the tracklets of each card into one track, from when it is put down until it is taken."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from nertz_engine import Card
from nertz_models.pose import Vector
from nertz_vision.reading.cards import SURE
from nertz_vision.sightings import Cover, Framing, Look, Sighting, Surface
from nertz_vision.tracking.tracklets import Tracklet, TrackletMatcher

_SAME_CARD = 0.4  # The least chance that two tracklets' reads name the same card, for them to be joined.
_LEGIBLE = 0.6
_LEAST_INDEX_LOOKS = 3
# In card widths.
_UNDER = 0.6  # Piles get nudged, so a covered card may show again this far from where it lay.
_SLID = 1.0  # A card that has gone further was most likely picked up and put down.
_CARRIED = 8.0  # The furthest that a card is followed from one spot to the next.
_AT_ONCE_SECONDS = 0.5
_IN_HAND_SECONDS = 2.0
_YOUNG_SECONDS = 6.0  # For this long, a new track may still be joined to an older one.


@dataclass(eq=False)
class CardTrack:
    """One face-up card. Its tracklets share one identity, so the reads of all of them name it.

    `taken` is when the table showed in its place. `replaced` is the card that showed there just before it, and
    `moved_on` says that this card was soon seen somewhere else.
    """

    tracklets: list[Tracklet]
    replaced: CardTrack | None = None
    taken: float = math.inf
    moved_on: bool = False

    @property
    def card(self) -> Card:
        return self.tracklets[-1].card

    @property
    def chance(self) -> float:
        return self.tracklets[-1].chance

    @property
    def landing(self) -> Tracklet:
        """Where it first lay. It may have paused in a hand on the way, and been slid a little before it was let go."""
        at_rest = (tracklet for tracklet in self.tracklets if tracklet.let_go and tracklet.whole)
        rested = next(at_rest, self.tracklets[-1])
        return next(tracklet for tracklet in self.tracklets if math.dist(tracklet.at, rested.at) < _SLID)

    @property
    def is_arrival(self) -> bool:
        """Whether it was seen to be put down or turned up, and not merely found, uncovered or shown in a hand."""
        landing = self.landing
        uncovered = self.replaced is not None and self.replaced.moved_on
        return self._is_confirmed() and 0 < landing.since < landing.first and not uncovered

    def _is_confirmed(self) -> bool:
        """Whether there is enough evidence to report the card.

        An index is often a false detection, a card in the fingers may never be put down, and a single look may misread.
        """
        looks = sum(tracklet.looks for tracklet in self.tracklets)
        if not any(tracklet.let_go and tracklet.whole for tracklet in self.tracklets):
            is_still_there = self.taken == math.inf and not self.moved_on
            was_left = is_still_there or any(tracklet.let_go for tracklet in self.tracklets)
            enough = 2 if any(tracklet.whole for tracklet in self.tracklets) else _LEAST_INDEX_LOOKS
            return was_left and looks >= enough and self.chance >= SURE
        if looks > 1:
            return self.chance >= _LEGIBLE
        later = (tracklet for tracklet in self.replaced.tracklets if tracklet.whole) if self.replaced else ()
        return self.chance >= SURE and not any(tracklet.last - self.tracklets[0].first > 0 for tracklet in later)


class CardTracker:
    """Links detections into tracks. `on_end` is given each track once it can no longer change."""

    def __init__(self, on_end: Callable[[CardTrack], None] = lambda _: None) -> None:
        self.framing: Framing | None = None
        self.tracks: list[CardTrack] = []
        """The tracks of the cards on the table, covered or not, and of cards that were taken a moment ago."""
        self._matcher, self._on_end = TrackletMatcher(), on_end
        self._correction: Vector | None = None

    @property
    def lying(self) -> list[Tracklet]:
        """The cards that show now, backs too, or that would if no one were in the way."""
        return self._matcher.lying

    def feed(self, sighting: Sighting) -> list[Tracklet]:
        """Take in a sighting, and return the tracklets that began with it."""
        match sighting:
            case Framing():
                self._reframe(sighting)
            case Cover():
                self._matcher.cover(sighting, self._correction)
                self._correction = None
            case Look():
                begun = self._matcher.look(sighting)
                self._follow(begun, sighting)
                return begun
        return []

    def catch_up(self) -> None:
        self._matcher.catch_up()

    def finish(self) -> None:
        """End every track."""
        for track in self.tracks:
            self._on_end(track)
        self._matcher, self.tracks = TrackletMatcher(), []

    def _reframe(self, framing: Framing) -> None:
        self.framing = framing
        if framing.fresh:
            self.finish()
        elif framing.correction is not None:
            self._correction = framing.correction
            for tracklet in (*self.lying, *(tracklet for track in self.tracks for tracklet in track.tracklets)):
                tracklet.correct(framing.correction)

    def _follow(self, begun: list[Tracklet], look: Look) -> None:
        assert self.framing
        for tracklet in (tracklet for tracklet in begun if tracklet.face_up):
            x, y = self.framing.pixel(tracklet.pose.centre).tolist()
            tracklet.pixel = round(x), round(y)
            if track := next((one for one in self.tracks if one.tracklets[-1].identity is tracklet.identity), None):
                track.tracklets.append(tracklet)
            else:
                self.tracks.append(CardTrack([tracklet], self._replaced_by(tracklet)))
        ended = [track for track in self.tracks if track.tracklets[-1].gone < math.inf]
        just_ended = [track for track in ended if track.tracklets[-1].gone == look.t]
        for young in [track for track in self.tracks if track.tracklets[0].first > look.t - _YOUNG_SECONDS]:
            # A pair can only begin to match if this look saw the new track or ended the old one.
            if earlier := ended if young.tracklets[-1].last == look.t else just_ended:
                self._join_to_earlier(young, earlier)
        for track in list(self.tracks):
            latest = track.tracklets[-1]
            is_missing = latest.gone < math.inf and track.taken == math.inf
            if is_missing and look.surface_in(latest.cell) is Surface.TABLE:
                track.taken = look.t
            elif track.taken < look.t - _YOUNG_SECONDS:
                self.tracks.remove(track)
                self._on_end(track)
                track.replaced = None  # Or each card would keep all those before it in memory.

    def _replaced_by(self, tracklet: Tracklet) -> CardTrack | None:
        before = [
            track
            for track in self.tracks
            if (latest := track.tracklets[-1]).whole and latest.let_go and latest.first < tracklet.first
            if latest.gone > tracklet.since
            and track.taken > tracklet.first
            and math.dist(latest.at, tracklet.at) < _UNDER
        ]
        return max(before, key=lambda track: track.tracklets[-1].last, default=None)

    def _join_to_earlier(self, young: CardTrack, tracks: list[CardTrack]) -> None:
        first = young.tracklets[0]
        candidates = [
            track
            for track in tracks
            if (latest := track.tracklets[-1]).gone < math.inf and latest.first < first.first
            if math.dist(latest.at, first.at) < _CARRIED and latest.chances @ first.chances > _SAME_CARD
            if track in self.tracks
        ]
        for track in sorted(candidates, key=lambda track: -track.tracklets[-1].last):
            if _continues(track, first):
                self._join(track, young)
                return
        for track in candidates:
            track.moved_on |= 0 < first.first - track.tracklets[-1].last < _YOUNG_SECONDS

    def _join(self, track: CardTrack, young: CardTrack) -> None:
        identity, other_identity = track.tracklets[-1].identity, young.tracklets[0].identity
        assert identity
        assert other_identity
        identity.absorb(other_identity)
        for tracklet in young.tracklets:
            tracklet.identity = identity
        track.tracklets += young.tracklets
        track.taken, track.moved_on = young.taken, False
        self.tracks.remove(young)
        for other in self.tracks:
            other.replaced = track if other.replaced is young and other is not track else other.replaced


def _continues(track: CardTrack, tracklet: Tracklet) -> bool:
    """Whether a tracklet of the same name continues the track: its card was uncovered, nudged or still moving."""
    latest = track.tracklets[-1]
    apart = math.dist(latest.at, tracklet.at)
    if track.taken > tracklet.since and apart < _UNDER:
        return True
    if latest.last > tracklet.first or tracklet.since > latest.gone + _AT_ONCE_SECONDS:
        return False
    in_hand = not any(earlier.let_go for earlier in track.tracklets) and tracklet.first < latest.last + _IN_HAND_SECONDS
    return in_hand or apart < _SLID
