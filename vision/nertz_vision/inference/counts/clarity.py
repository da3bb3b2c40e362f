"""How far a hand's evidence can be trusted. Where every card is plainly seen, a poor rival is hardly ever right."""

from __future__ import annotations

from collections.abc import Sequence

from nertz_vision.inference.costs import COSTS, Features, clamp
from nertz_vision.inference.counts.claims import Claim, Contest

POOR_CLAIM = 8.0

# The mean weakness of a hand's best claims, at a clarity of 1 and of 0.
_CLEAR = 0.01
_MURKY = 0.02
_PRIOR_CARDS = 5  # The mean begins with this many murky cards, so that a few clear ones prove nothing.


def weakness(claim: Claim) -> float:
    return clamp(claim.cost / POOR_CLAIM, 1.5) ** 2


def clarity(contests: Sequence[Contest]) -> float:
    """From 0 to 1: how well the hand's best claims explain its cards."""
    weak = sum(weakness(contest.claims[0]) for contest in contests if contest.claims)
    mean = (weak + _PRIOR_CARDS * _MURKY) / (len(contests) + _PRIOR_CARDS)
    return clamp((_MURKY - mean) / (_MURKY - _CLEAR), 1)


def as_sharpened(cost: float, clear: float) -> Features:
    return {"a cost": cost, "a cost in a clear hand": cost * clear}


def sharpness(contests: Sequence[Contest]) -> float:
    """What the costs of rival claims are multiplied by. It is rounded, so that it seldom changes between updates."""
    return round(COSTS["sharpness"].of(as_sharpened(1, clarity(contests))), 1)
