"""Follow one hand from its deal to its sweep, and settle each search as it goes."""

import math
from collections.abc import Iterator, Sequence

from nertz_engine import Rules
from nertz_vision.inference.call.choice import STILL_SECONDS, CallOptions, FoundCall, ReportedCall, choose_call
from nertz_vision.inference.call.options import call_options
from nertz_vision.inference.call.phases import Phase, Phases
from nertz_vision.inference.call.stoppages import Stoppage, find_stoppages
from nertz_vision.inference.counts.settled import SettledCards
from nertz_vision.inference.evidence import Evidence
from nertz_vision.inference.findings import Findings
from nertz_vision.inference.lake.piles import LakeCard, lake_cards
from nertz_vision.inference.lake.search import lake_search
from nertz_vision.inference.lake.steps import LakeStep, lake_steps
from nertz_vision.inference.layout.seats import SeatArea
from nertz_vision.inference.seat.tracker import SeatCards, SeatTracker
from nertz_vision.inference.spreads.layings import Laying, LayingFinder
from nertz_vision.inference.visibility import Visibility
from nertz_vision.tracking import Span
from nertz_vision.tracking.places import Place, faces

# How long each part waits before it settles a moment for good. Each needs the part before to be a little ahead.
_LAKE_LAG_SECONDS = 4.0
_SEAT_LAG_SECONDS = 6.5
_PLACEMENT_LAG_SECONDS = 8.5

_DEAL_STEP_SECONDS = 0.5
_PLAY_STEP_SECONDS = 2.0
_REVIEW_SECONDS = 6.0
_FIRST_PLAYS_SECONDS = 20.0
_STRIDE_SECONDS = 8.0
_AROUND_SECONDS = 10.0
_CALL_EVIDENCE_SECONDS = 20.0  # Evidence about a call ends this long after it.


class HandTracker:
    """Advances the layout, the phases and the searches of one hand.

    It goes by the times of the sightings alone, so asking for an account never changes the result.
    """

    def __init__(self, evidence: Evidence, rules: Rules) -> None:
        self.evidence, self.rules, self.layout = evidence, rules, evidence.layout
        self.phases, self.cards = Phases(evidence), SettledCards()
        self.table: list[SeatTracker] = []
        self.stoppages: list[Stoppage] = []
        self.lake = lake_search(evidence.opened + 2)
        self._lake_places = set[Place]()
        self._calls = CallOptions([], {})
        self._advanced = self._reviewed = -math.inf
        self._laid = LayingFinder(math.inf)

    @property
    def is_due(self) -> bool:
        step = _DEAL_STEP_SECONDS if self.phases.phase is Phase.DEAL else _PLAY_STEP_SECONDS
        return self.evidence.now >= self._advanced + step

    def review_layout(self) -> None:
        """Look for the seats again if that is due. Those that are as they were keep all that is known of them."""
        now, layout, phase = self.evidence.now, self.layout, self.phases.phase
        is_early = now < layout.playing + _FIRST_PLAYS_SECONDS
        if phase not in (Phase.DEAL, Phase.PLAY) or not (is_early or now >= self._reviewed + _REVIEW_SECONDS):
            layout.assign_roles()
            return
        if phase is Phase.DEAL:
            layout.forget_cleared(now)
        layout.review(now - _LAKE_LAG_SECONDS, self.evidence.framing.middle)
        self._reviewed = now
        if (table := [self._tracker_for(seat) for seat in layout.seats]) != self.table:
            self.table, self.cards = table, SettledCards()

    def advance(self) -> None:
        now, since, self._advanced = self.evidence.now, self._advanced, self.evidence.now
        if len(self.table) < 2 or self.phases.phase is Phase.DEAL:
            return
        likeliest = self.phases.call or choose_call(self._calls, ReportedCall(), now)
        self.phases.update_gathering(self.lake.likeliest(), likeliest)
        if not self._is_call_closed(since):
            self._calls = self._call_options()
            self.phases.update_call(choose_call(self._calls, ReportedCall(), now))
        if self.phases.phase is Phase.PLAY:
            self.stoppages += find_stoppages(self.evidence, self.table, Span(since, now))
        self._settle(now, self.phases.end(self.phases.call))

    def calls(self) -> CallOptions:
        return self._calls if self._is_call_closed(self._advanced) else self._call_options()

    def call(self, reported: ReportedCall) -> FoundCall | None:
        """The call to report: the one that has stood, unless people or a better option near it say otherwise."""
        standing = self.phases.call
        is_disputed = standing and reported.seat not in (None, standing.seat)
        if standing and not is_disputed and self._is_call_closed(self._advanced):
            return standing if reported.seat is None else standing._replace(chance=1, rivals=())
        found = choose_call(self.calls(), reported, self.phases.end(standing))
        if standing and not (found and found.is_out and found.t < standing.t + STILL_SECONDS):
            return standing._replace(seat=reported.seat, is_out=False) if is_disputed else standing
        return found

    def layings(self, since: float | None = None) -> list[Laying]:
        """What has been laid out since the end of play, which is as last given if None."""
        if since not in (None, self._laid.since):
            self._laid = LayingFinder(since or 0)
        return self._laid.layings(self.evidence.faces)

    def lake_steps(self, until: float) -> list[LakeStep]:
        self.layout.assign_roles()
        around = Span(self.lake.settled - _AROUND_SECONDS, until + _AROUND_SECONDS)
        tracklets = {place: place.during(around) for place in self.layout.lake}
        seats = [face for seat in self.layout.seats for place in seat.places for face in faces(place.during(around))]
        return lake_steps(tracklets, Visibility(seats), Span(self.lake.settled, until))

    def played(self, lake: Sequence[LakeCard]) -> list[LakeCard]:
        """The lake without the cards that lay there before the deal was complete."""
        start = 0 if self.was_under_way(lake) else self.layout.start
        return [card for card in lake if card.when.latest >= start]

    def was_under_way(self, lake: Sequence[LakeCard]) -> bool:
        return any(card.when.earliest <= 0 and card.when.latest <= self.evidence.opened + 1 for card in lake[:1])

    def _tracker_for(self, seat: SeatArea) -> SeatTracker:
        dealt_at = self.layout.dealt_at(seat)
        for tracker in self.table:
            if (tracker.area.dealt, tracker.dealt_at) == (seat.dealt, dealt_at):
                tracker.area = seat
                return tracker
        return SeatTracker(seat, dealt_at, self.rules)

    def _is_call_closed(self, t: float) -> bool:
        return t > self.phases.gathered + _CALL_EVIDENCE_SECONDS / 2

    def _call_options(self) -> CallOptions:
        call, gathered = self.phases.call, self.phases.gathered
        until = min(self.evidence.seen, gathered, call.t + _CALL_EVIDENCE_SECONDS if call else math.inf)
        return call_options(self.evidence, self.table, until, gathered < math.inf)

    def _settle(self, now: float, end: float) -> None:
        if self._settled_lake_places() != self._lake_places:
            self.lake = lake_search(self.evidence.opened + 2)
        for until in self._strides(self.lake.settled, min(now - _LAKE_LAG_SECONDS, end)):
            self.lake.settle(self.lake_steps(until), until)
        self._lake_places = self._settled_lake_places()
        lake = self.played(lake_cards(self.lake.likeliest()))
        for tracker in self.table:
            for until in self._strides(tracker.river.settled, min(now - _SEAT_LAG_SECONDS, end)):
                tracker.settle(until, lake)
        if now - _PLACEMENT_LAG_SECONDS < end + _PLAY_STEP_SECONDS:
            table = [SeatCards(seat, tracker, end) for seat, tracker in enumerate(self.table)]
            self.cards.settle(Findings(self.evidence, self.rules, table, lake), now - _PLACEMENT_LAG_SECONDS)

    def _settled_lake_places(self) -> set[Place]:
        return {place for place in self.layout.lake if place.tracklets[0].first <= self.lake.settled}

    def _strides(self, since: float, until: float) -> Iterator[float]:
        """The times at which to settle. A search that was restarted catches up in short strides, as it first ran."""
        while since < until:
            since = min(max(since, self.layout.start) + _STRIDE_SECONDS, until)
            yield since
