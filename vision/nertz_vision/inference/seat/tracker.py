"""Follow one seat's cards: its river, its Nertz pile and its stream."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from nertz_engine import Pile
from nertz_models.pose import Vector
from nertz_vision.inference.deck import ACES
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.layout.seats import SeatArea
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

_NAMED = 0.5  # The chance at which a tracklet is taken to be of a card.


class Shown(NamedTuple):
    """A card showed in one of a seat's piles, where None is the river."""

    pile: Pile | None
    tracklet: Tracklet


class SeatTracker:
    """Follows one seat through a hand. All that happened up to the time `settled` is final."""

    def __init__(self, area: SeatArea, dealt_at: float, stream: Stream) -> None:
        self.area, self.dealt_at, self.stream = area, dealt_at, stream
        self.waste: Sequence[Place] = ()
        self.search = RiverSearch(len(area.columns), dealt_at)
        self.shown: dict[int, list[Shown]] = defaultdict(list)
        """For each card, the settled tracklets in which it showed at this seat."""
        self.appearances: dict[int, Vector] = {}
        """How each card looked, the first time that it was in plain view."""
        self._nertz = NertzPile()

    @property
    def settled(self) -> float:
        return self.search.beam.settled

    @property
    def places(self) -> tuple[Place, ...]:
        return (*self.area.dealt, *self.waste)

    def settle(self, until: float, lake: Sequence[LakeCard]) -> None:
        self._nertz = self._nertz.after(self._unsettled([self.area.nertz], until))
        for tracklet in faces(self._unsettled(self.waste, until)):
            self.stream.add(tracklet)
        for card, shown in self.named(until):
            self.shown[card].append(shown)
            if card not in self.appearances and (appearance := shown.tracklet.appearance) is not None:
                self.appearances[card] = appearance
        self.search.settle(self.river_steps(until, lake), until)

    def nertz(self, until: float) -> NertzPile:
        if not (place := self.area.nertz):
            return self._nertz
        so_far = [tracklet for tracklet in place.tracklets if tracklet.first <= until]
        return self._nertz.after(self._unsettled([place], until)).as_seen(so_far)

    def named(self, until: float) -> list[tuple[int, Shown]]:
        """The unsettled tracklets that could be read, each with its card."""
        piles = {None: self.area.columns, Pile.NERTZ: [self.area.nertz], Pile.WASTE: self.waste}
        named = (
            (int(tracklet.chances.argmax()), Shown(pile, tracklet))
            for pile, places in piles.items()
            for tracklet in faces(self._unsettled(places, until))
        )
        legible = ((card, shown) for card, shown in named if shown.tracklet.chances[card] > _NAMED)
        return sorted(legible, key=lambda pair: pair[1].tracklet.first)

    def river_steps(self, until: float, lake: Sequence[LakeCard]) -> list[RiverStep]:
        since = self.settled - 2
        in_columns = (tracklet for place in self.area.columns for tracklet in place.tracklets)
        if not any(since < tracklet.first or since < tracklet.gone < math.inf for tracklet in in_columns):
            return []
        around = Span(self.settled - _BEFORE_SECONDS, until + _AFTER_SECONDS)
        columns = [place.during(around) for place in self.area.columns]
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


class SeatCards:
    """All that is known of one seat's cards at a time. With no `lake`, the river is only as far as it is settled."""

    def __init__(self, tracker: SeatTracker, until: float, lake: Sequence[LakeCard] | None = None) -> None:
        self.tracker, self.area, self.until = tracker, tracker.area, until
        self._steps = [] if lake is None else tracker.river_steps(until, lake)
        self.river = tracker.search.beam.likeliest(self._steps, until)
        self.nertz = tracker.nertz(until)

    def shown(self, card: int) -> list[Shown]:
        return self.tracker.shown.get(card, []) + self._lately_shown.get(card, [])

    def aces_last_on_waste(self) -> Iterator[tuple[int, Tracklet]]:
        """The aces that were last seen on top of the waste, and have gone from there. Few players turn past one."""
        for ace in ACES:
            if (shown := self.shown(ace)) and ace not in self.river.cards:
                pile, last = max(shown, key=lambda one: one.tracklet.last)
                if pile is Pile.WASTE and last.whole and last.gone < math.inf:
                    yield ace, last

    def margin(self, landing: Landing) -> float:
        """How much more the best hypothesis costs in which this landing is no foul."""
        change = landing.change
        if not change.foul or (change.behind and self.river.slot_may_have_been_open(change)):
            return 0
        return self.tracker.search.margin(change, self._steps, self.until)

    def looks(self, landing: Landing) -> int:
        """How many looks found the landed card in the river afterwards."""
        after = (one for pile, one in self.shown(landing.card) if pile is None and one.gone > landing.when.earliest)
        return sum(tracklet.looks for tracklet in after)

    @cached_property
    def _lately_shown(self) -> dict[int, list[Shown]]:
        shown = defaultdict(list)
        for card, one in self.tracker.named(self.until):
            shown[card].append(one)
        return shown
