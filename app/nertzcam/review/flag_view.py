"""A hand's flags and accusations as the scoreboard shows them: in plain words, each with a close-up."""

from pydantic import BaseModel

from nertz_engine import Card, Foul, Status
from nertzcam.output.game_json import card_name
from nertzcam.record import JudgedGame, JudgedHand
from nertzcam.review.charges import Case, cases_in, outcome_text, play_in, rulings_on
from nertzcam.review.focus import Focus, Locator, Ring
from nertzcam.review.moments import moment_key

_RANKS = {1: "an ace", 8: "an 8", 11: "a jack", 12: "a queen", 13: "a king"}
_DEEDS = {
    Foul.SLIDE_UNDER: "tucked {card} under a pile with no empty space",
    Foul.ILLEGAL_LAKE: "played {card} in the lake where it does not fit",
    Foul.ILLEGAL_RIVER: "put {card} on a pile where it does not fit",
    Foul.BLOCKED_CARD: "took {card} from under another card",
    Foul.ILLEGAL_STACK: "played cards together that may not go together",
    Foul.HOLDING_NERTZ_CARD: "held back {card} that could have been played",
    Foul.STREAM_ORDER: "turned the stream out of order",
    Foul.TURN_TAKEN_BACK: "put turned cards back on the stream",
    Foul.BURNING_ALONE: "burned a card when the others did not",
    Foul.OTHER_RIVER: "used someone else's pile",
    Foul.SHORT_NERTZ_PILE: "dealt too few Nertz cards",
    Foul.MYSTERIOUS_PILES: "kept an extra pile",
    Foul.PLAY_AFTER_CALL: "played {card} after the call",
    Foul.PREMATURE_NERTZ: "called Nertz with cards left",
    Foul.FALSE_NERTZ: "called Nertz without being out",
    Foul.FALSE_TIMEOUT: "stopped play for no good reason",
    Foul.OTHER: "broke a rule",
}


class FlagView(BaseModel):
    t: float
    seat: int
    foul: Foul
    card: str | None
    status: Status
    text: str
    outcome: str
    penalty: int
    """The points that the rules propose: zero or fewer."""
    entry: int | None
    """The latest ruling on it that stands, by its number in the log."""
    moment: str
    """Its key in Review."""
    focus: Focus | None
    ring: Ring | None


def view_flags(game: JudgedGame, hand: JudgedHand) -> list[FlagView]:
    return [_view(game, hand, case) for case in cases_in(hand)]


def _view(game: JudgedGame, hand: JudgedHand, case: Case) -> FlagView:
    locator = Locator(game, hand, None)
    play = play_in(hand, case.t, case.seat, case.card)
    return FlagView(
        t=case.t,
        seat=case.seat,
        foul=case.foul,
        card=card_name(case.card),
        status=case.status,
        text=game.words.say(f"{_source(case)}Seat {case.seat} {_deed(case, hand)}."),
        outcome=outcome_text(hand, case, game.words),
        penalty=hand.rules.penalty_for(case.foul),
        entry=max(rulings_on(hand, case), default=None),
        moment=moment_key("question" if case.is_asked else "flag", case.seat, case.t),
        focus=locator.play(play) if play else locator.seat(case.seat),
        ring=locator.ring(play) if play else None,
    )


def _source(case: Case) -> str:
    """Only a charge that has been upheld is told as a fact."""
    if case.accusation:
        return f"{'Someone' if case.accusation.by is None else f'Seat {case.accusation.by}'} said that "
    return {Status.OPEN: "It looks as if ", Status.DISMISSED: "It looked as if "}.get(case.status, "")


def _deed(case: Case, hand: JudgedHand) -> str:
    is_never_allowed = case.foul is Foul.SLIDE_UNDER and hand.rules.slide_behind == "never"
    return ("tucked {card} under a pile" if is_never_allowed else _DEEDS[case.foul]).format(card=_spoken(case.card))


def _spoken(card: Card | None) -> str:
    return _RANKS.get(card.rank, f"a {card.rank}") if card else "a card"
