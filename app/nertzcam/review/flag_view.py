"""A hand's flags and accusations as the scoreboard shows them: in plain words, each with a close-up."""

from nertz_engine import Card, Foul, Status
from nertzcam.record import JudgedGame, JudgedHand
from nertzcam.review.charges import Charge, charges_in, play_in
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


class FlagView(Charge):
    text: str
    moment: str
    """Its key in Review."""
    focus: Focus | None
    ring: Ring | None


def view_flags(game: JudgedGame, hand: JudgedHand) -> list[FlagView]:
    return [_view(game, hand, charge) for charge in charges_in(hand, game.words)]


def _view(game: JudgedGame, hand: JudgedHand, charge: Charge) -> FlagView:
    locator = Locator(game, hand, None)
    play = play_in(hand, charge.t, charge.seat, charge.card)
    return FlagView(
        **dict(charge),
        text=game.words.say(f"{_source(charge)}Seat {charge.seat} {_deed(charge, hand)}."),
        moment=moment_key("question" if charge.is_asked else "flag", charge.seat, charge.t),
        focus=locator.play(play) if play else locator.seat(charge.seat),
        ring=locator.ring(play) if play else None,
    )


def _source(charge: Charge) -> str:
    """Only a charge that has been upheld is told as a fact."""
    if charge.accusation:
        return f"{'Someone' if charge.accusation.by is None else f'Seat {charge.accusation.by}'} said that "
    return {Status.OPEN: "It looks as if ", Status.DISMISSED: "It looked as if "}.get(charge.status, "")


def _deed(charge: Charge, hand: JudgedHand) -> str:
    is_never_allowed = charge.foul is Foul.SLIDE_UNDER and hand.rules.slide_behind == "never"
    return ("tucked {card} under a pile" if is_never_allowed else _DEEDS[charge.foul]).format(card=_spoken(charge.card))


def _spoken(card: Card | None) -> str:
    return _RANKS.get(card.rank, f"a {card.rank}") if card else "a card"
