"""Whether the evidence proves a foul. The engine says what would be one, and the rest become notes."""

import math
from collections.abc import Sequence

from nertz_engine import Foul
from nertz_vision.inference.account import Account
from nertz_vision.inference.blind_spots import BlindSpot
from nertz_vision.inference.call.choice import RUN_ON_SECONDS, FoundCall
from nertz_vision.inference.costs import COSTS, Features, clamp
from nertz_vision.inference.counts.posterior import Chosen
from nertz_vision.inference.deck import ACES
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.plays import PlayDraft
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.tracking import Span

_PROOF = math.log(8)  # A flag needs odds of eight to one.
_CARRY_SECONDS = 0.9
_SURELY_LATE = 0.05
_CONFUSED_SECONDS = 3.0
_WIDEST_MARGIN = 8.0
_BURST_SECONDS = 25.0
_MOST_AT_A_TIME = 3
_STOOD_SECONDS = 2.5  # A card may yet be taken back, so a foul is not shown until it has stood for so long.


def is_proved(draft: PlayDraft, features: Features, account: Account) -> bool:
    """A gap in the pictures accuses no one."""
    evidence, around = account.found.evidence, _around(draft)
    if evidence.now <= around.latest or evidence.unwatched(around) or evidence.lost_track(Span(0, draft.when.latest)):
        return False
    return COSTS["foul"].of(features) < -_PROOF and BlindSpot.SEAT_UNSEEN not in account.blind_spots


def is_in_long_gap(draft: PlayDraft, account: Account) -> bool:
    evidence, around = account.found.evidence, _around(draft)
    return evidence.unwatched(around) > 0 and evidence.lost_track(Span(0, around.latest))


def in_a_burst(wrong: Sequence[PlayDraft]) -> list[PlayDraft]:
    """The wrong lake cards that came too thick and fast for cheating. The lake was being sorted, or misread."""
    return [one for one in wrong if sum(abs(other.t - one.t) < _BURST_SECONDS for other in wrong) > _MOST_AT_A_TIME]


def as_foul(draft: PlayDraft, kind: Foul, odd: Sequence[PlayDraft], account: Account) -> Features:
    """Features for a play having been a foul.

    `odd` has the cards that went nowhere, and the wrong moves among columns: signs that a seat was badly tracked.
    """
    others = [other for other in odd if other is not draft and other.seat == draft.seat]
    table, call = account.found.table, account.found.call
    subject = draft.chosen.subject if draft.chosen else None
    is_plain = draft.origin is not None and draft.origin.is_plain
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
        features["looks"] = clamp(math.log1p(table[draft.landing.seat].looks(draft.landing)), 3)
    elif draft.landing:
        cards = table[draft.landing.seat]
        features |= {
            **_by_margin(cards.margin(draft.landing), is_plain),
            "looks": clamp(math.log1p(cards.looks(draft.landing)), 3),
            "from another column": draft.landing.source is not None,
            "the river changed while it was overlooked": _may_have_come_earlier(draft, cards),
        }
    elif isinstance(card := subject, LakeCard):
        margin = account.lake_margin(card) if card.wrong else _skipped_by(card, account.posterior.chosen)
        features |= {
            **_by_margin(margin, is_plain),
            "an ace, which may begin a pile that touches": card.card in ACES,
            "unclear face": clamp(4 - card.legibility, 4),
            "only glimpsed": clamp(8 - card.weight, 8),
        }
    return features


def _around(draft: PlayDraft) -> Span:
    return Span(draft.when.earliest - _STOOD_SECONDS, draft.when.latest + _STOOD_SECONDS)


def _by_margin(margin: float, is_plain: bool) -> Features:
    twice = clamp(margin, 3) if is_plain else 0
    return {"margin": clamp(margin, _WIDEST_MARGIN), "any margin": clamp(margin, 2), "read twice, with a margin": twice}


def _how_late(t: float, call: FoundCall) -> float:
    """The cost of the call having come after that moment. One that was not heard may be timed much too soon."""
    return -math.log(max(call.chance_after(t if call.voice else t - RUN_ON_SECONDS), _SURELY_LATE))


def _may_have_come_earlier(draft: PlayDraft, cards: SeatCards) -> bool:
    """Whether the river changed between this card's leaving and its being found, so that it may have fitted."""
    left = draft.left.latest + _CONFUSED_SECONDS / 2 if draft.left else math.inf
    others = (landing.when for landing in cards.river.landings if landing is not draft.landing)
    return any(left < other.latest < draft.when.earliest for other in others)


def _skipped_by(card: LakeCard, chosen: Sequence[Chosen]) -> float:
    """The margin by which no one played the card that should lie under this one. One that was seen was misread."""
    for under, outcome, margin in chosen:
        if isinstance(under, LakeCard) and (under.pile, under.depth + 1) == (card.pile, card.depth):
            return 0 if outcome.origin or under.seen else margin
    return 0
