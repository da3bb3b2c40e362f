"""Which phase a hand is in. Nothing else decides when its play ends."""

import math
from collections.abc import Iterable, Sequence
from enum import Enum, auto

from nertz_engine.cards import KING
from nertz_vision.inference.call.activity import count_begun, moves
from nertz_vision.inference.call.choice import RUN_ON_SECONDS, STILL_SECONDS, FoundCall
from nertz_vision.inference.deck import RANK
from nertz_vision.inference.evidence import Evidence
from nertz_vision.inference.lake.piles import TrackedPile
from nertz_vision.inference.layout.seats import rows_dealt
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import Place, faces, tops

PLAYS_THAT_RESUME = 3
"""Fewer may be cards that landed late, or were uncovered in counting."""

_WIND_DOWN_SECONDS = 6.0  # For late cards to land and hands to draw back.
_GATHERING_SECONDS = 25.0  # Lake piles that are cleared within this time of each other are being gathered.
_SWEPT_SHARE = 0.4
_UNSWEPT_SHARE = 0.75
_SWEPT_SECONDS = 2.5  # Longer than a head or a blur hides the table.
_LONGEST_HAND_SECONDS = 30 * 60


class Phase(Enum):
    DEAL = auto()
    PLAY = auto()
    WIND_DOWN = auto()
    SORT = auto()


class Phases:
    """Tracks the phase of one hand.

    A `call` that has stood is kept, whatever people do with the cards, unless the lake begins to rise again. `gathered`
    is when people began to take the lake apart, or to sweep the table.
    """

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self.call: FoundCall | None = None
        self.gathered = math.inf
        self._cleared: dict[Place, float] = {}
        self._standing: set[Place] = set()
        self._most_faces, self._whole_at, self._thinned_at = 0, 0.0, math.inf

    @property
    def phase(self) -> Phase:
        if self.gathered < math.inf:
            return Phase.SORT
        if self.call:
            return Phase.WIND_DOWN
        return Phase.PLAY if self._evidence.layout.playing < math.inf else Phase.DEAL

    def end(self, call: FoundCall | None) -> float:
        """Nothing after this time is a play."""
        return min(self._evidence.now, self.gathered, call.t + _WIND_DOWN_SECONDS if call else math.inf)

    def update_gathering(self, piles: Sequence[TrackedPile], call: FoundCall | None) -> None:
        """Notice the lake being gathered, or play resuming. `call` is the likeliest, even if it has not stood yet."""
        now = self._evidence.now
        if self.phase is Phase.SORT:
            if self._plays_since(self.gathered, self._standing) >= PLAYS_THAT_RESUME:
                self.gathered, self._cleared = math.inf, {}
            return
        # A pile that was never seen to rise may be that of a seat which has not been found yet.
        piles = [pile for pile in piles if call or sum(card.seen and not card.wrong for card in pile.cards) > 1]
        # A pile that is nearly finished may have been, out of sight, and then be rightly turned down or taken away.
        unfinished = {pile.place for pile in piles if pile.cards and RANK[pile.cards[-1].card] < KING - 2}
        cleared = self._cleared | {place: t for place in unfinished if (t := _cleared_at(place)) > 0}
        self._cleared = {
            place: t for place, t in cleared.items() if place in unfinished and t > now - _GATHERING_SECONDS
        }
        times = [t for t in self._cleared.values() if not call or t > call.t + RUN_ON_SECONDS]
        if len(times) >= (1 if self.call else max(len(unfinished) / 2, 2)):
            self.gathered = _start_of_last_burst(times) - 0.01
            self._standing = unfinished - self._cleared.keys()

    def update_call(self, call: FoundCall | None) -> None:
        """Keep the likeliest call once it has stood, and drop one that play went on after."""
        lake = self._evidence.layout.lake
        if self.call and self._plays_since(self.call.t + STILL_SECONDS, lake) >= PLAYS_THAT_RESUME:
            self.call = None
        if self.call and call and call.t > self.call.t + STILL_SECONDS:
            # People move cards and shout after a hand too, so it takes a lake play as well to undo a call.
            if not call.is_timed:
                return
            if not self._plays_since(self.call.t + STILL_SECONDS, lake):
                self.call = self.call._replace(moments=call.moments)
                return
        if call and (self.phase is Phase.SORT or (call.is_sure and self._evidence.now > call.t + STILL_SECONDS)):
            self.call = call

    def is_swept(self, lying: Sequence[Tracklet]) -> bool:
        """Whether most of the face-up cards have gone for good. If so, play is cut back to before they went."""
        now, showing = self._evidence.now, len(tops(lying))
        self._most_faces = max(self._most_faces, showing)
        if showing >= _UNSWEPT_SHARE * self._most_faces:
            self._whole_at = now
        self._thinned_at = min(self._thinned_at, now) if showing < _SWEPT_SHARE * self._most_faces else math.inf
        if now < self._thinned_at + _SWEPT_SECONDS:
            return now > self._evidence.opened + _LONGEST_HAND_SECONDS
        # A long hand thins the table too, so a call that has stood keeps the plays before it.
        self.gathered = min(self.gathered, max(self._whole_at, self.call.t + RUN_ON_SECONDS if self.call else 0))
        return True

    def is_dealt_again(self) -> bool:
        """Whether new rows are down, with no sweep seen: people dealt as they cleared, or the filming was paused."""
        layout = self._evidence.layout
        before = Span(self.gathered - _WIND_DOWN_SECONDS, self.gathered - 1)
        if self.phase is not Phase.SORT or not layout.seats:
            return False
        new = [
            tracklet
            for place in layout.places
            for tracklet in tops(place.lying)
            if tracklet.let_go and tracklet.first > before.latest
            if all(old.card != tracklet.card for old in faces(place.during(before)))
        ]
        return len(rows_dealt(new, len(layout.seats[0].columns))) > 1

    def _plays_since(self, t: float, places: Iterable[Place]) -> int:
        """How many cards were played since `t`. Once the lake is gathered, a new pile may be part of the sort."""
        until = self._evidence.now if t >= self.gathered else min(self._evidence.now, self.gathered)
        old = [place for place in places if place.tracklets[0].first < t or self.gathered == math.inf]
        return count_begun([move for move in moves(old, Span(t, until)) if move.rose], t, until)


def _cleared_at(place: Place) -> float:
    """When the place was found to be bare, or to show a back, if it has shown no face since."""
    if tops(place.lying) or not (shown := tops(place.tracklets[-12:])):
        return -math.inf
    gone = max(tracklet.gone for tracklet in shown)
    is_bare = any(tracklet.left_bare and tracklet.gone > gone - 1 for tracklet in shown)
    return gone if is_bare or any(not tracklet.face_up and tracklet.let_go for tracklet in place.lying) else -math.inf


def _start_of_last_burst(times: Sequence[float]) -> float:
    """When the last burst of clearing began. A pile that was pushed aside long before is no part of it."""
    *earlier, first = sorted(times)
    for t in reversed(earlier):
        if first - t > _GATHERING_SECONDS / 3:
            break
        first = t
    return first
