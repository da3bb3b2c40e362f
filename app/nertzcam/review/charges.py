"""A hand's flags and accusations, and what has been ruled on each."""

from dataclasses import dataclass

from nertz_engine import Accusation, Card, Foul, Play, Stack, Status, Verdict
from nertz_engine.disputes import plays_meant, same_moment
from nertz_engine.rulings import concerns
from nertz_engine.verdicts import sentence
from nertzcam.record import JudgedHand
from nertzcam.record.changes import Ruled
from nertzcam.record.rulings import ruling_of
from nertzcam.record.wording import Wording
from nertzcam.review.log_lines import outcome_of, reason_of


@dataclass(frozen=True)
class Case:
    """A foul that was flagged, or that a person alleged. `accusation` is None for a flag."""

    t: float
    seat: int
    foul: Foul
    card: Card | None
    reason: str
    status: Status
    accusation: Accusation | None = None

    @property
    def is_asked(self) -> bool:
        """Whether the engine has it as a question for the table."""
        return self.accusation is not None and self.status is Status.OPEN


def cases_in(hand: JudgedHand) -> list[Case]:
    """Each flag, and each accusation that is about something else, in order of time."""
    result = hand.result
    cases = [Case(flag.t, flag.seat, flag.kind, flag.card, flag.reason, flag.status) for flag in result.flags]
    rulings = [ruling_of(change) for change in hand.standing() if isinstance(change, Ruled)]
    for entry in result.judged:
        if not isinstance(charge := entry.event, Accusation):
            continue
        if not any((c.seat, c.foul) == (charge.seat, charge.foul) and same_moment(c.t, charge.t) for c in cases):
            is_over = entry.judgement.verdict is Verdict.LEGAL or any(concerns(made, charge) for made in rulings)
            status = Status.DISMISSED if is_over else Status.OPEN
            cases.append(Case(charge.t, charge.seat, charge.foul, charge.card, entry.judgement.reason, status, charge))
    return sorted(cases, key=lambda case: case.t)


def play_in(hand: JudgedHand, t: float, seat: int, card: Card | None) -> Play | Stack | None:
    """The play that a charge or a note is about. With no card to go by, the time must be exact."""
    return next((play for play, _ in plays_meant(hand.result.judged, t, seat, card) if card or play.t == t), None)


def rulings_on(hand: JudgedHand, case: Case) -> dict[int, Ruled]:
    """The rulings on a case that stand, by their numbers in the log."""
    return {
        each.entry: ruled
        for each in hand.changes
        if isinstance(ruled := each.change, Ruled)
        and each.key not in hand.effects
        and (ruled.seat, ruled.foul) == (case.seat, case.foul)
        and same_moment(ruled.t, case.t)
        and (ruled.card is None or case.card is None or ruled.card == str(case.card))
    }


def outcome_text(hand: JudgedHand, case: Case, words: Wording) -> str:
    """What was decided, in whole sentences."""
    rulings = rulings_on(hand, case).values()
    if outcomes := [f"{sentence(words.say(outcome_of(one, hand)))}.{reason_of(one)}" for one in rulings]:
        return " ".join(outcomes)
    return words.say(f"No foul. {case.reason}") if case.status is Status.DISMISSED else "Not ruled on."
