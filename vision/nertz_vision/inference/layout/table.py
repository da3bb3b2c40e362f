"""What each place on the table is for: a seat's column, Nertz pile or waste, the lake, or nothing known."""

import math
from collections.abc import Sequence
from statistics import median

from nertz_engine.cards import ACE
from nertz_models.pose import Vector
from nertz_vision.inference.costs import COSTS, Features, clamp
from nertz_vision.inference.layout.seats import SeatArea, candidates, choose_seats
from nertz_vision.inference.layout.usage import DEAL_TRACKLETS, PlaceUsage
from nertz_vision.tracking import Tracklet
from nertz_vision.tracking.places import Place, place_all, tops

_COSTS = COSTS["lake place"]
# In card widths.
_WASTE_REACH = 5.5
_SEAT_WIDTH = 7.0
_NEIGHBOURS = 2.2

_CARRY_SECONDS = 6.0
_CLEARED_SECONDS = 3.0
_LAID = 6.0  # The weight of a card that was put down and left.

LAKE_ROLE = -1
"""Any other role is the number of the seat whose waste the place is."""


class TableLayout:
    """The table's places and their roles. `playing` is when play began, and `start` when the deal was complete."""

    def __init__(self, columns: int) -> None:
        self._columns = columns
        self.places: list[Place] = []
        self.seats: list[SeatArea] = []
        self.lake: list[Place] = []
        self.playing, self.start = math.inf, 0.0
        self._usages: dict[Place, PlaceUsage] = {}
        self._roles: dict[Place, int | None] = {}
        self._last_top: dict[int, list[tuple[Tracklet, Place]]] = {}
        self._counted = -math.inf

    def add(self, tracklets: Sequence[Tracklet]) -> None:
        place_all(tracklets, self.places)

    def usage(self, place: Place) -> PlaceUsage:
        return self._usages.get(place) or self._usages.setdefault(place, PlaceUsage(place))

    def candidates(self) -> list[SeatArea]:
        return list(candidates([self.usage(place) for place in self.places], self._columns, self.playing, self.seats))

    def review(self, settled: float, middle: Vector) -> None:
        """Weigh every place again, by all that was seen of it up to a time."""
        for place in self.places:
            if place.tracklets[-1].gone > self._counted - _CARRY_SECONDS or place not in self._usages:
                self.usage(place).review_deal()
        self._count_usage(settled)
        self.seats = choose_seats(self.candidates(), self.seats, middle)
        self._roles.clear()
        self.assign_roles()
        self._time_the_deal()

    def assign_roles(self) -> None:
        """Give a role to each place that has none."""
        dealt = {place for seat in self.seats for place in seat.dealt}
        others = [place for place in self.places if place not in dealt] if self.seats else []
        for place in others:
            if place not in self._roles or place.tracklets[0].first > self._counted:
                self._roles[place] = self.role(place)
        self.lake = [place for place in others if self._roles[place] == LAKE_ROLE]
        for number, seat in enumerate(self.seats):
            seat.waste = [place for place in others if self._roles[place] == number]

    def forget_cleared(self, now: float) -> None:
        """Drop the places that were cleared before play began. They were left from another hand or the shuffle."""
        lying = [tracklet for place in self.places for tracklet in place.lying if tracklet.face_up]
        self.places = [
            place
            for place in self.places
            if max(tracklet.gone for tracklet in place.tracklets) > now - _CLEARED_SECONDS
            or any(math.dist(tracklet.at, place.home.at) < _NEIGHBOURS for tracklet in lying)
        ]

    def dealt_at(self, seat: SeatArea) -> float:
        """When the seat's own deal was complete, which is after the others' if it dealt while they played."""
        laid = [t for place in seat.columns if (t := self.usage(place).laid_at)]
        return max(laid) if len(laid) > 2 and median(laid) > self.playing else self.start

    def as_lake(self, place: Place) -> Features:
        usage = self.usage(place)
        usage.review_deal()
        rank = usage.dealt.card.rank if usage.dealt else 0
        lasted = max((top.last - top.first for top in tops(place.tracklets[:DEAL_TRACKLETS])), default=0)
        ways = (seat.locate(place.home.pose.centre) for seat in self.seats)
        beyond, outward = min(ways, key=lambda way: math.hypot(*way))
        return {
            **usage.signs(_COSTS),
            "began with an ace": rank == ACE,
            "began with a two": rank == ACE + 1,
            "a low card was left alone": clamp(lasted - 1, 10) if ACE <= rank <= ACE + 2 else 0,
            "a pile": 1,
            "behind a row": clamp(outward + 0.5, 1.5),
            "in line with a row": clamp(outward + 1.5, 1),
            "near a row": clamp(outward + 3, 1.5),
            "beyond the end of a row": clamp(beyond - 2, 3),
        }

    def role(self, place: Place) -> int | None:
        if _COSTS.of(self.as_lake(place)) < 0:
            return LAKE_ROLE
        distances = [seat.as_waste(place.home.pose.centre) for seat in self.seats]
        # Between two seats, a waste is that of the river which its cards go to.
        fed = [len(set().union(*(self.usage(place).fed[column] for column in seat.columns))) for seat in self.seats]
        near = [seat for seat, distance in enumerate(distances) if distance < _WASTE_REACH]
        return min(near, key=lambda seat: distances[seat] - fed[seat], default=None)

    def _count_usage(self, settled: float) -> None:
        since = self._counted
        new = [(one, place) for place in self.places for one in place.tracklets if since < one.first <= settled]
        for tracklet, place in sorted(new, key=lambda pair: pair[0].first):
            sources = self._came_from(tracklet, place) if tracklet.face_up and tracklet.whole else []
            self.usage(place).add(tracklet, showed_nearby=bool(sources))
            for source in sources:
                self.usage(source).fed[place].add(tracklet.card)
        self._counted = max(since, settled)

    def _came_from(self, top: Tracklet, place: Place) -> list[Place]:
        """The places nearby at which a top card had just shown."""
        card = int(top.chances.argmax())
        recent = [one for one in self._last_top.get(card, ()) if one[0].gone > top.first - _CARRY_SECONDS]
        self._last_top[card] = [*recent, (top, place)]
        return [source for other, source in recent if 0.8 < math.dist(other.at, top.at) < _SEAT_WIDTH]

    def _time_the_deal(self) -> None:
        dealt = [self.usage(place) for seat in self.seats for place in seat.dealt]
        firsts = [card for place in self.lake if (card := self.usage(place).dealt)]
        aces = [card.first for card in firsts if card.card.rank == ACE and card.weight > _LAID]
        # One dealt card that changes may be a misread. Two are play.
        changes = sorted(usage.first_change for usage in dealt)[1:2]
        laid = [t for usage in dealt if (t := usage.laid_at)]
        # Rows and lake piles that were all there from the start are a hand under way, or just called.
        found = [] if laid else sorted(card.first for card in firsts if card.since == 0 and card.weight > _LAID)[1:2]
        self.playing = min([*aces, *changes, *found], default=math.inf) if len(self.seats) > 1 else math.inf
        self.start = max((t for t in laid if t < self.playing), default=0.0)
