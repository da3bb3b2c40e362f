"""Where at a seat a card could have come from, by what was seen there at about the time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nertz_engine import Pile
from nertz_models.pose import Vector
from nertz_vision.inference.costs import Features, clamp
from nertz_vision.inference.seat.arms import Arms
from nertz_vision.inference.seat.nertz_pile import NertzTop
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.inference.timing import carry, carry_cost
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import faces, tops

_AROUND_SECONDS = 10.0
# How long before a card lands it is picked up.
_EARLIEST_LIFT_SECONDS = 1.4
_LATEST_LIFT_SECONDS = 0.3
_WORST_MISREAD = 7.0
_PLAIN_CARRY = 1.5


class Source(NamedTuple):
    """A pile that a card may have come from, where None is the river, and the point `at` which that lies.

    If the card was seen there, `seen` is its tracklet, which for a Nertz top is the first, and `left` is when it went.
    It `is_plain` if the very card was seen to leave just then, and so was read twice.
    """

    pile: Pile | None
    at: Vector | None
    features: Features
    seen: Tracklet | None = None
    left: Span | None = None
    is_plain: bool = False


def sources(card: int, came: Span, landed: float, seat: SeatCards, arms: Arms) -> list[Source]:
    """`landed` is the likeliest moment within `came`, if the card was this seat's."""
    found = seen_sources(card, came, seat)
    in_river = [] if any(source.pile is None for source in found) else [Source(None, None, {"river card unseen": 1})]
    waste = [faces(place.during(_around(came))) for place in seat.area.waste]
    return [*found, *in_river, _unseen_nertz(landed, seat, arms), _unseen_waste(landed, waste, arms)]


def seen_sources(card: int, came: Span, seat: SeatCards) -> list[Source]:
    waste, columns = (
        [tracklet for place in places for tracklet in faces(place.during(_around(came)))]
        for places in (seat.area.waste, seat.area.columns)
    )
    return [*_nertz_tops(card, came, seat.nertz.tops), *_seen_on_waste(card, came, waste), *_river(card, came, columns)]


def _around(came: Span) -> Span:
    return Span(came.earliest - _AROUND_SECONDS, came.latest + _AROUND_SECONDS / 2)


def _seen(pile: Pile | None, seen: Tracklet, left: Span, came: Span, misread: float, features: Features) -> Source:
    misreading = {"misread": misread, "misread at all": clamp(misread, 1)}
    is_plain = misread < 1 and carry_cost(left, came) < _PLAIN_CARRY
    return Source(pile, seen.pose.centre, {**carry(left, came), **misreading, **features}, seen, left, is_plain)


def _nertz_tops(card: int, came: Span, pile: Sequence[NertzTop]) -> Iterator[Source]:
    for top in pile:
        if top.first < came.latest and top.last > came.earliest - _AROUND_SECONDS * 3:
            # A card may show there again, if it is put back or another is misread as it.
            shown = max((one for one in top.tracklets if one.first < came.latest), key=lambda one: one.last)
            left = top.left if top.left and shown is top.last_tracklet else Span(shown.last, shown.gone)
            misread = -float(max(top.log_chances[card], shown.log_chances[card]))
            if misread < _WORST_MISREAD and left.earliest < came.latest + 1 and left.latest > came.earliest - 8:
                yield _seen(Pile.NERTZ, top.tracklets[0], left, came, misread, {"Nertz top": 1})


def _unseen_nertz(landed: float, seat: SeatCards, arms: Arms) -> Source:
    """A card can be turned up and played while a hand hides the pile, but only between two that were seen."""
    if not (place := seat.area.nertz):
        return Source(Pile.NERTZ, None, {"Nertz pile out of sight": 1})
    at, lifted = place.home.pose.centre, _lifted(landed)
    features: dict[str, float] = {
        "unseen Nertz card": 1,
        "unseen Nertz card, pile untouched": 1 - float(arms.hiding(at, lifted).max()),
        "unseen Nertz card, pile empty": seat.nertz.emptied < lifted.earliest,
    }
    recent = place.during(Span(lifted.earliest - _AROUND_SECONDS, landed))
    backs = [tracklet.first for tracklet in recent if not tracklet.face_up]
    if before := [top for top in tops(recent) if top.first < lifted.earliest + 0.4]:
        last = max(top.last for top in before)
        features |= {
            "unseen Nertz card, last one stayed": last > landed,
            "unseen Nertz card, last one stayed long": clamp(last - landed - 1, 3),
            "unseen Nertz card, too quick": clamp(last + 2.5 - landed, 2),
            "unseen Nertz card, back showed before": any(last - 0.5 < t < lifted.latest for t in backs),
        }
    features["unseen Nertz card, back showed after"] = any(lifted.earliest < t for t in backs)
    return Source(Pile.NERTZ, at, features)


def _seen_on_waste(card: int, came: Span, waste: Sequence[Tracklet]) -> Iterator[Source]:
    def rough_cost(tracklet: Tracklet) -> float:
        cost = carry_cost(Span(tracklet.last, tracklet.gone), came) - float(tracklet.log_chances[card])
        return cost if tracklet.whole else cost + 2

    shown = [face for face in waste if face.first < came.latest and -face.log_chances[card] < _WORST_MISREAD]
    if tracklet := min(shown, key=rough_cost, default=None):
        features = {
            "waste card": 1,
            "waste card under another": tracklet.let_go and not tracklet.whole,
            "waste card uncovered another": _uncovered(waste, tracklet.last),
        }
        left = Span(tracklet.last, tracklet.gone)
        yield _seen(Pile.WASTE, tracklet, left, came, -float(tracklet.log_chances[card]), features)


def _unseen_waste(landed: float, waste: Sequence[Sequence[Tracklet]], arms: Arms) -> Source:
    """To turn a card up and take it away unseen, a hand must hide the waste for a while."""
    if not any(waste):
        return Source(Pile.WASTE, None, {"waste out of sight": 1})
    whole = sorted(tops([tracklet for tracklets in waste for tracklet in tracklets]), key=lambda top: top.first)
    at, lifted = max(waste, key=len)[-1].pose.centre, _lifted(landed)
    before = next((top for top in reversed(whole) if top.first < landed - 1), None)
    after = next((top for top in whole if top.first >= landed - 1), None)
    features = {
        "unseen waste card": 1,
        "unseen waste card, waste untouched": 1 - float(arms.hiding(at, lifted).max()),
        "unseen waste card, waste in view": 1 - float(arms.hiding(at, Span(landed - 2.2, lifted.latest)).mean()),
        "unseen waste card, too quick": clamp(before.last + 2 - landed, 1.2) if before else 0,
        "unseen waste card, last one stayed": before is not None and before.last > landed,
        "unseen waste card, hidden as it was lifted": after is not None and after.since < lifted.earliest,
    }
    return Source(Pile.WASTE, at, features)


def _uncovered(waste: Sequence[Tracklet], t: float) -> bool:
    """Whether the next top card after a time had lain under another, as it would if that one was taken."""
    after = min((top for top in tops(waste) if top.first > t), key=lambda top: top.first, default=None)
    earlier = (face for face in waste if face.first < t and not (face.whole and face.last > t - 0.5))
    return after is not None and any(tracklet.chances @ after.chances > 0.5 for tracklet in earlier)


def _river(card: int, came: Span, columns: Sequence[Tracklet]) -> Iterator[Source]:
    """The river as a source. Its tracklets are used directly, in case its search has gone wrong."""
    shown = [tracklet for tracklet in columns if tracklet.first < came.latest and tracklet.chances[card] > 0.02]
    if not shown:
        return
    tracklet = max(shown, key=lambda one: min(one.last, came.latest + 1) + one.whole + one.log_chances[card])
    features = {"river card": 1, "river card under another": not tracklet.whole}
    yield _seen(None, tracklet, Span(tracklet.last, tracklet.gone), came, -float(tracklet.log_chances[card]), features)


def _lifted(landed: float) -> Span:
    return Span(landed - _EARLIEST_LIFT_SECONDS, landed - _LATEST_LIFT_SECONDS)
