"""Follow one seat's cards: its river, its Nertz pile and its stream."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.layout.seats import SeatArea
from nertz_vision.inference.seat.deck_look import DeckAppearance
from nertz_vision.inference.seat.nertz_pile import NertzPile
from nertz_vision.inference.seat.river import Landing
from nertz_vision.inference.seat.river_search import RiverSearch
from nertz_vision.inference.seat.river_steps import RiverStep, Surroundings
from nertz_vision.inference.seat.stream import Stream
from nertz_vision.inference.visibility import Visibility
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import Place, faces

# How far before a step, and after it, the evidence for it is gathered.
_BEFORE_SECONDS = 8.0
_AFTER_SECONDS = 7.0

_BARE_TRACKLETS = 24  # How many of a Nertz pile's latest tracklets say whether it is empty.
_NAMED = 0.5  # The chance at which a tracklet is taken to be of a card.


class SeatTracker:
    """Follows one seat through a hand. All that happened up to the time `settled` is final."""

    def __init__(self, seat: SeatArea, dealt_at: float) -> None:
        self.seat, self.dealt_at = seat, dealt_at
        self.waste: Sequence[Place] = ()
        self.stream, self.deck = Stream(), DeckAppearance()
        self.search = RiverSearch(len(seat.columns), dealt_at)
        self.shown: dict[int, list[Tracklet]] = defaultdict(list)
        """For each card, the settled tracklets in which it showed at this seat."""
        self._nertz = NertzPile()

    @property
    def settled(self) -> float:
        return self.search.beam.settled

    @property
    def places(self) -> tuple[Place, ...]:
        return (*self.seat.dealt, *self.waste)

    def settle(self, until: float, lake: Sequence[LakeCard]) -> None:
        self._nertz = self._nertz.after(self._unsettled([self.seat.nertz], until))
        for tracklet in faces(self._unsettled(self.waste, until)):
            self.stream.add(tracklet)
        for card, tracklet in self.named(until):
            self.shown[card].append(tracklet)
            if tracklet.appearance is not None:
                self.deck.add(tracklet.appearance)
        self.search.settle(self.river_steps(until, lake), until)

    def nertz(self, until: float) -> NertzPile:
        if not (place := self.seat.nertz):
            return self._nertz
        recent = [tracklet for tracklet in place.tracklets if tracklet.first <= until][-_BARE_TRACKLETS:]
        return self._nertz.after(self._unsettled([place], until)).as_seen(recent)

    def named(self, until: float) -> list[tuple[int, Tracklet]]:
        """The unsettled tracklets that could be read, each with its card."""
        named = ((int(tracklet.chances.argmax()), tracklet) for tracklet in faces(self._unsettled(self.places, until)))
        return [(card, tracklet) for card, tracklet in named if tracklet.chances[card] > _NAMED]

    def river_steps(self, until: float, lake: Sequence[LakeCard]) -> list[RiverStep]:
        since = self.settled - 2
        in_columns = (tracklet for place in self.seat.columns for tracklet in place.tracklets)
        if not any(since < tracklet.first or since < tracklet.gone < math.inf for tracklet in in_columns):
            return []
        around = Span(self.settled - _BEFORE_SECONDS, until + _AFTER_SECONDS)
        columns = [place.during(around) for place in self.seat.columns]
        others = [tracklet for place in self.places[len(columns) :] for tracklet in faces(place.during(around))]
        in_river = [faces(tracklets) for tracklets in columns]
        surroundings = Surroundings(
            [Visibility(tracklets) for tracklets in in_river],
            Visibility(others),
            Visibility([*others, *(tracklet for tracklets in in_river for tracklet in tracklets)]),
            [card for card in lake if card.when.latest > around.earliest],
        )
        return self.search.steps(columns, surroundings, until)

    def _unsettled(self, places: Sequence[Place | None], until: float) -> list[Tracklet]:
        since = self.settled
        new = [one for place in places if place for one in place.tracklets if since < one.first <= until]
        return sorted((one for one in new if one.gone > self.dealt_at), key=lambda one: one.first)


class Holdings:
    """All that is known of one seat's cards at a time. With no `lake`, the river is only as far as it is settled."""

    def __init__(self, tracker: SeatTracker, until: float, lake: Sequence[LakeCard] | None = None) -> None:
        self.tracker, self.seat, self.until = tracker, tracker.seat, until
        self._steps = [] if lake is None else tracker.river_steps(until, lake)
        self.river = tracker.search.beam.likeliest(self._steps, until)
        self.nertz = tracker.nertz(until)
        self.top_tracklets = {top.first_tracklet for top in self.nertz.tops}
        self.top_cards = {top.card for top in self.nertz.tops}

    def shown(self, card: int) -> list[Tracklet]:
        return self.tracker.shown.get(card, []) + self._lately_shown.get(card, [])

    def margin(self, landing: Landing) -> float:
        """How much more the best hypothesis costs in which this landing is no foul."""
        change = landing.change
        if not change.foul or (change.behind and self.river.slot_may_have_been_open(change)):
            return 0
        return self.tracker.search.margin(change, self._steps, self.until)

    def looks(self, landing: Landing) -> int:
        """How many looks found the landed card in the river afterwards."""
        column = self.seat.columns[landing.change.column]
        after = faces(column.during(Span(landing.when.earliest, math.inf)))
        return sum(tracklet.looks for tracklet in after if tracklet.chances[landing.card] > _NAMED)

    @cached_property
    def _lately_shown(self) -> dict[int, list[Tracklet]]:
        shown = defaultdict(list)
        for card, tracklet in self.tracker.named(self.until):
            shown[card].append(tracklet)
        return shown
