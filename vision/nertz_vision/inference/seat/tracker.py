"""Follow one seat's cards: its river, its Nertz pile and its stream."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nertz_engine import Pile, Rules
from nertz_models.pose import Vector
from nertz_vision.inference.deck import ACES
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.layout.seats import SeatArea
from nertz_vision.inference.seat.nertz_pile import NertzPile
from nertz_vision.inference.seat.river import RiverChange
from nertz_vision.inference.seat.river_search import river_search
from nertz_vision.inference.seat.river_steps import RiverStep, river_steps
from nertz_vision.inference.seat.stream import Stream
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import Place, faces

_NAMED = 0.5  # The chance at which a tracklet is taken to be of a card.


class Shown(NamedTuple):
    """A card showed in one of a seat's piles, where None is the river."""

    pile: Pile | None
    tracklet: Tracklet


class SeatTracker:
    """Follows one seat through a hand. All that happened until its `river` is settled is final."""

    def __init__(self, area: SeatArea, dealt_at: float, rules: Rules) -> None:
        self.area, self.dealt_at = area, dealt_at
        self.river, self.stream, self._nertz = river_search(len(area.columns)), Stream(rules), NertzPile()
        self.nertz_size = rules.nertz_pile
        """How many cards its Nertz pile is dealt. The referee allows for any handicap."""
        self.shown: dict[int, list[Shown]] = defaultdict(list)
        """For each card, the settled tracklets in which it showed at this seat."""
        self.appearances: dict[int, Vector] = {}
        """How each card looked, the first time that it was in plain view."""

    def settle(self, until: float, lake: Sequence[LakeCard]) -> None:
        self._nertz = self._nertz.after(self._unsettled([self.area.nertz], until))
        for tracklet in faces(self._unsettled(self.area.waste, until)):
            self.stream.add(tracklet)
        for card, lately in self.lately_shown(until).items():
            self.shown[card] += lately
            if looks := [look for _, tracklet in lately if (look := tracklet.appearance) is not None]:
                self.appearances.setdefault(card, looks[0])
        self.river.settle(self.river_steps(until, lake), until)

    def nertz(self, until: float) -> NertzPile:
        if not (place := self.area.nertz):
            return self._nertz
        so_far = [tracklet for tracklet in place.tracklets if tracklet.first <= until]
        return self._nertz.after(self._unsettled([place], until)).as_seen(so_far)

    def lately_shown(self, until: float) -> dict[int, list[Shown]]:
        """As `shown`, for the tracklets that are not yet settled."""
        piles = {None: self.area.columns, Pile.NERTZ: [self.area.nertz], Pile.WASTE: self.area.waste}
        new = (Shown(pile, face) for pile, places in piles.items() for face in faces(self._unsettled(places, until)))
        shown = defaultdict(list)
        for one in sorted(new, key=lambda one: one.tracklet.first):
            if one.tracklet.chance > _NAMED:
                shown[int(one.tracklet.chances.argmax())].append(one)
        return shown

    def river_steps(self, until: float, lake: Sequence[LakeCard]) -> list[RiverStep]:
        return river_steps(self.area, self.dealt_at, lake, Span(self.river.settled, until))

    def _unsettled(self, places: Sequence[Place | None], until: float) -> list[Tracklet]:
        since = self.river.settled
        new = [one for place in places if place for one in place.tracklets if since < one.first <= until]
        return sorted((one for one in new if one.gone > self.dealt_at), key=lambda one: one.first)


class SeatCards:
    """All that is known of one seat's cards at a time. With no `lake`, the river is only as far as it is settled."""

    def __init__(self, seat: int, tracker: SeatTracker, until: float, lake: Sequence[LakeCard] | None = None) -> None:
        self.seat, self.tracker, self.area, self._until = seat, tracker, tracker.area, until
        self._steps = [] if lake is None else tracker.river_steps(until, lake)
        river = tracker.river.likeliest(self._steps, until)
        self.river = river._replace(landings=tuple(landing._replace(seat=seat) for landing in river.landings))
        self.nertz, self._lately_shown = tracker.nertz(until), tracker.lately_shown(until)

    def shown(self, card: int) -> list[Shown]:
        return self.tracker.shown.get(card, []) + self._lately_shown.get(card, [])

    def shown_in_river(self, card: int) -> list[Tracklet]:
        return [tracklet for pile, tracklet in self.shown(card) if pile is None]

    def aces_last_on_waste(self) -> Iterator[tuple[int, Tracklet]]:
        """The aces that were last seen on top of the waste, and have gone from there. Few players turn past one."""
        for ace in ACES:
            if (shown := self.shown(ace)) and ace not in self.river.cards:
                pile, last = max(shown, key=lambda one: one.tracklet.last)
                if pile is Pile.WASTE and last.whole and last.gone < math.inf:
                    yield ace, last

    def margin(self, landing: RiverChange) -> float:
        """How much more the best hypothesis costs in which this landing is no foul."""
        if not landing.foul or (landing.behind and self.river.slot_may_have_been_open(landing)):
            return 0
        return self.tracker.river.margin(landing.when, self._steps, self._until)

    def looks(self, landing: RiverChange) -> int:
        """How many looks found the landed card in the river afterwards."""
        return sum(one.looks for one in self.shown_in_river(landing.card) if one.gone > landing.when.earliest)
