"""Whether the evidence proves a foul. The engine says what would be one, and the rest become notes."""

import math
from collections.abc import Callable, Sequence

from nertz_engine import Foul
from nertz_vision.inference.call.choice import RUN_ON_SECONDS, FoundCall
from nertz_vision.inference.costs import COSTS, Features, clamp
from nertz_vision.inference.counts.posterior import Chosen
from nertz_vision.inference.deck import ACES
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.plays import PlayDraft
from nertz_vision.inference.seat.tracker import SeatCards

_PROOF = math.log(8)  # A flag needs odds of eight to one.
_CARRY_SECONDS = 0.9
_SURELY_LATE = 0.05
_CONFUSED_SECONDS = 3.0
_WIDEST_MARGIN = 8.0
_BURST_SECONDS = 25.0
_MOST_AT_A_TIME = 3


def is_proved(features: Features) -> bool:
    return COSTS["foul"].of(features) < -_PROOF


def in_a_burst(wrong: Sequence[PlayDraft]) -> list[PlayDraft]:
    """The wrong lake cards that came too thick and fast for cheating. The lake was being sorted, or misread."""
    return [one for one in wrong if sum(abs(other.t - one.t) < _BURST_SECONDS for other in wrong) > _MOST_AT_A_TIME]


def as_foul(
    draft: PlayDraft,
    kind: Foul,
    odd: Sequence[PlayDraft],
    chosen: Sequence[Chosen],
    table: Sequence[SeatCards],
    call: FoundCall | None,
    lake_margin: Callable[[LakeCard], float],
) -> Features:
    """Features for a play having been a foul.

    `odd` has the cards that went nowhere, and the wrong moves among columns: signs that a seat was badly tracked.
    """
    others = [other for other in odd if other is not draft and other.seat == draft.seat]
    origin = draft.chosen.outcome.origin if draft.chosen else None
    subject = draft.chosen.unknown.subject if draft.chosen else None
    is_plain = origin is not None and origin.is_plain
    features: dict[str, float] = {
        "a foul": 1,
        kind.label: 1,
        "other odd plays at the time": clamp(sum(abs(other.t - draft.t) < _CONFUSED_SECONDS for other in others), 2),
        "other odd plays by the seat": math.log1p(len(others)),
        "long hidden": clamp(draft.when.latest - draft.when.earliest - 2, 4),
        "read twice": is_plain,
        "doubtful owner": clamp(_WIDEST_MARGIN - draft.chosen.margin, _WIDEST_MARGIN) if draft.chosen else 0,
    }
    if kind is Foul.PLAY_AFTER_CALL and call:
        lifted = max(draft.left.earliest if draft.left else -math.inf, draft.when.earliest - 1)
        features |= {
            "lifted after the call": _how_late(lifted, call),
            "landed long after the call": _how_late(draft.t - _CARRY_SECONDS, call),
            "late, for a call that may have been later": call.chance_of_another_time,
            "late, by a doubtful owner": features["doubtful owner"],
            "late, and on another late card": isinstance(subject, LakeCard) and subject.on_unseen,
        }
    elif kind is Foul.OTHER_RIVER:
        assert draft.landing
        features["another's card, by a doubtful owner"] = features["doubtful owner"]
        features["looks"] = clamp(math.log1p(table[draft.at].looks(draft.landing)), 3)
    elif draft.landing:
        cards, change = table[draft.at], draft.landing.change
        margin = cards.margin(draft.landing)
        looks = cards.looks(draft.landing)
        features |= {
            "margin": clamp(margin, _WIDEST_MARGIN),
            "any margin": clamp(margin, 2),
            "looks": clamp(math.log1p(looks), 3),
            "read twice, with a margin": clamp(margin, 3) if is_plain else 0,
            "from another column": change.source is not None,
            "the river changed while it was overlooked": _may_have_come_earlier(draft, cards),
        }
    elif isinstance(card := subject, LakeCard):
        margin = lake_margin(card) if card.wrong else _skipped_by(card, chosen)
        features |= {
            "margin": clamp(margin, _WIDEST_MARGIN),
            "any margin": clamp(margin, 2),
            "an ace, which may begin a pile that touches": card.card in ACES,
            "unclear face": clamp(4 - card.legibility, 4),
            "only glimpsed": clamp(8 - card.weight, 8),
            "read twice, with a margin": clamp(margin, 3) if is_plain else 0,
        }
    return features


def _how_late(t: float, call: FoundCall) -> float:
    """The cost of the call having come after that moment. One that was not heard may be timed much too soon."""
    return -math.log(max(call.chance_after(t if call.voice else t - RUN_ON_SECONDS), _SURELY_LATE))


def _may_have_come_earlier(draft: PlayDraft, cards: SeatCards) -> bool:
    """Whether the river changed between this card's leaving and its being found, so that it may have fitted."""
    left = draft.left.latest + _CONFUSED_SECONDS / 2 if draft.left else math.inf
    others = (landing.change.when for landing in cards.river.landings if landing is not draft.landing)
    return any(left < other.latest < draft.when.earliest for other in others)


def _skipped_by(card: LakeCard, chosen: Sequence[Chosen]) -> float:
    """The margin by which no one played the card that should lie under this one. One that was seen was misread."""
    for unknown, outcome, margin in chosen:
        under = unknown.subject
        if isinstance(under, LakeCard) and (under.pile, under.depth + 1) == (card.pile, card.depth):
            return 0 if outcome.origin or under.seen else margin
    return 0
