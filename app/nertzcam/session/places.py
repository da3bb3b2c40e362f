"""The camera's reports that it can no longer tell who sits where, for `Session.write`."""

from dataclasses import replace

from nertzcam.record import JudgedGame, JudgedHand
from nertzcam.record.changes import Guessed, SeatsChecked
from nertzcam.record.unmatched import unmatched
from nertzcam.session.draft import Draft


def forget_places(draft: Draft) -> None:
    """The picture is a new one, so a row that lies where someone's used to lie need not be theirs.

    The next rows say nothing of any hand that is still unmatched, so that is left for people to count.
    """
    game = draft.current
    record = replace(game.record, places=(None,) * len(game.seats))
    for hand in unmatched_hands(game):
        record = record.with_hand(replace(hand.record, account=unmatched(hand.record.account, hand.rules)))
    if record != game.record:
        draft.log(draft.put(record), [SeatsChecked()] if game.guessed else [])


def unmatched_hands(game: JudgedGame) -> list[JudgedHand]:
    return [hand for hand in game.hands if hand.record.account.events and hand.inputs.guessed.intersection(hand.seats)]


def ask_about_strangers(draft: Draft, game_id: str) -> None:
    """If the hand on the table has a new seat with no name, and lacks someone who was expected, that may be them."""
    game = draft.current
    if game.id != game_id or not (hand := game.open_hand) or not (absent := game.playing.difference(hand.seats)):
        return
    known = {seat for earlier in game.hands[:-1] for seat in earlier.seats}
    asked = {guess.seat for _, guess in game.record.changes(Guessed)}
    strangers = {seat for seat in hand.seats if not game.lineup[seat]} - known - asked
    # If several have moved then the camera probably has, and the rest lie at a known place only by chance.
    doubted = hand.seats if min(len(strangers), len(absent)) > 1 else sorted(strangers)
    draft.log(game, [Guessed(seat=seat) for seat in doubted if seat not in game.guessed], hand.id)
