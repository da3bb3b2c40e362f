"""Whether a card that was played at about the moment of the call counts."""

import math

from nertz_engine import Pile, Rules
from nertz_vision.inference.call.choice import NEAR_SECONDS
from nertz_vision.inference.costs import Features
from nertz_vision.inference.counts.placements import Origin
from nertz_vision.inference.findings import Findings, Placed
from nertz_vision.inference.seat.river import RiverChange
from nertz_vision.tracking import Span
from nertz_vision.tracking.places import tops

_SURELY_SECONDS = 1.5
_RULED_OUT = 0.003
_SHARES = ((True, 0.5), (False, -0.5))
_CARRY_SECONDS = 0.7
_RETURN_SECONDS = 12.0

Timings = list[tuple[bool, Features]]
"""Each possible answer to whether a card was in time, with its features."""


def timings(origin: Origin, placed: Placed, found: Findings) -> Timings:
    """A card is in time if it landed before the call or, under the Last Card Rule, was picked up by then."""
    call, chance = found.call, chance_in_time(origin, found)
    if not call or chance in (0, 1):
        return [(bool(chance), {})]
    earliest, latest = _deciding(origin, found.rules)[1]
    features = {
        "lifted in time" if found.rules.last_card else "landed in time": 1,
        "in time, though the call came first": math.log((1 - chance) / chance),
        "in time, though seen to be late": 1 - call.chance_after(earliest),
        "in time, and seen to be": call.chance_after(latest if found.rules.last_card else placed.when.latest),
        "in time, but put back": _was_put_back(origin, placed, found),
    }
    # The evidence is shared between the two, so that it says nothing of whether the card was played at all.
    return [(in_time, {name: share * amount for name, amount in features.items()}) for in_time, share in _SHARES]


def chance_in_time(origin: Origin, found: Findings) -> float:
    """By the times alone. It is 0 or 1 only if there is no doubt."""
    if not (call := found.call) or origin.landed < call.t - NEAR_SECONDS - _SURELY_SECONDS:
        return 1
    if call.is_out and (origin.seat, origin.pile) == (call.seat, Pile.NERTZ):
        return 1
    moment, limits = _deciding(origin, found.rules)
    if call.chance_after(max(limits.earliest, moment - 2 * _SURELY_SECONDS) - _SURELY_SECONDS / 2) < _RULED_OUT:
        return 0
    chance = call.chance_after(moment)
    return 1 if chance > 1 - _RULED_OUT / 10 else min(max(chance, _RULED_OUT), 1 - _RULED_OUT)


def _deciding(origin: Origin, rules: Rules) -> tuple[float, Span]:
    """The likeliest time of the moment that decides, and the span within which the card was picked up."""
    left, landed = origin.left, origin.landed
    lifted = Span(left.earliest, min(left.latest, landed)) if left else Span(-math.inf, landed)
    return max(min(landed - _CARRY_SECONDS, lifted.latest), lifted.earliest) if rules.last_card else landed, lifted


def _was_put_back(origin: Origin, placed: Placed, found: Findings) -> bool:
    """People put late cards back at their seats, before they gather the lake."""
    places = found.table[origin.seat].area.places
    if isinstance(placed, RiverChange):
        places = tuple(place for number, place in enumerate(places) if number != placed.column)
    during = Span(placed.when.latest, min(found.call_t + _RETURN_SECONDS, found.gathered))
    shown = (top for place in places for top in tops(place.during(during)) if top.first > during.earliest)
    return any(tracklet.chances[origin.card] > 0.8 for tracklet in shown)
