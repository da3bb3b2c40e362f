"""The text of every question. It is only for people: programs go by a question's topic and doubt."""

from collections.abc import Sequence
from dataclasses import replace

from nertz_engine.events import Accusation, Question
from nertz_engine.topics import Doubt, Topic
from nertz_engine.verdicts import sentence

_REASONS = {
    Doubt.HIDDEN_PLAY: "the camera lost sight of {card}",
    Doubt.TWO_OWNERS: "more than one seat could have played {card}",
    Doubt.PILE_UNSEEN: "the pile was out of sight",
    Doubt.SEAT_UNSEEN: "a seat may be out of the picture",
    Doubt.LAKE_CUT_OFF: "some of the lake may be out of the picture",
    Doubt.GAP: "part of the hand went unseen",
    Doubt.JOINED_LATE: "the hand was under way when the camera first saw it",
    Doubt.CAMERA_MOVED: "the camera was moved or covered during the hand",
    Doubt.HARD_TO_FOLLOW: "the cards were hard to follow",
    Doubt.SORT_DISAGREES: "the cards that were sorted out after the hand do not match the plays",
    Doubt.SPREAD_UNCLEAR: "some that were laid out may be hidden, so slide them further apart",
    Doubt.SPREAD_SHORT: "{card} is missing from the cards that were laid out, so slide them further apart",
    Doubt.LATE_CARD: "{card} counts only if it fits, and was on its way at the call",
    Doubt.DEAD_HEAT: "two seats played {card} at once, and only the first counts",
    Doubt.IMPOSSIBLE_COUNT: "no deal could give the counts as they stand",
    Doubt.NO_CALL: "no call was seen",
    Doubt.CALL_UNCLEAR: "play stopped, but the call was not clear",
    Doubt.SEVERAL_OUT: "more than one Nertz pile may have been empty",
    Doubt.OUT_WITHOUT_CALL: "a Nertz pile is empty, but no call is on record",
    Doubt.CALLER_NOT_OUT: "a seat with cards left in its Nertz pile cannot have called",
    Doubt.CARD_RETURNED: "a ruling has put a card back in the caller's Nertz pile",
}


def worded(question: Question) -> Question:
    """The question with its `text` filled in, unless it has one already."""
    if question.text:
        return question
    card = f"the {question.card}" if question.card else "a card"
    reason = f" {sentence(_REASONS[question.doubt].format(card=card))}." if question.doubt else ""
    return replace(question, text=_request(question) + reason)


def count_again(t: float, seat: int, why: str) -> Question:
    return Question(t, f"Seat {seat}: count again, since {why}.", seat, Topic.COUNTS, Doubt.IMPOSSIBLE_COUNT)


def rule_on(charge: Accusation, evidence: str) -> Question:
    text = f"Seat {charge.seat} is accused ({charge.foul.label}). {evidence} How does the table rule?"
    return Question(charge.t, text, charge.seat, Topic.RULING, card=charge.card)


def _request(question: Question) -> str:
    match question.topic:
        case Topic.LAKE:
            return f"Seat {question.seat}: count your lake cards."
        case Topic.NERTZ_LEFT:
            return f"Seat {question.seat}: count your Nertz pile."
        case Topic.COUNTS:
            return f"Seat {question.seat}: count your lake cards and your Nertz pile."
        case Topic.CALLER:
            return f"Who called first, {_either(question.seats)}?" if len(question.seats) > 1 else "Who called?"
        case Topic.CALLED if question.doubt is Doubt.CARD_RETURNED:
            return "Does the call stand?"
        case Topic.CALLED:
            return f"Did {_either(question.seats) or 'anyone'} call Nertz?"
        case Topic.RULING:
            return "How does the table rule?"
        case Topic.SHOUT:
            return "Play stopped at a shout, when no Nertz pile was empty. Who shouted?"
    return ""


def _either(seats: Sequence[int]) -> str:
    return " or ".join(f"seat {seat}" for seat in seats)
