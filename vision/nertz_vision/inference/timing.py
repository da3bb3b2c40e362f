"""When things happened, as far as can be told."""

from nertz_vision.inference.costs import COSTS, Features, clamp
from nertz_vision.tracking import Span

_COSTS = COSTS["carry"]

_OVERLOOKED_SECONDS = 1.5


def carry(left: Span, came: Span) -> Features:
    """How the times fit, if a card that left one place is the card that came to another."""
    unseen = came.earliest - left.latest
    since_seen = came.earliest - left.earliest
    return {
        "seen at its source after it came": clamp(left.earliest - came.latest + 0.2, 1.5),
        "its target was hidden first": clamp(-since_seen, 1.5),
        "seconds in the air over 1": clamp(unseen - 1, 12),
        "seconds unseen over 1": clamp(since_seen - 1, 2),
        "seconds unseen over 3": clamp(since_seen - 3, 6),
    }


def carry_cost(left: Span, came: Span) -> float:
    """A rougher measure of how the times of a `carry` fit, for the beam searches."""
    too_soon = max(0, left.earliest - came.latest)
    too_slow = max(0, came.earliest - left.latest - _COSTS["usual seconds"])
    # Cards are mostly taken as soon as a hand covers them.
    dawdling = clamp(came.earliest - left.earliest - _COSTS["usual seconds"], 3)
    return _COSTS["too soon"] * too_soon + _COSTS["too slow"] * too_slow + _COSTS["dawdling"] * dawdling


def was_overlooked(left: Span, came: Span) -> bool:
    """Whether a card was found well after it left, with no arm over its pile then. Its leaving tells when it landed."""
    return came.earliest == came.latest > left.latest + _OVERLOOKED_SECONDS
