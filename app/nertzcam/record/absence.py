"""Take out of a hand the seats that did not play it."""

from collections.abc import Set
from dataclasses import replace

from nertz_engine import Call, Hand, Note, Question
from nertz_engine.replay import rivers_played_on


def taking_part(hand: Hand) -> frozenset[int]:
    """The seats that did something in the hand, or were ruled on. These cannot be taken out."""
    acts = tuple(event for event in hand.events if not isinstance(event, Call | Note | Question))
    return frozenset({*Hand(events=acts, rulings=hand.rulings).seats, *rivers_played_on(acts)})


def without(hand: Hand, seats: Set[int]) -> Hand:
    return replace(
        hand,
        deals=tuple(deal for deal in hand.deals if deal.seat not in seats),
        events=tuple(event for event in hand.events if getattr(event, "seat", None) not in seats),
        counts=tuple(count for count in hand.counts if count.seat not in seats),
    )
