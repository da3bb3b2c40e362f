"""A hand's flags and accusations, and what has been ruled on each."""

from typing import Annotated

from pydantic import BaseModel, Field

from nertz_engine import Accusation, Card, Foul, Play, Remedy, Stack, Status, Verdict
from nertz_engine.disputes import plays_meant, same_moment
from nertz_engine.rulings import concerns
from nertz_engine.verdicts import sentence
from nertzcam.record import JudgedHand
from nertzcam.record.changes import Change, Ruled
from nertzcam.record.rulings import carries, ruling_of
from nertzcam.record.wording import Wording, isolated
from nertzcam.review.card_text import CardText

_REMEDIES = {
    Remedy.WARN: "a warning",
    Remedy.RETURN: "the card goes to the Nertz pile",
    Remedy.TAKE_BACK: "the card is taken back",
    Remedy.VOID: "the hand is void",
}


class Charge(BaseModel):
    """A foul that is flagged, suspected or alleged. `penalty` is the points that the rules propose: zero or fewer."""

    t: float
    seat: int
    foul: Foul
    card: CardText | None
    status: Status
    penalty: int
    entry: int | None
    """The latest ruling on it that stands, by its number in the log."""
    outcome: str
    """What was decided, in whole sentences."""
    reason: Annotated[str, Field(exclude=True)]
    accusation: Annotated[Accusation | None, Field(exclude=True)] = None
    """None unless a person brought the charge."""

    @property
    def is_asked(self) -> bool:
        """Whether the engine has it as a question for the table."""
        return self.accusation is not None and self.status is Status.OPEN


def charges_in(hand: JudgedHand, words: Wording) -> list[Charge]:
    """Each flag, and each accusation that is about something else, in order of time."""
    charges = [
        charge_of(hand, words, Accusation(flag.t, flag.seat, flag.kind, flag.card), flag.status, flag.reason)
        for flag in hand.result.flags
    ]
    for entry in hand.result.judged:
        if not isinstance(said := entry.event, Accusation):
            continue
        if not any((one.seat, one.foul) == (said.seat, said.foul) and same_moment(one.t, said.t) for one in charges):
            is_over = entry.judgement.verdict is Verdict.LEGAL or is_ruled_on(hand, said)
            status = Status.DISMISSED if is_over else Status.OPEN
            charges.append(charge_of(hand, words, said, status, entry.judgement.reason))
            charges[-1].accusation = said
    return sorted(charges, key=lambda charge: charge.t)


def charge_of(
    hand: JudgedHand, words: Wording, alleged: Accusation, status: Status = Status.OPEN, reason: str = ""
) -> Charge:
    rulings = {
        each.entry: ruled
        for each in hand.changes
        if isinstance(ruled := each.change, Ruled)
        and each.key not in hand.effects
        and concerns(ruling_of(ruled), alleged)
        and (ruled.card is None or alleged.card is None or ruled.card == str(alleged.card))
    }
    outcome = " ".join(f"{sentence(words.say(outcome_of(one, hand)))}.{reason_of(one)}" for one in rulings.values())
    return Charge(
        t=alleged.t,
        seat=alleged.seat,
        foul=alleged.foul,
        card=alleged.card,
        status=status,
        penalty=hand.rules.penalty_for(alleged.foul),
        entry=max(rulings, default=None),
        outcome=outcome or words.say(f"No foul. {reason}" if status is Status.DISMISSED else "Not ruled on."),
        reason=reason,
    )


def play_in(hand: JudgedHand, t: float, seat: int, card: Card | None) -> Play | Stack | None:
    """The play that a charge or a note is about. With no card to go by, the time must be exact."""
    return next((play for play, _ in plays_meant(hand.result.judged, t, seat, card) if card or play.t == t), None)


def is_ruled_on(hand: JudgedHand, accusation: Accusation) -> bool:
    return any(concerns(ruling_of(one), accusation) for one in hand.standing() if isinstance(one, Ruled))


def outcome_of(ruled: Ruled, hand: JudgedHand | None) -> str:
    """What was decided, as the end of a sentence."""
    if ruled.vote and not carries(ruled):
        return f"the vote was {len(ruled.vote.ayes)} for and {len(ruled.vote.noes)} against{_sequel(ruled, hand)}"
    if ruled.remedy is None:
        return "dismissed" if ruled.foul else "it stands"
    points = "the points in the rules" if ruled.points is None else f"{ruled.points} point{'s' * (ruled.points != 1)}"
    by_vote = f" by a vote of {len(ruled.vote.ayes)} to {len(ruled.vote.noes)}" if ruled.vote else ""
    return f"upheld{by_vote}, {_REMEDIES.get(ruled.remedy, f'{points} off')}"


def _sequel(failed: Ruled, hand: JudgedHand | None) -> str:
    """What follows from a vote that failed. Nothing does once it has been replaced or undone."""
    standing = [one for one in hand.standing() if isinstance(one, Ruled)] if hand else []
    if failed not in standing:
        return ""
    same = (one for one in standing if (one.seat, one.foul, one.card) == (failed.seat, failed.foul, failed.card))
    is_upheld = any(one.remedy and carries(one) and same_moment(one.t, failed.t) for one in same)
    return " a further remedy" if is_upheld else ", so the play stands"


def reason_of(change: Change) -> str:
    """A ruling's reason in quotes, to follow a sentence. It is someone's own text, so keep it from `Wording.say`."""
    return f" “{isolated(change.reason)}”" if isinstance(change, Ruled) and change.reason else ""
