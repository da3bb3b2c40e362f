"""Whether a card that was played at about the moment of the call counts."""

import math
from collections.abc import Sequence

from nertz_engine import Pile, Rules
from nertz_vision.inference.call.choice import NEAR_SECONDS, FoundCall
from nertz_vision.inference.costs import Features
from nertz_vision.inference.counts.placements import Origin
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.river import Landing
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.tracking import Span
from nertz_vision.tracking.places import faces, tops

_SURELY_SECONDS = 1.5
_RULED_OUT = 0.003
_SHARES = ((True, 0.5), (False, -0.5))
_CARRY_SECONDS = 0.7
_RETURN_SECONDS = 12.0

Timings = list[tuple[bool, Features]]
"""Each possible answer to whether a card was in time, with its features."""


class Lateness:
    """Weighs cards against the call. People put late cards back at their seats, before `until`."""

    def __init__(self, call: FoundCall | None, rules: Rules, table: Sequence[SeatCards], until: float) -> None:
        self._call, self._rules, self._table, self._until = call, rules, table, until
        self.call_t = call.t if call else math.inf

    def options(self, origin: Origin, placed: LakeCard | Landing) -> Timings:
        """A card is in time if it landed before the call or, under the Last Card Rule, was picked up by then."""
        call, chance = self._call, self.chance_in_time(origin, placed)
        if not call or chance in (0, 1):
            return [(bool(chance), {})]
        limits = self._deciding(origin, placed)[1]
        features = {
            "lifted in time" if self._rules.last_card else "landed in time": 1,
            "in time, though the call came first": math.log((1 - chance) / chance),
            "in time, though seen to be late": 1 - call.chance_after(limits.earliest),
            "in time, and seen to be": call.chance_after(limits.latest),
            "in time, but put back": self._was_put_back(origin, placed),
        }
        # The evidence is shared between the two, so that it says nothing of whether the card was played at all.
        return [(in_time, {name: share * amount for name, amount in features.items()}) for in_time, share in _SHARES]

    def chance_in_time(self, origin: Origin, placed: LakeCard | Landing | None = None) -> float:
        """By the times alone. It is 0 or 1 only if there is no doubt."""
        call = self._call
        if not call or origin.landed < call.t - NEAR_SECONDS - _SURELY_SECONDS:
            return 1
        if call.is_out and (origin.seat, origin.pile) == (call.seat, Pile.NERTZ):
            return 1
        moment, limits = self._deciding(origin, placed)
        if call.chance_after(max(limits.earliest, moment - 2 * _SURELY_SECONDS) - _SURELY_SECONDS / 2) < _RULED_OUT:
            return 0
        chance = call.chance_after(moment)
        return 1 if chance > 1 - _RULED_OUT / 10 else min(max(chance, _RULED_OUT), 1 - _RULED_OUT)

    def _deciding(self, origin: Origin, placed: LakeCard | Landing | None) -> tuple[float, Span]:
        """The likeliest time of the moment that decides, and the limits to it that were seen."""
        left, landed = origin.left, origin.landed
        if not self._rules.last_card:
            return landed, Span(left.earliest if left else -math.inf, placed.when.latest if placed else math.inf)
        limits = Span(left.earliest, min(left.latest, landed)) if left else Span(-math.inf, landed)
        return max(min(landed - _CARRY_SECONDS, limits.latest), limits.earliest), limits

    def _was_put_back(self, origin: Origin, placed: LakeCard | Landing) -> bool:
        places = self._table[origin.seat].tracker.places
        if isinstance(placed, Landing):
            places = tuple(place for number, place in enumerate(places) if number != placed.change.column)
        during = Span(placed.when.latest, min(self.call_t + _RETURN_SECONDS, self._until))
        shown = (top for place in places for top in tops(faces(place.during(during))) if top.first > during.earliest)
        return any(tracklet.chances[origin.card] > 0.8 for tracklet in shown)
