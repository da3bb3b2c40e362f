"""How likely each count is to be wrong through an error that no hypothesis covers, such as a missed play."""

from __future__ import annotations

import math
from collections.abc import Sequence

from nertz_engine import Pile
from nertz_models.pose import Vector
from nertz_vision.inference.call.choice import FoundCall
from nertz_vision.inference.costs import COSTS, ONLY_FAVOURS, Features, chances_of, clamp
from nertz_vision.inference.counts.claims import Claim, is_plainly_from
from nertz_vision.inference.counts.clarity import POOR_CLAIM, weakness
from nertz_vision.inference.counts.owners import LAKE, Unknown, span_of
from nertz_vision.inference.counts.posterior import OVERSIGHTS, Chosen
from nertz_vision.inference.counts.sort import SortEvidence
from nertz_vision.inference.hand import HandTracker
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.nertz_pile import NertzTop
from nertz_vision.inference.seat.tracker import Holdings
from nertz_vision.tracking import Span

_CLEAR_SEAT = 5.0
_NEAR_CALL_SECONDS = 3.0
_ONE_SIDED = (
    "a count",
    "Nertz cards vanished",
    "river cards vanished",
    "cards from nowhere",
    "the sort shows more",
    "the sort shows one fewer",
)
_REASSURING = ("a count", "the sort agrees")


def decision_of(count: int) -> str:
    return "lake oversight" if count % 2 == LAKE else "Nertz oversight"


def as_off_by(offset: int, signs: Features) -> Features:
    """Features for the true count being `offset` more than the plays add up to."""
    if not offset:
        return {}
    features = {("" if name in _REASSURING else ONLY_FAVOURS) + name: amount for name, amount in signs.items()}
    features |= {f"more, not fewer: {name}": math.copysign(1, offset) * signs.get(name, 0) for name in _ONE_SIDED}
    further = abs(offset) - 1
    return features | {"further": further, f"{ONLY_FAVOURS}further, with weak claims": further * signs["weak claims"]}


def oversight_chances(count: int, signs: Features) -> Vector:
    costs = COSTS[decision_of(count)]
    fewer, more, two_more = (costs.of(as_off_by(offset, signs)) for offset in (-1, 1, 2))
    further = max(two_more - more, 0)
    return chances_of(n and (more if n > 0 else fewer) + further * (abs(n) - 1) for n in OVERSIGHTS.tolist())


def signs_of_trouble(
    chosen: Sequence[Chosen],
    table: Sequence[Holdings],
    hand: HandTracker,
    call: FoundCall | None,
    sort: SortEvidence,
    played: Span,
) -> list[Features]:
    """For each count, whatever went unexplained or unseen in a way that could have changed it."""
    lake = [(card, claim) for (card, _, _), (claim, in_time), _ in chosen if isinstance(card, LakeCard) and in_time]
    of_lake = {
        "ownerless lake cards": math.log1p(
            sum(not claim or claim.cost > POOR_CLAIM for card, claim in lake if not card.wrong)
        ),
        "wrong lake cards": math.log1p(sum(card.wrong and not is_plainly_from(claim) for card, claim in lake if claim)),
    }
    claims = [claim for unknown, (claim, _), _ in chosen if claim and not isinstance(unknown.subject, NertzTop)]
    of_table = {
        "weak claims at the table": math.log1p(sum(map(weakness, claims))),
        "unseen lake cards": math.log1p(sum(not card.seen for card, _ in lake)),
    }
    signs: list[Features] = []
    for seat, holdings in enumerate(table):
        own = [(unknown, claim) for unknown, (claim, in_time), _ in chosen if claim and claim.seat == seat and in_time]
        in_lake = {card.card for card, claim in lake if claim and claim.seat == seat}
        is_near_call = any(_is_near(unknown, played.latest) for unknown, _ in own)
        either = {
            **_of_either_count(own, in_lake, holdings, played),
            **of_table,
            "gap": math.log1p(hand.evidence.unwatched(played)),
            "vague call": call.vagueness * is_near_call if call else 0,
        }
        from_nertz = [claim for _, claim in own if claim.source.pile is Pile.NERTZ]
        of_nertz = {
            **_nertz_pile(holdings, played),
            **sort.of_nertz(seat, hand.sizes[seat] - len(from_nertz)),
            "unseen Nertz cards": math.log1p(sum(not claim.source.top for claim in from_nertz)),
        }
        signs += either | of_lake | dict(sort.of_lake(seat, in_lake)), either | of_nertz
    return signs


def _of_either_count(
    own: Sequence[tuple[Unknown, Claim]], in_lake: set[int], holdings: Holdings, played: Span
) -> dict[str, float]:
    left = (
        card
        for card, river_card in holdings.river.cards.items()
        if river_card.left and river_card.left.earliest < played.latest
    )
    return {
        "a count": 1,
        "doubtful seat": clamp(1 - holdings.seat.margin / _CLEAR_SEAT, 1),
        "river cards vanished": math.log1p(sum(card not in in_lake for card in left)),
        "Nertz cards vanished": math.log1p(sum(isinstance(unknown.subject, NertzTop) for unknown, _ in own)),
        "cards from nowhere": math.log1p(sum(claim.source.left is None for _, claim in own)),
        "weak claims": math.log1p(sum(weakness(claim) for _, claim in own)),
    }


def _is_near(unknown: Unknown, t: float) -> bool:
    return abs(span_of(unknown).latest - t) < _NEAR_CALL_SECONDS


def _nertz_pile(holdings: Holdings, played: Span) -> Features:
    seen = [top for top in holdings.nertz.tops if top.first < played.latest + _NEAR_CALL_SECONDS]
    if not seen:
        return {"pile out of sight": 1}
    return {
        "pile in a hand": sum(not top.first_tracklet.let_go for top in seen) / len(seen),
        "pile unseen at the end": clamp(math.log1p(max(played.latest - seen[-1].last, 0)), 4),
    }
